import numpy
import pytest

from spacy_argsuff.annotations.arguments import REASONS, ArgumentData
from spacy_argsuff.pipeline.verdicts import judge


@pytest.mark.parametrize(
    ("enough", "supports", "likeliest", "premise_length", "reason"),
    [
        (5, 5, "circular", 50, None),
        (-5, 5, "anecdote", 50, "anecdote"),
        (-5, 5, "off_topic", 50, "thin"),
        (5, -5, "off_topic", 50, "off_topic"),
        (5, -5, None, 50, "thin"),
        (5, -5, "no_premises", 50, "thin"),
        (5, -5, "no_premises", 7, "no_premises"),
    ],
)
def test_a_reason_agrees_with_the_rest_of_the_result(enough, supports, likeliest, premise_length, reason):
    logits = numpy.array([enough, supports, *(5.0 * (name == likeliest) for name in REASONS)])
    judged = judge(ArgumentData(0, 99, premises=((0, premise_length),)), logits, 0.5)
    assert (judged.sufficient, judged.reason) == (reason is None, reason)
