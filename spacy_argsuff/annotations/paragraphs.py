"""Find a text's paragraphs, and leave out its headers, titles, prompts and references."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from .lines import Line, join, unwrap

Position = Literal["opening", "body", "closing"]

_FIELD = re.compile(
    r"[*_]{0,2}(?:(?:essay |writing )?(?:prompt|question|topic|title|task)|assignment|instructions|name"
    r"|student|author|date|class|course|teacher|period|subject|from|to|cc|word count|words)[*_]{0,2} ?:",
    re.IGNORECASE,
)
_TASK_WORDING = re.compile(
    r"do you agree or disagree|to what extent do you|discuss both|write an? (?:\w+ )?essay"
    r"|(?:use|give) (?:specific )?(?:reasons|details|examples)|support your (?:answer|position|opinion)",
    re.IGNORECASE,
)
_MARKDOWN_HEADING = re.compile(r"#{1,6} ")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")
_REFERENCES = re.compile(
    r"[#*_ ]{0,8}(?:works? cited|references?|reference list|bibliography|sources?|citations?)[*_: ]{0,5}",
    re.IGNORECASE,
)
_CITATION = re.compile(r"\b(?:1[5-9]|20)\d\d\b|https?://|www\.|\bn\.d\.")
_REASON_GIVEN = re.compile(r"\w,? (?:because|since|so|therefore) ")
_SIGNPOST = re.compile(
    r"(?<=[.!?])[\"”’]?\s{0,4}(?P<cue>"
    r"(?P<closing>In conclusion|To conclude|To sum up|In summary|All in all)"
    r"|First(?:ly| of all|,)|Second(?:ly| of all|,)|Third(?:ly|,)|Fourth(?:ly|,)|To (?:begin|start) with"
    r"|Lastly|Finally,|Last but not least|On the other hand|Another reason"
    r"|(?:The|My) (?:first|second|third|last|final) reason)(?!\w)"
)


@dataclass(frozen=True)
class Paragraph:
    start: int
    end: int
    position: Position = "body"


def find_paragraphs(text: str) -> list[Paragraph]:
    """The prose of `text` in order, as character offsets."""
    blocks = _join_sentence_lines(_join_lists(_without_references(unwrap(text))))
    prose = _prose(blocks)
    if blocks and not prose:
        # Nothing here reads as a paragraph, so there is nothing for these lines to be the title of.
        prose = [join(blocks)]
    bounds = [(block.start, block.end) for block in prose]
    if len(bounds) == 1:
        bounds = _split_at_signposts(text, *bounds[0])
    positions: list[Position] = ["body"] * len(bounds)
    if len(bounds) > 2:
        positions[0], positions[-1] = "opening", "closing"
    return [Paragraph(*bound, position) for bound, position in zip(bounds, positions, strict=True)]


def _without_references(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    in_references = False
    for line in lines:
        if kept and _REFERENCES.fullmatch(line.text):
            in_references = True
        elif not in_references or line.word_count > (70 if _CITATION.search(line.text) else 30):
            in_references = False
            kept.append(line)
    return kept


def _join_lists(lines: list[Line]) -> list[Line]:
    """A list belongs to the claim above it, unless its items are whole paragraphs."""
    groups = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        in_list = len(groups[-1]) > 1 or _is_point(above)
        if _is_point(line):
            joins = in_list or above.text.endswith(":") or not line.blanks_before or above.is_one_sentence
        else:
            joins = in_list and not line.blanks_before and line.is_one_sentence
        if joins:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [join(group) for group in groups]


def _is_point(line: Line) -> bool:
    return line.is_item and (line.is_one_sentence or line.word_count < 25)


def _join_sentence_lines(lines: list[Line]) -> list[Line]:
    """Some people start a new line for each sentence, and keep blank lines for paragraphs."""
    stanzas: list[list[Line]] = []
    for line in lines:
        if line.blanks_before or not stanzas:
            stanzas.append([])
        stanzas[-1].append(line)
    joined = []
    for stanza in stanzas:
        sentences = all(line.is_one_sentence and line.ends_sentence for line in stanza)
        each_argues = all(_REASON_GIVEN.search(line.text) for line in stanza)
        joined.extend([join(stanza)] if sentences and not each_argues else stanza)
    return joined


def _prose(blocks: list[Line]) -> list[Line]:
    prose: list[Line] = []
    for block in blocks:
        if block.holds_list or not (_is_label(block) or (not prose and _is_front_matter(block))):
            prose.append(block)
    return prose[1:] if _is_set_apart(prose) else prose


def _is_set_apart(prose: list[Line]) -> bool:
    """A title can be a whole sentence. Then it has more space under it than the paragraphs have."""
    if len(prose) < 4 or prose[0].word_count > 20 or not prose[0].is_one_sentence or prose[0].holds_list:
        return False
    return prose[1].blanks_before > max(block.blanks_before for block in prose[2:])


def _is_label(block: Line) -> bool:
    """A heading, a greeting, a signature or a field such as "Word count: 250"."""
    words = block.word_count
    if words <= 20 and _MARKDOWN_HEADING.match(block.text):
        return True
    if _REASON_GIVEN.search(block.text):
        return False
    return not block.ends_sentence and words <= (20 if _FIELD.match(block.text) else 8)


def _is_front_matter(block: Line) -> bool:
    """A title or a prompt, which is looked for only above the first paragraph."""
    words = block.word_count
    sets_task = _FIELD.match(block.text) or _TASK_WORDING.search(block.text)
    if sets_task and words <= 90 and not _FIRST_PERSON.search(block.text):
        return True
    if block.text.endswith("?"):
        return words <= 25
    if block.text.rstrip("\"'”’)").endswith("."):
        return words <= 3
    return words <= 20 and not _REASON_GIVEN.search(block.text) and not block.text.endswith(":")


def _split_at_signposts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Split an essay typed as one block. A single argument that numbers its reasons stays whole."""
    signposts = list(_SIGNPOST.finditer(text, start, end))
    closes = any(signpost["closing"] for signpost in signposts)
    words = len(text[start:end].split())
    if not (len(signposts) >= 3 and closes and words >= 120) and not (len(signposts) >= 2 and words >= 250):
        return [(start, end)]
    cuts = [start, *(signpost.start("cue") for signpost in signposts), end]
    return [(left, left + len(text[left:right].rstrip())) for left, right in pairwise(cuts)]
