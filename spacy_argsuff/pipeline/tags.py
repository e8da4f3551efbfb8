"""BIO tags: from marks for training, and back to marks from the tagger's scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy

from ..annotations.marks import CONCLUSION, LABELS, MAJOR_CLAIM, PREMISE, Mark
from ..annotations.paragraphs import Position
from .words import Word

# Tag 0 is outside. Label i has the tags 1 + 2i, which begins a span, and 2 + 2i, which continues it.
TAG_COUNT = 1 + 2 * len(LABELS)

_OUTSIDE, _BEGIN, _INSIDE = range(3)
_CONCLUSION, _PREMISE = LABELS.index(CONCLUSION), LABELS.index(PREMISE)
# What a new span costs, in log probability. Without it, doubt splits spans. Chosen on development data.
_SPAN_COST = 3.5


class ConclusionOdds(NamedTuple):
    """How likely a span must be, as odds of conclusion to premise, to count as its paragraph's conclusion.

    A paragraph mostly has one, so the likeliest span needs less than even odds and the others need more.
    """

    first: float = 1.0
    further: float = 1.0


def encode_tags(words: list[Word], marks: list[Mark]) -> list[int]:
    """`marks` are sorted. Where they overlap, the earlier one wins."""
    tags = []
    index, begun = 0, False
    for word in words:
        while index < len(marks) and marks[index].end <= word.start:
            index, begun = index + 1, False
        if index < len(marks) and word.end > marks[index].start:
            tags.append(1 + 2 * LABELS.index(marks[index].label) + begun)
            begun = True
        else:
            tags.append(0)
    return tags


def decode_tags(
    words: list[Word], probabilities: numpy.ndarray, position: Position, needed: ConclusionOdds
) -> list[Mark]:
    marks, premise_odds = _best_marks(words, probabilities, outside=[word.start < 0 for word in words])
    if any(mark.label == PREMISE for mark in marks):
        return _with_likely_conclusions(marks, premise_odds, needed)
    if position != "body":
        return marks
    # A tagger that saw few short texts takes "A because B" for a bare claim. The connective splits it.
    outside = [word.start < 0 or _is_connective(words, index) for index, word in enumerate(words)]
    return _with_a_premise(*_best_marks(words, probabilities, outside))


def _is_connective(words: list[Word], index: int) -> bool:
    word, before = words[index].text.lower(), words[index - 1].text if index else ""
    return word in ("because", "bc", "cuz") or (before in (",", ";") and word in ("since", "so", "therefore"))


def _best_marks(
    words: list[Word], probabilities: numpy.ndarray, outside: list[bool]
) -> tuple[list[Mark], list[float]]:
    """Find boundaries first, then label each span as a whole, so doubt about a label cannot split it."""
    begins, insides = probabilities[:, 1::2], probabilities[:, 2::2]
    moves = numpy.stack([probabilities[:, 0], begins.sum(axis=1), insides.sum(axis=1)], axis=1)
    moves = numpy.log(moves + 1e-9)
    moves[:, _BEGIN] -= _SPAN_COST
    moves[outside, 1:] = -numpy.inf
    # After a forced gap, the word that would have continued a span may begin one.
    resumes = [False, *outside[:-1]]
    moves[resumes, _BEGIN] = moves[resumes, 1:].max(axis=1)
    marks: list[Mark] = []
    premise_odds = []
    for first, stop in _segments(moves.tolist()):
        start, end = words[first].start, words[stop - 1].end
        # A very long token is several words, which must not put it in two spans.
        overlaps = marks and start < marks[-1].end
        if not overlaps and any(char.isalnum() for word in words[first:stop] for char in word.text):
            votes = (begins[first:stop] + insides[first:stop]).sum(axis=0)
            marks.append(Mark(start, end, LABELS[votes.argmax()]))
            premise_odds.append(votes[_PREMISE] / (votes[_CONCLUSION] + 1e-9))
    return marks, premise_odds


def _with_likely_conclusions(
    marks: list[Mark], premise_odds: list[float], needed: ConclusionOdds
) -> list[Mark]:
    if len(marks) < 2 or any(mark.label == MAJOR_CLAIM for mark in marks):
        return marks
    likeliest = premise_odds.index(min(premise_odds))
    least = [needed.first if index == likeliest else needed.further for index in range(len(marks))]
    return [
        mark._replace(label=CONCLUSION if odds * own <= 1 else PREMISE)
        for mark, odds, own in zip(marks, premise_odds, least, strict=True)
    ]


def _with_a_premise(marks: list[Mark], premise_odds: list[float]) -> list[Mark]:
    """Of several claims in a paragraph with no premise, as in "A because B", one rests on the others."""
    labels = [mark.label for mark in marks]
    if len(marks) < 2 or PREMISE in labels:
        return marks
    kept = None if MAJOR_CLAIM in labels else premise_odds.index(min(premise_odds))
    return [
        mark._replace(label=PREMISE) if mark.label == CONCLUSION and index != kept else mark
        for index, mark in enumerate(marks)
    ]


def softmax(logits: numpy.ndarray) -> numpy.ndarray:
    powers = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _segments(moves: list[list[float]]) -> Iterator[tuple[int, int]]:
    """The likeliest path on which every span has a beginning (Viterbi)."""
    scores = [0.0, -numpy.inf, -numpy.inf]
    sources = []
    for outside, begin, inside in moves:
        best = scores.index(max(scores))
        best_open = _BEGIN if scores[_BEGIN] >= scores[_INSIDE] else _INSIDE
        sources.append((best, best, best_open))
        scores = [scores[best] + outside, scores[best] + begin, scores[best_open] + inside]
    state, stop = scores.index(max(scores)), None
    found = []
    for index in reversed(range(len(moves))):
        if state != _OUTSIDE and stop is None:
            stop = index + 1
        if state == _BEGIN and stop is not None:
            found.append((index, stop))
            stop = None
        state = sources[index][state]
    return reversed(found)
