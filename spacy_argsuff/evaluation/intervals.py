"""A measured figure with its bootstrap interval."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from math import isnan
from random import Random
from typing import Any

import numpy

_RESAMPLES = 1000
# Resampling fewer groups would give an interval that is far too narrow.
_FEWEST_GROUPS = 5


@dataclass(frozen=True)
class Figure:
    """`low` and `high` bound the 95% interval. `count` is the number of items measured."""

    value: float
    low: float | None
    high: float | None
    count: int
    baselines: dict[str, float] = field(default_factory=dict)


Figures = dict[str, Figure | None]


def bootstrap(
    statistic: Callable[[list[Any]], float],
    rows: Iterable[tuple[Hashable, Any]],
    baselines: dict[str, float] | None = None,
) -> Figure | None:
    """Each row is `(group, item)`. Groups are drawn whole, since their items are not independent.

    A statistic gives NaN where it is undefined. With no rows, or undefined on them all, there is no figure.
    """
    grouped = defaultdict(list)
    for group, item in rows:
        grouped[group].append(item)
    groups, random = list(grouped.values()), Random(0)

    def measure(drawn: Sequence[list[Any]]) -> float:
        return float(statistic([item for group in drawn for item in group]))

    if not groups or isnan(value := measure(groups)):
        return None
    low = high = None
    if len(groups) >= _FEWEST_GROUPS:
        resampled = [measure(random.choices(groups, k=len(groups))) for _ in range(_RESAMPLES)]
        low, high = numpy.nanpercentile(resampled, [2.5, 97.5]).tolist()
    defined = {name: score for name, score in (baselines or {}).items() if not isnan(score)}
    return Figure(value, low, high, sum(map(len, groups)), defined)
