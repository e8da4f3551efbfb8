"""Options that several commands take."""

from typing import Annotated

import typer

GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
ModelName = Annotated[
    str | None, typer.Option("--model", help="Your own pipeline, as a folder or a package name.")
]
