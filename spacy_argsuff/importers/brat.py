"""A folder of brat's .txt and .ann files."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..annotations.marks import PREMISE, Mark
from ..errors import ArgsuffError
from ..readers.prose import read_text
from .records import Annotated, Importer, Verdict

_SPAN = re.compile(r"(T\d+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
_VERDICT = re.compile(r"[AM]\d+\t((?:in)?sufficien(?:t|cy)) (T\d+) ?(\S*)\s*", re.IGNORECASE)
_OTHER_LINES = {"R": "relation", "E": "event", "A": "attribute", "M": "attribute", "#": "note"}


def read_brat(folder: Path, importer: Importer) -> Iterator[Annotated]:
    files = [path for path in sorted(folder.rglob("*")) if not path.name.startswith(".")]
    stems = dict.fromkeys(path.with_suffix(".ann") for path in files if path.suffix in (".txt", ".ann"))
    if not any(path.exists() for path in stems):
        raise ArgsuffError(f"{folder} holds no .ann file. Give a brat folder, or a csv or jsonl file.")
    for path in stems:
        place = path.relative_to(folder).as_posix()
        try:
            text, lines = (read_text(one.read_bytes()) for one in (path.with_suffix(".txt"), path))
        except (FileNotFoundError, ArgsuffError):
            importer.drop("text", "its .txt or .ann file is missing, or is not text", place)
            continue
        if lines.strip():
            yield _annotated(text, re.split(r"\r\n?|\n", lines), place, importer)
        else:
            importer.drop("text", "its .ann file is empty, so it may not be annotated yet", place)


def _annotated(text: str, lines: list[str], place: str, importer: Importer) -> Annotated:
    spans = [span for span in map(_SPAN.fullmatch, lines) if span]
    # Tools differ on whether a Windows line end is one character or two, and on the byte order mark.
    readings = [lead + body for lead in ("", " ") for body in (text, text.replace("\r\n", "\n"))]
    text = max(readings, key=lambda reading: sum(_matches(reading, span) for span in spans))
    marks, starts, verdicts = [], {}, []
    for span in spans:
        if not _matches(text, span):
            importer.drop("span", "its offsets do not match the text that it quotes", f"{place}, {span[1]}")
            continue
        pieces = sorted(_fragments(text, span))
        starts[span[1]] = pieces[0][0]
        if label := importer.span_label(span[2], f"{place}, {span[1]}"):
            if label != PREMISE and len(pieces) > 1:
                importer.drop("gap", "a conclusion in pieces is read as one span", f"{place}, {span[1]}")
                pieces = [(pieces[0][0], pieces[-1][1])]
            marks += [Mark(start, end, label) for start, end in pieces]
    for number, line in enumerate(lines, start=1):
        where = f"{place}, line {number}"
        if attribute := _VERDICT.fullmatch(line):
            holds = importer.verdict(attribute[3] or "yes", where)
            if attribute[2] not in starts:
                importer.drop("label", "the span that it is on is missing or was dropped", where)
            elif holds is not None:
                negated = attribute[1].lower().startswith("in")
                verdicts.append(Verdict(holds != negated, at=starts[attribute[2]]))
        elif line[:1] in _OTHER_LINES:
            importer.drop(_OTHER_LINES[line[0]], "no component learns from it", where)
        elif line.strip() and not _SPAN.fullmatch(line):
            importer.drop("line", "it is not a span in brat's format", where)
    return Annotated(place, text, marks or None, verdicts)


def _fragments(text: str, span: re.Match[str]) -> list[tuple[int, int]]:
    """brat cuts a span at each line break. Pieces with only white space between them are one."""
    fragments: list[tuple[int, int]] = []
    for start, end in (map(int, pair.split()) for pair in span[3].split(";")):
        if fragments and fragments[-1][1] <= start and not text[fragments[-1][1] : start].strip():
            start = fragments.pop()[0]
        fragments.append((start, end))
    return fragments


def _matches(text: str, span: re.Match[str]) -> bool:
    covered = " ".join(text[start:end] for start, end in _fragments(text, span))
    return bool(covered.strip()) and covered.split() == span[4].split()
