"""Edits that teach what the UKP corpus cannot: cue words do not decide, and the conclusion matters."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ..annotations.arguments import CIRCULAR, NO_PREMISES, OFF_TOPIC
from ..annotations.marks import CONCLUSION, PREMISE
from .passages import Part, Passage

EXAMPLE_CUES = (
    *["For example, "] * 4,
    *["For instance, "] * 2,
    "As an example, ",
    "To illustrate, ",
    "To give an example, ",
    "Take this example: ",
    "A good example is that ",
    "As a case in point, ",
    "In one instance, ",
    "E.g. ",
)

_EXAMPLE_CUE = re.compile(
    r"(?:,\s*)?\b(?:(?:for (?:example|instance)|as an example|to illustrate|to give an example)\b|e\.g\.)"
    r"\s*[,:]?\s*",
    re.IGNORECASE,
)
_OPINION_CUES = ("", "", "", "I think ", "I believe that ", "In my opinion, ", "Obviously, ", "Honestly, ")
_CIRCLES = (
    ("{c}", " because ", "{p}", "."),
    ("{c}", ". This is true because ", "{p}", "."),
    ("{c}", ". After all, everyone can see that ", "{p}", "."),
    ("{p}", ". Therefore, ", "{c}", "."),
    ("{p}", ", and that is why ", "{c}", "."),
)


def toggle_example_cue(passage: Passage, random: Random) -> Passage:
    return delete_example_cues(passage) or insert_example_cue(passage, EXAMPLE_CUES, random) or passage


def delete_example_cues(passage: Passage) -> Passage | None:
    """Without the cues such as "For example,", or `None` if it has none."""
    if not _EXAMPLE_CUE.search(passage.text):
        return None
    edited = [part._replace(text=_EXAMPLE_CUE.sub(_gap_left_by, part.text)) for part in passage.parts]
    return _capitalised(passage.with_parts(edited))


def insert_example_cue(passage: Passage, cues: Sequence[str], random: Random) -> Passage | None:
    """With a cue before a premise that opens a later sentence, or `None` if no premise does."""
    parts = list(passage.parts)
    openers = [
        index
        for index, part in enumerate(parts)
        if part.label == PREMISE and index and parts[index - 1].text.endswith(". ")
    ]
    if not openers:
        return None
    index = random.choice(openers)
    parts[index : index + 1] = [Part(random.choice(cues)), Part(_lower(parts[index].text), PREMISE)]
    return passage.with_parts(parts)


def mismark(passage: Passage, random: Random) -> Passage:
    """Mark a premise as the conclusion, or nothing, as the span finder sometimes will."""
    premises = [index for index, part in enumerate(passage.parts) if part.label == PREMISE]
    if not premises:
        return passage
    chosen = random.choice(premises) if random.random() < 0.7 else None
    return passage.with_parts(
        Part(part.text, CONCLUSION if index == chosen else part.label and PREMISE)
        for index, part in enumerate(passage.parts)
    )


def padded(passage: Passage, weak: Passage, random: Random) -> Passage:
    """Add a weak argument's premises, which neither spoil a sound argument nor rescue a weak one."""
    extra = [part for text in weak.texts(PREMISE) for part in (Part(text, PREMISE), Part(". "))]
    *parts, last = passage.parts
    closed = last if re.search(r"[.!?]\W*$", passage.text) else last._replace(text=last.text + ".")
    joined = (
        [*extra, *passage.parts]
        if random.random() < 0.3
        else [*parts, closed, Part(" "), *extra[:-1], Part(".")]
    )
    return _capitalised(passage.with_parts(joined)) if extra else passage


def swap_conclusion(passage: Passage, other: Passage) -> Passage:
    foreign = other.texts(CONCLUSION)[-1]
    parts = (
        Part(_lower(foreign), CONCLUSION) if part.label == CONCLUSION else part for part in passage.parts
    )
    return _capitalised(replace(passage.with_parts(parts), sufficient=False, reason=OFF_TOPIC, rating=None))


def claim_alone(passage: Passage, random: Random) -> Passage:
    claim = passage.texts(CONCLUSION)[-1]
    parts = Part(random.choice(_OPINION_CUES)), Part(_lower(claim), CONCLUSION), Part(random.choice("...!"))
    return _capitalised(Passage(parts, passage.group, False, NO_PREMISES))


def claim_as_own_premise(passage: Passage, random: Random) -> Passage:
    claim = _lower(passage.texts(CONCLUSION)[-1])
    slots = {"{c}": Part(claim, CONCLUSION), "{p}": Part(claim, PREMISE)}
    parts = tuple(slots.get(text, Part(text)) for text in random.choice(_CIRCLES))
    # A generator that reads the claim as a premise would echo it.
    return _capitalised(Passage(parts, passage.group, False, CIRCULAR, claim))


def typed_carelessly(passage: Passage, random: Random) -> Passage:
    """Lose the capitals, or the last full stop."""
    if random.random() < 0.5:
        return passage.with_parts(part._replace(text=part.text.lower()) for part in passage.parts)
    *parts, last = passage.parts
    return passage.with_parts([*parts, last._replace(text=last.text.rstrip(".!"))])


def _gap_left_by(cue: re.Match[str]) -> str:
    return " " if cue.group().startswith(",") else ""


def _lower(text: str) -> str:
    keeps_capital = re.match(r"I\b|[A-Z]{2}|\w+ [A-Z][a-z]", text)
    return text if keeps_capital else text[:1].lower() + text[1:]


def _capitalised(passage: Passage) -> Passage:
    """Restore the capital at each sentence start, so that no edit gives itself away."""
    if not re.search("[A-Z]", passage.text) and passage.reason not in (NO_PREMISES, CIRCULAR):
        return passage
    text = re.sub(r"(?:^|(?<=[.!?] ))[a-z]", lambda letter: letter.group().upper(), passage.text)
    parts, cursor = [], 0
    for part in passage.parts:
        parts.append(part._replace(text=text[cursor : cursor + len(part.text)]))
        cursor += len(part.text)
    return passage.with_parts(parts)
