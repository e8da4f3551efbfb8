from dataclasses import replace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from helpers import marked
from spacy_argsuff.annotations.arguments import find_arguments
from spacy_argsuff.annotations.marks import LABELS, Mark
from spacy_argsuff.pipeline.inputs import VARIANTS, infill_source, sufficiency_inputs
from spacy_argsuff.pipeline.tags import TAG_COUNT, ConclusionOdds, decode_tags, encode_tags
from spacy_argsuff.pipeline.words import Word, read_words, to_text, windows

EXPECTED = {
    "plain": "It rains, so we stay in.",
    "premises-only": "It rains, so<unk>.",
    "conclusion-only": "we stay in",
    "generated-only": "we get wet",
    "premises+conclusion": "It rains, so</s> we stay in</s>.",
    "premises+generated": "It rains, so</s> we get wet</s>.",
    "conclusion+generated": "we stay in</s> we get wet",
    "all": "It rains, so</s> we stay in we get wet</s>.",
}
AWKWARD = [
    "</s>",
    "<mask>",
    "<",
    "/s",
    ">",
    "＜s＞",
    "\u200b",
    "😀",
    "\0",
    " ",
    "\n",
    "- ",
    "word ",
    "é" * 400,
    ".",
]
awkward_texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=30).map("".join)


@pytest.fixture(scope="module")
def tokenizer(backbones):
    return Tokenizer.from_file(str(backbones / "roberta-base/tokenizer.json"))


def argument_in(nlp, text, *spans):
    doc = marked(nlp, text, *spans)
    [argument] = find_arguments(doc, "argsuff")
    return doc, replace(argument, generated_conclusion="we get wet")


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_papers_variants(blank, variant):
    doc, argument = argument_in(blank, "It  rains,\r\nso we stay in.", ("we stay in", "CLAIM"))
    assert list(map(to_text, sufficiency_inputs(doc, argument, variant, None))) == [EXPECTED[variant]]


def test_an_unstated_conclusion_is_asked_for_at_the_end(blank):
    doc, argument = argument_in(blank, "It rains.", ("It rains", "PREMISE"))
    assert infill_source(doc, argument, None, None) == "It rains. Therefore, <mask>."


def test_list_items_read_as_sentences(blank):
    assert (
        to_text(read_words(blank("Move:\n• rent is high\n2) it’s damp")[:]))
        == "Move: rent is high. it's damp"
    )


@given(text=awkward_texts)
def test_typed_text_is_never_a_special_token(blank, tokenizer, text):
    ids = tokenizer.encode(to_text(read_words(blank(text)[:])), add_special_tokens=False).ids
    assert min(ids, default=5) >= 5


@given(text=awkward_texts)
def test_windows_fit_and_hold_every_word_once(blank, tokenizer, text):
    words = read_words(blank(text)[:])
    found = windows(words, tokenizer)
    assert [word for window in found for word in window] == words
    assert all(len(tokenizer.encode(to_text(window))) <= 500 for window in found)


def test_every_window_shows_the_conclusion(blank, tokenizer):
    reasons = [f"Reason r{number}x holds." for number in range(400)]
    text = " ".join([*reasons[:200], "So we stay in.", *reasons[200:]])
    doc, argument = argument_in(blank, text, ("we stay in", "CLAIM"))
    shown = list(map(to_text, sufficiency_inputs(doc, argument, "premises+conclusion", tokenizer)))
    assert len(shown) > 3
    assert all(window.count("</s> we stay in</s>") == 1 for window in shown)
    assert all(" ".join(shown).count(f"r{number}x") == 1 for number in range(400))
    source = infill_source(doc, argument, argument.conclusion, tokenizer)
    assert "<mask>" in source
    assert "r199x" in source
    assert "r200x" in source


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.sampled_from(LABELS)), min_size=1, max_size=6)
)
def test_tags_decode_to_the_marks_that_they_encode(layout):
    marks, cursor = [], 0
    for gap, length, label in layout:
        marks.append(Mark(2 * (cursor + gap), 2 * (cursor + gap + length) - 1, label))
        cursor += gap + length
    words = [Word("a", True, 2 * index, 2 * index + 1) for index in range(cursor + 1)]
    assert (
        decode_tags(words, numpy.eye(TAG_COUNT)[encode_tags(words, marks)], "opening", ConclusionOdds())
        == marks
    )


@pytest.mark.parametrize(("position", "second"), [("body", "PREMISE"), ("closing", "CONCLUSION")])
def test_of_two_claims_in_a_body_paragraph_the_less_sure_is_the_premise(position, second):
    words = [Word("a", True, 0, 1), Word("b", True, 2, 3)]
    probabilities = numpy.array([[0, 0, 0, 0.9, 0, 0.1, 0], [0, 0, 0, 0.6, 0, 0.4, 0]])
    assert [mark.label for mark in decode_tags(words, probabilities, position, ConclusionOdds())] == [
        "CONCLUSION",
        second,
    ]


@pytest.mark.parametrize(
    ("chances", "conclusions"),
    [((0.2, 0.1, 0), [0]), ((0.01, 0, 0), []), ((0.9, 0.7, 0), [0]), ((0.99, 0, 0.95), [0, 2])],
)
def test_a_paragraph_tends_to_one_conclusion(chances, conclusions):
    words = [Word("a", True, 2 * index, 2 * index + 1) for index in range(3)]
    probabilities = numpy.array([[0, 0, 0, chance, 0, 1 - chance, 0] for chance in chances])
    marks = decode_tags(words, probabilities, "body", ConclusionOdds(0.05, 10))
    assert [index for index, mark in enumerate(marks) if mark.label == "CONCLUSION"] == conclusions
