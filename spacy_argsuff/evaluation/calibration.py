"""Fit a classifier's outputs to development data, so that its score is a probability."""

from collections import Counter

import numpy
from scipy.optimize import minimize
from scipy.special import log_softmax, xlogy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.arguments import REASONS, ArgumentData
from ..annotations.marks import SPANS_KEY
from ..annotations.results import write_arguments
from ..corpora.reader import make_example
from ..errors import ArgsuffError
from ..pipeline.assembly import classifiers, unused_generators
from ..pipeline.scorers import matched_arguments
from ..pipeline.spans import SpanFinder
from ..pipeline.sufficiency import SufficiencyClassifier
from ..pipeline.verdicts import OUTPUT_COUNT, REASON_OUTPUTS, VERDICT_OUTPUTS, probability

# How firmly the fit is held at "no change". It matters only for a few dozen arguments or fewer.
_PRIOR = 1.0


def calibrate(nlp: Language, corpora: list[list[Doc]]) -> int:
    """Change the classifier's head, and return the number of arguments that the fit rests on.

    Each corpus counts the same, so that a large and easy one cannot make the scores overconfident.
    """
    if len(found := classifiers(nlp)) != 1:
        raise ArgsuffError("Calibration needs a pipeline with one argsuff_sufficiency component.")
    [classifier] = found
    judged = [rows for references in corpora if (rows := _judged(nlp, classifier, references))]
    if not judged:
        return 0
    golds = [gold for rows in judged for gold, _ in rows]
    logits = numpy.array([row for rows in judged for _, row in rows], dtype=float)
    weights = numpy.array([len(golds) / len(judged) / len(rows) for rows in judged for _ in rows])
    scales, shifts = fit_verdicts(logits, numpy.array([gold.sufficient for gold in golds]), weights)
    shifts[REASON_OUTPUTS] = fit_reasons(logits[:, REASON_OUTPUTS], [gold.reason for gold in golds])
    classifier.rescale(scales, shifts)
    return len(golds)


def _judged(
    nlp: Language, classifier: SufficiencyClassifier, references: list[Doc]
) -> list[tuple[ArgumentData, numpy.ndarray]]:
    """Each labelled argument that reaches the classifier, with the classifier's outputs."""
    finds_spans = classifier.finder or any(isinstance(one, SpanFinder) for _, one in nlp.pipeline)
    given = (make_example(nlp, one, give_spans=not finds_spans).predicted for one in references)
    docs = list(nlp.pipe(given, disable=[*unused_generators(nlp), classifier.name]))
    for doc, arguments in zip(docs, classifier.read_arguments(docs), strict=True):
        write_arguments(doc, arguments)
    matches = [
        (gold, (doc, argument))
        for doc, reference in zip(docs, references, strict=True)
        for gold, argument in matched_arguments(Example(doc, reference), SPANS_KEY)
        if gold.sufficient is not None and argument and argument.premises
    ]
    logits = classifier.logits([found for _, found in matches])
    return [(gold, next(logits)) for gold, _ in matches]


def fit_verdicts(
    logits: numpy.ndarray, sufficient: numpy.ndarray, weights: numpy.ndarray
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Platt scaling of the two verdict outputs together. The others keep scale 1 and shift 0."""

    def unpacked(values: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
        scales, shifts = numpy.ones(OUTPUT_COUNT), numpy.zeros(OUTPUT_COUNT)
        scales[VERDICT_OUTPUTS], shifts[VERDICT_OUTPUTS] = numpy.exp(values[:2]), values[2:]
        return scales, shifts

    def loss(values: numpy.ndarray) -> float:
        scales, shifts = unpacked(values)
        scores = probability(logits * scales + shifts).clip(1e-9, 1 - 1e-9)
        likelihood = xlogy(sufficient, scores) + xlogy(~sufficient, 1 - scores)
        return float(_PRIOR * values @ values - weights @ likelihood)

    return unpacked(minimize(loss, numpy.zeros(4)).x)


def fit_reasons(logits: numpy.ndarray, reasons: list[str | None]) -> numpy.ndarray:
    """Shifts that give a rare reason the same chance to be named as a common one."""
    counts = Counter(filter(None, reasons))
    known = [(row, REASONS.index(reason), counts[reason]) for row, reason in enumerate(reasons) if reason]
    if not known:
        return numpy.zeros(len(REASONS))
    rows, truths, sizes = numpy.array(known).T
    # The cap keeps a reason with a handful of cases from deciding the fit.
    weights = (len(known) / len(counts) / sizes).clip(max=3)

    def loss(shifts: numpy.ndarray) -> float:
        return float(_PRIOR * shifts @ shifts - weights @ log_softmax(logits + shifts, axis=1)[rows, truths])

    return minimize(loss, numpy.zeros(len(REASONS))).x
