"""Find what a model put in a gap, when it wrote out the whole paragraph."""

import re
from difflib import SequenceMatcher

MASK = "<mask>"

_TOKEN = re.compile(r"\w+|\S")


def cut_gap(source: str, written: str) -> str:
    """The text between what `written` copied from before the mask and what it copied from after it."""
    tokens = list(_TOKEN.finditer(written))
    words = [token.group().lower() for token in tokens]
    before, _, after = (_TOKEN.findall(part.lower()) for part in source.partition(MASK))
    first = _copied(before, words)
    stop = len(words) - _copied(after[::-1], words[first:][::-1])
    return written[tokens[first].start() : tokens[stop - 1].end()] if first < stop else ""


def _copied(context: list[str], words: list[str]) -> int:
    """How many of the first words are a copy of the context, which may be reworded here and there."""
    if words[: len(context)] == context:
        return len(context)
    # Looking much further would match the gap's own words, or the text beyond it.
    window = words[: len(context) + 3]
    blocks = SequenceMatcher(None, context, window, autojunk=False).get_matching_blocks()
    return max((block.b + block.size for block in blocks if block.size), default=0)
