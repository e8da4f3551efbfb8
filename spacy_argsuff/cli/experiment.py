"""`argsuff experiment`. The commands import their statistics late, to keep `score` quick."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import spacy
import typer
from spacy.tokens import Doc

from ..batch.on_ray import connected
from ..corpora.folds import (
    FOLD_COUNT,
    Items,
    argument_items,
    claim_items,
    grouped_folds,
    official_folds,
)
from ..corpora.ukp import read_ukp
from ..errors import ArgsuffError
from ..experiments.runs import Executor, System, cross_validate, run_here, run_on_ray
from ..experiments.store import Store
from ..pipeline.inputs import DEFAULT_VARIANT, reads_generated
from .options import GpuId, Weights

app = typer.Typer(
    help="Cross-validate: the paper's experiments, or one on your own data.", no_args_is_help=True
)

Results = Annotated[Path, typer.Argument(help="The folder for the stored predictions.")]
Ukp = Annotated[Path, typer.Option(help="A folder with the UKP corpora, zipped or unpacked.")]
Profile = Annotated[Path, typer.Option(help="The models and their search ranges.")]
Systems = Annotated[str, typer.Option(help="Names with commas between them, or `every`.")]
Folds = Annotated[str, typer.Option(help="Fold numbers from 0 to 99, such as 0-4,7.")]
Trials = Annotated[int, typer.Option(min=1, help="Runs on each fold, in a search for batch size and rate.")]
Ray = Annotated[str, typer.Option(help="Spread folds over Ray: `off`, `local` or a cluster's address.")]

_CPU = Path("configs/profiles/cpu.cfg")
_GENERATION, _SUFFICIENCY = "generation.csv", "sufficiency.csv"
# The rows of generation.csv without the conclusions, which can quote the corpus.
_GENERATION_SCORES = "generation-scores.csv"


@app.command()
def generation(
    results: Results,
    ukp: Ukp,
    profile: Profile = _CPU,
    systems: Systems = "every",
    folds: Folds = "0-4",
    trials: Trials = 1,
    ray: Ray = "off",
    gpu_id: GpuId = -1,
) -> None:
    """Table 1: generate each masked claim, on folds split by essay."""
    from ..experiments.generators import SYSTEMS, generator_system

    gpu_id = _job_gpu(gpu_id, ray)
    numbers = _fold_numbers(folds)
    store = Store(results / _GENERATION, f"the {profile.stem} profile")
    chosen = [
        generator_system(name, profile, trials=trials, gpu_id=gpu_id) for name in _names(systems, SYSTEMS)
    ]
    items = claim_items(_essays(ukp), spacy.blank("en"))
    _run_on_grouped_folds(chosen, items, numbers, store, ray, gpu_id)


@app.command()
def sufficiency(
    results: Results,
    ukp: Ukp,
    profile: Profile = _CPU,
    systems: Systems = "every",
    folds: Folds = "0-4",
    trials: Trials = 1,
    loss: Annotated[
        str, typer.Option(help="`cross-entropy`, `soft-f1`, `both`, or the `profile`'s.")
    ] = "profile",
    split: Annotated[
        Literal["official", "essay"], typer.Option(help="The official folds share essays.")
    ] = "official",
    spans: Annotated[
        Literal["gold", "predicted"], typer.Option(help="Predicted trains five taggers.")
    ] = "gold",
    ray: Ray = "off",
    gpu_id: GpuId = -1,
) -> None:
    """Table 4: judge each argument, with the eight input variants and the baselines."""
    from ..experiments.classifiers import SYSTEMS, classifier_system
    from ..experiments.generators import add_out_of_fold_conclusions
    from ..experiments.taggers import use_out_of_fold_spans

    gpu_id = _job_gpu(gpu_id, ray)
    numbers, names = _fold_numbers(folds), _names(systems, SYSTEMS)
    options: dict[str, Any] = {
        "trials": trials,
        "loss": None if loss == "profile" else loss,
        "gpu_id": gpu_id,
    }
    chosen = [classifier_system(name, profile, **options) for name in names]
    if spans == "predicted" and any(map(reads_generated, names)):
        raise ArgsuffError(
            "Generated conclusions fill the gold spans' gaps. Leave out the variants that read them."
        )
    store = Store(results / _SUFFICIENCY, f"the {profile.stem} profile, {split} folds and {spans} spans")
    store.check_scope()
    essays = _essays(ukp)
    with _executor(ray, gpu_id) as execute:
        if spans == "predicted":
            use_out_of_fold_spans(essays, profile, Store(results / "spans.csv"), execute, gpu_id)
        items = argument_items(essays, spacy.blank("en"))
        splits = official_folds(ukp, list(items)) if split == "official" else grouped_folds(items)
        infilled = items
        if any(map(reads_generated, names)):
            infilled = add_out_of_fold_conclusions(items, Store(results / _GENERATION))
        for system in chosen:
            own = infilled if reads_generated(system.name) else items
            cross_validate(system, own, splits, numbers, store, execute)


@app.command()
def report(results: Results, ukp: Ukp) -> None:
    """Write tables.md and sufficiency.png from the stored predictions, beside the published figures."""
    from ..experiments.plot import plot_scores
    from ..experiments.tables import generation_table, score_folds, sufficiency_table

    sections = []
    generated = _GENERATION if (results / _GENERATION).exists() else _GENERATION_SCORES
    if runs := (store := Store(results / generated)).read():
        sections.append(f"## Conclusion generation\n\nWith {store.stored_scope}.\n\n{generation_table(runs)}")
    if runs := (store := Store(results / _SUFFICIENCY)).read():
        items = argument_items(_essays(ukp), spacy.blank("en"))
        scores = score_folds(runs, {id: doc._.sufficient for id, doc in items.items()})
        plot_scores(scores, results / "sufficiency.png")
        table = sufficiency_table(scores, ["cue", "cnn", "plain"], published=True)
        plot = "![Macro F1 on each fold](sufficiency.png)"
        sections.append(f"## Sufficiency\n\nWith {store.stored_scope}.\n\n{table}\n{plot}\n")
    if not sections:
        raise ArgsuffError(f"{results} holds no results. Run an experiment first.")
    page = "\n".join(["# Results\n", *sections])
    (results / "tables.md").write_text(page, encoding="utf-8")
    print(page)


@app.command()
def usefulness(
    results: Results,
    data: Annotated[Path, typer.Option(help="What `argsuff convert` wrote.")],
    profile: Profile = _CPU,
    weights: Weights = "default",
    folds: Folds = "0-9",
    trials: Trials = 1,
    ray: Ray = "off",
    gpu_id: GpuId = -1,
) -> None:
    """Say whether generated conclusions help the classifier on your data."""
    from ..experiments.classifiers import classifier_system
    from ..experiments.tables import score_folds, sufficiency_table
    from ..experiments.usefulness import infilled_items, verdict

    gpu_id = _job_gpu(gpu_id, ray)
    numbers, store = _fold_numbers(folds), Store(results / _SUFFICIENCY)
    names = ("majority", DEFAULT_VARIANT, "all")
    chosen = [classifier_system(name, profile, trials=trials, loss=None, gpu_id=gpu_id) for name in names]
    items = infilled_items(data, weights, gpu_id)
    _run_on_grouped_folds(chosen, items, numbers, store, ray, gpu_id)
    scores = score_folds(store.read(), {id: doc._.sufficient for id, doc in items.items()})
    page = f"{sufficiency_table(scores, [DEFAULT_VARIANT], published=False)}\n{verdict(scores)}\n"
    (results / "tables.md").write_text(page, encoding="utf-8")
    print(page)


def _essays(ukp: Path) -> list[Doc]:
    return [essay for split in read_ukp(ukp, spacy.blank("en")).values() for essay in split]


def _names(listed: str, every: tuple[str, ...]) -> list[str]:
    return list(every) if listed == "every" else [name.strip() for name in listed.split(",")]


def _fold_numbers(listed: str) -> list[int]:
    ranges = [re.fullmatch(r"(\d{1,2})(?:-(\d{1,2}))?", part.strip()) for part in listed.split(",")]
    spans = [range(int(one[1]), int(one[2] or one[1]) + 1) if one else range(0) for one in ranges]
    if not all(spans):
        raise ArgsuffError(f"--folds is {listed!r}. Give numbers from 0 to {FOLD_COUNT - 1}, such as 0-4,7.")
    return sorted({number for span in spans for number in span})


def _run_on_grouped_folds(
    systems: list[System], items: Items, numbers: list[int], store: Store, ray: str, gpu_id: int
) -> None:
    folds = grouped_folds(items)
    with _executor(ray, gpu_id) as execute:
        for system in systems:
            cross_validate(system, items, folds, numbers, store, execute)


def _job_gpu(gpu_id: int, ray: str) -> int:
    """Ray shows each worker its own GPU as number 0."""
    return gpu_id if ray == "off" else min(gpu_id, 0)


@contextmanager
def _executor(ray: str, gpu_id: int) -> Iterator[Executor]:
    if ray == "off":
        yield run_here
    else:
        with connected(None if ray == "local" else ray):
            yield partial(run_on_ray, on_gpu=gpu_id >= 0)
