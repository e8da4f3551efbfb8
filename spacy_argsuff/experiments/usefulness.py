"""Do generated conclusions help the classifier on a user's data?"""

from pathlib import Path

from ..corpora.folds import Items
from ..corpora.passages import labelled_passages
from ..corpora.splits import read_docs
from ..errors import ArgsuffError
from ..pipeline.assembly import add_generated_conclusions, load_pipeline, select_device
from ..pipeline.inputs import DEFAULT_VARIANT
from .tables import FEWEST_PAIRED_FOLDS, Scores, compare
from .tuning import with_spans


def infilled_items(data: Path, weights: str, gpu_id: int) -> Items:
    """Each labelled argument, with a conclusion from the shipped generator, which never saw this data."""
    select_device(gpu_id)
    nlp = load_pipeline(None, weights)
    docs = [passage.to_doc(nlp) for passage in labelled_passages(with_spans(nlp, read_docs(data, nlp.vocab)))]
    if len({doc._.sufficient for doc in docs}) < 2:
        raise ArgsuffError(f"This experiment needs both sufficient and insufficient arguments in {data}.")
    with nlp.select_pipes(enable="argsuff_conclusion"):
        add_generated_conclusions(nlp, docs)
    return {str(number): doc for number, doc in enumerate(docs)}


def verdict(scores: Scores) -> str:
    if (test := compare(scores["all"], scores[DEFAULT_VARIANT])) is None:
        return (
            f"Too few folds to tell whether generated conclusions help: run at least {FEWEST_PAIRED_FOLDS}."
        )
    gain, p = test
    finding = "make no clear difference" if p >= 0.05 else "help" if gain > 0 else "do harm"
    return f"Generated conclusions {finding} on this data: macro F1 {gain:+.3f}, Wilcoxon p = {p:.2g}."
