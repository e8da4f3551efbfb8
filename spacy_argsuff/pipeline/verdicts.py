"""What the classifier's outputs mean.

The score is the product of two probabilities. "Enough" learns how much support there is, which is what
the UKP label is about. "Supports" learns whether the step from the premises to this conclusion holds at
all, which that corpus never varies. The remaining outputs choose among the reasons.
"""

from dataclasses import replace

import numpy

from ..annotations.arguments import ANECDOTE, NO_PREMISES, REASONS, THIN, ArgumentData
from .tags import softmax

OUTPUT_COUNT = 2 + len(REASONS)

_ENOUGH, _SUPPORTS = 0, 1
VERDICT_OUTPUTS, REASON_OUTPUTS = slice(0, 2), slice(2, OUTPUT_COUNT)

_TOO_LITTLE = (ANECDOTE, THIN)
_REASON_WEIGHT = 0.5
_CONSISTENCY_WEIGHT = 0.5
_LONGEST_SCRAP = 20
# Training is full of made-up flaws, so "supports" doubts too readily. Chosen on development data.
_SUPPORTS_BIAS = 1.0


def probability(logits: numpy.ndarray) -> numpy.ndarray:
    """Of sufficient, for one row of outputs or many."""
    return _sigmoid(logits[..., _ENOUGH]) * _sigmoid(logits[..., _SUPPORTS] + _SUPPORTS_BIAS)


def probability_gradient(logits: numpy.ndarray) -> numpy.ndarray:
    gradient = numpy.zeros_like(logits)
    gradient[_ENOUGH] = _sigmoid(-logits[_ENOUGH])
    gradient[_SUPPORTS] = _sigmoid(-logits[_SUPPORTS] - _SUPPORTS_BIAS)
    return probability(logits) * gradient


def judge(argument: ArgumentData, logits: numpy.ndarray, threshold: float) -> ArgumentData:
    score = float(probability(logits))
    if score >= threshold:
        return replace(argument, score=score, sufficient=True, reason=None)
    chances = softmax(logits[REASON_OUTPUTS])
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


def base_rate_logits(golds: list[ArgumentData]) -> numpy.ndarray:
    """The outputs of a model that knows only how common each verdict is."""
    logits, known = numpy.zeros(OUTPUT_COUNT), [_truths(gold) for gold in golds]
    for output in (_ENOUGH, _SUPPORTS):
        truths = [own[output] for own in known if output in own]
        logits[output] = numpy.log((sum(truths) + 1) / (len(truths) - sum(truths) + 1))
    return logits


def loss_and_gradient(gold: ArgumentData, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    loss, gradient = 0.0, numpy.zeros_like(logits)
    for output, truth in _truths(gold).items():
        gradient[output] = _sigmoid(logits[output]) - truth
        loss += numpy.logaddexp(0, logits[output]) - truth * logits[output]
    if gold.reason is not None:
        chances, truth = softmax(logits[REASON_OUTPUTS]), REASONS.index(gold.reason)
        loss -= _REASON_WEIGHT * numpy.log(chances[truth] + 1e-9)
        chances[truth] -= 1
        gradient[REASON_OUTPUTS] = _REASON_WEIGHT * chances
    return float(loss), gradient


def inconsistency(logits: numpy.ndarray, twin_logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    """The log-cosh distance between two twins' verdict outputs, and its gradient for the first."""
    gap, gradient = (logits - twin_logits)[VERDICT_OUTPUTS], numpy.zeros_like(logits)
    gradient[VERDICT_OUTPUTS] = _CONSISTENCY_WEIGHT * numpy.tanh(gap)
    return _CONSISTENCY_WEIGHT * float((numpy.logaddexp(gap, -gap) - numpy.log(2)).sum()), gradient


def _truths(gold: ArgumentData) -> dict[int, float]:
    """A gold score is a rating. As a soft target, it teaches how strong an argument is on either side."""
    if gold.sufficient or gold.reason in (None, *_TOO_LITTLE):
        return {_ENOUGH: float(bool(gold.sufficient)) if gold.score is None else gold.score, _SUPPORTS: 1.0}
    return {_SUPPORTS: 0.0}


def _sigmoid(logits: numpy.ndarray) -> numpy.ndarray:
    return 0.5 + 0.5 * numpy.tanh(logits / 2)
