"""Run each system on the folds that it has not finished, here or on Ray."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import spacy
from spacy.tokens import Doc, DocBin

from ..corpora.folds import Fold, Items
from .store import Rows, Store

Job = Callable[[], Rows]
# Takes the jobs by fold number, and gives each result as it is finished.
Executor = Callable[[dict[int, Job]], Iterable[tuple[int, Rows]]]


@dataclass(frozen=True)
class System:
    """`predict(train, dev, test)` gives the stored values for each test Doc. `setup` is what decides them."""

    name: str
    predict: Callable[[list[Doc], list[Doc], list[Doc]], Rows]
    setup: Any = None


def run_here(jobs: dict[int, Job]) -> Iterator[tuple[int, Rows]]:
    return ((number, job()) for number, job in jobs.items())


def run_on_ray(jobs: dict[int, Job], *, on_gpu: bool) -> Iterator[tuple[int, Rows]]:
    import ray

    task: Any = ray.remote(num_cpus=1, num_gpus=int(on_gpu), max_calls=1)(lambda job: job())
    pending = {task.remote(job): number for number, job in jobs.items()}
    while pending:
        [finished], _ = ray.wait(list(pending))
        yield pending.pop(finished), ray.get(finished)


def cross_validate(
    system: System, items: Items, folds: list[Fold], numbers: list[int], store: Store, execute: Executor
) -> None:
    setup = [system.setup, folds[0], [(doc.text, doc.user_data) for doc in items.values()]]
    if not (missing := store.missing(system.name, setup, numbers)):
        return
    docs = _Portable(items)
    jobs: dict[int, Job] = {number: partial(_run_fold, system, docs, folds[number]) for number in missing}
    for number, rows in execute(jobs):
        store.add(system.name, setup, number, rows)
        print(f"{system.name}: fold {number} is finished", file=sys.stderr)


def _run_fold(system: System, docs: Items, fold: Fold) -> Rows:
    rows = system.predict(*([docs[id] for id in part] for part in (fold.train, fold.dev, fold.test)))
    return [{"id": id, **row} for id, row in zip(fold.test, rows, strict=True)]


class _Portable(dict[str, Doc]):
    """Goes to a Ray worker as one DocBin, because each pickled Doc drags its whole vocabulary along."""

    @cached_property
    def _packed(self) -> bytes:
        return DocBin(docs=self.values(), store_user_data=True).to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (list(self), self._packed)


def _unpack(ids: list[str], packed: bytes) -> Items:
    return dict(zip(ids, DocBin().from_bytes(packed).get_docs(spacy.blank("en").vocab), strict=True))
