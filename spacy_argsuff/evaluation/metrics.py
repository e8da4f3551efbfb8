"""Statistics over `(gold, predicted)` pairs. Each is NaN where it is undefined."""

from collections import defaultdict
from math import nan
from statistics import fmean
from typing import Any

import numpy
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

Pairs = list[tuple[Any, Any]]

_BINS = 10


def spearman(pairs: Pairs) -> float:
    columns = list(zip(*pairs, strict=True))
    return float(spearmanr(*columns).statistic) if all(len(set(one)) > 1 for one in columns) else nan


def auc(pairs: Pairs) -> float:
    labels, scores = zip(*pairs, strict=True)
    return float(roc_auc_score(labels, scores)) if len(set(labels)) > 1 else nan


def macro_recall(pairs: Pairs) -> float:
    hits = defaultdict(list)
    for gold, predicted in pairs:
        hits[gold].append(gold == predicted)
    return fmean(map(fmean, hits.values()))


def calibration_error(pairs: Pairs) -> float:
    """The mean gap between the score and the share that is sufficient, over ten equal bins of the score."""
    labels, scores = numpy.array(pairs, dtype=float).T
    bins = (scores * _BINS).astype(int).clip(max=_BINS - 1)
    return float(numpy.abs(numpy.bincount(bins, weights=scores - labels)).sum() / len(pairs))
