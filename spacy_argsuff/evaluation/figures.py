"""Measure a pipeline on gold Docs, from raw text and with the gold spans given."""

from bisect import bisect_left
from collections.abc import Iterable
from statistics import fmean

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.marks import PREMISE, SPANS_KEY, read_marks
from ..annotations.results import read_arguments
from ..corpora.reader import make_example
from ..pipeline.assembly import generators, unused_generators
from ..pipeline.scorers import (
    conclusion_pairs,
    matched_arguments,
    score_conclusions,
    score_spans,
    score_sufficiency,
)
from .bertscore import rescaled_bertscore

Figures = dict[str, float | None]


def measure(nlp: Language, references: list[Doc], *, bertscore: bool) -> Figures:
    with nlp.select_pipes(disable=unused_generators(nlp)):
        raw = _predict(nlp, references, give_spans=False)
    given = _predict(nlp, references, give_spans=True)
    labelled = [
        found
        for one in raw
        for gold, found in matched_arguments(one, SPANS_KEY)
        if gold.sufficient is not None
    ]
    figures: Figures = {
        "documents": len(references),
        "labelled_arguments": len(labelled),
        "span_f1": score_spans(raw)["argsuff_spans_f"],
        "labelled_arguments_found": _share(found is not None for found in labelled),
        "found_arguments_with_gold_premise": _share(held for one in raw for held in _hold_gold_premises(one)),
        "non_arguments_left_alone": _share(
            not read_arguments(one.predicted) for one in raw if not read_marks(one.reference, SPANS_KEY)
        ),
        "macro_f1": score_sufficiency(raw)["argsuff_macro_f"],
        "macro_f1_gold_spans": score_sufficiency(given)["argsuff_macro_f"],
    }
    if generators(nlp) and (pairs := list(conclusion_pairs(given, SPANS_KEY))):
        figures["conclusion_rouge1"] = score_conclusions(given)["argsuff_conclusion_rouge1"]
        if bertscore:
            figures["conclusion_bertscore"] = rescaled_bertscore(pairs)
    return figures


def _predict(nlp: Language, references: list[Doc], *, give_spans: bool) -> list[Example]:
    docs = nlp.pipe(make_example(nlp, reference, give_spans=give_spans).predicted for reference in references)
    return [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]


def _hold_gold_premises(example: Example) -> Iterable[bool]:
    starts = [mark.start for mark in read_marks(example.reference, SPANS_KEY) if mark.label == PREMISE]
    return (
        bisect_left(starts, one.start) < bisect_left(starts, one.end)
        for one in read_arguments(example.predicted)
    )


def _share(outcomes: Iterable[bool]) -> float | None:
    listed = list(outcomes)
    return fmean(listed) if listed else None
