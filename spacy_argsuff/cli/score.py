"""`argsuff score`."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from tqdm import tqdm

from ..batch.folder import FILES, PAGE, open_folder
from ..batch.on_ray import RayScorer, connected
from ..batch.scoring import PipelineChoice, Scorer, score_documents
from ..readers.columns import Columns
from ..readers.sources import STDIN, Source, find_sources, read_sources
from ..report import terminal
from ..report.page import Tally
from ..report.records import Record, to_json
from .options import GpuId, ModelName, Weights

Format = Literal["txt", "md", "docx", "pdf", "csv", "tsv", "xlsx", "jsonl", "zip"]


def score(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="txt, md, docx, pdf, csv, tsv, xlsx or jsonl files, folders, zips, or - for standard input.",
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one line of JSON for each document.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help=f"Write {', '.join(FILES)} to this folder.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace edited or unrelated results.")
    ] = False,
    text_column: Annotated[
        str | None, typer.Option(help="The column of a table that holds the text.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The column of a table that names each text.")] = None,
    stdin_format: Annotated[Format, typer.Option(help="What standard input holds.")] = "txt",
    generate: Annotated[bool, typer.Option(help="Write the conclusion that the reasons suggest.")] = True,
    model: ModelName = None,
    weights: Weights = "default",
    gpu_id: GpuId = -1,
    ray: Annotated[
        bool, typer.Option("--ray", help="Score on a local Ray, one model for each core.")
    ] = False,
    ray_address: Annotated[str | None, typer.Option(help="Score on the Ray cluster at this address.")] = None,
) -> None:
    """Judge the arguments in essays. Exits with 1 if any document could not be scored."""
    own_files = [] if out is None else [out, *(out / name for name in FILES)]
    sources = find_sources(paths, stdin_suffix=f".{stdin_format}", skip=own_files)
    choice = PipelineChoice(model, generate, gpu_id, weights)
    tally = Tally()
    with ExitStack() as stack:
        scorer = RayScorer(choice) if ray or ray_address else Scorer(choice)
        folder = None
        if out is not None:
            folder = stack.enter_context(open_folder(out, scorer.fingerprint))
            folder.claim(
                [path if path == STDIN else os.path.realpath(path) for path in paths], overwrite=overwrite
            )
        if isinstance(scorer, RayScorer):
            stack.enter_context(connected(ray_address))
        records = score_documents(read_sources(sources, Columns(text_column, id_column)), scorer, folder)
        records = map(tally.add, folder.write(records) if folder else records)
        _show(records, sources, as_json=as_json, only_errors=out is not None)
    if out is not None or tally.documents > 1:
        print(tally, file=sys.stderr if as_json else sys.stdout)
    if out is not None:
        print(f"Open {out / PAGE}", file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(1 if tally.failed else 0)


def _show(records: Iterator[Record], sources: list[Source], *, as_json: bool, only_errors: bool) -> None:
    console = Console(highlight=False, width=min(100, Console().width))
    total = len(sources) if all(source.is_one_document for source in sources) else None
    # Results that scroll past are progress enough, and a log needs only the occasional line.
    scrolls = sys.stdout.isatty() and (as_json or not only_errors)
    interval = 0.5 if sys.stderr.isatty() else 20
    for record in tqdm(
        records,
        total=total,
        unit=" documents",
        disable=scrolls,
        delay=interval,
        mininterval=interval,
        smoothing=0,
    ):
        if as_json:
            print(to_json(record), flush=True)
        elif not only_errors:
            terminal.show(record, console)
        elif record["error"]:
            tqdm.write(terminal.printable(f"{record['id']}: {record['error']}"), file=sys.stderr)
