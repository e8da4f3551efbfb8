"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Pipeline = Annotated[Path, typer.Argument(help="A saved pipeline's folder.")]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
Weights = Annotated[
    Literal["default", "open"],
    typer.Option(help="The shipped weights to use. Only the open ones are free of research-only terms."),
]
ModelName = Annotated[
    str | None, typer.Option("--model", help="Your own pipeline, as a folder or a package name.")
]
