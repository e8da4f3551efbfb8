"""A csv, tsv or jsonl file with a text in each row, and a label, spans or both."""

import json
from collections.abc import Iterator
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
    header = list({name: None for _, row in rows for name in row})
    text_column, label_column = _key(text_column), _key(label_column)
    listing = f"Its columns are: {', '.join(map(repr, header))}."
    if text_column not in header:
        raise ArgsuffError(f"{path} has no column {text_column!r}. Name one with --text-column. {listing}")
    if not {label_column, "spans", "conclusion"} & set(header):
        raise ArgsuffError(f"{path} has no column {label_column!r}. Name one with --label-column. {listing}")
    for name in header:
        if name not in (text_column, label_column, *_OPTIONAL):
            importer.drop("column", "it is none of those that are read", repr(name))
    for place, row in rows:
        text = row[text_column] if isinstance(row.get(text_column), str) else ""
        verdicts = _verdicts(cell_text(row.get(label_column)), cell_text(row.get("reason")), place, importer)
        yield Annotated(
            place, text, _marks(text, row, place, importer), verdicts, cell_text(row.get("group"))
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
    if not label.strip() or (sufficient := importer.verdict(label, place)) is None:
        return []
    reason = _key(reason)
    if reason and (sufficient or reason not in REASONS):
        importer.drop(
            "reason", f"it goes with an insufficient label, and is one of {', '.join(REASONS)}", place
        )
        reason = ""
    return [Verdict(sufficient, reason or None)]


def _marks(text: str, row: Row, place: str, importer: Importer) -> list[Mark] | None:
    if (given := row.get("spans")) is None or given == "":
        if not (conclusion := cell_text(row.get("conclusion")).strip()):
            return None
        if (start := text.lower().rfind(conclusion.lower())) < 0:
            importer.drop("conclusion", "the text does not hold those words", place)
            return None
        return [Mark(start, start + len(conclusion), CONCLUSION)]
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
