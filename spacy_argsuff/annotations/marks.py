"""The span group that marks premises and conclusions."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import ArgsuffError

SPANS_KEY = "argsuff"
MAJOR_CLAIM, CONCLUSION, PREMISE = LABELS = ("MAJOR_CLAIM", "CONCLUSION", "PREMISE")

_SPELLINGS = {label: label for label in LABELS} | {"CLAIM": CONCLUSION, "MAJORCLAIM": MAJOR_CLAIM}
_PREDICTED = "argsuff_predicted"
_PACKED_SPAN = struct.Struct(">QQQllll")


class Mark(NamedTuple):
    """A labelled span, as character offsets."""

    start: int
    end: int
    label: str


def normal_label(label: str) -> str:
    try:
        return _SPELLINGS[label.upper()]
    except KeyError:
        raise ArgsuffError(
            f"A span is labelled {label!r}. Use {', '.join(LABELS)} or CLAIM, in any letter case, "
            "or point the `spans_key` setting at another span group."
        ) from None


def read_marks(doc: Doc, key: str) -> list[Mark]:
    # Merging tokens leaves a group's token indices stale, and iterating it goes by those. Its character
    # offsets stay right, and only the serialised form gives them out.
    packed = srsly.msgpack_loads(doc.spans[key].to_bytes())["spans"]
    spans = ((start, end, label) for _, _, label, _, _, start, end in map(_PACKED_SPAN.unpack, packed))
    strings = doc.vocab.strings
    return sorted(
        {Mark(start, end, normal_label(strings[label])) for start, end, label in spans if start < end}
    )


def write_marks(doc: Doc, key: str, marks: Iterable[Mark], *, predicted: bool = False) -> None:
    spans = [to_span(doc, *mark) for mark in marks]
    doc.spans[key] = SpanGroup(doc, name=key, attrs={_PREDICTED: True} if predicted else {}, spans=spans)


def has_given_marks(doc: Doc, key: str) -> bool:
    """Whether the Doc has a group that our span component did not write."""
    return key in doc.spans and not doc.spans[key].attrs.get(_PREDICTED)


def to_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that cover these characters, however the Doc is tokenised now."""
    span = doc.char_span(start, end, label=label, alignment_mode="expand")
    if span is None:
        raise ArgsuffError(f"Characters {start}-{end} are not in this Doc. Run the pipeline on it again.")
    return span
