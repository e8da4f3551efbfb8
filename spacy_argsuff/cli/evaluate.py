"""`argsuff evaluate` and `argsuff calibrate`. They import their statistics late, to keep `score` quick."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.outside import read_argotario, read_dagstuhl, read_microtexts
from ..corpora.splits import docbin_paths, read_docs
from ..errors import ArgsuffError
from ..evaluation.intervals import Figures
from ..pipeline.assembly import classifiers, load_pipeline, select_device, unused_generators
from .options import GpuId, ModelName, Pipeline, Weights


def _outside(what: str) -> Any:
    return typer.Option(help=what, exists=True, rich_help_panel="Outside sets")


def evaluate(
    data: Annotated[Path | None, typer.Argument(help="A .spacy file, or a folder of them.")] = None,
    model: ModelName = None,
    weights: Weights = "default",
    dagstuhl: Annotated[Path | None, _outside("Rated forum arguments, as JSON lines.")] = None,
    argotario: Annotated[Path | None, _outside("Argotario's English table.")] = None,
    microtexts: Annotated[Path | None, _outside("A folder of microtext graphs.")] = None,
    out: Annotated[Path | None, typer.Option(help="Also write the figures to this JSON file.")] = None,
    bertscore: Annotated[bool, typer.Option(help="Rate conclusions with RoBERTa-large (1.4 GB).")] = True,
    gpu_id: GpuId = -1,
) -> None:
    """Measure a pipeline from raw text, with 95% bootstrap intervals and beside two baselines."""
    from ..evaluation.figures import measure
    from ..evaluation.outside import measure_argotario, measure_dagstuhl, measure_microtexts

    given: list[tuple[str, Path | None, Any, Any]] = [
        ("dagstuhl", dagstuhl, read_dagstuhl, measure_dagstuhl),
        ("argotario", argotario, read_argotario, measure_argotario),
        ("microtexts", microtexts, read_microtexts, measure_microtexts),
    ]
    outside = [(name, read(path), measure_set) for name, path, read, measure_set in given if path]
    paths = docbin_paths(data) if data else []
    if not paths and not outside:
        raise ArgsuffError("Give a .spacy file or a folder of them, --dagstuhl, --argotario or --microtexts.")
    select_device(gpu_id)
    nlp = load_pipeline(model, weights)
    report = {}
    for path in paths:
        docs = read_docs(path, nlp.vocab)
        # Files of one name in train/, dev/ and test/ must not overwrite each other.
        name = path.relative_to(data).with_suffix("").as_posix() if data and data != path else path.stem
        report[name] = {"documents": len(docs), **_show(str(path), measure(nlp, docs, bertscore=bertscore))}
    with nlp.select_pipes(disable=unused_generators(nlp)):
        for name, items, measure_set in outside:
            title = f"{name} (development data for the shipped weights)"
            report[name] = {"documents": len(items), **_show(title, measure_set(nlp, items))}
    if out is not None:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(json.dumps(report, indent=2) + "\n")


def calibrate(
    pipeline: Pipeline,
    data: Annotated[Path, typer.Argument(help="Development data: a .spacy file, or a folder of them.")],
    gpu_id: GpuId = -1,
) -> None:
    """Fit a saved pipeline's scores and reasons to development data, in place."""
    from ..evaluation import calibration

    select_device(gpu_id)
    nlp = load_pipeline(str(pipeline))
    count = calibration.calibrate(nlp, [read_docs(path, nlp.vocab) for path in docbin_paths(data)])
    for classifier in classifiers(nlp):
        classifier.to_disk(pipeline / classifier.name)
    print(
        f"Calibrated on {count} arguments." if count else "No labelled argument was found. Nothing changed."
    )


def _show(title: str, figures: Figures) -> dict[str, Any]:
    """Print the figures, and return them as they are stored."""
    measured = {name: figure for name, figure in figures.items() if figure}
    print(title)
    for name, one in measured.items():
        baselines = "".join(f"  {baseline} {value:.3f}" for baseline, value in one.baselines.items())
        interval = "[too few texts]" if one.low is None else f"[{one.low:.3f}, {one.high:.3f}]"
        print(f"  {name:35}{one.value:6.3f}  {interval}  n={one.count}{baselines}", flush=True)
    values = {name: figure.value if figure else None for name, figure in figures.items()}
    return {**values, "details": {name: asdict(figure) for name, figure in measured.items()}}
