"""Annotated text in a form that is easy to edit, and its conversion to and from gold Docs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.arguments import argument_of
from ..annotations.marks import SPANS_KEY, Mark, read_marks, write_marks
from ..annotations.results import gold_arguments, write_arguments

# Texts of one group are near copies or share an author, and never cross a split.
GROUP_KEY = "argsuff_group"
# Texts with the same value differ only in a cue word, and must get the same score.
TWIN_KEY = "argsuff_twin"


class Part(NamedTuple):
    text: str
    label: str | None = None


@dataclass(frozen=True)
class Passage:
    """Text as marked and unmarked parts. With a verdict, it is one argument."""

    parts: tuple[Part, ...]
    group: str = ""
    sufficient: bool | None = None
    reason: str | None = None
    generated_conclusion: str | None = None
    rating: float | None = None
    twin: "Passage | None" = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    def texts(self, label: str) -> list[str]:
        return [part.text for part in self.parts if part.label == label]

    def with_parts(self, parts: Iterable[Part]) -> "Passage":
        return replace(self, parts=tuple(parts))

    def to_doc(self, nlp: Language) -> Doc:
        doc = nlp.make_doc(self.text)
        marks, cursor = [], 0
        for text, label in self.parts:
            if label and text:
                marks.append(Mark(cursor, cursor + len(text), label))
            cursor += len(text)
        write_marks(doc, SPANS_KEY, marks)
        doc.user_data[GROUP_KEY] = self.group
        if self.sufficient is not None:
            argument = replace(
                argument_of(0, cursor, read_marks(doc, SPANS_KEY)),
                sufficient=self.sufficient,
                reason=self.reason,
                generated_conclusion=self.generated_conclusion,
                score=self.rating,
            )
            write_arguments(doc, [argument], assessed=True)
        return doc

    def to_docs(self, nlp: Language) -> list[Doc]:
        """This passage's Doc, and then its twin's."""
        if self.twin is None:
            return [self.to_doc(nlp)]
        docs = [self.to_doc(nlp), self.twin.to_doc(nlp)]
        for doc in docs:
            doc.user_data[TWIN_KEY] = self.text
        return docs


def passage_of(doc: Doc, start: int = 0, end: int | None = None) -> Passage:
    text = doc.text[:end]
    parts, cursor = [], start
    for mark in read_marks(doc, SPANS_KEY) if SPANS_KEY in doc.spans else []:
        if cursor <= mark.start and mark.end <= len(text):
            parts += [Part(text[cursor : mark.start]), Part(text[mark.start : mark.end], mark.label)]
            cursor = mark.end
    return Passage((*parts, Part(text[cursor:])), doc.user_data.get(GROUP_KEY, text))


def labelled_passages(docs: Iterable[Doc]) -> list[Passage]:
    """One passage for each argument that has a verdict."""
    return [
        replace(
            passage_of(doc, gold.start, gold.end),
            sufficient=gold.sufficient,
            reason=gold.reason,
            generated_conclusion=gold.generated_conclusion,
            rating=gold.score,
        )
        for doc in docs
        for gold in gold_arguments(doc, SPANS_KEY)
        if gold.sufficient is not None
    ]
