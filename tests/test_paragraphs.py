import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_argsuff.annotations.paragraphs import find_paragraphs
from tiny import ESSAY

TITLE, *BODY = ESSAY.strip().split("\n\n")


def paragraphs(text):
    return [" ".join(text[found.start : found.end].split()) for found in find_paragraphs(text)]


def wrapped(width, **options):
    return [textwrap.fill(paragraph, width, **options) for paragraph in BODY]


LAYOUTS = {
    "blank lines": "\n\n".join(BODY),
    "single breaks": "\n".join(BODY),
    "CRLF": "\r\n\r\n".join(BODY),
    "CR": "\r".join(BODY),
    "tabs": "\t" + "\n\t".join(BODY),
    "wrapped, indented": "\n".join(wrapped(72, initial_indent="    ")),
    "wrapped only": "\n".join(wrapped(90)),
    "wrapped, double-spaced": "\n\n\n\n".join(text.replace("\n", "\n\n") for text in wrapped(70)),
    "a sentence a line": "\n\n".join(paragraph.replace(". ", ".\n") for paragraph in BODY),
    "title": ESSAY,
    "sentence as title": "The town needs cycle lanes.\n\n" + "\n".join(BODY),
    "markdown title": "# The town needs cycle lanes.\n\n" + "\n\n".join(BODY),
    "header": "\ufeffA. Student\nEnglish 10, Period 3\n4 May 2026\n\n     Cycle Lanes\n" + "\n".join(BODY),
    "prompt": "Prompt: Are lanes worth it? Give reasons.\n\n" + "\n\n".join(BODY),
    "bare prompt": "Roads are for cars. Do you agree or disagree? Explain.\n" + "\n".join(BODY),
    "references": "\n".join(BODY) + '\nWord count: 190\n\nWorks Cited\nTown Council. "Counts." 2025, p. 4.',
    "subheadings": "\n\nNext point\n\n".join(BODY),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_paragraphs(layout):
    assert paragraphs(LAYOUTS[layout]) == BODY


@given(st.integers(35, 130), st.sampled_from(["\n", "\r\n"]))
def test_wrapping_at_any_width_changes_nothing(width, newline):
    assert paragraphs("\n\n".join([TITLE, *wrapped(width)]).replace("\n", newline)) == BODY


def test_an_essay_in_one_block_is_split_at_its_signposts():
    found = paragraphs(" ".join(BODY))
    assert found == [BODY[0], BODY[1], f"{BODY[2]} {BODY[3]}", BODY[4]]


def test_one_argument_that_numbers_its_reasons_stays_whole():
    text = "We should move. First, rent is high. Second, the roof leaks. In conclusion, we should move."
    assert paragraphs(text) == [text]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("bullet", ["- ", "• ", "* ", "1. ", "  a) "])
def test_a_list_belongs_to_the_claim_above_it(gap, bullet):
    claim = f"We should move:{gap}{bullet}rent is high\n{bullet}the roof leaks"
    assert paragraphs(f"{claim}\n\n{BODY[1]}") == [" ".join(claim.split()), BODY[1]]


def test_numbered_paragraphs_stay_apart():
    numbered = [f"{number}. {paragraph}" for number, paragraph in enumerate(BODY[1:4], start=1)]
    assert paragraphs("\n".join(numbered)) == numbered


def test_a_lone_line_is_not_a_title():
    assert paragraphs("Cats are better than dogs") == ["Cats are better than dogs"]


def test_only_an_essay_has_an_opening_and_a_closing():
    assert [found.position for found in find_paragraphs(ESSAY)] == [
        "opening",
        "body",
        "body",
        "body",
        "closing",
    ]
    assert [found.position for found in find_paragraphs("\n\n".join(BODY[1:3]))] == ["body", "body"]


FRAGMENTS = [
    *BODY,
    TITLE,
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "\t",
    "- ",
    "1. ",
    "Sources",
    "\ufeff",
    "\x1c",
    "so",
    "😀",
    ".",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=25).map("".join))
def test_paragraphs_are_ordered_trimmed_and_inside_the_text(text):
    found = find_paragraphs(text)
    assert all(left.end <= right.start for left, right in pairwise(found))
    for paragraph in found:
        assert 0 <= paragraph.start < paragraph.end <= len(text)
        assert text[paragraph.start : paragraph.end] == text[paragraph.start : paragraph.end].strip()
    assert found or not any(map(str.isalnum, text))
