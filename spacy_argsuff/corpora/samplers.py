"""Draw one epoch of training passages for each component."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random

from spacy.tokens import Doc

from ..annotations.arguments import NO_PREMISES, OVERREACH
from ..annotations.marks import CONCLUSION, PREMISE, SPANS_KEY
from ..annotations.paragraphs import find_paragraphs
from . import edits
from .passages import GROUP_KEY, Part, Passage, labelled_passages, passage_of

Sampler = Callable[[list[Doc], Random], list[Passage]]


def make_span_sampler(
    per_family: int = 2,
    bare_claims: float = 0.03,
    careless: float = 0.1,
    cut_ends: float = 0.08,
    short_texts: float = 1.0,
) -> Sampler:
    """Essays, some without their opening or closing, and short texts pasted into every position."""

    def sample(docs: list[Doc], random: Random) -> list[Passage]:
        essays, short = [], []
        marked = (doc for doc in docs if SPANS_KEY in doc.spans)
        for doc in _some_of_each_group(marked, per_family, random):
            paragraphs = find_paragraphs(doc.text)
            if len(paragraphs) < 3:
                if random.random() < short_texts:
                    short.append(passage_of(doc))
                continue
            start = paragraphs[1].start if random.random() < cut_ends else 0
            end = paragraphs[-2].end if random.random() < cut_ends else None
            essays.append(passage_of(doc, start, end))
        claims = [
            edits.claim_alone(passage, random)
            for passage in essays + short
            if passage.texts(CONCLUSION) and random.random() < bare_claims
        ]
        claims, short = (
            [edits.typed_carelessly(one, random) if random.random() < share else one for one in passages]
            for passages, share in ((claims, 3 * careless), (short, careless))
        )
        return essays + claims + _pasted(short, random)

    return sample


def make_conclusion_sampler(per_family: int = 1, lowest_rating: float = 0.85) -> Sampler:
    """Arguments whose conclusion is worth imitating: any without a named flaw or a lower rating."""

    def sample(docs: list[Doc], random: Random) -> list[Passage]:
        sound = [
            doc
            for doc in docs
            if not any(one.reason or (one.score or 1) < lowest_rating for one in doc._.arguments)
        ]
        passages = labelled_passages(_some_of_each_group(sound, per_family, random))
        return [passage for passage in passages if passage.texts(CONCLUSION) and passage.texts(PREMISE)]

    return sample


def make_sufficiency_sampler(
    cue_edits: float = 0.15,
    mismarks: float = 0.05,
    negatives: float = 0.1,
    twins: float = 0.2,
    cued_twins: float = 1.0,
    per_family: int = 4,
    families: float = 1.0,
    rated_singles: float = 1.0,
    padding: float = 0.0,
) -> Sampler:
    """Labelled arguments, some with an edit that keeps the label, and flawed copies of sound ones.

    An epoch has every essay, and the given shares of the families and of the rated texts that have none.
    """

    def share_of(group: list[Doc]) -> float:
        if len(group) > 1:
            return families
        return rated_singles if any(one.score is not None for one in group[0]._.arguments) else 1.0

    def twin_chance(passage: Passage) -> float:
        # The rated corpus was written so that cues say nothing. It is other data that needs twins.
        if passage.rating is not None:
            return 0.0
        # Verdicts follow a deleted cue far more often than an inserted one.
        return cued_twins if edits.delete_example_cues(passage) else twins

    def sample(docs: list[Doc], random: Random) -> list[Passage]:
        passages = []
        for group in _groups(docs):
            if random.random() < share_of(group):
                drawn = labelled_passages(random.sample(group, min(per_family, len(group))))
                passages += [
                    _padded(one, group, random) if random.random() < padding else one for one in drawn
                ]
        concluding = [passage for passage in passages if passage.texts(CONCLUSION)]
        flawed = [
            _flawed(passage, random.choice(concluding), random)
            for passage in concluding
            if passage.sufficient and random.random() < negatives
        ]
        for edit, share in ((edits.toggle_example_cue, cue_edits), (edits.mismark, mismarks)):
            passages = [edit(one, random) if random.random() < share else one for one in passages]
        return flawed + [
            _with_twin(one, random) if random.random() < twin_chance(one) else one for one in passages
        ]

    return sample


def _padded(passage: Passage, group: list[Doc], random: Random) -> Passage:
    """Real arguments mix good reasons with bad ones, so a bad one alone must not decide."""
    others = labelled_passages(group) if len(group) > 1 else []
    # The premises of an overreach are good ones, and could rescue a weak argument.
    weak = [one for one in others if one.reason not in (None, OVERREACH) and one != passage]
    return (
        edits.padded(passage, random.choice(weak), random)
        if weak and passage.reason != NO_PREMISES
        else passage
    )


def _with_twin(passage: Passage, random: Random) -> Passage:
    twin = edits.toggle_example_cue(passage, random)
    return passage if twin == passage else replace(passage, twin=twin)


def _flawed(passage: Passage, other: Passage, random: Random) -> Passage:
    if other.group != passage.group and random.random() < 0.6:
        return edits.swap_conclusion(passage, other)
    return random.choice((edits.claim_alone, edits.claim_as_own_premise))(passage, random)


def _groups(docs: Iterable[Doc]) -> list[list[Doc]]:
    groups = defaultdict(list)
    for index, doc in enumerate(docs):
        groups[doc.user_data.get(GROUP_KEY, index)].append(doc)
    return list(groups.values())


def _some_of_each_group(docs: Iterable[Doc], count: int, random: Random) -> list[Doc]:
    return [doc for group in _groups(docs) for doc in random.sample(group, min(count, len(group)))]


def _pasted(passages: list[Passage], random: Random) -> list[Passage]:
    remaining = random.sample(passages, len(passages))
    texts = []
    while remaining:
        # Texts with nothing marked mostly stay alone, where no layout rule keeps them from the tagger.
        alone = not any(part.label for part in remaining[-1].parts)
        size = 1 if alone else min(random.choice((1, 1, 1, 2, 3, 3)), len(remaining))
        parts = [part for _ in range(size) for part in (*remaining.pop().parts, Part("\n\n"))]
        texts.append(Passage(tuple(parts[:-1])))
    return texts
