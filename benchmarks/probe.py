"""Measurements that need a new process. `speed.py` runs this, with a JSON list of texts on standard input."""

import json
import sys
import time
from importlib.metadata import entry_points
from pathlib import Path

import spacy


def memory_mb(field: str) -> float:
    [line] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1024


def start_up(texts: list[str]) -> dict[str, float]:
    points = entry_points(group="spacy_factories")
    started = time.perf_counter()
    for point in points:
        if point.module.startswith("spacy_argsuff"):
            point.load()
    plugin = time.perf_counter() - started
    nlp = spacy.blank("en")
    requests = []
    sys.addaudithook(lambda event, _: requests.append(event) if event in NETWORK_EVENTS else None)
    started = time.perf_counter()
    nlp.add_pipe("argsuff_sufficiency")
    nlp(texts[0])
    return {
        "Loading the plugin's entry points, s": plugin,
        "First verdict beyond spacy.blank, s": time.perf_counter() - started,
        "Network requests": len(requests),
    }


def memory(texts: list[str]) -> dict[str, float]:
    from spacy_argsuff.pipeline.assembly import load_pipeline

    readings = [memory_mb("VmRSS") for _ in load_pipeline(None).pipe(texts, batch_size=50)]
    figures = {"Peak memory, MB": memory_mb("VmHWM")}
    if len(texts) >= 1000:
        fifth = len(texts) // 5
        figures |= {
            f"Memory after {count:,} documents, MB": readings[count - 1]
            for count in range(fifth, len(texts) + 1, fifth)
        }
    return figures


NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo")

if __name__ == "__main__":
    print(json.dumps({"start-up": start_up, "memory": memory}[sys.argv[1]](json.load(sys.stdin))))
