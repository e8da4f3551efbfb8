"""Measure a pipeline on gold Docs, from raw text and with the gold spans given."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from math import nan
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.arguments import ArgumentData
from ..annotations.marks import PREMISE, SPANS_KEY, read_marks
from ..annotations.results import has_full_spans, read_arguments
from ..corpora.passages import GROUP_KEY, labelled_passages
from ..corpora.reader import make_example
from ..pipeline.assembly import generators, unused_generators
from ..pipeline.scorers import (
    conclusion_pairs,
    macro_f1,
    matched_arguments,
    rouge1,
    span_scores,
    verdict_pairs,
)
from .baselines import verdict_baselines
from .bertscore import rescaled_bertscores
from .cues import measure_cue_flips
from .intervals import Figures, bootstrap
from .metrics import calibration_error, macro_recall


def measure(nlp: Language, references: list[Doc], *, bertscore: bool) -> Figures:
    with nlp.select_pipes(disable=unused_generators(nlp)):
        figures = measure_raw_text(nlp, references) | measure_cue_flips(nlp, labelled_passages(references))
    given = _predict(nlp, [doc for doc in references if SPANS_KEY in doc.spans], give_spans=True)
    figures["macro_f1_gold_spans"] = bootstrap(_two_class_f1, _rows(given, _verdicts))
    if generators(nlp) and (written := _rows(given, lambda one: conclusion_pairs([one], SPANS_KEY))):
        groups, pairs = zip(*written, strict=True)
        figures["conclusion_rouge1"] = bootstrap(fmean, ((group, rouge1(*pair)) for group, pair in written))
        if bertscore:
            scores = rescaled_bertscores(list(pairs))
            figures["conclusion_bertscore"] = bootstrap(fmean, zip(groups, scores, strict=True))
    return figures


def measure_raw_text(nlp: Language, references: list[Doc]) -> Figures:
    raw = _predict(nlp, references, give_spans=False)
    labelled = _rows(raw, _labelled)
    scored = [
        (group, (gold.sufficient, found.score or 0.0 if found else 0.0)) for group, (gold, found) in labelled
    ]
    reasons = [
        (group, (gold.reason, found.reason))
        for group, (gold, found) in labelled
        if gold.reason and found and found.sufficient is False
    ]
    baselines = verdict_baselines([(one.text, bool(one.sufficient)) for one in labelled_passages(references)])
    marked = [example for example in raw if has_full_spans(example.reference, SPANS_KEY)]
    return {
        "macro_f1": bootstrap(_two_class_f1, _rows(raw, _verdicts), baselines),
        "calibration_error": bootstrap(calibration_error, scored),
        "reason_macro_recall": bootstrap(macro_recall, reasons),
        "non_arguments_left_alone": bootstrap(fmean, _rows(marked, _left_alone)),
        "span_f1": bootstrap(_span_f1, _rows(marked, lambda one: [_span_score(one)])),
        "labelled_arguments_found": bootstrap(
            fmean, ((group, bool(found)) for group, (_, found) in labelled)
        ),
        "found_arguments_with_gold_premise": bootstrap(fmean, _rows(marked, _hold_gold_premises)),
    }


def _predict(nlp: Language, references: list[Doc], *, give_spans: bool) -> list[Example]:
    docs = nlp.pipe(make_example(nlp, reference, give_spans=give_spans).predicted for reference in references)
    return [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]


def _rows(examples: list[Example], items: Callable[[Example], Iterable[Any]]) -> list[tuple[Hashable, Any]]:
    """Each example's items, under its essay or family."""
    return [
        (example.reference.user_data.get(GROUP_KEY, index), item)
        for index, example in enumerate(examples)
        for item in items(example)
    ]


def _labelled(example: Example) -> list[tuple[ArgumentData, ArgumentData | None]]:
    return [pair for pair in matched_arguments(example, SPANS_KEY) if pair[0].sufficient is not None]


def _verdicts(example: Example) -> list[tuple[bool, bool | None]]:
    return verdict_pairs([example], SPANS_KEY)


def _two_class_f1(verdicts: list[tuple[bool, bool | None]]) -> float:
    """On one class alone, perfect verdicts would score a half."""
    return macro_f1(verdicts) if len({gold for gold, _ in verdicts}) > 1 else nan


def _left_alone(example: Example) -> list[bool]:
    argues = read_marks(example.reference, SPANS_KEY) or _labelled(example)
    return [] if argues else [not read_arguments(example.predicted)]


def _span_score(example: Example) -> PRFScore:
    return sum(span_scores([example], SPANS_KEY).values(), PRFScore())


def _span_f1(scores: list[PRFScore]) -> float:
    total = sum(scores, PRFScore())
    return total.fscore if total.tp + total.fp + total.fn else nan


def _hold_gold_premises(example: Example) -> Iterable[bool]:
    starts = [mark.start for mark in read_marks(example.reference, SPANS_KEY) if mark.label == PREMISE]
    return (
        bisect_left(starts, one.start) < bisect_left(starts, one.end)
        for one in read_arguments(example.predicted)
    )
