"""Measure a pipeline, from raw text, on the sets that `corpora.outside` reads."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.arguments import Offsets
from ..annotations.marks import to_span
from .baselines import ranking_baselines
from .intervals import Figure, Figures, bootstrap
from .metrics import Pairs, auc, spearman


def measure_dagstuhl(nlp: Language, items: list[tuple[str, float]]) -> Figures:
    return {"spearman": _ranking(nlp, spearman, items)}


def measure_argotario(nlp: Language, items: list[tuple[str, bool]]) -> Figures:
    return {"auc": _ranking(nlp, auc, items)}


def measure_microtexts(nlp: Language, items: list[tuple[str, Offsets]]) -> Figures:
    pairs = zip(nlp.pipe(text for text, _ in items), items, strict=True)
    return {
        "conclusion_matches_root": bootstrap(fmean, enumerate(_finds(doc, root) for doc, (_, root) in pairs))
    }


def _ranking(
    nlp: Language, statistic: Callable[[Pairs], float], items: Sequence[tuple[str, Any]]
) -> Figure | None:
    """A text in which no argument is found scores 0."""
    docs = nlp.pipe(text for text, _ in items)
    pairs = [(gold, doc._.sufficiency or 0.0) for (_, gold), doc in zip(items, docs, strict=True)]
    return bootstrap(statistic, enumerate(pairs), ranking_baselines(statistic, items))


def _finds(doc: Doc, root: Offsets) -> bool:
    """Whether the first argument's conclusion and the root have a token IoU of at least a half."""
    conclusion = doc._.arguments[0].conclusion if doc._.arguments else None
    found, wanted = ({token.i for token in span} for span in (conclusion or (), to_span(doc, *root)))
    return 2 * len(found & wanted) >= len(found | wanted)
