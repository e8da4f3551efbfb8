"""Figures from stored predictions, as Markdown tables beside the published ones."""

from statistics import fmean, stdev
from typing import NamedTuple

from scipy.stats import wilcoxon

from ..pipeline.scorers import class_scores
from . import classifiers, generators
from .store import Rows

Runs = dict[str, dict[int, Rows]]

# Gurcke, Alshomary & Wachsmuth (2021). The CNN is that of Stab & Gurevych (2017).
PUBLISHED_F1 = {
    "cnn": 0.831,
    "plain": 0.876,
    "premises-only": 0.875,
    "premises+conclusion": 0.885,
    "conclusion+generated": 0.571,
    "all": 0.885,
}
PEOPLE_F1 = 0.887
_PUBLISHED_BERTSCORE = {generators.UNSUPERVISED: 0.14, generators.SUPERVISED: 0.25}
# With fewer pairs, the two-sided test cannot reach p < .05.
FEWEST_PAIRED_FOLDS = 6


class FoldScores(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f1: float


Scores = dict[str, dict[int, FoldScores]]


def score_folds(runs: Runs, labels: dict[str, bool]) -> Scores:
    def score(rows: Rows) -> FoldScores:
        verdicts = [(labels[row["id"]], float(row["score"]) >= 0.5) for row in rows]
        classes = [(one.precision, one.recall, one.fscore) for one in class_scores(verdicts)]
        return FoldScores(
            fmean(gold is found for gold, found in verdicts), *map(fmean, zip(*classes, strict=True))
        )

    systems = [system for system in classifiers.SYSTEMS if system in runs]
    return {system: {fold: score(rows) for fold, rows in runs[system].items()} for system in systems}


def compare(first: dict[int, FoldScores], second: dict[int, FoldScores]) -> tuple[float, float] | None:
    """The first's mean gain in macro F1 on the shared folds, and the Wilcoxon signed-rank test's p."""
    gains = [first[fold].f1 - second[fold].f1 for fold in first if fold in second]
    if len(gains) < FEWEST_PAIRED_FOLDS:
        return None
    return fmean(gains), float(wilcoxon(gains).pvalue) if any(gains) else 1.0


def sufficiency_table(scores: Scores, rivals: list[str], *, published: bool) -> str:
    rivals = [rival for rival in rivals if rival in scores]
    header = ["System", "Folds", "Accuracy", "Macro P", "Macro R", "Macro F1"]
    header += ["Published F1"] * published + [f"F1 against `{rival}`" for rival in rivals]
    rows = []
    for system, folds in scores.items():
        means = [f"{fmean(column):.3f}" for column in zip(*folds.values(), strict=True)]
        if len(folds) > 1:
            means[-1] += f" ± {stdev(fold.f1 for fold in folds.values()):.3f}"
        tests = [None if rival == system else compare(folds, scores[rival]) for rival in rivals]
        rows.append(
            [
                f"`{system}`",
                _fold_ranges(list(folds)),
                *means,
                *[str(PUBLISHED_F1.get(system, ""))] * published,
                *(f"{test[0]:+.3f} (p = {test[1]:.2g})" if test else "" for test in tests),
            ]
        )
    return _markdown(header, rows)


def generation_table(runs: Runs) -> str:
    rows = []
    for system in filter(runs.__contains__, generators.SYSTEMS):
        claims = [row for fold in runs[system].values() for row in fold]
        bertscore, *rouges = (
            fmean(float(row[name]) for row in claims) for name in ("bertscore", *generators.ROUGES)
        )
        figures = [f"{bertscore:.3f}", *(f"{100 * rouge:.2f}" for rouge in rouges)]
        rows.append(
            [
                system,
                _fold_ranges(list(runs[system])),
                str(len(claims)),
                *figures,
                str(_PUBLISHED_BERTSCORE[system]),
            ]
        )
    return _markdown(
        ["System", "Folds", "Claims", "BERTScore", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Published BERTScore"],
        rows,
    )


def _fold_ranges(folds: list[int]) -> str:
    starts, ends = ([fold for fold in sorted(folds) if fold + step not in folds] for step in (-1, 1))
    return ", ".join(
        f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)
    )


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
