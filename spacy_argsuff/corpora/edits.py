"""Edits that teach what the UKP corpus cannot: cue words do not decide, and the conclusion matters."""

import re
from dataclasses import replace
from random import Random

from ..annotations.arguments import CIRCULAR, NO_PREMISES, OFF_TOPIC
from ..annotations.marks import CONCLUSION, PREMISE
from .passages import Part, Passage

_EXAMPLE_CUE = re.compile(
    r"(?:,\s*)?\b(?:for (?:example|instance)|as an example|to illustrate)\b\s*,?\s*", re.I
)
_EXAMPLE_CUES = ("For example, ", "For example, ", "For instance, ", "As an example, ", "To illustrate, ")
_OPINION_CUES = ("", "", "", "I think ", "I believe that ", "In my opinion, ", "Obviously, ", "Honestly, ")
_CIRCLES = (
    ("{c}", " because ", "{p}", "."),
    ("{c}", ". This is true because ", "{p}", "."),
    ("{c}", ". After all, everyone can see that ", "{p}", "."),
    ("{p}", ". Therefore, ", "{c}", "."),
    ("{p}", ", and that is why ", "{c}", "."),
)


def toggle_example_cue(passage: Passage, random: Random) -> Passage:
    """Delete the cues such as "For example," or, where there is none, insert one."""
    parts = list(passage.parts)
    if _EXAMPLE_CUE.search(passage.text):
        edited = [part._replace(text=_EXAMPLE_CUE.sub(_gap_left_by, part.text)) for part in parts]
        return _capitalised(passage.with_parts(edited))
    openers = [
        index
        for index, part in enumerate(parts)
        if part.label == PREMISE and index and parts[index - 1].text.endswith(". ")
    ]
    if not openers:
        return passage
    index = random.choice(openers)
    parts[index : index + 1] = [Part(random.choice(_EXAMPLE_CUES)), Part(_lower(parts[index].text), PREMISE)]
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


def swap_conclusion(passage: Passage, other: Passage) -> Passage:
    foreign = other.texts(CONCLUSION)[-1]
    parts = (
        Part(_lower(foreign), CONCLUSION) if part.label == CONCLUSION else part for part in passage.parts
    )
    return _capitalised(replace(passage.with_parts(parts), sufficient=False, reason=OFF_TOPIC))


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
