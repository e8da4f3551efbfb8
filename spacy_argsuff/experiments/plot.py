"""Each system's macro F1 on each fold, beside the published figures."""

from pathlib import Path
from statistics import fmean
from typing import Any

from ..errors import needs_train_extra
from .tables import PEOPLE_F1, PUBLISHED_F1, Scores


def plot_scores(scores: Scores, path: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise needs_train_extra("The plot") from error
    systems = list(dict.fromkeys([*scores, *PUBLISHED_F1]))
    figure = Figure(figsize=(7.5, 1.3 + 0.32 * len(systems)), layout="constrained")
    axes: Any = figure.subplots()
    measured = {
        systems.index(system): [fold.f1 for fold in folds.values()] for system, folds in scores.items()
    }
    each = [(value, row) for row, values in measured.items() for value in values]
    axes.scatter(*zip(*each, strict=True), s=14, color="#1f5fa8", alpha=0.25, linewidths=0, label="One fold")
    axes.scatter(
        [*map(fmean, measured.values())], [*measured], s=260, marker="|", color="#0b2f59", label="Mean"
    )
    rows = [systems.index(system) for system in PUBLISHED_F1]
    axes.scatter(
        [*PUBLISHED_F1.values()], rows, marker="D", facecolors="none", color="#c2570c", label="Published"
    )
    axes.axvline(PEOPLE_F1, color="grey", linestyle=":", label="People")
    axes.set_yticks(range(len(systems)), systems)
    axes.set_xlabel("Macro F1")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=130)
