"""A PDF's text layer, with the paragraphs that its layout shows."""

import io
import logging
import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from ..annotations.lines import BULLET, ends_sentence
from ..errors import ArgsuffError
from .limits import PDF_PAGES

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-– ]*", re.IGNORECASE)
_SPACING_SLACK = 1.2


class _Line(NamedTuple):
    text: str
    page: int
    top: float
    left: float
    right: float
    height: float
    first_word_width: float


def read_pdf(data: bytes) -> str:
    import pdfplumber

    # pdfminer logs a warning for each harmless flaw in a font.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        if len(pdf.pages) > PDF_PAGES:
            raise ArgsuffError(
                f"Too large: {len(pdf.pages):,} pages, and the limit is {PDF_PAGES}. Split it."
            )
        pages = [_page_lines(page) for page in pdf.pages]
    lines = _without_page_furniture(pages)
    if not lines:
        raise ArgsuffError("No text layer: the PDF is blank or scanned. Run OCR on it, or use the original.")
    return _flow(lines)


def _page_lines(page: Any) -> list[_Line]:
    from pdfplumber.utils import cluster_objects

    words = page.extract_words(x_tolerance_ratio=0.15)
    if not words and any(
        image["width"] * image["height"] > page.width * page.height / 2 for image in page.images
    ):
        raise ArgsuffError(
            f"No text layer: page {page.page_number} is scanned. Run OCR on it, or use the original."
        )
    page.close()
    lines = []
    for row in cluster_objects(words, "bottom", 4):
        first, *_ = row = sorted(row, key=lambda word: word["x0"])
        text = " ".join(word["text"] for word in row)
        lines.append(
            _Line(
                text,
                page.page_number,
                first["bottom"],
                first["x0"],
                row[-1]["x1"],
                first["height"],
                first["width"],
            )
        )
    return lines


def _without_page_furniture(pages: list[list[_Line]]) -> list[_Line]:
    """Drop page numbers, and headers and footers that repeat from page to page."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.top)

    edges = [line for lines in pages for line in {*lines[:1], *lines[-1:]}]
    repeats = Counter(map(shape, edges))
    furniture = {line for line in edges if repeats[shape(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    return [line for lines in pages for line in lines if line not in furniture]


def _flow(lines: list[_Line]) -> str:
    margin = max(line.right for line in lines)
    pairs = list(pairwise(lines))
    # A full line that stops inside a sentence shows the usual line spacing.
    inner = [
        line.top - above.top
        for above, line in pairs
        if line.page == above.page and _is_full(above, line, margin) and not ends_sentence(above.text)
    ]
    spacing = min(inner, default=1.2 * lines[0].height) if len(inner) < 3 else sorted(inner)[len(inner) // 2]
    return lines[0].text + "".join(_joint(above, line, margin, spacing) + line.text for above, line in pairs)


def _is_full(above: _Line, line: _Line, margin: float) -> bool:
    return above.right + line.first_word_width + line.height / 2 > margin


def _joint(above: _Line, line: _Line, margin: float, spacing: float) -> str:
    if line.page == above.page and line.top - above.top > _SPACING_SLACK * spacing:
        return "\n\n"
    indented = line.left > above.left + line.height / 2
    if (
        not _is_full(above, line, margin)
        or BULLET.match(line.text)
        or (indented and ends_sentence(above.text))
    ):
        return "\n"
    return "" if re.search(r"\w-$", above.text) else " "
