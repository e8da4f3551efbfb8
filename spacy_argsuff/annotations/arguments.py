"""Group marked spans into arguments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from spacy.tokens import Doc

from .marks import CONCLUSION, MAJOR_CLAIM, PREMISE, Mark, has_given_marks, read_marks
from .paragraphs import Paragraph, find_paragraphs

Offsets = tuple[int, int]

ANECDOTE, OVERREACH, OFF_TOPIC, CIRCULAR, NO_PREMISES, THIN = REASONS = (
    "anecdote",
    "overreach",
    "off_topic",
    "circular",
    "no_premises",
    "thin",
)

_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)


@dataclass(frozen=True)
class ArgumentData:
    """One argument as character offsets and plain values."""

    start: int
    end: int
    conclusions: tuple[Offsets, ...] = ()
    premises: tuple[Offsets, ...] = ()
    generated_conclusion: str | None = None
    score: float | None = None
    sufficient: bool | None = None
    reason: str | None = None

    @property
    def conclusion(self) -> Offsets | None:
        return self.conclusions[-1] if self.conclusions else None

    @property
    def structure(self) -> "ArgumentData":
        """The argument without what the models said of it."""
        return ArgumentData(self.start, self.end, self.conclusions, self.premises)


def find_arguments(doc: Doc, spans_key: str) -> list[ArgumentData]:
    text = doc.text
    marks = read_marks(doc, spans_key)
    marked = list(_marked_paragraphs(text, marks))
    if has_given_marks(doc, spans_key) and all(mark.label != PREMISE for mark in marks):
        thesis_only = all(mark.label == MAJOR_CLAIM for mark in marks)
        return [
            _with_rest_as_premises(text, argument_of(paragraph.start, paragraph.end, own), own)
            for paragraph, own in marked
            if thesis_only or paragraph.position == "body" or _has(own, CONCLUSION)
        ]
    if any(mark.label == PREMISE for mark in marks):
        arguing = [
            (paragraph, own)
            for paragraph, own in marked
            if _has(own, PREMISE) or (paragraph.position == "body" and _has(own, CONCLUSION))
        ]
    else:
        # An opinion with no reason anywhere is one argument, however often it is repeated.
        arguing = marked[:1]
    return [argument_of(paragraph.start, paragraph.end, own) for paragraph, own in arguing]


def argument_of(start: int, end: int, marks: list[Mark]) -> ArgumentData:
    """The argument that a paragraph with these marks makes."""

    def offsets(label: str) -> tuple[Offsets, ...]:
        return tuple((mark.start, mark.end) for mark in marks if mark.label == label)

    return ArgumentData(start, end, offsets(CONCLUSION) or offsets(MAJOR_CLAIM), offsets(PREMISE))


def _has(marks: list[Mark], label: str) -> bool:
    return any(mark.label == label for mark in marks)


def _marked_paragraphs(text: str, marks: list[Mark]) -> Iterator[tuple[Paragraph, list[Mark]]]:
    """Marks outrank layout: one that crosses paragraphs joins them, and one in a title makes a paragraph."""
    paragraphs = find_paragraphs(text)
    trimmed = [_trim(text, mark) for mark in marks]
    groups: list[tuple[Paragraph, list[Mark]]] = []
    previous_is_loose = False
    parts: list[Paragraph | Mark] = [*paragraphs, *trimmed]
    for part in sorted(parts, key=lambda part: part.start):
        is_mark = isinstance(part, Mark)
        if groups and (part.start < groups[-1][0].end or (is_mark and previous_is_loose)):
            paragraph, own = groups[-1]
            groups[-1] = replace(paragraph, end=max(paragraph.end, part.end)), own
            previous_is_loose &= is_mark
        else:
            groups.append((Paragraph(part.start, part.end) if isinstance(part, Mark) else part, []))
            previous_is_loose = is_mark
        if isinstance(part, Mark):
            groups[-1][1].append(part)
    return ((paragraph, own) for paragraph, own in groups if own)


def _trim(text: str, mark: Mark) -> Mark:
    covered = text[mark.start : mark.end]
    start = mark.start + len(covered) - len(covered.lstrip())
    return mark._replace(start=start, end=start + len(covered.strip())) if covered.strip() else mark


def _with_rest_as_premises(text: str, argument: ArgumentData, claims: list[Mark]) -> ArgumentData:
    premises = []
    cursor = argument.start
    for start, end, _ in [*claims, (argument.end, argument.end, "")]:
        if words := _WORDS.search(text, cursor, start):
            premises.append(words.span())
        cursor = max(cursor, end)
    return replace(argument, premises=tuple(premises))
