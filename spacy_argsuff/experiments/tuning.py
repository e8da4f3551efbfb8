"""Fine-tune the shipped weights on whatever a user's data can teach."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.marks import CONCLUSION, PREMISE, SPANS_KEY, read_marks
from ..annotations.results import has_full_spans
from ..corpora.passages import labelled_passages
from ..corpora.splits import read_docs
from ..errors import ArgsuffError
from ..evaluation.calibration import calibrate
from ..pipeline.assembly import load_pipeline, own_components, select_device, use_predicted_spans
from .recipes import fit, read_recipe

# A fit to fewer development arguments would be mostly noise.
_FEWEST_TO_CALIBRATE = 50


def tune(data: Path, profile: Path, weights: str, gpu_id: int, say: Callable[[str], None]) -> Language:
    select_device(gpu_id)
    nlp = load_pipeline(None, weights)
    train, dev = (read_docs(data / split, nlp.vocab) for split in ("train", "dev"))
    if len({passage.sufficient for passage in labelled_passages(train)}) == 1:
        raise ArgsuffError(
            "Every training label is the same, so the classifier would learn to give only that verdict. "
            "Label both sufficient and insufficient arguments, and check what `convert` dropped."
        )
    for component in own_components(nlp):
        lessons, checks = (_LESSONS[component.task](nlp, docs) for docs in (train, dev))
        if not lessons:
            say(f"{component.name} keeps the shipped weights: the data has nothing for it to learn from.")
            continue
        if not checks:
            say(f"There is no development data for {component.name}. The training data picks its epoch.")
        recipe = read_recipe(profile, component.task).with_settings(weights=weights)
        tuned: Any = fit(recipe, lessons, checks or lessons, gpu_id).get_pipe(component.name)
        if tuned.dump() == component.dump():
            say(f"{component.name} keeps the shipped weights: no epoch beat them.")
        else:
            component.from_bytes(tuned.to_bytes())
            say(f"{component.name} was tuned on {len(lessons)} texts.")
    if len(labelled_passages(dev)) >= _FEWEST_TO_CALIBRATE:
        say(f"Calibrated on {calibrate(nlp, [dev])} arguments.")
    return nlp


def with_spans(nlp: Language, docs: list[Doc]) -> list[Doc]:
    """The Docs, with the pipeline's own spans on copies of those that have none."""
    copies = {index: doc.copy() for index, doc in enumerate(docs) if SPANS_KEY not in doc.spans}
    with nlp.select_pipes(enable="argsuff_spans"):
        use_predicted_spans(nlp, list(copies.values()))
    return [copies.get(index, doc) for index, doc in enumerate(docs)]


def _labels(doc: Doc) -> set[str]:
    return {mark.label for mark in read_marks(doc, SPANS_KEY)} if SPANS_KEY in doc.spans else set()


def _for_tagger(nlp: Language, docs: list[Doc]) -> list[Doc]:
    """Texts that mark only conclusions would teach the tagger that there are no premises."""
    full = [doc for doc in docs if has_full_spans(doc, SPANS_KEY)]
    return full if any(PREMISE in _labels(doc) for doc in full) else []


def _for_generator(nlp: Language, docs: list[Doc]) -> list[Doc]:
    return [
        doc for doc in docs if CONCLUSION in _labels(doc) and any(one.conclusion for one in doc._.arguments)
    ]


def _for_classifier(nlp: Language, docs: list[Doc]) -> list[Doc]:
    return [passage.to_doc(nlp) for passage in labelled_passages(with_spans(nlp, docs))]


_LESSONS = {"spans": _for_tagger, "conclusion": _for_generator, "sufficiency": _for_classifier}
