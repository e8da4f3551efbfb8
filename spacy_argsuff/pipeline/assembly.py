"""Whole pipelines: load one, and see what it holds."""

from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.arguments import argument_of
from ..annotations.marks import SPANS_KEY, Mark, read_marks, write_marks
from ..annotations.results import gold_arguments, write_arguments
from ..corpora.reader import make_example
from ..errors import ArgsuffError
from ..models.adapter import find_adapter
from ..models.backbones import BUNDLE_FOLDER
from .base import ArgsuffPipe
from .conclusion import ConclusionGenerator
from .inputs import reads_generated
from .scorers import matched_arguments
from .sufficiency import SufficiencyClassifier


def select_device(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise ArgsuffError(
                f"GPU {gpu_id} cannot be used ({error}). Install CuPy and a CUDA build of torch, "
                "or leave out --gpu-id."
            ) from error


def load_pipeline(name: str | None, weights: str = "default") -> Language:
    """A saved or installed pipeline or, given `None`, all three components with the shipped weights."""
    if name is None:
        nlp = spacy.blank("en")
        nlp.add_pipe("argsuff_spans", config={"weights": weights})
        for component in ("argsuff_conclusion", "argsuff_sufficiency"):
            nlp.add_pipe(component, config={"weights": weights, "find_spans": False})
        return nlp
    if weights != "default":
        raise ArgsuffError(f"The pipeline {name!r} holds its own weights. Leave out --weights or --model.")
    try:
        return spacy.load(name)
    except OSError as error:
        raise ArgsuffError(f"{name!r} is neither a pipeline's folder nor an installed pipeline.") from error


def own_components(nlp: Language) -> list[ArgsuffPipe]:
    return [component for _, component in nlp.components if isinstance(component, ArgsuffPipe)]


def generators(nlp: Language) -> list[str]:
    return [name for name, component in nlp.pipeline if isinstance(component, ConclusionGenerator)]


def classifiers(nlp: Language) -> list[SufficiencyClassifier]:
    return [component for _, component in nlp.pipeline if isinstance(component, SufficiencyClassifier)]


def unused_generators(nlp: Language) -> list[str]:
    """The generators that can be switched off without changing a verdict."""
    return [] if any(reads_generated(one.variant) for one in classifiers(nlp)) else generators(nlp)


def use_predicted_spans(nlp: Language, references: list[Doc]) -> None:
    for doc, reference in zip(nlp.pipe(one.text for one in references), references, strict=True):
        replace_marks(reference, read_marks(doc, SPANS_KEY))


def replace_marks(reference: Doc, marks: list[Mark]) -> None:
    """Replace the gold spans, and keep each gold argument's place and label."""
    arguments = []
    for gold in gold_arguments(reference, SPANS_KEY):
        own = [mark for mark in marks if gold.start <= mark.start and mark.end <= gold.end]
        found = argument_of(gold.start, gold.end, own)
        arguments.append(replace(gold, conclusions=found.conclusions, premises=found.premises))
    write_marks(reference, SPANS_KEY, marks)
    write_arguments(reference, arguments)


def add_generated_conclusions(nlp: Language, references: list[Doc]) -> None:
    """Store what the pipeline generates from the gold spans in each gold argument."""
    docs = nlp.pipe(make_example(nlp, reference, give_spans=True).predicted for reference in references)
    for doc, reference in zip(docs, references, strict=True):
        pairs = matched_arguments(Example(doc, reference), SPANS_KEY)
        written = [
            replace(gold, generated_conclusion=(found and found.generated_conclusion) or "")
            for gold, found in pairs
        ]
        write_arguments(reference, written)


def bundle_backbones(folder: Path) -> None:
    """Copy a saved pipeline's backbones into it, so that it loads with no network."""
    parts = (part for component in own_components(load_pipeline(str(folder))) for part in component.parts)
    for backbone in {adapter.backbone for part in parts if (adapter := find_adapter(part.model))}:
        backbone.copy_to(folder / BUNDLE_FOLDER)
