"""Verdicts in plain words."""

from typing import NamedTuple

from ..annotations.arguments import ANECDOTE, CIRCULAR, NO_PREMISES, OFF_TOPIC, OVERREACH, THIN
from .records import Record, weak_arguments


class Explanation(NamedTuple):
    name: str
    advice: str


EXPLANATIONS = {
    ANECDOTE: Explanation(
        "Rests on an example",
        "One or two cases cannot show that something holds in general. Add wider evidence, or claim less.",
    ),
    OVERREACH: Explanation(
        "Claims too much",
        "The conclusion goes further than the reasons do. Narrow it, or give reasons for the rest.",
    ),
    OFF_TOPIC: Explanation(
        "Reasons miss the point",
        "The reasons are about something other than the conclusion. Show the link, or change one of them.",
    ),
    CIRCULAR: Explanation(
        "Goes in a circle",
        "The reasons repeat the conclusion in other words. Give one that a doubter could accept.",
    ),
    NO_PREMISES: Explanation("Gives no reason", "A claim is made and nothing backs it. Say why it is true."),
    THIN: Explanation(
        "Too little support",
        "The reasons are not yet enough for the conclusion. Develop them, or add evidence.",
    ),
}


def verdict(argument: Record) -> str:
    if argument["sufficient"] is None:
        return "Not assessed"
    return "Enough support" if argument["sufficient"] else EXPLANATIONS[argument["reason"]].name


def advice(argument: Record) -> str | None:
    return EXPLANATIONS[argument["reason"]].advice if argument["reason"] else None


def summary(record: Record) -> str:
    total, weak = len(record["arguments"]), len(weak_arguments(record))
    if record["error"]:
        return str(record["error"])
    if not total:
        return "No argument found."
    if record["sufficient"] is None:
        return f"{count(total, 'argument')}, not assessed."
    if not weak:
        return f"{count(total, 'argument')}, {'with' if total == 1 else 'each with'} enough support."
    return f"{weak} of {count(total, 'argument')} may need more support."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
