"""How often a verdict follows an example cue and not the argument."""

from random import Random
from statistics import fmean

from spacy.language import Language

from ..corpora.edits import delete_example_cues, insert_example_cue
from ..corpora.passages import Passage
from .intervals import Figure, Figures, bootstrap

# Neither the corpus nor the training edits may use these.
UNSEEN_CUES = (
    "By way of illustration, ",
    "To cite one case, ",
    "As a concrete example, ",
    "To name one instance, ",
)

_USUAL_CUES = ("For example, ", "For instance, ")


def measure_cue_flips(nlp: Language, passages: list[Passage]) -> Figures:
    """Only the verdicts that a cue could sway count: weak ones that have a cue, and sound ones without."""
    random = Random(0)
    judged = list(zip(passages, _verdicts(nlp, passages), strict=True))
    weak = [delete_example_cues(one) for one, verdict in judged if verdict is False]
    sound = [one for one, verdict in judged if verdict and not delete_example_cues(one)]
    figures = {"flips_cue_deleted": _flips(nlp, weak, before=False)}
    for name, cues in {"flips_cue_inserted": _USUAL_CUES, "flips_unseen_cue_inserted": UNSEEN_CUES}.items():
        figures[name] = _flips(nlp, [insert_example_cue(one, cues, random) for one in sound], before=True)
    return figures


def _flips(nlp: Language, edited: list[Passage | None], *, before: bool) -> Figure | None:
    passages = [one for one in edited if one]
    after = zip(passages, _verdicts(nlp, passages), strict=True)
    return bootstrap(fmean, ((one.group, verdict is not before) for one, verdict in after))


def _verdicts(nlp: Language, passages: list[Passage]) -> list[bool | None]:
    return [doc._.sufficient for doc in nlp.pipe(one.text for one in passages)]
