"""Spreadsheets and delimited files with a text in each row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..errors import ArgsuffError
from .columns import PROSE_WORDS, Columns, NoTextColumnError
from .documents import Document, readable, unreadable
from .limits import TABLE_BYTES, check_office_size
from .prose import read_text

Row = list[str]

SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_EXCEL_HINT = re.compile(r"sep=(.)\r?\n")


def read_delimited(data: bytes, name: str, source: str, columns: Columns) -> Iterator[Document]:
    yield from _documents(split_delimited(data, name), name, source, columns)


def split_delimited(data: bytes, name: str, *, skip_spaces: bool = True) -> Iterator[Row]:
    text = read_text(data)
    csv.field_size_limit(max(csv.field_size_limit(), TABLE_BYTES))
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    delimiter = hint[1] if hint else _delimiter(text, "\t,;|" if name.lower().endswith(".tsv") else ",;\t|")
    return _delimited_rows(text, delimiter, skip_spaces)


def read_xlsx(data: bytes, name: str, source: str, columns: Columns) -> Iterator[Document]:
    """Every sheet that has a text column."""
    from python_calamine import CalamineWorkbook

    check_office_size(data, ".xlsx")
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    several = len(workbook.sheet_names) > 1
    skipped = []
    for sheet in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
        labels = [f"{label}, sheet {sheet}" if several else label for label in (name, source)]
        try:
            yield from _documents((list(map(cell_text, row)) for row in cells), labels[0], labels[1], columns)
        except NoTextColumnError as error:
            skipped.append(error)
        except ArgsuffError as error:
            yield unreadable(labels[0], labels[1], str(error))
    if len(skipped) == len(workbook.sheet_names):
        raise skipped[0]


def cell_text(value: Any) -> str:
    """Spreadsheets store the id 1234 as 1234.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def row_document(id: str, text: str, name: str, source: str, place: str) -> Document:
    return readable(id.strip() or f"{name}, {place}", f"{source}, {place}", text)


def _delimited_rows(text: str, delimiter: str, skip_spaces: bool) -> Iterator[Row]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it without a word.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=skip_spaces, strict=True
    )
    try:
        yield from reader
    except csv.Error as error:
        raise ArgsuffError(
            f"Broken quoting at line {reader.line_num} ({error}), so the rows from there on were not read. "
            "Save the table again from a spreadsheet program."
        ) from error


def _delimiter(text: str, candidates: str) -> str:
    """The one that makes most of the rows as wide as a header. Essays hold too many commas to count."""

    def fit(delimiter: str) -> float:
        reader = csv.reader(
            io.StringIO(text[:2_000_000], newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows = [row for row in islice(reader, SAMPLE_ROWS) if any(row)]
        widths = Counter(map(len, rows))
        headers = (row for row in rows[:_TITLE_ROWS] if len(row) > 1)
        scores = [widths[len(row)] for row in headers if _is_short(row) or widths[len(row)] == len(rows)]
        return max(scores, default=0) / max(1, len(rows))

    return max(candidates, key=fit)


def _is_short(row: Row) -> bool:
    return all(len(cell.split()) < PROSE_WORDS for cell in row)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _header_position(rows: list[Row], columns: Columns) -> int | None:
    """Title rows may stand above the header, and a table may have none."""
    top = rows[:_TITLE_ROWS]
    width = max(Counter(map(_filled, rows)).items(), key=lambda pair: (pair[1], pair[0]))[0]
    for position, row in enumerate(top):
        if _filled(row) >= min(width, 2) and any(map(columns.names_text, row)):
            return position
    position = next(index for index, row in enumerate(rows) if _filled(row) >= width)
    if position and _filled(rows[position - 1]) > 1 and not _is_short(rows[position]):
        position -= 1  # A header with a column left unnamed.
    # A form's header is its questions, which are long, but much shorter than the answers.
    lengths = [max(len(cell.split()) for cell in row) for row in rows[position:]]
    return (
        position if lengths[0] < PROSE_WORDS or 3 * lengths[0] < sorted(lengths)[len(lengths) // 2] else None
    )


def _documents(rows: Iterable[Row], name: str, source: str, columns: Columns) -> Iterator[Document]:
    numbered = ((number, row) for number, row in enumerate(rows, start=1) if _filled(row))
    sample, broken = _sample(numbered)
    if not sample:
        raise broken or NoTextColumnError("Empty: the table has no rows.")
    position = _header_position([row for _, row in sample], columns)
    if position is None:
        header = [str(index + 1) for index in range(len(sample[0][1]))]
    else:
        header, sample = sample[position][1], sample[position + 1 :]
    if not sample:
        raise broken or NoTextColumnError("Empty: the table has a header and no rows.")
    text_index = columns.text_index(header, [row for _, row in sample])
    id_index = columns.id_index(header, text_index)
    for number, row in chain(sample, numbered):
        cells = row + [""] * (len(header) - len(row))
        id = "" if id_index is None else cells[id_index]
        if _filled(row[len(header) :]):
            error = "Too many cells: the text holds the delimiter and is not in quotes. Save the table again."
            yield unreadable(id or f"{name}, row {number}", f"{source}, row {number}", error)
        else:
            yield row_document(id, cells[text_index], name, source, f"row {number}")
    if broken:
        raise broken


def _sample(numbered: Iterator[tuple[int, Row]]) -> tuple[list[tuple[int, Row]], ArgsuffError | None]:
    """The first rows, and any error that cut them short."""
    sample: list[tuple[int, Row]] = []
    try:
        sample.extend(islice(numbered, SAMPLE_ROWS))
    except ArgsuffError as error:
        return sample, error
    return sample, None
