"""A text to score, or the reason why there is none."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from .limits import TEXT_CHARACTERS

_SURROGATE = re.compile("[\ud800-\udfff]")
_LANGUAGE_SAMPLE = 3000
# Below this, the guess is too unsure to refuse a text on.
_FEWEST_LETTERS = 40
_LEAST_CHANCE_OF_ENGLISH = 0.001


@dataclass(frozen=True)
class Document:
    id: str
    source: str
    text: str = ""
    error: str | None = None


def readable(id: str, source: str, text: str) -> Document:
    """The document, with an error if the text cannot be scored."""
    if len(text) > TEXT_CHARACTERS:
        limit = f"Too large: {len(text):,} characters, and the limit is {TEXT_CHARACTERS:,}. Split it."
        return unreadable(id, source, limit)
    text = _encodable(text)
    error = _language_error(text) if text.strip() else "Empty: it holds no text."
    return Document(_encodable(id), _encodable(source), text, error)


def unreadable(id: str, source: str, error: str) -> Document:
    return Document(_encodable(id), _encodable(source), error=_encodable(error))


def _encodable(text: str) -> str:
    """JSON escapes and file names can hold halves of characters, which no output can store."""
    return _SURROGATE.sub("\ufffd", text)


def _language_error(text: str) -> str | None:
    step = max(1, len(text) // _LANGUAGE_SAMPLE)
    sample = " ".join(text.split()[::step]).lower()
    if sum(map(str.isalpha, sample)) < _FEWEST_LETTERS and sample.isascii():
        return None
    ranked = _identifier().rank(sample)
    if dict(ranked)["en"] >= _LEAST_CHANCE_OF_ENGLISH or ranked[0][1] < 0.3:
        return None
    return f"Not English: the text reads as language {ranked[0][0]!r}, and only English can be judged."


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
