"""Single arguments and claims with ids, and the folds of a cross-validation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.arguments import find_arguments
from ..annotations.marks import CONCLUSION, SPANS_KEY, Mark, read_marks, write_marks
from ..annotations.results import read_arguments, write_arguments
from ..errors import ArgsuffError
from .passages import GROUP_KEY, labelled_passages
from .ukp import numbered_lines
from .ukp_files import FOLDS, how_to_get, read_files

FOLDS_PER_REPETITION = 5
FOLD_COUNT = 100

Items = dict[str, Doc]


@dataclass(frozen=True)
class Fold:
    """The ids of its items."""

    train: list[str]
    dev: list[str]
    test: list[str]


def argument_items(essays: Iterable[Doc], nlp: Language) -> Items:
    """Each labelled UKP paragraph as a Doc, under the corpus's own id."""
    items = {}
    for essay in essays:
        numbers = {line.start(): number for number, line in numbered_lines(essay.text).items()}
        for argument, passage in zip(essay._.arguments, labelled_passages([essay]), strict=True):
            items[f"{passage.group}_{numbers[argument.span.start_char]}"] = passage.to_doc(nlp)
    return dict(sorted(items.items()))


def claim_items(essays: Iterable[Doc], nlp: Language) -> Items:
    """Each claim in its paragraph, where nothing else is marked. `claim_id` gives the ids."""
    items = {}
    for essay in essays:
        name, marks = essay.user_data[GROUP_KEY], read_marks(essay, SPANS_KEY)
        for number, line in numbered_lines(essay.text).items():
            for start, end, label in marks:
                if label == CONCLUSION and line.start() <= start < line.end():
                    doc = nlp.make_doc(line.group())
                    write_marks(doc, SPANS_KEY, [Mark(start - line.start(), end - line.start(), label)])
                    write_arguments(doc, find_arguments(doc, SPANS_KEY))
                    doc.user_data[GROUP_KEY] = name
                    items[claim_id(f"{name}_{number}", start - line.start())] = doc
    return dict(sorted(items.items()))


def claim_id(paragraph_id: str, start: int) -> str:
    return f"{paragraph_id}_{start}"


def with_generated(doc: Doc, generated: str) -> Doc:
    copy = doc.copy()
    write_arguments(copy, [replace(one, generated_conclusion=generated) for one in read_arguments(doc)])
    return copy


def official_folds(ukp: Path, ids: list[str]) -> list[Fold]:
    """Stab & Gurevych's 20 x 5 folds. They split by paragraph, so an essay is on both sides."""
    table = read_files(ukp, re.compile(re.escape(FOLDS))).get(FOLDS, b"")
    rows = {id: roles for id, *roles in map(str.split, table.decode().strip().splitlines())}
    if not all(len(rows.get(id, ())) == FOLD_COUNT for id in ids):
        raise ArgsuffError(f"{FOLDS} in {ukp} is missing or incomplete. {how_to_get(ukp)}")
    return [
        Fold(*([id for id in ids if rows[id][number] == role] for role in ("TRAIN", "DEV", "TEST")))
        for number in range(FOLD_COUNT)
    ]


def grouped_folds(items: Items) -> list[Fold]:
    """Repetitions of five 70/10/20 folds that keep each essay or group on one side."""
    groups = {id: doc.user_data[GROUP_KEY] for id, doc in items.items()}
    names = sorted(set(groups.values()))
    if len(names) < 2 * FOLDS_PER_REPETITION:
        raise ArgsuffError(f"Five folds need at least 10 texts or groups, and there are {len(names)}.")
    folds = []
    for repetition in range(FOLD_COUNT // FOLDS_PER_REPETITION):
        tenths = {name: place % 10 for place, name in enumerate(Random(repetition).sample(names, len(names)))}
        for first in range(0, 10, 2):
            roles = {first: "test", first + 1: "test", (first + 2) % 10: "dev"}
            parts = ("train", "dev", "test")
            folds.append(
                Fold(
                    *(
                        [id for id in items if roles.get(tenths[groups[id]], "train") == part]
                        for part in parts
                    )
                )
            )
    return folds
