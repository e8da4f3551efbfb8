"""Scores for `spacy train` and `spacy evaluate`."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations.arguments import ArgumentData
from ..annotations.marks import LABELS, SPANS_KEY, read_marks
from ..annotations.results import gold_arguments, read_arguments

Scorer = Callable[..., dict[str, Any]]


def score_spans(examples: Iterable[Example], *, spans_key: str = SPANS_KEY, **_: Any) -> dict[str, Any]:
    """Precision, recall and F1 of spans whose offsets and label are exactly right."""
    marked = [example for example in examples if spans_key in example.reference.spans]
    per_label = span_scores(marked, spans_key)
    total = sum(per_label.values(), PRFScore())
    scores = {**total.to_dict(), "per_type": {label: score.to_dict() for label, score in per_label.items()}}
    return {f"argsuff_spans_{name}": value if marked else None for name, value in scores.items()}


def score_conclusions(examples: Iterable[Example], *, spans_key: str = SPANS_KEY, **_: Any) -> dict[str, Any]:
    overlaps = [rouge1(*pair) for pair in conclusion_pairs(examples, spans_key)]
    return {"argsuff_conclusion_rouge1": fmean(overlaps) if overlaps else None}


def score_sufficiency(examples: Iterable[Example], *, spans_key: str = SPANS_KEY, **_: Any) -> dict[str, Any]:
    """Scores over the labelled arguments. One that was not found counts as judged wrongly."""
    verdicts = verdict_pairs(examples, spans_key)
    accuracy = fmean(gold is found for gold, found in verdicts) if verdicts else None
    return {"argsuff_macro_f": macro_f1(verdicts) if verdicts else None, "argsuff_accuracy": accuracy}


def span_scores(examples: list[Example], spans_key: str) -> dict[str, PRFScore]:
    per_label = {label: PRFScore() for label in LABELS}
    for example in examples:
        gold, predicted = (read_marks(doc, spans_key) for doc in (example.reference, example.predicted))
        for label, score in per_label.items():
            score.score_set(*({mark for mark in marks if mark.label == label} for marks in (predicted, gold)))
    return per_label


def verdict_pairs(examples: Iterable[Example], spans_key: str) -> list[tuple[bool, bool | None]]:
    return [
        (gold.sufficient, found.sufficient if found else not gold.sufficient)
        for example in examples
        for gold, found in matched_arguments(example, spans_key)
        if gold.sufficient is not None
    ]


def class_scores(verdicts: Sequence[tuple[bool, bool | None]]) -> list[PRFScore]:
    """For sufficient and for insufficient, from `(gold, predicted)` pairs."""
    scores = {True: PRFScore(), False: PRFScore()}
    for label, score in scores.items():
        score.score_set(*({i for i, pair in enumerate(verdicts) if pair[side] is label} for side in (1, 0)))
    return list(scores.values())


def macro_f1(verdicts: Sequence[tuple[bool, bool | None]]) -> float:
    return fmean(score.fscore for score in class_scores(verdicts))


def matched_arguments(example: Example, spans_key: str) -> Iterator[tuple[ArgumentData, ArgumentData | None]]:
    """Each gold argument, with the predicted one that covers its middle."""
    predicted = read_arguments(example.predicted)
    starts = [argument.start for argument in predicted]
    for gold in gold_arguments(example.reference, spans_key):
        middle = (gold.start + gold.end) // 2
        index = bisect_right(starts, middle) - 1
        yield gold, predicted[index] if index >= 0 and middle < predicted[index].end else None


def conclusion_pairs(examples: Iterable[Example], spans_key: str) -> Iterator[tuple[str, str]]:
    """The generated and the stated conclusion of each gold argument that has premises and a conclusion."""
    for example in examples:
        text = example.reference.text
        for gold, found in matched_arguments(example, spans_key):
            if gold.conclusion and gold.premises:
                yield (found.generated_conclusion if found else None) or "", text[slice(*gold.conclusion)]


def rouge1(generated: str, stated: str) -> float:
    left, right = (Counter(re.findall(r"\w+", text.lower())) for text in (generated, stated))
    return 2 * (left & right).total() / max(1, left.total() + right.total())


def make_spans_scorer() -> Scorer:
    return score_spans


def make_conclusion_scorer() -> Scorer:
    return score_conclusions


def make_sufficiency_scorer() -> Scorer:
    return score_sufficiency
