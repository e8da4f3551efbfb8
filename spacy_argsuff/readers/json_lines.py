"""JSON Lines, read a line at a time so that a file of any length fits."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from ..errors import ArgsuffError
from .columns import Columns, plain_name
from .documents import Document, unreadable
from .limits import DOCUMENT_BYTES, check_size
from .tables import SAMPLE_ROWS, cell_text, row_document


def read_json_lines(file: IO[bytes], name: str, source: str, columns: Columns) -> Iterator[Document]:
    records = json_records(file)
    sample = list(islice(records, SAMPLE_ROWS))
    objects = [record for _, record in sample if record is not None]
    if not objects:
        raise ArgsuffError("No records: each line must be one JSON object, in UTF-8.")
    header = list({key: None for record in objects for key in record})
    rows = [
        [value if isinstance(value := record.get(key), str) else "" for key in header] for record in objects
    ]
    text_index = columns.text_index(header, rows)
    id_index = columns.id_index(header, text_index)
    for number, record in chain(sample, records):
        place = f"line {number}"
        id = cell_text(record.get(header[id_index])) if record and id_index is not None else ""
        text = None if record is None else record.get(header[text_index])
        if isinstance(text, str):
            yield row_document(id, text, name, source, place)
        else:
            error = f"No text: the line is not a JSON object with a string under {header[text_index]!r}."
            yield unreadable(id or f"{name}, {place}", f"{source}, {place}", error)


def json_records(file: IO[bytes]) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for number, line in enumerate(iter(lambda: file.readline(DOCUMENT_BYTES + 1), b""), start=1):
        check_size(len(line), DOCUMENT_BYTES, f"line {number}")
        if line.strip():
            try:
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                record = None
            is_object = isinstance(record, dict)
            yield (
                number,
                {plain_name(key).replace(" ", "_"): record[key] for key in record} if is_object else None,
            )
