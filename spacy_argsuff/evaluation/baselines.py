"""The two shortcuts that a model has to beat: cue words and length."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy

from ..pipeline.scorers import macro_f1
from .metrics import Pairs

_CUE = re.compile("example|instance", re.IGNORECASE)


def lacks_cue(text: str) -> bool:
    return not _CUE.search(text)


def word_count(text: str) -> int:
    return len(text.split())


def ranking_baselines(
    statistic: Callable[[Pairs], float], items: Sequence[tuple[str, Any]]
) -> dict[str, float]:
    """The statistic for `(text, gold)` items, with each shortcut as the score."""
    shortcuts: dict[str, Callable[[str], int]] = {"cue": lacks_cue, "length": word_count}
    return {
        name: statistic([(gold, score(text)) for text, gold in items]) for name, score in shortcuts.items()
    }


def verdict_baselines(items: Sequence[tuple[str, bool]]) -> dict[str, float]:
    """Macro F1. The length rule is fitted to these very items, which flatters it."""
    if not items:
        return {}
    rule = fit_length_rule(items)
    return {
        "cue": macro_f1([(gold, lacks_cue(text)) for text, gold in items]),
        "length": macro_f1([(gold, rule(text)) for text, gold in items]),
    }


def fit_length_rule(items: Iterable[tuple[str, bool]]) -> Callable[[str], bool]:
    """The cut in the word count, and the side of it, with the best macro F1."""
    counted = [(word_count(text), gold) for text, gold in items]
    cuts = set(numpy.percentile([count for count, _ in counted], range(0, 100, 2)).tolist())
    cut, longer = max(
        ((cut, longer) for cut in sorted(cuts) for longer in (True, False)),
        key=lambda rule: macro_f1([(gold, (count > rule[0]) is rule[1]) for count, gold in counted]),
    )
    return lambda text: (word_count(text) > cut) is longer
