"""The base of the components that read spans, and find them when a Doc has none."""

from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotations.arguments import ArgumentData
from ..annotations.results import current_arguments
from ..errors import ArgsuffError
from .base import ArgsuffPipe
from .spans import SpanFinder


class ArgumentReader(ArgsuffPipe):
    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, finder: SpanFinder | None, **rest: Any
    ) -> None:
        super().__init__(vocab, model, name, **rest)
        self.finder = finder

    @property
    def parts(self) -> list[ArgsuffPipe]:
        return [self, self.finder] if self.finder else [self]

    def read_arguments(self, docs: list[Doc]) -> list[list[ArgumentData]]:
        self.ensure_weights()
        if unmarked := [doc for doc in docs if self.spans_key not in doc.spans]:
            # The shipped finder has seen most of the UKP corpus, so it would flatter a training run's scores.
            if self.finder is None or self.is_training:
                why = "`find_spans` is off" if self.finder is None else "it is being trained"
                raise ArgsuffError(
                    f"{self.name!r} needs doc.spans[{self.spans_key!r}], and does not find spans itself "
                    f"because {why}. Add `argsuff_spans` before it, or set the spans on the Doc. "
                    "In a training config, argsuff.Corpus.v1 with give_spans = true sets the gold ones."
                )
            self.finder.set_annotations(unmarked, self.finder.predict(unmarked))
        return [current_arguments(doc, self.spans_key) for doc in docs]
