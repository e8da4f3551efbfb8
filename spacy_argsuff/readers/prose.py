"""Plain text, Markdown and Word files."""

import io
from typing import Any

from ..errors import ArgsuffError
from .limits import check_office_size

_BLOCKS = ["p", "pre", "li", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"]


def read_text(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise ArgsuffError("Not text: it holds binary data. Check that the file's ending matches its type.")
    return data.decode(encoding)


def read_markdown(data: bytes) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # An indented paragraph in an essay is prose, and typed angle brackets are text.
    parser = MarkdownIt("commonmark", {"html": False}).disable("code").use(front_matter_plugin)
    return _html_text(parser.render(read_text(data)))


def read_docx(data: bytes) -> str:
    """The text with tracked changes accepted, a line for each paragraph, and no notes or comments."""
    import mammoth

    check_office_size(data, ".docx")
    result = mammoth.convert_to_html(
        io.BytesIO(data),
        ignore_empty_paragraphs=False,
        include_embedded_style_map=False,
        style_map="p.Title => h1:fresh\np[style-name='List Bullet'] => ul > li:fresh",
        convert_image=lambda image: [],
    )
    return _html_text(result.value)


def _html_text(html: str) -> str:
    from bs4 import BeautifulSoup

    page: Any = BeautifulSoup(html, "html.parser")
    for note in page.find_all(id=lambda name: name and name.startswith(("footnote-", "endnote-"))):
        note.extract()
    for line_break in page.find_all("br"):
        line_break.replace_with("" if str(line_break.next_sibling).startswith("\n") else "\n")
    for block in page.find_all(_BLOCKS):
        text = block.get_text().strip()
        if block.name == "li":
            _first_text(block).insert_before("• ")
            for nested in block.find_all(["ul", "ol"], recursive=False):
                nested.insert_before("\n")
        elif block.name[0] == "h" and text.endswith("."):
            # Only the markup shows that this sentence is a heading.
            block.insert(0, "# ")
        block.append("\n")
    return str(page.get_text()).strip()


def _first_text(block: Any) -> Any:
    block.append("")
    return block.find(string=lambda text: text.strip()) or block.contents[-1]
