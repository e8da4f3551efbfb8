"""`argsuff_conclusion`: write the conclusion that each argument's premises suggest."""

from collections.abc import Iterable
from dataclasses import replace

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.arguments import ArgumentData
from ..annotations.results import gold_arguments, write_arguments
from ..models.infiller import Gap
from ..models.pieces import find_tokenizer
from .argument_reader import ArgumentReader
from .inputs import infill_source, infill_target


class ConclusionGenerator(ArgumentReader):
    task = "conclusion"

    def predict(self, docs: Iterable[Doc]) -> list[list[ArgumentData]]:
        docs = list(docs)
        found = self.read_arguments(docs)
        gaps = [
            Gap(infill_source(doc, argument, argument.conclusion, find_tokenizer(self.model)))
            for doc, arguments in zip(docs, found, strict=True)
            for argument in arguments
            if argument.premises
        ]
        texts = self.run_model(gaps)
        # With no premises, there is nothing to draw a conclusion from.
        return [
            [replace(one, generated_conclusion=next(texts) if one.premises else None) for one in arguments]
            for arguments in found
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[ArgumentData]]) -> None:
        for doc, arguments in zip(docs, scores, strict=True):
            write_arguments(doc, arguments)

    def has_gold(self, example: Example) -> bool:
        return any(argument.conclusions for argument in gold_arguments(example.reference, self.spans_key))

    def learn(self, examples: list[Example]) -> float:
        tokenizer = find_tokenizer(self.model)
        gaps = [
            Gap(infill_source(doc, argument, conclusion, tokenizer), infill_target(doc, conclusion))
            for doc in (example.reference for example in examples)
            for argument in gold_arguments(doc, self.spans_key)
            for conclusion in argument.conclusions
        ]
        losses, backprop = self.model.begin_update(gaps)
        backprop(self.model.ops.alloc1f(len(gaps)) + 1 / len(gaps))
        return float(losses.mean())
