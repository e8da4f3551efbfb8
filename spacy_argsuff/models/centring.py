"""Centre RoBERTa's activations before int8 rounds them.

A few of its channels sit far from zero for every token. They set the scale of the rounding, and the other
channels lose most of their precision. Subtracting each channel's usual value, and adding it back in the
biases downstream, leaves the model's function as it was and the rounding much finer.
"""

from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# The far channels are the same for any English text, so a short sample finds them.
_SAMPLE = (
    "Many people believe that schools should start later in the day. I agree, because students who sleep "
    "well learn more and are ill less often. For example, when my own school moved its first lesson to nine, "
    "fewer of us arrived late, and our teachers said that we paid more attention. However, some parents "
    "worry about the cost of buses and child care. The government could help these families with a small "
    "grant. Therefore, a later start would be good for society as a whole."
)


def centre_activations(model: Any, tokenizer: "Tokenizer") -> None:
    layers = list(model.encoder.layer)
    # Each norm, the linear layers that read it, and the one whose output is added to it.
    stages: list[tuple[Any, tuple[Any, ...], Any]] = []
    for norm, layer in zip(
        [model.embeddings.LayerNorm, *(one.output.LayerNorm for one in layers)], layers, strict=False
    ):
        attention = layer.attention
        stages.append(
            (norm, (attention.self.query, attention.self.key, attention.self.value), attention.output.dense)
        )
        stages.append((attention.output.LayerNorm, (layer.intermediate.dense,), layer.output.dense))
    usual = {}

    def note(norm: Any, _: Any, output: Any) -> None:
        # Rounded, so that machines which add floats in another order still convert to the same weights.
        usual[norm] = (output[0].median(dim=0).values * 8).round() / 8

    hooks = [norm.register_forward_hook(note) for norm, _, _ in stages]
    model(torch.tensor([tokenizer.encode(_SAMPLE).ids]))
    for hook in hooks:
        hook.remove()
    for norm, readers, residual in stages:
        norm.bias -= usual[norm]
        residual.bias += usual[norm]
        for reader in readers:
            reader.bias += (reader.weight.double() * usual[norm]).sum(dim=1).float()
