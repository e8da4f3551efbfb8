"""Turn documents into records, scoring only the texts that are not yet known."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Protocol

from spacy.language import Language

from ..errors import ArgsuffError
from ..pipeline.assembly import classifiers, load_pipeline, select_device, unused_generators
from ..readers.documents import Document
from ..report.records import NO_FINDINGS, Record, findings_of, make_record


@dataclass(frozen=True)
class PipelineChoice:
    """All that a process needs to load the same pipeline."""

    model: str | None = None
    generate: bool = True
    gpu_id: int = -1
    weights: str = "default"

    def load(self) -> Language:
        select_device(self.gpu_id)
        nlp = load_pipeline(self.model, self.weights)
        if not classifiers(nlp):
            raise ArgsuffError(f"The pipeline {self.model!r} has no argsuff_sufficiency component.")
        for name in [] if self.generate else unused_generators(nlp):
            nlp.disable_pipe(name)
        return nlp


class Scorer:
    """Scores texts in this process."""

    # About fifteen essays: enough to keep the workers busy, and little to lose in a crash.
    characters_at_once = 40_000

    def __init__(self, choice: PipelineChoice) -> None:
        self.choice = choice
        self.nlp = choice.load()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a result."""
        setup = [
            version("spacy-argsuff"),
            version("ctranslate2"),
            self.choice.gpu_id >= 0,
            self.nlp.pipe_names,
        ]
        weights = self.nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json"])
        return hashlib.sha256(repr(setup).encode() + weights).hexdigest()

    def score(self, texts: list[str]) -> Iterator[Record]:
        """Each text's findings, in order."""
        # The vocabulary would otherwise keep every word of a million essays.
        with self.nlp.memory_zone():
            findings = [findings_of(doc) for doc in self.nlp.pipe(texts)]
        yield from findings


class Memory(Protocol):
    def recall(self, text: str) -> Record | None: ...

    def remember(self, text: str, findings: Record) -> None: ...


def score_documents(documents: Iterable[Document], scorer: Scorer, memory: Memory | None) -> Iterator[Record]:
    """One record for each document, in order."""
    for chunk in _chunks(documents, scorer.characters_at_once):
        known = [NO_FINDINGS if one.error else memory.recall(one.text) if memory else None for one in chunk]
        scored = scorer.score(
            [one.text for one, findings in zip(chunk, known, strict=True) if findings is None]
        )
        for document, findings in zip(chunk, known, strict=True):
            if findings is None:
                findings = next(scored)
                if memory:
                    memory.remember(document.text, findings)
            yield make_record(document.id, document.source, document.text, document.error, findings)


def _chunks(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    size = 0
    for document in documents:
        chunk.append(document)
        size += len(document.text) + 100  # A document with no text takes room too.
        if size >= characters:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
