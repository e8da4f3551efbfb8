"""A training config with a profile's changes laid over it, and one run of `spacy train` on it."""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import dot_to_dict, load_config
from thinc.api import Config

from ..corpora.splits import write_docs
from ..errors import ArgsuffError, needs_train_extra


@dataclass(frozen=True)
class Recipe:
    """`config` is a whole training config. The ranges are for the search, each as `[lowest, highest]`."""

    config: str
    epochs: int
    batch_size: int
    rate: float
    batch_size_range: Sequence[int] = ()
    rate_range: Sequence[float] = ()

    def changed(self, changes: dict[str, Any]) -> "Recipe":
        return replace(
            self,
            config=Config().from_str(self.config, interpolate=False).merge(changes).to_str(interpolate=False),
        )

    def with_settings(self, **settings: Any) -> "Recipe":
        """With these settings on its one component."""
        [component] = Config().from_str(self.config, interpolate=False)["components"]
        return self.changed({"components": {component: settings}})


def read_recipe(profile: Path, section: str) -> Recipe:
    """A section names its `base` config, beside the profile's folder, and holds the `changes` to it."""
    if not profile.is_file():
        raise ArgsuffError(
            f"There is no profile at {profile}. Run this in a clone, or give a profile's path."
        )
    settings = dict(load_config(profile)[section])
    base = load_config(profile.parent.parent / settings.pop("base"))
    # An experiment trains on its data as it is, in whole epochs.
    del base["corpora"]["train"]["sampler"]
    base["corpora"]["dev"]["limit"] = 0
    base["training"]["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": 1, "get_length": None}
    changes = dot_to_dict(settings.pop("changes", {}))
    return Recipe(base.to_str(interpolate=False), **settings).changed(changes)


def fit(recipe: Recipe, train_docs: list[Doc], dev_docs: list[Doc], gpu_id: int) -> Language:
    """The pipeline after its best or its last epoch, with the development scores in its meta."""
    per_epoch = math.ceil(len(train_docs) / recipe.batch_size)
    steps = recipe.epochs * per_epoch
    keeps_last = Config().from_str(recipe.config, interpolate=False)["vars"].get("keep_last_epoch")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config.cfg").write_text(recipe.config, encoding="utf-8")
        write_docs(train_docs, folder / "train.spacy")
        write_docs(dev_docs, folder / "dev.spacy")
        overrides = {
            "paths.train": str(folder / "train.spacy"),
            "paths.dev": str(folder / "dev.spacy"),
            "training.max_steps": steps,
            "training.optimizer.learn_rate.total_steps": steps,
            "training.max_epochs": 0,
            "training.eval_frequency": steps if keeps_last else per_epoch,
            "training.batcher.size": recipe.batch_size,
            "training.optimizer.learn_rate.initial_rate": recipe.rate,
        }
        train(folder / "config.cfg", folder / "out", use_gpu=gpu_id, overrides=overrides)
        return spacy.load(folder / "out" / ("model-last" if keeps_last else "model-best"))


def dev_score(nlp: Language) -> float:
    weights, scores = nlp.config["training"]["score_weights"], nlp.meta["performance"]
    return float(sum(weight * (scores.get(name) or 0) for name, weight in weights.items() if weight))


def search(recipe: Recipe, trials: int, train_docs: list[Doc], dev_docs: list[Doc], gpu_id: int) -> Language:
    """The best of `trials` runs on the development data. The first has the recipe's own settings."""
    if trials == 1:
        return fit(recipe, train_docs, dev_docs, gpu_id)
    try:
        import optuna
    except ImportError as error:
        raise needs_train_extra("A search") from error
    best = fit(recipe, train_docs, dev_docs, gpu_id)
    sizes, rates = recipe.batch_size_range or [recipe.batch_size], recipe.rate_range or [recipe.rate]
    space = {
        "batch_size": optuna.distributions.IntDistribution(min(sizes), max(sizes)),
        "rate": optuna.distributions.FloatDistribution(min(rates), max(rates), log=True),
    }
    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=4)
    )
    for _ in range(trials - 1):
        trial = study.ask(space)
        nlp = fit(replace(recipe, **trial.params), train_docs, dev_docs, gpu_id)
        study.tell(trial, dev_score(nlp))
        best = max(best, nlp, key=dev_score)
    return best
