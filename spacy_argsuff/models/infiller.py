"""BART with an adapter, which writes the text that belongs at `<mask>`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from thinc.api import Model, torch2xp, xp2torch

from .adapter import Adapter, Lora
from .backbones import Backbone
from .paragraph_gap import MASK, cut_gap
from .process import map_on_workers

_IGNORED = -100
_LONGEST_TARGET = 512
# On repetitive essays the decoder can fall into a loop.
_NO_REPEAT = 4


class Gap(NamedTuple):
    """A text with a `<mask>` and, for training, what belongs there."""

    source: str
    target: str = ""


def build_adapter_infiller(
    backbone: str = "facebook/bart-base",
    revision: str | None = None,
    rank: int = 8,
    alpha: int = 16,
    dropout: float = 0.1,
    beams: int = 2,
    max_pieces: int = 64,
    rates: Sequence[float] = (1.0, 1.0),
    whole_paragraph: bool = False,
) -> Model[list[Gap], Any]:
    """The model gives each gap's text, or in training its loss.

    With `whole_paragraph`, BART writes out the source with the gap filled, as it did in pretraining.
    """
    adapter = InfillerAdapter(
        Backbone(backbone, revision), Lora(rank, alpha, dropout, rates), beams, max_pieces, whole_paragraph
    )
    return Model("argsuff_infiller", _forward, init=_init, shims=[adapter])


class InfillerAdapter(Adapter):
    runtime_class = "Translator"

    def __init__(
        self, backbone: Backbone, lora: Lora, beams: int, max_pieces: int, whole_paragraph: bool
    ) -> None:
        super().__init__(backbone, lora)
        self.beams = beams
        self.whole_paragraph = whole_paragraph
        self.max_pieces = _LONGEST_TARGET if whole_paragraph else max_pieces
        # A ban on repeats would garble a copied paragraph.
        self.no_repeat = 0 if whole_paragraph else _NO_REPEAT

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | ({"whole_paragraph": True} if self.whole_paragraph else {})

    def load_backbone(self, folder: Path) -> Any:
        from transformers import BartForConditionalGeneration, GenerationConfig

        model = BartForConditionalGeneration.from_pretrained(
            folder,
            dropout=self.lora.dropout,
            attention_dropout=0.0,
            activation_dropout=0.0,
            dtype=torch.float32,
        )
        # bart-base's own defaults stop at 20 pieces and ban even three-piece repeats.
        model.generation_config = GenerationConfig(
            decoder_start_token_id=model.config.decoder_start_token_id,
            forced_bos_token_id=model.config.bos_token_id,
            eos_token_id=model.config.eos_token_id,
            pad_token_id=model.config.pad_token_id,
            no_repeat_ngram_size=self.no_repeat,
        )
        return model

    def adapts(self, linear_name: str) -> bool:
        return linear_name != "lm_head"

    def losses(self, gaps: list[Gap]) -> Any:
        """Each target's summed loss, over the mean target length."""
        module = self.start_update()
        sources = [self.tokenizer.encode(gap.source).ids for gap in gaps]
        texts = [gap.source.replace(MASK, gap.target) if self.whole_paragraph else gap.target for gap in gaps]
        targets = [self.tokenizer.encode(text).ids[:_LONGEST_TARGET] for text in texts]

        def run(batch: list[int]) -> Any:
            labels = self.pad([targets[index] for index in batch], _IGNORED)
            logits = module(
                **self.padded_inputs([sources[index] for index in batch]),
                decoder_input_ids=module.prepare_decoder_input_ids_from_labels(labels),
                use_cache=False,
            ).logits
            flat = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
            return flat.view_as(labels).sum(dim=1)

        totals = torch.stack(self.run_in_batches(sources, run, training=True))
        return totals * len(targets) / sum(map(len, targets))

    def fill(self, gaps: list[Gap]) -> list[str]:
        sources = [self.tokenizer.encode(gap.source) for gap in gaps]
        if self.uses_runtime:
            runtime = self.runtime
            outputs = map_on_workers(lambda source: self._fill_int8(runtime, source.tokens), sources)
        else:
            outputs = self._fill_torch([source.ids for source in sources])
        texts = [self.tokenizer.decode(output).strip() for output in outputs]
        return list(map(cut_gap, (gap.source for gap in gaps), texts)) if self.whole_paragraph else texts

    def _fill_int8(self, runtime: Any, source: list[str]) -> list[int]:
        [result] = runtime.translate_batch(
            [source],
            target_prefix=[["<s>"]],
            beam_size=self.beams,
            use_vmap=True,
            no_repeat_ngram_size=self.no_repeat,
            min_decoding_length=2,
            max_decoding_length=self.max_pieces,
        )
        return [self.tokenizer.token_to_id(piece) or 0 for piece in result.hypotheses[0]]

    def _fill_torch(self, sources: list[list[int]]) -> list[list[int]]:
        def run(batch: list[int]) -> list[list[int]]:
            inputs = self.padded_inputs([sources[index] for index in batch])
            options = {"num_beams": self.beams, "min_new_tokens": 2, "max_new_tokens": self.max_pieces}
            return self.module.generate(**inputs, **options).tolist()

        with self.predicting():
            return self.run_in_batches(sources, run, training=False)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    adapter: Any = model.shims[0]
    adapter.set_tensors(None)


def _forward(model: Model, gaps: list[Gap], is_train: bool) -> tuple[Any, Callable]:
    adapter: Any = model.shims[0]
    if not is_train:
        return adapter.fill(gaps), lambda gradient: []
    losses = adapter.losses(gaps)

    def backprop(gradient: Any) -> list[Gap]:
        losses.backward(xp2torch(gradient, device=adapter.device))
        return []

    return model.ops.asarray(torch2xp(losses.detach())), backprop
