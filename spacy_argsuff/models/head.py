"""A linear layer over any encoder that gives one vector for each token."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from thinc.api import Linear, Model, zero_init
from thinc.types import Floats2d

from .encoder import Encoder


def build_token_scorer(encoder: Encoder, outputs: int) -> Model[list[Doc], list[Floats2d]]:
    head = Linear(outputs, init_W=zero_init)
    return Model(
        "argsuff_token_scorer",
        _forward,
        init=_init,
        layers=[encoder, head],
        refs={"encoder": encoder, "head": head},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder, head = model.layers
    encoder.initialize(X=X)
    head.set_dim("nI", encoder.maybe_get_dim("nO") or encoder.predict(X)[0].shape[1])
    head.initialize()


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    encoder, head = model.layers
    vectors, backprop_encoder = encoder(docs, is_train)
    # One product for each Doc: a stacked one would round differently from batch to batch.
    scored = [head(rows, is_train) for rows in vectors]

    def backprop(gradients: list[Floats2d]) -> Any:
        pairs = zip(scored, gradients, strict=True)
        return backprop_encoder([backprop_head(gradient) for (_, backprop_head), gradient in pairs])

    return [scores for scores, _ in scored], backprop
