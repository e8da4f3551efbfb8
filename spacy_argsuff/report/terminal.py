"""A record for a person at a terminal."""

import re

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from . import wording
from .layout import marked_parts
from .records import Record

_STYLES = {"conclusion": "bold", "premise": "underline", None: "dim"}
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def show(record: Record, console: Console) -> None:
    style = "red" if record["error"] else ""
    console.print(
        Text.assemble((printable(record["id"]), "bold"), ": ", (printable(wording.summary(record)), style))
    )
    for number, argument in enumerate(record["arguments"], start=1):
        word, colour = ("Sufficient", "green") if argument["sufficient"] else ("Insufficient", "yellow")
        heading = f"{number}. {word} (score {argument['score']:.2f})"
        if argument["reason"]:
            heading += f": {wording.verdict(argument).lower()}"
        console.print()
        console.print(Text(heading, f"bold {colour}"))
        parts = ((printable(part), _STYLES[role]) for part, role in marked_parts(record["text"], argument))
        conclusion = argument["conclusion"]
        notes = {
            "You concluded": conclusion["text"] if conclusion else "(not stated)",
            "Your reasons suggest (generated)": argument["generated_conclusion"],
            "To improve": wording.advice(argument),
        }
        lines = [
            Text.assemble((f"{name}: ", "cyan"), printable(note)) for name, note in notes.items() if note
        ]
        for line in (Text.assemble(*parts), *lines):
            console.print(Padding(line, (0, 0, 0, 3), expand=False))
    console.print()


def printable(text: str) -> str:
    """One line, with nothing that a terminal would take as a command."""
    return _UNPRINTABLE.sub(" ", text)
