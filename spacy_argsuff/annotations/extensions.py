"""The `doc._` attributes."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from .marks import CONCLUSION, PREMISE, to_span
from .results import is_assessed, read_arguments


@dataclass(frozen=True)
class Argument:
    """A read-only view of one paragraph that argues."""

    span: Span
    conclusion: Span | None
    premises: list[Span]
    generated_conclusion: str | None
    score: float | None
    sufficient: bool | None
    reason: str | None


def get_arguments(doc: Doc) -> list[Argument]:
    return [
        Argument(
            span=to_span(doc, data.start, data.end),
            conclusion=to_span(doc, *data.conclusion, CONCLUSION) if data.conclusion else None,
            premises=[to_span(doc, *premise, PREMISE) for premise in data.premises],
            generated_conclusion=data.generated_conclusion,
            score=data.score,
            sufficient=data.sufficient,
            reason=data.reason,
        )
        for data in read_arguments(doc)
    ]


def get_sufficient(doc: Doc) -> bool | None:
    verdicts = [data.sufficient for data in read_arguments(doc) if data.sufficient is not None]
    return all(verdicts) if verdicts and is_assessed(doc) else None


def get_sufficiency(doc: Doc) -> float | None:
    scores = [data.score for data in read_arguments(doc) if data.score is not None]
    return min(scores) if scores and is_assessed(doc) else None


def get_generated_conclusion(doc: Doc) -> str | None:
    return next((data.generated_conclusion for data in read_arguments(doc)), None)


_GETTERS: dict[str, Callable[[Doc], Any]] = {
    "arguments": get_arguments,
    "sufficient": get_sufficient,
    "sufficiency": get_sufficiency,
    "generated_conclusion": get_generated_conclusion,
    "assessed": is_assessed,
}


def register_extensions() -> None:
    for name, getter in _GETTERS.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter)
        elif getter not in Doc.get_extension(name):
            warnings.warn(
                f"Other code has registered `Doc._.{name}`, so it will not show spacy-argsuff's results.",
                stacklevel=2,
            )
