"""Tell the line breaks that a writer meant from those that wrapping made."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

BREAKS = "\n\r\v\f\x85\u2028\u2029"
BULLET = re.compile(r"(?:[-*+–—]|\(?\d{1,2}[.)]|\(?[a-z]\))(?=[ \t])|[•◦▪‣●·\uf0b7]")
SENTENCE_GAP = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s+(?=[\"'“‘(]?[A-Z])")

_LINE = re.compile(f"([^{BREAKS}]*)(?:\r\n|[{BREAKS}]|$)")
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?")
_NARROWEST_WRAP, _WIDEST_WRAP = 25, 135


@dataclass(frozen=True)
class Line:
    """A line's text without its margins. After `unwrap`, it may run over several typed lines."""

    start: int
    end: int
    text: str
    indent: int
    blanks_before: int
    holds_list: bool = False

    @property
    def ends_sentence(self) -> bool:
        return ends_sentence(self.text)

    @property
    def is_item(self) -> bool:
        return BULLET.match(self.text) is not None

    @property
    def is_one_sentence(self) -> bool:
        return SENTENCE_GAP.search(self.text, 4) is None

    @property
    def word_count(self) -> int:
        return len(self.text.split())


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]*_ ").endswith((".", "!", "?", "…"))


def join(lines: list[Line]) -> Line:
    first = lines[0]
    text = " ".join(line.text for line in lines)
    holds_list = any(line.holds_list or line.is_item for line in lines[1:]) or first.holds_list
    return Line(first.start, lines[-1].end, text, first.indent, first.blanks_before, holds_list)


def unwrap(text: str) -> list[Line]:
    """The lines of `text`, as they would be had nothing wrapped them."""
    lines = _typed_lines(text)
    wrap = _find_wrap(lines)
    uses_capitals = any(line.text[0].isupper() for line in lines)
    runs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        is_clause = above.word_count > 5 or above.text.endswith(",")
        broken_sentence = uses_capitals and is_clause and _breaks_sentence(above, line)
        if broken_sentence or (wrap and wrap.explains(above, line, in_item=runs[-1][0].is_item)):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [join(run) for run in runs]


def _typed_lines(text: str) -> list[Line]:
    lines = []
    blanks = 0
    for raw in _LINE.finditer(text):
        if content := _CONTENT.search(text, *raw.span(1)):
            margin = text[raw.start() : content.start()].replace("\ufeff", "")
            lines.append(Line(*content.span(), content.group(), len(margin.expandtabs(4)), blanks))
            blanks = 0
        else:
            blanks += 1
    return lines


def _breaks_sentence(above: Line, line: Line) -> bool:
    return not above.ends_sentence and line.text[0].islower() and not line.is_item


def _reach(above: Line, line: Line) -> int:
    """The width that `above` would have with the next word on it."""
    return above.indent + len(above.text) + 1 + len(line.text.split(maxsplit=1)[0])


@dataclass(frozen=True)
class _Wrap:
    full_reach: int
    blanks: int

    def explains(self, above: Line, line: Line, *, in_item: bool) -> bool:
        if line.blanks_before > self.blanks or len(above.text) > _WIDEST_WRAP:
            return False
        if line.is_item and (in_item or above.ends_sentence or above.text.endswith(":")):
            return False
        if line.indent > above.indent + 1 and above.ends_sentence and not in_item:
            return False
        return _reach(above, line) >= self.full_reach


def _find_wrap(lines: list[Line]) -> _Wrap | None:
    """Learn the margin and the line spacing from the breaks that fall inside sentences."""
    fitting = [line for line in lines if len(line.text) <= _WIDEST_WRAP]
    if 2 * sum(len(line.text) for line in fitting) < sum(len(line.text) for line in lines):
        return None
    widths = sorted(line.indent + len(line.text) for line in fitting)
    width = widths[len(widths) * 9 // 10] if widths else 0
    wrapped = [
        (above, line)
        for above, line in pairwise(lines)
        if _breaks_sentence(above, line) and _reach(above, line) > max(0.8 * width, _NARROWEST_WRAP)
    ]
    if not wrapped:
        return None
    [(blanks, _)] = Counter(line.blanks_before for _, line in wrapped).most_common(1)
    return _Wrap(min(width + 1, *(_reach(*pair) for pair in wrapped)), blanks)
