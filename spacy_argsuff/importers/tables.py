"""A csv, tsv or jsonl file with a text in each row, and a label, spans or both."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..annotations.arguments import REASONS
from ..annotations.marks import CONCLUSION, Mark
from ..errors import ArgsuffError
from ..readers.columns import plain_name
from ..readers.json_lines import json_records
from ..readers.limits import TABLE_BYTES, check_size
from ..readers.tables import cell_text, split_delimited
from .records import Annotated, Importer, Verdict

SUFFIXES = (".csv", ".tsv", ".jsonl")

_OPTIONAL = ("spans", "conclusion", "reason", "group")

Row = dict[str, Any]


def read_table(path: Path, importer: Importer, text_column: str, label_column: str) -> Iterator[Annotated]:
    check_size(path.stat().st_size, TABLE_BYTES, str(path))
    rows = list(_json_rows(path, importer) if path.suffix.lower() == ".jsonl" else _csv_rows(path, importer))
    if not rows:
        raise ArgsuffError(f"{path} has no usable row. Give one row, or one JSON object, on each line.")
    header = list({name: None for _, row in rows for name in row})
    text_column, label_column = _key(text_column), _key(label_column)
    for role, wanted in {"text": [text_column], "label": [label_column, "spans", "conclusion"]}.items():
        if not set(wanted) & set(header):
            raise ArgsuffError(
                f"{path} has no column {wanted[0]!r}. Name one with --{role}-column (in a workflow, "
                f"--vars.{role}_column). Its columns are: {', '.join(map(repr, header))}."
            )
    for name in header:
        if name not in (text_column, label_column, *_OPTIONAL):
            why = "it is not read. If it names the essay or author, call it `group`"
            importer.drop("column", why, repr(name))
    has_groups = any(cell_text(row.get("group")).strip() for _, row in rows)
    for place, row in rows:
        text = row[text_column] if isinstance(row.get(text_column), str) else ""
        verdicts = _verdicts(cell_text(row.get(label_column)), cell_text(row.get("reason")), place, importer)
        marks, group = _marks(text, row, place, importer), cell_text(row.get("group"))
        if has_groups and not group.strip():
            importer.drop("group", "it is blank, so the text may be split from others of its essay", place)
        if marks and row.get("spans") and "\r\n" in text:
            # Offsets may count a Windows line end as one character or two.
            text = max((text, text.replace("\r\n", "\n")), key=partial(_clean_edges, marks))
        yield Annotated(place, text, marks, verdicts, group)


def _clean_edges(marks: list[Mark], text: str) -> int:
    """How many of the marks' ends are at the edge of a word or sentence."""
    starts = {found.start() for found in re.finditer(r"(?<!\S)\S", text)}
    ends = {found.end() for found in re.finditer(r"\w\b|\S(?!\S)", text)}
    return sum(
        (start in starts) + (end in ends) if end <= len(text) else -len(text) for start, end, _ in marks
    )


def _key(name: str) -> str:
    return plain_name(name).replace(" ", "_")


def _json_rows(path: Path, importer: Importer) -> Iterator[tuple[str, Row]]:
    with path.open("rb") as file:
        for number, row in json_records(file):
            if row is None:
                importer.drop("text", "the line is not a JSON object", f"line {number}")
            else:
                yield f"line {number}", row


def _csv_rows(path: Path, importer: Importer) -> Iterator[tuple[str, Row]]:
    data = path.read_bytes()
    header = [_key(name) for name in next(filter(any, split_delimited(data, path.name)), [])]
    # Offsets count the spaces at the start of a cell.
    numbered = enumerate(split_delimited(data, path.name, skip_spaces="spans" not in header), start=1)
    rows = islice((pair for pair in numbered if any(pair[1])), 1, None)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise ArgsuffError(f"{path} has several columns named {repeated[0]!r}. Rename all but one.")
    for number, cells in rows:
        if any(cells[len(header) :]):
            importer.drop("text", "the row has more cells than the header", f"row {number}")
        else:
            yield f"row {number}", dict(zip(header, cells, strict=False))


def _verdicts(label: str, reason: str, place: str, importer: Importer) -> list[Verdict]:
    sufficient, reason = importer.verdict(label, place) if label.strip() else None, _key(reason)
    if reason and (sufficient is not False or reason not in REASONS):
        importer.drop(
            "reason", f"it goes with an insufficient label, and is one of {', '.join(REASONS)}", place
        )
        reason = ""
    return [] if sufficient is None else [Verdict(sufficient, reason or None)]


def _marks(text: str, row: Row, place: str, importer: Importer) -> list[Mark] | None:
    conclusion = cell_text(row.get("conclusion")).strip()
    if (given := row.get("spans")) is None or given == "":
        if not conclusion:
            return None
        if (start := text.lower().rfind(conclusion.lower())) < 0:
            importer.drop("conclusion", "the text does not hold those words", place)
            return None
        return [Mark(start, start + len(conclusion), CONCLUSION)]
    if conclusion:
        importer.drop("conclusion", "the row has spans too, which are used instead", place)
    try:
        listed = json.loads(given) if isinstance(given, str) else given
        spans = [Mark(*(map(one.get, Mark._fields) if isinstance(one, dict) else one)) for one in listed]
    except (ValueError, TypeError):
        importer.drop("spans", "they are not a JSON list of [start, end, label]", place)
        return None
    marks = []
    for start, end, name in spans:
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
            importer.drop("span", "its offsets are not inside the text", place)
        elif label := importer.span_label(str(name), place):
            marks.append(Mark(start, end, label))
    # An empty list says that there is no argument. Spans that were all dropped say nothing.
    return marks if marks or not spans else None
