"""The default encoder: the first layers of a RoBERTa with an adapter, one vector for each token."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..errors import ArgsuffError
from .adapter import Adapter, Lora
from .backbones import Backbone
from .process import map_on_workers

Encoder = Model[list[Doc], list[Floats2d]]


def build_adapter_encoder(
    backbone: str = "FacebookAI/roberta-base",
    revision: str | None = None,
    layers: int = 12,
    frozen_layers: int = 0,
    rank: int = 16,
    alpha: int = 32,
    dropout: float = 0.1,
    rates: Sequence[float] = (1.0, 1.0),
) -> Encoder:
    if not 0 <= frozen_layers < layers:
        raise ArgsuffError(
            f"`frozen_layers` is {frozen_layers}; it must be below `layers`, which is {layers}."
        )
    adapter = EncoderAdapter(
        Backbone(backbone, revision), Lora(rank, alpha, dropout, rates), layers, frozen_layers
    )
    return Model("argsuff_encoder", _forward, init=_init, dims={"nO": None}, shims=[adapter])


class EncoderAdapter(Adapter):
    runtime_class = "Encoder"

    def __init__(self, backbone: Backbone, lora: Lora, layers: int, frozen_layers: int) -> None:
        super().__init__(backbone, lora)
        self.layers = layers
        self.frozen_layers = frozen_layers

    @property
    def settings(self) -> dict[str, Any]:
        return {**super().settings, "layers": self.layers, "frozen_layers": self.frozen_layers}

    def load_backbone(self, folder: Path) -> Any:
        from transformers import AutoConfig, AutoModel

        # Attention dropout would rule out torch's fused attention on a CPU.
        config = AutoConfig.from_pretrained(
            folder, hidden_dropout_prob=self.lora.dropout, attention_probs_dropout_prob=0.0
        )
        if self.layers > config.num_hidden_layers:
            raise ArgsuffError(f"`layers` is {self.layers}, but {folder} has {config.num_hidden_layers}.")
        config.num_hidden_layers = self.layers
        return AutoModel.from_pretrained(folder, config=config, add_pooling_layer=False, dtype=torch.float32)

    def adapts(self, linear_name: str) -> bool:
        layer = re.search(r"layer\.(\d+)\.", linear_name)
        return layer is not None and int(layer[1]) >= self.frozen_layers

    def encode(self, docs: list[Doc], *, training: bool) -> list[Any]:
        """For each Doc, the vector of each token's first piece, as a torch tensor."""
        pieces, firsts = zip(*map(self._split, docs), strict=True)
        if not training and self.uses_runtime:
            runtime = self.runtime

            def run_int8(index: int) -> Any:
                output = runtime.forward_batch([pieces[index]])
                return torch.from_numpy(numpy.asarray(output.last_hidden_state)[0, firsts[index]])

            return map_on_workers(run_int8, range(len(docs)))

        def run(batch: list[int]) -> list[Any]:
            states = self.module(**self.padded_inputs([pieces[index] for index in batch])).last_hidden_state
            return [state[firsts[index]].float() for index, state in zip(batch, states, strict=True)]

        if training:
            self.start_update()
            return self.run_in_batches(pieces, run, training=True)
        with self.predicting():
            return self.run_in_batches(pieces, run, training=False)

    def _split(self, doc: Doc) -> tuple[list[int], numpy.ndarray]:
        encoding = self.tokenizer.encode(doc.text)
        ends = numpy.maximum.accumulate([end for _, end in encoding.offsets])
        firsts = numpy.searchsorted(ends, [token.idx for token in doc], side="right")
        return encoding.ids, firsts.clip(max=len(ends) - 1)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    adapter: Any = model.shims[0]
    adapter.set_tensors(None)
    model.set_dim("nO", adapter.module.config.hidden_size)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    adapter: Any = model.shims[0]
    states = adapter.encode(docs, training=is_train)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        torch.autograd.backward(states, [xp2torch(gradient, device=adapter.device) for gradient in gradients])
        return []

    return [model.ops.asarray2f(torch2xp(state.detach())) for state in states], backprop  # type: ignore[arg-type]
