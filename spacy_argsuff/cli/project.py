"""The steps of `project.yml` that spaCy has no command for."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..annotations.results import read_arguments
from ..corpora.contrast import read_contrast
from ..corpora.splits import docbin_paths, read_docs, write_docs
from ..corpora.ukp import read_ukp
from ..corpora.ukp_files import fetch_missing
from ..pipeline.assembly import (
    add_generated_conclusions,
    bundle_backbones,
    load_pipeline,
    own_components,
    select_device,
    use_predicted_spans,
)
from ..pipeline.inputs import DEFAULT_VARIANT, reads_generated
from .options import GpuId, Pipeline

# Gold spans teach most cleanly, and a share of predicted ones shows what the tagger gets wrong.
_PREDICTED_EVERY = 4


def prepare(
    corpus: Annotated[Path, typer.Argument(help="The project's corpus/ folder.")],
    out: Annotated[Path, typer.Argument(help="Gets train/, dev/ and test/.")],
    ukp: Annotated[
        Path | None, typer.Option(help="A folder with the UKP corpora, zipped or unpacked.")
    ] = None,
    download: Annotated[bool, typer.Option(help="Try to fetch what the --ukp folder lacks.")] = True,
) -> None:
    """Verify the corpora and convert them to DocBins."""
    nlp = spacy.blank("en")
    corpora = {}
    if ukp is not None:
        if download:
            fetch_missing(ukp)
        corpora["ukp"] = read_ukp(ukp, nlp, objections_as_premises=True)
    corpora["contrast"] = read_contrast(corpus, nlp)
    for folder in sorted({path.parent for path in corpus.glob("*/*.jsonl")}):
        corpora[folder.name] = read_contrast(folder, nlp)
    for name, splits in corpora.items():
        for split, docs in splits.items():
            write_docs(docs, out / split / f"{name}.spacy")
            arguments = sum(len(read_arguments(doc)) for doc in docs)
            print(f"{name} {split}: {len(docs)} texts, {arguments} arguments")


def infill(
    pipeline: Pipeline,
    data: Annotated[Path, typer.Argument(help="A folder with train/ and dev/.")],
    out: Annotated[Path, typer.Argument(help="Gets the same files.")],
    variant: Annotated[
        str, typer.Option("--input", help="The classifier's input variant.")
    ] = DEFAULT_VARIANT,
    spans: Annotated[
        Path | None, typer.Option(help="Mark a quarter of the training texts with this pipeline's spans.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Copy the classifier's training data, with generated conclusions if its input variant reads them."""
    select_device(gpu_id)
    nlp = load_pipeline(str(pipeline))
    tagger = load_pipeline(str(spans)) if spans else None
    for split in ("train", "dev"):
        for path in docbin_paths(data / split):
            docs = read_docs(path, nlp.vocab)
            if tagger and split == "train":
                use_predicted_spans(tagger, docs[::_PREDICTED_EVERY])
            if reads_generated(variant):
                add_generated_conclusions(nlp, docs)
            write_docs(docs, out / path.relative_to(data))


def bundle(pipeline: Pipeline) -> None:
    """Copy a saved pipeline's backbones into it, so that it loads with no network."""
    bundle_backbones(pipeline)


def ship(pipeline: Pipeline, out: Annotated[Path, typer.Argument(help="A folder for the files.")]) -> None:
    """Write a pipeline's weights in the form that the package ships."""
    for component in own_components(load_pipeline(str(pipeline))):
        component.to_disk(out)
