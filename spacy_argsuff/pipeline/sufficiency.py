"""`argsuff_sufficiency`: judge whether each argument's premises are enough."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy, uniform_init

from ..annotations.arguments import ArgumentData
from ..annotations.results import (
    CATS,
    INSUFFICIENT,
    SUFFICIENT,
    clear_cats,
    gold_arguments,
    read_arguments,
    write_arguments,
)
from ..errors import ArgsuffError
from ..models.encoder import Encoder
from ..models.head import build_token_scorer
from ..models.pieces import find_tokenizer
from .argument_reader import ArgumentReader
from .inputs import VARIANTS, reads_generated, sufficiency_inputs
from .losses import LOSSES, batch_loss
from .verdicts import OUTPUT_COUNT, base_rate_logits, judge, unsupported
from .words import to_doc

# Random weights give the encoder something to learn from at the first step, which zeros do not.
_HEAD_RANGE = 0.03


def build_sufficiency_classifier(encoder: Encoder) -> Model:
    """The component averages the tokens' scores, which equals scoring their mean vector."""
    return build_token_scorer(encoder, OUTPUT_COUNT)


class SufficiencyClassifier(ArgumentReader):
    task = "sufficiency"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        variant: str,
        threshold: float,
        set_cats: bool,
        loss: str,
        **rest: Any,
    ) -> None:
        if variant not in VARIANTS:
            raise ArgsuffError(f"`input` is {variant!r}. Use one of: {', '.join(VARIANTS)}.")
        if not 0 < threshold < 1:
            raise ArgsuffError(f"`threshold` is {threshold}. It is a probability, above 0 and below 1.")
        if loss not in LOSSES:
            raise ArgsuffError(f"`loss` is {loss!r}. Use one of: {', '.join(LOSSES)}.")
        super().__init__(vocab, model, name, **rest)
        self.variant = variant
        self.threshold = threshold
        self.set_cats = set_cats
        self.loss = loss

    @property
    def labels(self) -> tuple[str, ...]:
        return CATS

    @property
    def trained_settings(self) -> dict[str, Any]:
        return {**super().trained_settings, "input": self.variant}

    def predict(self, docs: Iterable[Doc]) -> list[list[ArgumentData]]:
        docs = list(docs)
        found = self.read_arguments(docs)
        logits = self.logits(
            [(doc, one) for doc, own in zip(docs, found, strict=True) for one in own if one.premises]
        )
        return [
            [
                judge(one, next(logits), self.threshold) if one.premises else unsupported(one)
                for one in arguments
            ]
            for arguments in found
        ]

    def logits(self, arguments: list[tuple[Doc, ArgumentData]]) -> Iterator[numpy.ndarray]:
        inputs = [self._inputs(doc, argument) for doc, argument in arguments]
        return _pooled(inputs, self.run_model([window for windows in inputs for window in windows]))

    def rescale(self, scales: numpy.ndarray, shifts: numpy.ndarray) -> None:
        """Make each output `scale * output + shift` from now on."""
        head, ops = self.model.get_ref("head"), self.model.ops
        head.set_param("W", ops.asarray2f(to_numpy(head.get_param("W")) * scales[:, None]))
        head.set_param("b", ops.asarray1f(to_numpy(head.get_param("b")) * scales + shifts))

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[ArgumentData]]) -> None:
        for doc, arguments in zip(docs, scores, strict=True):
            write_arguments(doc, arguments, assessed=True)
            if self.set_cats:
                clear_cats(doc)
                if (lowest := min((one.score or 0.0 for one in arguments), default=None)) is not None:
                    doc.cats.update({SUFFICIENT: lowest, INSUFFICIENT: 1 - lowest})

    def start_untrained(self, examples: Iterable[Example]) -> None:
        """Start at the base rates. An encoder that must learn those first can collapse to one vector."""
        super().start_untrained(examples)
        golds = [gold for example in examples for gold in self._labelled(example)]
        head, ops = self.model.get_ref("head"), self.model.ops
        head.set_param("W", uniform_init(ops, head.get_param("W").shape, lo=-_HEAD_RANGE, hi=_HEAD_RANGE))
        head.set_param("b", ops.asarray1f(base_rate_logits(golds)))

    def has_gold(self, example: Example) -> bool:
        return bool(self._labelled(example))

    def learn(self, examples: list[Example]) -> float:
        lessons = [(example.reference, gold) for example in examples for gold in self._labelled(example)]
        inputs = [self._inputs(doc, gold) for doc, gold in lessons]
        outputs, backprop = self.model.begin_update([window for windows in inputs for window in windows])
        losses, slopes = batch_loss(self.loss, lessons, numpy.array(list(_pooled(inputs, iter(outputs)))))
        gradients = []
        for windows, slope in zip(inputs, slopes, strict=True):
            share = slope / (sum(map(len, windows)) * len(lessons))
            gradients += [self.model.ops.asarray(numpy.tile(share, (len(window), 1))) for window in windows]
        backprop(gradients)
        return losses / len(lessons)

    def _labelled(self, example: Example) -> list[ArgumentData]:
        """The gold arguments with a label, and with any conclusion that an annotating generator wrote."""
        written = {one.start: one.generated_conclusion for one in read_arguments(example.predicted)}
        return [
            replace(gold, generated_conclusion=written.get(gold.start) or gold.generated_conclusion)
            for gold in gold_arguments(example.reference, self.spans_key)
            if gold.sufficient is not None
        ]

    def _inputs(self, doc: Doc, argument: ArgumentData) -> list[Doc]:
        if reads_generated(self.variant) and argument.premises and argument.generated_conclusion is None:
            raise ArgsuffError(
                f"input = {self.variant!r} reads generated conclusions, and this Doc has none. Add "
                f"`argsuff_conclusion` before {self.name!r}, or run `argsuff infill` on the training data."
            )
        windows = sufficiency_inputs(doc, argument, self.variant, find_tokenizer(self.model))
        return [to_doc(self.vocab, window) for window in windows]


def _pooled(inputs: list[list[Doc]], outputs: Iterator[Any]) -> Iterator[numpy.ndarray]:
    """Each argument's mean over all the tokens of its windows."""
    for windows in inputs:
        yield numpy.concatenate([to_numpy(output) for output in islice(outputs, len(windows))]).mean(axis=0)
