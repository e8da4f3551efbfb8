"""Cut a record's text into the pieces that a view shows."""

from collections.abc import Iterator

from .records import Record


def marked_parts(text: str, argument: Record) -> Iterator[tuple[str, str | None]]:
    """The argument's text in order, each part with "conclusion", "premise" or `None`."""
    conclusions = filter(None, [*argument["other_conclusions"], argument["conclusion"]])
    marks = [(span["start"], span["end"], "conclusion") for span in conclusions]
    marks += [(span["start"], span["end"], "premise") for span in argument["premises"]]
    cursor = argument["start"]
    for start, end, role in sorted(marks):
        if end > cursor:
            yield text[cursor:start], None
            yield text[max(cursor, start) : end], role
            cursor = end
    yield text[cursor : argument["end"]], None


def sections(record: Record) -> Iterator[tuple[str, Record | None]]:
    """The whole text in order: each argument with the text above it, then whatever is left."""
    cursor = 0
    for argument in record["arguments"]:
        yield record["text"][cursor : argument["start"]].strip(), argument
        cursor = argument["end"]
    yield record["text"][cursor:].strip(), None
