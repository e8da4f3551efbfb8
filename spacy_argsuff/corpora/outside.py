"""Three public sets of arguments that people wrote. They are for evaluation, never for training."""

import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from ..annotations.arguments import Offsets
from ..errors import ArgsuffError

_SHORTEST_REPLY = 15
_IS_SOUND = {"No Fallacy": True, "Hasty Generalization": False}


def read_dagstuhl(path: Path) -> list[tuple[str, float]]:
    """Each argument with its mean sufficiency rating (Wachsmuth et al. 2017)."""
    with _expecting(path, "JSON lines with a `text` and a list of `sufficiency` ratings"):
        lines = (line for file in _files(path, ".jsonl") for line in file.read_bytes().splitlines())
        rows = [json.loads(line) for line in lines if line.strip()]
        return _some([(row["text"], fmean(row["sufficiency"])) for row in rows])


def read_argotario(path: Path) -> list[tuple[str, bool]]:
    """Longer replies, and whether each was meant as sound or as a hasty generalisation."""
    with _expecting(path, "Argotario's English table, with the columns `Text` and `Intended Fallacy`"):
        rows: list[dict[str, str]] = []
        for file in _files(path, ".tsv"):
            with file.open(encoding="utf-8-sig", newline="") as lines:
                rows += csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return _some(
            [
                (row["Text"], _IS_SOUND[row["Intended Fallacy"]])
                for row in rows
                if row["Intended Fallacy"] in _IS_SOUND and len(row["Text"].split()) >= _SHORTEST_REPLY
            ]
        )


def read_microtexts(path: Path) -> list[tuple[str, Offsets]]:
    """Each text with the place of its graph's root (Peldszus & Stede 2015)."""
    with _expecting(path, "a folder of microtext argument graphs in XML"):
        return _some([_microtext(ElementTree.parse(file).getroot()) for file in _files(path, ".xml")])


def _microtext(graph: ElementTree.Element) -> tuple[str, Offsets]:
    targets = {edge.attrib["src"]: edge.attrib["trg"] for edge in graph.iter("edge")}
    [root] = [unit.attrib["id"] for unit in graph.iter("adu") if unit.attrib["id"] not in targets]
    text, bounds = "", []
    for segment in graph.iter("edu"):
        start, text = len(text), f"{text}{segment.text} "
        # A unit of several segments reaches them through a joint.
        unit = targets.get(segment.attrib["id"], "")
        if root == (targets[unit] if unit.startswith("j") else unit):
            bounds += [start, len(text) - 1]
    return text.rstrip(), (min(bounds), max(bounds))


def _files(path: Path, suffix: str) -> list[Path]:
    return sorted(path.glob(f"*{suffix}")) if path.is_dir() else [path]


def _some(items: list) -> list:
    if not items:
        raise ValueError("no argument was found")
    return items


@contextmanager
def _expecting(path: Path, layout: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, ElementTree.ParseError) as error:
        raise ArgsuffError(f"{path} cannot be read ({error!r}). Give {layout}.") from error
