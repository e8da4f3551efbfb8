"""`argsuff_spans`: mark premises and conclusions."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, to_numpy

from ..annotations.marks import LABELS, Mark, has_given_marks, read_marks, write_marks
from ..annotations.paragraphs import Position, find_paragraphs
from ..annotations.results import current_arguments, write_arguments
from ..models.encoder import Encoder
from ..models.head import build_token_scorer
from ..models.pieces import find_tokenizer
from .base import ArgsuffPipe
from .inputs import TAGGER_PREFIX_LENGTH, Words, tagger_inputs
from .tags import TAG_COUNT, ConclusionOdds, decode_tags, encode_tags, softmax
from .words import to_doc


def build_span_tagger(encoder: Encoder) -> Model:
    return build_token_scorer(encoder, TAG_COUNT)


class SpanFinder(ArgsuffPipe):
    task = "spans"
    # `ConclusionOdds`, chosen on development data.
    trained_decoding = {"first": 0.05, "further": 10.0}

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def predict(self, docs: Iterable[Doc]) -> list[list[Mark] | None]:
        """Each Doc's marks, or `None` where it came with its own."""
        self.ensure_weights()
        plans = [None if has_given_marks(doc, self.spans_key) else self._paragraphs(doc) for doc in docs]
        windows = [window for plan in plans for _, own in plan or () for window in own]
        logits = self.run_model([to_doc(self.vocab, window) for window in windows])
        needed = ConclusionOdds(**self.decoding)
        return [
            None if plan is None else [mark for one in plan for mark in _decode(*one, logits, needed)]
            for plan in plans
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Mark] | None]) -> None:
        for doc, marks in zip(docs, scores, strict=True):
            if marks is not None:
                write_marks(doc, self.spans_key, marks, predicted=True)
            write_arguments(doc, current_arguments(doc, self.spans_key))

    def has_gold(self, example: Example) -> bool:
        return self.spans_key in example.reference.spans

    def learn(self, examples: list[Example]) -> float:
        windows, tags = [], []
        for example in examples:
            own = [window for _, some in self._paragraphs(example.predicted) for window in some]
            words = [word for window in own for word in window[TAGGER_PREFIX_LENGTH:]]
            tags += encode_tags(words, read_marks(example.reference, self.spans_key))
            windows += own
        if not windows:
            return 0.0
        outputs, backprop = self.model.begin_update([to_doc(self.vocab, window) for window in windows])
        loss, gradients, remaining = 0.0, [], iter(tags)
        for output in outputs:
            gradient = softmax(to_numpy(output))
            rows = numpy.arange(TAGGER_PREFIX_LENGTH, len(gradient))
            truths = list(islice(remaining, len(rows)))
            loss -= numpy.log(gradient[rows, truths] + 1e-9).sum()
            gradient[rows, truths] -= 1
            gradient[:TAGGER_PREFIX_LENGTH] = 0
            gradients.append(self.model.ops.asarray(gradient / len(tags)))
        backprop(gradients)
        return float(loss) / len(tags)

    def _paragraphs(self, doc: Doc) -> list[tuple[Position, list[Words]]]:
        tokenizer = find_tokenizer(self.model)
        return [
            (paragraph.position, windows)
            for paragraph in find_paragraphs(doc.text)
            if (windows := tagger_inputs(doc, paragraph, tokenizer))
        ]


def _decode(
    position: Position, windows: list[Words], logits: Iterator[numpy.ndarray], needed: ConclusionOdds
) -> list[Mark]:
    words = [word for window in windows for word in window[TAGGER_PREFIX_LENGTH:]]
    rows = numpy.concatenate([to_numpy(next(logits))[TAGGER_PREFIX_LENGTH:] for _ in windows])
    return decode_tags(words, softmax(rows), position, needed)
