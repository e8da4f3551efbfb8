"""The corpus reader for training configs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.arguments import ArgumentData
from ..annotations.marks import SPANS_KEY, read_marks, write_marks
from ..annotations.results import current_arguments, read_arguments, write_arguments
from ..errors import ArgsuffError
from .samplers import Sampler
from .splits import read_docs


def make_corpus(
    path: str | None, give_spans: bool = False, sampler: Sampler | None = None, seed: int = 0, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """With a sampler, each call is a new shuffled epoch, so train with `max_epochs = -1`."""
    random = Random(seed)
    docs: list[Doc] = []

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ArgsuffError("The corpus has no path. Pass --paths.train and --paths.dev.")
        if not docs:
            every = read_docs(Path(path), nlp.vocab)
            docs.extend(Random(0).sample(every, limit) if 0 < limit < len(every) else every)
        references: Iterator[Doc] = iter(docs)
        if sampler is not None:
            if not (passages := sampler(docs, random)):
                raise ArgsuffError(f"{path} holds nothing that this component can learn from.")
            shuffled = random.sample(passages, len(passages))
            references = (doc for passage in shuffled for doc in passage.to_docs(nlp))
        return (make_example(nlp, reference, give_spans=give_spans) for reference in references)

    return read


def make_example(nlp: Language, reference: Doc, *, give_spans: bool) -> Example:
    """With `give_spans`, the pipeline sees the gold spans and any generated conclusions, but no verdict."""
    doc = nlp.make_doc(reference.text)
    if give_spans and SPANS_KEY in reference.spans:
        write_marks(doc, SPANS_KEY, read_marks(reference, SPANS_KEY))
        golds = read_arguments(reference)
        write_arguments(doc, [_with_generated(one, golds) for one in current_arguments(doc, SPANS_KEY)])
    return Example(doc, reference)


def _with_generated(argument: ArgumentData, golds: list[ArgumentData]) -> ArgumentData:
    """Out of its essay, one long gold paragraph can read as several arguments."""
    holding = (gold.generated_conclusion for gold in golds if gold.start <= argument.start < gold.end)
    return replace(argument, generated_conclusion=next(holding, None))
