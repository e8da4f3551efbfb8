"""What the classifier's outputs mean.

The score is the product of two probabilities. "Enough" learns the UKP label, which is mostly about
generalising from too little. "Supports" learns whether the premises bear on this conclusion at all,
which that corpus never varies. The remaining outputs choose among the reasons.
"""

from dataclasses import replace

import numpy

from ..annotations.arguments import ANECDOTE, NO_PREMISES, REASONS, THIN, ArgumentData
from .tags import softmax

OUTPUT_COUNT = 2 + len(REASONS)

_ENOUGH, _SUPPORTS = 0, 1
_REASON_WEIGHT = 0.5
_LONGEST_SCRAP = 20
# Training is full of made-up flaws, so "supports" doubts too readily. Chosen on development data.
_SUPPORTS_BIAS = 1.0


def judge(argument: ArgumentData, logits: numpy.ndarray, threshold: float) -> ArgumentData:
    score = float(_sigmoid(logits[_ENOUGH]) * _sigmoid(logits[_SUPPORTS] + _SUPPORTS_BIAS))
    if score >= threshold:
        return replace(argument, score=score, sufficient=True, reason=None)
    chances = softmax(logits[2:])
    likeliest = REASONS[chances.argmax()]
    # Where the premises do bear on the conclusion, an anecdote is the only specific flaw left.
    fits = likeliest == ANECDOTE or logits[_SUPPORTS] < 0
    # Beside marked premises, "no premises" is believable only if they are a scrap such as "I think".
    if likeliest == NO_PREMISES and sum(end - start for start, end in argument.premises) > _LONGEST_SCRAP:
        fits = False
    reason = likeliest if fits and chances.max() >= 0.5 else THIN
    return replace(argument, score=score, sufficient=False, reason=reason)


def unsupported(argument: ArgumentData) -> ArgumentData:
    """A claim with no premises is insufficient by definition."""
    return replace(argument, score=0.0, sufficient=False, reason=NO_PREMISES)


def loss_and_gradient(gold: ArgumentData, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    if gold.sufficient:
        truths = {_ENOUGH: 1, _SUPPORTS: 1}
    elif gold.reason in (None, ANECDOTE):
        truths = {_ENOUGH: 0, _SUPPORTS: 1}
    else:
        truths = {_SUPPORTS: 0}
    loss, gradient = 0.0, numpy.zeros_like(logits)
    for output, truth in truths.items():
        gradient[output] = _sigmoid(logits[output]) - truth
        loss -= numpy.log(1 - abs(gradient[output]) + 1e-9)
    if gold.reason is not None:
        chances, truth = softmax(logits[2:]), REASONS.index(gold.reason)
        loss -= _REASON_WEIGHT * numpy.log(chances[truth] + 1e-9)
        chances[truth] -= 1
        gradient[2:] = _REASON_WEIGHT * chances
    return float(loss), gradient


def _sigmoid(logits: numpy.ndarray) -> numpy.ndarray:
    return 0.5 + 0.5 * numpy.tanh(logits / 2)
