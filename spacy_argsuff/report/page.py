"""Records as one offline web page, and a Doc as the same view in a notebook."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from . import layout, wording
from .records import FORMAT, Record, findings_of, make_record, weak_arguments

# A browser handles this many with ease. The other files of a run always hold every document.
MOST_ESSAYS = 2000


class Html(str):
    """A string that notebooks show as a page."""

    def _repr_html_(self) -> str:
        return str(self)


@dataclass
class Tally:
    documents: int = 0
    arguments: int = 0
    failed: int = 0
    reasons: Counter[str] = field(default_factory=Counter)

    def add(self, record: Record) -> Record:
        self.documents += 1
        self.arguments += len(record["arguments"])
        self.failed += record["error"] is not None
        self.reasons.update(argument["reason"] for argument in weak_arguments(record))
        return record

    def __str__(self) -> str:
        read = wording.count(self.documents - self.failed, "document")
        weak = (
            f"{self.reasons.total():,} of {wording.count(self.arguments, 'argument')} may need more support"
        )
        failed = f" {wording.count(self.failed, 'document')} could not be scored." if self.failed else ""
        return f"Scored {read}: {weak}.{failed}"


def render(doc: Doc, title: str = "") -> Html:
    """The Doc with its premises, conclusions and verdicts, as an HTML fragment."""
    record = make_record(title, "", doc.text, None, findings_of(doc))
    return Html(_template("fragment.html").render(record=record))


def write_page(records: Iterable[Record], path: Path) -> None:
    tally = Tally()
    failures: list[Record] = []

    def scored() -> Iterable[tuple[int, Record]]:
        for number, record in enumerate(map(tally.add, records), start=1):
            if record["error"] is None:
                yield number, record
            elif len(failures) < MOST_ESSAYS:
                failures.append(record)

    weakest = heapq.nsmallest(MOST_ESSAYS, scored(), key=lambda pair: _weakness(pair[1]))
    essays = sorted(weakest, key=lambda pair: pair[0])
    flagged = [
        (f"e{number}-{index}", record, argument)
        for number, record in essays
        for index, argument in enumerate(record["arguments"], start=1)
        if argument["sufficient"] is False
    ]
    flagged.sort(key=lambda entry: entry[2]["score"])
    page = _template("page.html").render(tally=tally, essays=essays, flagged=flagged, failures=failures)
    path.write_text(page, encoding="utf-8")


def _weakness(record: Record) -> float:
    return 2.0 if record["score"] is None else record["score"]


@cache
def _template(name: str) -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(wording=wording, layout=layout, format=FORMAT)
    return environment.get_template(name)
