"""Out-of-fold spans, for experiments that do without the gold ones."""

import json
from functools import partial
from pathlib import Path

from spacy.tokens import Doc

from ..annotations.marks import SPANS_KEY, Mark, read_marks
from ..corpora.folds import FOLDS_PER_REPETITION, grouped_folds
from ..corpora.passages import GROUP_KEY
from ..pipeline.assembly import replace_marks
from .recipes import Recipe, fit, read_recipe
from .runs import Executor, System, cross_validate
from .store import Rows, Store

_NAME = "tagger"


def use_out_of_fold_spans(
    essays: list[Doc], profile: Path, store: Store, execute: Executor, gpu_id: int
) -> None:
    """Replace each essay's spans with those of a tagger that never saw it."""
    recipe = read_recipe(profile, "spans")
    items = {essay.user_data[GROUP_KEY]: essay for essay in essays}
    system = System(_NAME, partial(_tag, recipe, gpu_id), recipe)
    cross_validate(system, items, grouped_folds(items), list(range(FOLDS_PER_REPETITION)), store, execute)
    for rows in store.read()[_NAME].values():
        for row in rows:
            replace_marks(items[row["id"]], [Mark(*mark) for mark in json.loads(row["marks"])])


def _tag(recipe: Recipe, gpu_id: int, train: list[Doc], dev: list[Doc], test: list[Doc]) -> Rows:
    docs = fit(recipe, train, dev, gpu_id).pipe(essay.text for essay in test)
    return [{"marks": json.dumps(read_marks(doc, SPANS_KEY))} for doc in docs]
