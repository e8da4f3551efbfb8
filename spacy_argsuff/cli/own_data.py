"""`argsuff convert` and `argsuff tune`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..annotations.marks import SPANS_KEY
from ..corpora.passages import labelled_passages
from ..corpora.splits import write_docs
from ..errors import ArgsuffError
from ..importers.brat import read_brat
from ..importers.convert import split_docs, to_docs
from ..importers.records import Drop, Importer
from ..importers.tables import SUFFIXES, read_table
from ..report.terminal import printable
from .options import GpuId, Weights

_PLACES_SHOWN = 3


def convert(
    source: Annotated[Path, typer.Argument(help="A brat folder, or a csv, tsv or jsonl file.", exists=True)],
    out: Annotated[Path, typer.Argument(help="Gets train/, dev/, test/ and dropped.txt.")],
    mapping: Annotated[
        str, typer.Option("--map", help="Your labels as ours, such as Evidence=PREMISE,weak=insufficient.")
    ] = "",
    text_column: Annotated[str, typer.Option(help="The column that holds the text.")] = "text",
    label_column: Annotated[str, typer.Option(help="The column that holds the verdict.")] = "label",
) -> None:
    """Convert your annotated data to DocBins, and say what was dropped and why."""
    importer = Importer.with_mapping([pair for pair in mapping.split(",") if pair.strip()])
    if source.is_dir():
        records = read_brat(source, importer)
    elif source.suffix.lower() in SUFFIXES:
        records = read_table(source, importer, text_column, label_column)
    else:
        raise ArgsuffError(f"{source} is neither a brat folder nor a {', '.join(SUFFIXES)} file.")
    docs = to_docs(records, importer, spacy.blank("en"))
    _show(importer.drops)
    out.mkdir(parents=True, exist_ok=True)
    lines = (printable(f"{place}: {what} dropped: {why}") + "\n" for what, why, place in importer.drops)
    (out / "dropped.txt").write_text("".join(lines), encoding="utf-8")
    for split, own in split_docs(docs).items():
        write_docs(own, out / split / "own.spacy")
        marked = sum(SPANS_KEY in doc.spans for doc in own)
        labels = Counter(passage.sufficient for passage in labelled_passages(own))
        verdicts = f"{labels[True]} sufficient and {labels[False]} insufficient arguments"
        print(f"{split}: {len(own)} texts, {marked} with spans, {verdicts}")
        if len(labels) == 1:
            print(f"  With one kind of label, {split} has no macro F1. Label more texts of the other kind.")


def tune(
    data: Annotated[Path, typer.Argument(help="What `argsuff convert` wrote.")],
    out: Annotated[Path, typer.Argument(help="Gets the pipeline.")],
    weights: Weights = "default",
    profile: Annotated[Path, typer.Option(help="Epochs and rates.")] = Path("configs/profiles/tune.cfg"),
    gpu_id: GpuId = -1,
) -> None:
    """Fine-tune the shipped weights on your data, and save the whole pipeline."""
    from ..experiments import tuning

    outcomes: list[str] = []
    nlp = tuning.tune(data, profile, weights, gpu_id, outcomes.append)
    out.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(out)
    print("\n".join(outcomes))


def _show(drops: list[Drop]) -> None:
    places = defaultdict(list)
    for what, why, place in drops:
        places[what, why].append(place)
    for (what, why), own in places.items():
        shown = "; ".join(own[:_PLACES_SHOWN]) + "; ..." * (len(own) > _PLACES_SHOWN)
        print(printable(f"Dropped {len(own)} x {what} ({shown}): {why}"))
