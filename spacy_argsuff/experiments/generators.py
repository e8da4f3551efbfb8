"""The systems of the paper's Table 1, whose out-of-fold conclusions also feed the classifiers."""

from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config_from_str, load_model_from_config

from ..annotations.results import read_arguments
from ..corpora.folds import FOLDS_PER_REPETITION, Items, claim_id, with_generated
from ..corpora.reader import make_example
from ..errors import ArgsuffError, needs_train_extra
from ..evaluation.bertscore import rescaled_bertscores
from ..pipeline.assembly import select_device
from .recipes import Recipe, read_recipe, search
from .runs import System
from .store import Rows, Store

UNSUPERVISED, SUPERVISED = SYSTEMS = ("BART-unsupervised", "BART-supervised")
ROUGES = ("rouge1", "rouge2", "rougeL")


def generator_system(name: str, profile: Path, *, trials: int, gpu_id: int) -> System:
    if name not in SYSTEMS:
        raise ArgsuffError(f"There is no system {name!r}. Use some of: {', '.join(SYSTEMS)}.")
    recipe = read_recipe(profile, "conclusion")
    if name == SUPERVISED:
        return System(name, partial(_supervised, recipe, trials, gpu_id), (recipe, trials))
    recipe = recipe.with_settings(model={"whole_paragraph": True})
    return System(name, partial(_unsupervised, recipe, gpu_id), recipe)


def add_out_of_fold_conclusions(items: Items, store: Store) -> Items:
    """Give each argument what the generator that never saw its essay wrote for its conclusion."""
    folds = store.read().get(SUPERVISED, {})
    if not set(range(FOLDS_PER_REPETITION)) <= set(folds):
        raise ArgsuffError(
            f"This input variant reads generated conclusions, and {store.path} lacks some of {SUPERVISED}'s "
            "folds 0-4. Run `spacy project run table1` with the same results folder, or copy the file there."
        )
    written = {row["id"]: row["conclusion"] for fold in range(FOLDS_PER_REPETITION) for row in folds[fold]}
    # A paragraph with no claim has no gap, and so gets no generated conclusion.
    return {
        id: with_generated(
            doc, written.get(claim_id(id, gap[0]), "") if (gap := read_arguments(doc)[0].conclusion) else ""
        )
        for id, doc in items.items()
    }


def _supervised(
    recipe: Recipe, trials: int, gpu_id: int, train: list[Doc], dev: list[Doc], test: list[Doc]
) -> Rows:
    return _rated(search(recipe, trials, train, dev, gpu_id), test)


def _unsupervised(recipe: Recipe, gpu_id: int, train: list[Doc], dev: list[Doc], test: list[Doc]) -> Rows:
    select_device(gpu_id)
    nlp = load_model_from_config(load_config_from_str(recipe.config), auto_fill=True)
    # An adapter that has just been initialised changes nothing, so this is BART as it was published.
    for _, component in nlp.pipeline:
        component.initialize(lambda: [make_example(nlp, train[0], give_spans=True)])  # type: ignore[attr-defined]
    return _rated(nlp, test)


def _rated(nlp: Language, test: list[Doc]) -> Rows:
    try:
        from rouge_score.rouge_scorer import RougeScorer
    except ImportError as error:
        raise needs_train_extra("ROUGE") from error
    docs = nlp.pipe(make_example(nlp, doc, give_spans=True).predicted for doc in test)
    pairs = [
        (doc._.generated_conclusion or "", gold._.arguments[0].conclusion.text)
        for doc, gold in zip(docs, test, strict=True)
    ]
    rouge = RougeScorer(ROUGES, use_stemmer=True)
    return [
        {
            "bertscore": f"{bertscore:.4f}",
            **{name: f"{score.fmeasure:.4f}" for name, score in rouge.score(stated, generated).items()},
            "conclusion": generated,
        }
        for (generated, stated), bertscore in zip(pairs, rescaled_bertscores(pairs), strict=True)
    ]
