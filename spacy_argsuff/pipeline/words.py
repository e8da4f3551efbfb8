"""A paragraph as the clean words that a model reads, and windows of them that fit it."""

import re
import unicodedata
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotations.lines import BREAKS, BULLET

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Well under the backbones' 512, because a word can split differently once it starts a window.
WINDOW_PIECES = 380

# At four bytes a character, no word can take more than a third of a window.
_LONGEST_WORD = 30
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})
_SPECIAL_TOKEN = re.compile(r"<(?=(?:/?s|mask|pad|unk)>)|\[(?=(?:CLS|SEP|MASK|PAD|UNK)\])")
_LINE_BREAK = re.compile(f"[{BREAKS}]")


class Word(NamedTuple):
    """`start` and `end` are its token's offsets, and -1 for a word that the text does not have."""

    text: str
    spaced: bool = False
    start: int = -1
    end: int = -1


def read_words(span: Span) -> list[Word]:
    """Layout is dropped, list items read as sentences, and nothing typed can be a special token."""
    text, origin = span.text, span.start_char
    words: list[Word] = []
    spaced, starts_line, skip_to, in_item = False, True, 0, False
    for token in span:
        start = token.idx - origin
        if token.is_space:
            spaced, starts_line = True, starts_line or bool(_LINE_BREAK.search(token.text))
            continue
        bullet = BULLET.match(text, start) if starts_line else None
        if bullet and _opens_item(words, in_item, bullet.group()):
            if words and words[-1].text[-1].isalnum():
                words.append(Word("."))
            skip_to, in_item = bullet.end(), True
        clean = _clean(token.text[max(0, skip_to - start) :])
        for cut in range(0, len(clean), _LONGEST_WORD):
            chunk = clean[cut : cut + _LONGEST_WORD]
            words.append(Word(chunk, spaced and not cut, token.idx, token.idx + len(token)))
        spaced, starts_line = bool(token.whitespace_) or (spaced and not clean), False
    return _defused(words)


def plain_words(vocab: Vocab, text: str) -> list[Word]:
    """The words of a text that is not part of the Doc."""
    parts = text.split()
    return [Word(word.text, word.spaced) for word in read_words(Doc(vocab, words=parts)[:])] if parts else []


def to_text(words: list[Word]) -> str:
    return "".join(" " * (word.spaced and index > 0) + word.text for index, word in enumerate(words))


def to_doc(vocab: Vocab, words: list[Word]) -> Doc:
    return Doc(
        vocab, words=[word.text for word in words], spaces=[word.spaced for word in words[1:]] + [False]
    )


def windows(words: list[Word], tokenizer: "Tokenizer | None", keep: range = range(0)) -> list[list[Word]]:
    """Cover the words with windows. Each also shows the words at `keep`, if those leave room."""
    text = to_text(words)
    if tokenizer is None or len(text.encode()) <= WINDOW_PIECES:
        return [words]
    costs = _piece_counts(words, text, tokenizer)
    if sum(costs) <= WINDOW_PIECES:
        return [words]
    if sum(costs[keep.start : keep.stop]) > WINDOW_PIECES // 2:
        keep = range(0)
    room = WINDOW_PIECES - sum(costs[keep.start : keep.stop])
    # Even windows, so that the last is not a scrap with no context.
    total = sum(costs) - (WINDOW_PIECES - room)
    enough = total / -(-total // int(0.85 * room))
    groups: list[list[int]] = [[]]
    used = 0
    for index, cost in enumerate(costs):
        if index in keep:
            continue
        after_sentence = used >= enough and words[index - 1].text in ".!?"
        if used and (after_sentence or used + cost > room):
            groups.append([])
            used = 0
        groups[-1].append(index)
        used += cost
    return [[words[index] for index in sorted([*group, *keep])] for group in groups]


def _opens_item(words: list[Word], in_item: bool, bullet: str) -> bool:
    """A dash or number that wrapping put at the start of a line is still part of its sentence."""
    after_stop = not words or not words[-1].text[-1].isalnum()
    return in_item or after_stop or bullet not in ("–", "—")


def _clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    normal = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return "".join(char for char in normal if unicodedata.category(char)[0] not in "CZ")


def _word_ends(words: list[Word]) -> list[int]:
    return list(accumulate(len(word.text) + (word.spaced and index > 0) for index, word in enumerate(words)))


def _defused(words: list[Word]) -> list[Word]:
    text, count = _SPECIAL_TOKEN.subn("‹", to_text(words))
    if not count:
        return words
    pairs = zip(words, _word_ends(words), strict=True)
    return [word._replace(text=text[end - len(word.text) : end]) for word, end in pairs]


def _piece_counts(words: list[Word], text: str, tokenizer: "Tokenizer") -> list[int]:
    piece_starts = [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]
    owners = numpy.searchsorted(_word_ends(words), piece_starts, side="right").clip(max=len(words) - 1)
    return numpy.bincount(owners, minlength=len(words)).tolist()
