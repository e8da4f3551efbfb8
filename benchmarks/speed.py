"""Time spacy-argsuff beside its peers, in one run. Linux only. docs/speed.md explains the rows."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median

import spacy
from spacy.language import Language

import peers
from spacy_argsuff.annotations.paragraphs import find_paragraphs
from spacy_argsuff.annotations.results import read_arguments
from spacy_argsuff.models.pieces import find_tokenizer
from spacy_argsuff.pipeline.assembly import load_pipeline
from spacy_argsuff.pipeline.inputs import infill_source
from spacy_argsuff.readers.columns import Columns
from spacy_argsuff.readers.sources import find_sources, read_sources


def seconds(run: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        run()
        times.append(time.perf_counter() - started)
    return median(times)


def peer_seconds(peer: peers.Peer, texts: list[str]) -> float:
    peer(texts[:1])
    return seconds(lambda: peer(texts))


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name:58}{ours:7.2f} s against {theirs:7.2f} s {theirs / ours:6.2f}x", flush=True)


def probe(name: str, texts: list[str], note: str = "", **environment: str) -> None:
    command = [sys.executable, str(Path(__file__).with_name("probe.py")), name]
    output = subprocess.check_output(
        command, input=json.dumps(texts), text=True, env=os.environ | environment
    )
    for figure, value in json.loads(output).items():
        print(f"{figure + note:58}{value:7.2f}", flush=True)


def compare(full: Language, essays: list[str]) -> None:
    docs = list(full.pipe(essays))
    paragraphs = [text[found.start : found.end] for text in essays for found in find_paragraphs(text)]
    judged = [(doc, argument) for doc in docs for argument in read_arguments(doc) if argument.premises]
    arguments = [doc.text[argument.start : argument.end] for doc, argument in judged]
    print(
        f"{len(essays)} essays, {sum(map(len, docs)):,} tokens, "
        f"{len(paragraphs)} paragraphs, {len(arguments)} judged"
    )

    nlp = spacy.blank("en")
    nlp.add_pipe("argsuff_sufficiency")
    nlp(essays[0])
    piped = seconds(lambda: list(nlp.pipe(essays)), 3)
    large = peers.roberta_large()
    on_all = peer_seconds(large, paragraphs)
    report("Raw text to verdict, nlp.pipe; (a)", piped, on_all)
    report("Raw text to verdict, nlp(text); (a)", seconds(lambda: list(map(nlp, essays)), 3), on_all)
    report("Raw text to verdict, nlp.pipe; (a) on the judged only", piped, peer_seconds(large, arguments))
    del large
    textcat = peer_seconds(peers.transformer_textcat(), arguments)
    report("Verdict with spans given; (b)", seconds(lambda: list(nlp.pipe(docs)), 3), textcat)

    generator = full.get_pipe("argsuff_conclusion")
    tokenizer = find_tokenizer(generator.model)
    sources = [infill_source(doc, argument, argument.conclusion, tokenizer) for doc, argument in judged]
    pieces = round(fmean(len(tokenizer.encode(argument.generated_conclusion)) for _, argument in judged))
    bart = peer_seconds(peers.bart_generate(pieces), sources)
    report(f"Generation, {pieces} pieces; (c)", seconds(lambda: list(generator.pipe(docs)), 3), bart)


def command_line(full: Language, essays: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "essays.jsonl")
        table.write_text("".join(json.dumps({"text": text}) + "\n" for text in essays))
        command = [sys.executable, "-m", "spacy_argsuff", "score", str(table), "--out", f"{folder}/out"]
        ours = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    report(
        f"Command line with start-up, {len(essays)} essays; nlp.pipe",
        ours,
        seconds(lambda: list(full.pipe(essays))),
    )


def scaling(full: Language, essays: list[str]) -> None:
    """The sentences of one essay, once and ten times."""
    shapes = {
        "paragraphs": essays[0].strip() + "\n\n",
        "one paragraph": " ".join(essays[0].lower().split()) + " ",
    }
    for name, text in (shapes | {"one token": "x" * 1000}).items():
        small, big = (seconds(lambda: full(text * times), 3) for times in (2, 20))  # noqa: B023
        print(f"{'Time for ten times the input, ' + name:58}{big / small:7.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", help="essays, in any form that `argsuff score` reads")
    parser.add_argument("--essays", type=int, default=10, help="how many to time beside the peers")
    parser.add_argument("--bulk", type=int, default=40, help="how many to give the command line")
    parser.add_argument(
        "--soak", type=int, default=0, help="also watch memory over this many short documents"
    )
    options = parser.parse_args()
    texts = [one.text for one in read_sources(find_sources(options.paths), Columns()) if not one.error]
    essays, full = texts[: options.essays], load_pipeline(None)
    compare(full, essays)
    command_line(full, texts[: options.bulk])
    scaling(full, essays)
    probe("start-up", essays)
    probe("memory", essays)
    with tempfile.TemporaryDirectory() as empty:
        probe("memory", essays[:1], " (empty cache)", ARGSUFF_CACHE=empty)
    if options.soak:
        sentences = [sentence for text in texts for sentence in re.findall(r"[A-Z][^.]{30,100}\.", text)]
        probe("memory", [sentences[index % len(sentences)] for index in range(options.soak)], " (soak)")


if __name__ == "__main__":
    main()
