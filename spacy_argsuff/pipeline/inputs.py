"""Build every model's input, for training and inference alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy.tokens import Doc

from ..annotations.arguments import ArgumentData, Offsets
from ..annotations.marks import to_span
from ..annotations.paragraphs import Paragraph
from .words import Word, plain_words, read_words, to_text, windows

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Words = list[Word]

SEPARATOR, UNKNOWN, MASK = Word("</s>"), Word("<unk>"), Word("<mask>", spaced=True)
TAGGER_PREFIX_LENGTH = 2

DEFAULT_VARIANT = "premises+conclusion"
# What stands in a conclusion's place, given the stated and the generated one.
_IN_PLACE: dict[str, Callable[[Words, Words], Words]] = {
    "plain": lambda stated, generated: stated,
    "premises-only": lambda stated, generated: [UNKNOWN] if stated else [],
    "premises+conclusion": lambda stated, generated: _highlight(stated),
    "premises+generated": lambda stated, generated: _highlight(generated or stated),
    "all": lambda stated, generated: _highlight(stated + generated),
}
_WITHOUT_PREMISES: dict[str, Callable[[Words, Words], Words]] = {
    "conclusion-only": lambda stated, generated: stated,
    "generated-only": lambda stated, generated: generated,
    "conclusion+generated": lambda stated, generated: [*stated, SEPARATOR, *generated],
}
VARIANTS = (*_IN_PLACE, *_WITHOUT_PREMISES)


def reads_generated(variant: str) -> bool:
    return variant == "all" or "generated" in variant


def tagger_inputs(doc: Doc, paragraph: Paragraph, tokenizer: "Tokenizer | None") -> list[Words]:
    """Windows that hold each word once, each after `TAGGER_PREFIX_LENGTH` words that give the position."""
    words = read_words(to_span(doc, paragraph.start, paragraph.end))
    prefix = [Word(paragraph.position), SEPARATOR]
    return [prefix + _spaced(window) for window in windows(words, tokenizer)] if words else []


def sufficiency_inputs(
    doc: Doc, argument: ArgumentData, variant: str, tokenizer: "Tokenizer | None"
) -> list[Words]:
    """The paper's input variant, as windows that each show the conclusion."""
    words = read_words(to_span(doc, argument.start, argument.end))
    generated = []
    if reads_generated(variant):
        generated = _spaced(plain_words(doc.vocab, argument.generated_conclusion or ""))
    ranges = _word_ranges(words, argument.conclusions)
    if variant in _WITHOUT_PREMISES:
        stated = words[ranges[-1].start : ranges[-1].stop] if ranges else []
        return windows(_WITHOUT_PREMISES[variant](stated, generated) or [UNKNOWN], tokenizer)
    built, keep = _rewrite(
        words, ranges, lambda stated, last: _IN_PLACE[variant](stated, generated if last else [])
    )
    return windows(built or [UNKNOWN], tokenizer, keep)


def infill_source(
    doc: Doc, argument: ArgumentData, gap: Offsets | None, tokenizer: "Tokenizer | None"
) -> str:
    """The paragraph with a mask at `gap`, or after its end. Of a long one, the window around the mask."""
    words = read_words(to_span(doc, argument.start, argument.end))
    ranges = _word_ranges(words, (gap,) if gap else ())
    lead_in = [] if ranges else [Word("Therefore", spaced=True), Word(",")]
    ending = [] if ranges else [Word(".")]
    built, keep = _rewrite(words, ranges, lambda stated, last: [*lead_in, MASK, *ending])
    # The window in which the mask is most central is the one that it came from.
    options = windows(built, tokenizer, keep)
    return to_text(max(options, key=lambda window: _centrality(window, built, keep)))


def infill_target(doc: Doc, gap: Offsets) -> str:
    return to_text(read_words(to_span(doc, *gap)))


def _centrality(window: Words, words: Words, keep: range) -> int:
    neighbours = words[max(0, keep.start - 100) : keep.stop + 100]
    return len(set(window).intersection(neighbours))


def _spaced(words: Words) -> Words:
    return [words[0]._replace(spaced=True), *words[1:]] if words else []


def _highlight(words: Words) -> Words:
    return [SEPARATOR, *_spaced(words), SEPARATOR] if words else []


def _word_ranges(words: Words, spans: tuple[Offsets, ...]) -> list[range]:
    """The words that each span covers, in order and without overlap."""
    typed = [index for index, word in enumerate(words) if word.start >= 0]
    starts, ends = [words[index].start for index in typed], [words[index].end for index in typed]
    ranges: list[range] = []
    for start, end in spans:
        first, stop = bisect_right(ends, start), bisect_left(starts, end)
        if first < stop:
            covered = range(typed[first], typed[stop - 1] + 1)
            if ranges and covered.start < ranges[-1].stop:
                earlier = ranges.pop()
                covered = range(earlier.start, max(earlier.stop, covered.stop))
            ranges.append(covered)
    return ranges


def _rewrite(words: Words, ranges: list[range], fill: Callable[[Words, bool], Words]) -> tuple[Words, range]:
    """Replace each range, or with none the empty end, and say where the last replacement lies."""
    ranges = ranges or [range(len(words), len(words))]
    built: Words = []
    cursor = last_start = 0
    for covered in ranges:
        built += words[cursor : covered.start]
        last_start, cursor = len(built), covered.stop
        built += fill(words[covered.start : covered.stop], covered is ranges[-1])
    return built + words[cursor:], range(last_start, len(built))
