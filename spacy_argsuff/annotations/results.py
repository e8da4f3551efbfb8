"""Keep arguments in `Doc.user_data`, in a form that survives DocBin, pickle and retokenising."""

from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from ..errors import ArgsuffError
from .arguments import ArgumentData, find_arguments
from .marks import PREMISE, read_marks

FORMAT = 1
SUFFICIENT, INSUFFICIENT = CATS = ("SUFFICIENT", "INSUFFICIENT")

_KEY = "argsuff"
_OFFSET_FIELDS = ("conclusions", "premises")


def read_arguments(doc: Doc) -> list[ArgumentData]:
    return [
        ArgumentData(**{**stored, **{key: tuple(map(tuple, stored[key])) for key in _OFFSET_FIELDS}})
        for stored in _stored(doc)["arguments"]
    ]


def is_assessed(doc: Doc) -> bool:
    return bool(_stored(doc)["assessed"])


def write_arguments(doc: Doc, arguments: list[ArgumentData], *, assessed: bool | None = None) -> None:
    """Store arguments. Unless told, the Doc stays assessed only while its verdicts still stand."""
    if assessed is None:
        before = [argument.structure for argument in read_arguments(doc)]
        assessed = is_assessed(doc) and before == [argument.structure for argument in arguments]
        if is_assessed(doc) and not assessed:
            clear_cats(doc)
    stored = tuple(dict(vars(argument)) for argument in arguments)
    doc.user_data[_KEY] = {"format": FORMAT, "assessed": assessed, "arguments": stored}


def current_arguments(doc: Doc, spans_key: str) -> list[ArgumentData]:
    """The arguments that the span group makes now, with what is already known of each."""
    known = {argument.structure: argument for argument in read_arguments(doc)}
    return [known.get(argument, argument) for argument in find_arguments(doc, spans_key)]


def gold_arguments(doc: Doc, spans_key: str) -> list[ArgumentData]:
    """A reference Doc's arguments: as a corpus stored them, or from its spans and textcat-style cats."""
    if _KEY in doc.user_data:
        return read_arguments(doc)
    arguments = find_arguments(doc, spans_key) if spans_key in doc.spans else []
    if not any(cat in doc.cats for cat in CATS) or not len(doc):
        return arguments
    sufficient = bool(doc.cats.get(SUFFICIENT, 1 - doc.cats.get(INSUFFICIENT, 0)) >= 0.5)
    if len(arguments) > 1 and not sufficient:
        return arguments  # The label does not say which of them falls short.
    return [replace(one, sufficient=sufficient) for one in arguments or [ArgumentData(0, len(doc.text))]]


def has_full_spans(doc: Doc, spans_key: str) -> bool:
    """False for a reference with no span group, or one that marks conclusions and leaves out premises."""
    if spans_key not in doc.spans:
        return False
    marks_premises = any(mark.label == PREMISE for mark in read_marks(doc, spans_key))
    return marks_premises or not any(one.premises for one in gold_arguments(doc, spans_key))


def clear_cats(doc: Doc) -> None:
    for cat in CATS:
        doc.cats.pop(cat, None)


def _stored(doc: Doc) -> dict[str, Any]:
    stored = doc.user_data.get(_KEY, {"format": FORMAT, "assessed": False, "arguments": ()})
    if stored["format"] > FORMAT:
        raise ArgsuffError(
            f"This Doc holds results in format {stored['format']}, and this release reads up to {FORMAT}. "
            "Upgrade spacy-argsuff."
        )
    return stored
