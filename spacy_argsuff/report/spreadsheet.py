"""Records as a CSV file for Excel, with a row for each argument."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import wording
from .records import FORMAT, Record

COLUMNS = (
    *("id", "argument", "sufficient", "score", "reason", "explanation", "conclusion", "generated_conclusion"),
    *("paragraph", "start", "end", "error", "source", "format"),
)

# Where Excel expects semicolons it ignores this file's quotes, and starts a new cell after each semicolon.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?="*[=+\-@＝＋－＠])')
_LONGEST_CELL = 32_000
_CUT_NOTE = " [cut to fit the cell; results.jsonl has it all]"


def write_csv(records: Iterable[Record], path: Path) -> None:
    # Without the byte-order mark, Excel reads the file in the machine's legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        for record in records:
            writer.writerows({name: _inert(value) for name, value in row.items()} for row in _rows(record))


def _rows(record: Record) -> Iterator[Record]:
    common = {"id": record["id"], "error": record["error"], "source": record["source"], "format": FORMAT}
    if not record["arguments"]:
        yield {**common, "explanation": None if record["error"] else wording.summary(record)}
    for number, argument in enumerate(record["arguments"], start=1):
        yield {
            **common,
            **{
                name: argument[name]
                for name in ("sufficient", "reason", "generated_conclusion", "start", "end")
            },
            "argument": number,
            "score": round(argument["score"], 3),
            "explanation": wording.advice(argument),
            "conclusion": argument["conclusion"] and argument["conclusion"]["text"],
            "paragraph": record["text"][argument["start"] : argument["end"]],
        }


def _inert(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = _FORMULA_START.sub("'", " ".join(value.replace("\0", "").split()))
    if len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        text = text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + _CUT_NOTE
    return text
