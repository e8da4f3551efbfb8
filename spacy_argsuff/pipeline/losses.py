"""The classifier's loss on a batch."""

import numpy
from spacy.tokens import Doc

from ..annotations.arguments import ArgumentData
from ..corpora.passages import TWIN_KEY
from .verdicts import inconsistency, loss_and_gradient, probability, probability_gradient

CROSS_ENTROPY, SOFT_F1, _ = LOSSES = ("cross-entropy", "soft-f1", "both")

Lessons = list[tuple[Doc, ArgumentData]]


def batch_loss(kind: str, lessons: Lessons, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    """The loss summed over the lessons, and its gradient for each one's outputs."""
    terms = [_consistency, *[_cross_entropy] * (kind != SOFT_F1), *[_soft_f1] * (kind != CROSS_ENTROPY)]
    losses, gradients = zip(*(term(lessons, logits) for term in terms), strict=True)
    return sum(losses), numpy.sum(gradients, axis=0)


def _cross_entropy(lessons: Lessons, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    losses, gradients = zip(*map(loss_and_gradient, (gold for _, gold in lessons), logits), strict=True)
    return sum(losses), numpy.array(gradients)


def _consistency(lessons: Lessons, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    """A twin comes right after its original."""
    total, gradients = 0.0, numpy.zeros_like(logits)
    keys = [doc.user_data.get(TWIN_KEY) for doc, _ in lessons]
    for index in range(1, len(keys)):
        if keys[index] is not None and keys[index] == keys[index - 1]:
            loss, pull = inconsistency(logits[index], logits[index - 1])
            total += loss
            gradients[index] += pull
            gradients[index - 1] -= pull
    return total, gradients


def _soft_f1(lessons: Lessons, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    """The paper's loss: one minus the batch's macro F1, with probabilities in place of verdicts."""
    scores, labels = probability(logits), numpy.array([gold.sufficient for _, gold in lessons], logits.dtype)
    loss, slopes = 1.0, numpy.zeros_like(scores)
    for sign, guesses, truths in ((1, scores, labels), (-1, 1 - scores, 1 - labels)):
        hits, total = guesses @ truths, guesses.sum() + truths.sum() + 1e-9
        loss -= hits / total
        slopes -= sign * (truths * total - hits) / total**2
    gradients = slopes[:, None] * numpy.array([*map(probability_gradient, logits)])
    return len(lessons) * float(loss), len(lessons) * gradients
