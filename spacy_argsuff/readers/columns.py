"""Choose a table's text column and id column."""

import re
from dataclasses import dataclass
from statistics import fmean

from ..errors import ArgsuffError

_TEXT_NAMES = {
    "text",
    "full text",
    "essay",
    "essay text",
    "argument",
    "body",
    "content",
    "response",
    "answer",
}
_PERSON_NAMES = {"name", "student", "student name", "file", "filename", "file name"}
PROSE_WORDS = 8


class NoTextColumnError(ArgsuffError):
    """The table may simply not be one of essays."""


@dataclass(frozen=True)
class Columns:
    """The names that the user gave, if any."""

    text: str | None = None
    id: str | None = None

    def text_index(self, header: list[str], rows: list[list[str]]) -> int:
        if self.text is not None:
            return _named(header, self.text, "--text-column")
        lengths = {index: _typical_words(rows, index) for index in range(len(header))}
        prose = [index for index, words in lengths.items() if words >= PROSE_WORDS]
        named = [index for index, name in enumerate(header) if plain_name(name) in _TEXT_NAMES]
        candidates = [index for index in named if index in prose] or prose or named
        if len(header) == 1:
            return 0
        if not candidates:
            raise NoTextColumnError(f"No text column: name one with --text-column. {_listing(header)}")
        longest, *others = sorted(candidates, key=lambda index: -lengths[index])
        if others and lengths[longest] <= 4 * lengths[others[0]]:
            raise ArgsuffError(f"Ambiguous text column: name one with --text-column. {_listing(header)}")
        return longest

    def id_index(self, header: list[str], text_index: int) -> int | None:
        if self.id is not None:
            return _named(header, self.id, "--id-column")
        names = {index: plain_name(name) for index, name in enumerate(header) if index != text_index}
        for matches in ("id".__eq__, lambda name: "id" in name.split(), _PERSON_NAMES.__contains__):
            if found := [index for index, name in names.items() if matches(name)]:
                return found[0]
        return None

    def names_text(self, cell: str) -> bool:
        return plain_name(cell) in (_TEXT_NAMES if self.text is None else {plain_name(self.text)})


def plain_name(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.casefold())).strip()


def _named(header: list[str], name: str, option: str) -> int:
    found = [index for index, cell in enumerate(header) if plain_name(cell) == plain_name(name)]
    if not found:
        raise NoTextColumnError(f"No column {name!r}: check {option}. {_listing(header)}")
    if len(found) > 1:
        raise ArgsuffError(f"Ambiguous column: {len(found)} are named {name!r}. Rename all but one.")
    return found[0]


def _typical_words(rows: list[list[str]], index: int) -> float:
    counts = [len(row[index].split()) for row in rows if index < len(row)]
    return fmean([count for count in counts if count] or [0])


def _listing(header: list[str]) -> str:
    return f"The columns are: {', '.join(repr(name[:60]) for name in header)}."
