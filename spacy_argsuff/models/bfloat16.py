"""Train in bfloat16 on the CPUs that compute in it. The trained parameters stay in fp32."""

from typing import Any

import torch


def is_native() -> bool:
    """Elsewhere torch emulates bfloat16, which is slower than fp32."""
    return bool(torch.cpu._is_avx512_bf16_supported())


def prepare(module: Any) -> None:
    """Cast the frozen matrices once. Autocast would copy them for every batch."""
    for layer in module.modules():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.to(torch.bfloat16)
        # peft would cast each input up to its adapter's fp32, and autocast down again.
        if hasattr(layer, "cast_input_dtype_enabled"):
            layer.cast_input_dtype_enabled = False
    # The fused attention's backward pass is slow in bfloat16.
    module.set_attn_implementation("eager")
