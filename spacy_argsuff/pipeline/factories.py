"""The component factories. spaCy imports this at anyone's first `spacy.blank`, so it must stay light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..annotations.marks import SPANS_KEY
from .conclusion import ConclusionGenerator
from .inputs import DEFAULT_VARIANT
from .losses import CROSS_ENTROPY
from .spans import SpanFinder
from .sufficiency import SufficiencyClassifier

_ROBERTA = "FacebookAI/roberta-base"
_ENCODER = {"@architectures": "argsuff.AdapterEncoder.v1"}
# The shapes of the shipped weights. A saved pipeline's config keeps the values that it was built with.
_SPAN_ENCODER: dict[str, Any] = {"backbone": _ROBERTA, "layers": 8, "frozen_layers": 0}
_SUFFICIENCY_ENCODER: dict[str, Any] = {"backbone": _ROBERTA, "layers": 9, "frozen_layers": 4}
_SPAN_MODEL = {"@architectures": "argsuff.SpanTagger.v1", "encoder": _ENCODER | _SPAN_ENCODER}
_COMMON = {"spans_key": SPANS_KEY, "precision": "auto", "weights": "default"}
_READER = {**_COMMON, "find_spans": True, "span_model": _SPAN_MODEL}


@Language.factory(
    "argsuff_spans",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={**_COMMON, "model": _SPAN_MODEL, "scorer": {"@scorers": "argsuff.spans_scorer.v1"}},
    default_score_weights={
        "argsuff_spans_f": 1.0,
        "argsuff_spans_p": 0.0,
        "argsuff_spans_r": 0.0,
        "argsuff_spans_per_type": None,
    },
)
def make_spans(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    precision: str,
    weights: str,
    scorer: Callable | None,
) -> SpanFinder:
    return SpanFinder(
        nlp.vocab, model, name, spans_key=spans_key, precision=precision, weights=weights, scorer=scorer
    )


@Language.factory(
    "argsuff_conclusion",
    assigns=["doc._.arguments", "doc._.generated_conclusion"],
    default_config={
        **_READER,
        "model": {"@architectures": "argsuff.AdapterInfiller.v1", "backbone": "facebook/bart-base"},
        "scorer": {"@scorers": "argsuff.conclusion_scorer.v1"},
    },
    default_score_weights={"argsuff_conclusion_rouge1": 1.0},
)
def make_conclusion(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    precision: str,
    weights: str,
    find_spans: bool,
    span_model: Model,
    scorer: Callable | None,
) -> ConclusionGenerator:
    finder = make_spans(nlp, name, span_model, spans_key, precision, weights, None) if find_spans else None
    return ConclusionGenerator(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        precision=precision,
        weights=weights,
        scorer=scorer,
        finder=finder,
    )


@Language.factory(
    "argsuff_sufficiency",
    assigns=["doc.cats", "doc._.arguments", "doc._.sufficient", "doc._.sufficiency", "doc._.assessed"],
    default_config={
        **_READER,
        "model": {
            "@architectures": "argsuff.SufficiencyClassifier.v1",
            "encoder": _ENCODER | _SUFFICIENCY_ENCODER,
        },
        "input": DEFAULT_VARIANT,
        "threshold": 0.5,
        "set_cats": True,
        "loss": CROSS_ENTROPY,
        "scorer": {"@scorers": "argsuff.sufficiency_scorer.v1"},
    },
    default_score_weights={"argsuff_macro_f": 1.0, "argsuff_accuracy": 0.0},
)
def make_sufficiency(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    precision: str,
    weights: str,
    find_spans: bool,
    span_model: Model,
    input: str,
    threshold: float,
    set_cats: bool,
    loss: str,
    scorer: Callable | None,
) -> SufficiencyClassifier:
    return SufficiencyClassifier(
        nlp.vocab,
        model,
        name,
        variant=input,
        threshold=threshold,
        set_cats=set_cats,
        loss=loss,
        spans_key=spans_key,
        precision=precision,
        weights=weights,
        scorer=scorer,
        finder=make_spans(nlp, name, span_model, spans_key, precision, weights, None) if find_spans else None,
    )
