"""Options that several commands take."""

from typing import Annotated

import spacy
import typer

from ..errors import ArgsuffError

GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
ModelName = Annotated[
    str | None, typer.Option("--model", help="Your own pipeline, as a folder or a package name.")
]


def select_device(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise ArgsuffError(
                f"GPU {gpu_id} cannot be used ({error}). Install CuPy and a CUDA build of torch, "
                "or leave out --gpu-id."
            ) from error
