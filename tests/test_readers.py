import io
import json

import docx
import pytest
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from files import (
    PARAGRAPHS,
    TEXT,
    as_csv,
    as_docx,
    as_scan,
    as_xlsx,
    as_zip,
    every_format,
    saved,
    write_files,
)
from spacy_argsuff.annotations.paragraphs import find_paragraphs
from spacy_argsuff.readers import limits
from spacy_argsuff.readers.columns import Columns
from spacy_argsuff.readers.sources import Source, find_sources, read_sources

FORMATS = every_format()
ONE, TWO = PARAGRAPHS[2], f'{PARAGRAPHS[3]}\n\nShe said; "yes, really".'
TABLE = [["id", "name", "text"], ["007", "A, B", ONE], ["008", "C", TWO]]


def read(name, content, **columns):
    data = content if isinstance(content, bytes) else content.encode()
    source = Source(name, name, name[name.rindex(".") :].lower(), lambda: io.BytesIO(data))
    return list(read_sources([source], Columns(**columns)))


def rows(documents):
    return [(document.id, document.error or document.text) for document in documents]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_paragraphs(name):
    [document] = read(name, FORMATS[name])
    text = document.text
    assert document.error is None
    assert [" ".join(text[found.start : found.end].split()) for found in find_paragraphs(text)] == PARAGRAPHS[
        1:
    ]


def test_tracked_changes_read_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Lanes do ")
    xmlns = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f'<w:ins {xmlns}><w:r><w:t xml:space="preserve">not </w:t></w:r></w:ins>'))
    paragraph._p.append(parse_xml(f"<w:del {xmlns}><w:r><w:delText>always</w:delText></w:r></w:del>"))
    paragraph.add_run("help <b>us</b>\nbecause:")
    document.add_paragraph("they cost money", style="List Bullet")
    assert (
        read("a.docx", saved(document.save))[0].text
        == "Lanes do not help <b>us</b>\nbecause:\n• they cost money"
    )


def test_markdown_lists_and_typed_html_stay_text():
    markdown = "We should *move* <script>:\n\n- rent is high\n  - very\n- it is damp\n\nNext\nline."
    assert read("a.md", markdown)[0].text.split() == [
        "We",
        "should",
        "move",
        "<script>:",
        "•",
        "rent",
        "is",
        "high",
        "•",
        "very",
        "•",
        "it",
        "is",
        "damp",
        "Next",
        "line.",
    ]


VARIANTS = {
    "plain.csv": as_csv(TABLE),
    "semicolons.csv": as_csv(TABLE, delimiter=";"),
    "tabs.csv": as_csv(TABLE, delimiter="\t"),
    "hint.csv": b"sep=;\r\n" + as_csv(TABLE, delimiter=";"),
    "bom.csv": as_csv(TABLE, "utf-8-sig"),
    "cp1252.csv": as_csv(TABLE, "cp1252"),
    "title.csv": as_csv([["Year 10 essays, spring"], [], *TABLE], delimiter=";"),
    "padded title.csv": as_csv([["Essays", "", ""], ["Class:", "10b", ""], *TABLE]),
    "empty rows.csv": as_csv([TABLE[0], [], TABLE[1], ["", "", ""], TABLE[2], []]),
    "case.csv": as_csv([[" ID", "Name", "TEXT "], *TABLE[1:]]),
    "other names.csv": as_csv(
        [["Student ID", "name", "What do you think of the plan for new lanes?"], *TABLE[1:]]
    ),
    "plain.xlsx": as_xlsx(TABLE),
    "title.xlsx": as_xlsx([["Essays"], [], *([None, *row] for row in TABLE)]),
    "sheets.xlsx": as_xlsx([["id", "mark"], [1, 3]], TABLE, []),
    "plain.jsonl": "\ufeff"
    + "\r\n\r\n".join(json.dumps(dict(zip(TABLE[0], row, strict=True))) for row in TABLE[1:]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_ordinary_variants_of_a_table_read_alike(name):
    assert rows(read(name, VARIANTS[name])) == [("007", ONE), ("008", TWO)]


@pytest.mark.parametrize("header", [[], [["essay"]]])
def test_a_table_of_one_column_loses_no_row(header):
    assert [document.text for document in read("a.csv", as_csv([*header, [ONE], [TWO]]))] == [ONE, TWO]


def test_a_numeric_id_has_no_decimal_point():
    assert rows(read("a.xlsx", as_xlsx([["id", "text"], [1234, ONE]]))) == [("1234", ONE)]


def test_an_ambiguous_column_is_an_error_that_lists_the_columns():
    table = as_csv([["who", "draft", "final"], ["a", ONE, TWO]])
    [refused] = read("a.csv", table)
    assert "--text-column" in refused.error
    assert "'who', 'draft', 'final'" in refused.error
    assert rows(read("a.csv", table, text="Final", id="who")) == [("a", TWO)]
    assert "No column 'last'" in read("a.csv", table, text="last")[0].error


def test_a_bad_row_is_reported_and_the_others_are_read():
    table = f'id,text\n1,"{ONE}"\n2,\n3,unquoted, with a comma\n4,"{ONE}"\n5,"never closed\n6,lost'
    found = [(document.id, (document.error or "").split()[:2]) for document in read("a.csv", table)]
    assert found == [
        ("1", []),
        ("2", ["Empty:", "it"]),
        ("3", ["Too", "many"]),
        ("4", []),
        ("a.csv", ["Broken", "quoting"]),
    ]
    lines = read("a.jsonl", '{"text": "Half \\ud83d."}\nnot json\n{"text": 3}')
    assert [document.text or document.error[:7] for document in lines] == [
        "Half \ufffd.",
        "No text",
        "No text",
    ]


@given(st.lists(st.text('ab ,;"\n\t|', max_size=20), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_cells_survive_any_delimiter(endings, delimiter):
    texts = [ONE + ending for ending in endings]
    table = as_csv([["id", "text"], *enumerate(texts)], delimiter=delimiter)
    assert [document.text for document in read("a.csv", table)] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "Empty"),
        ("a.txt", b" \r\n", "Empty"),
        ("a.docx", as_docx([""]), "Empty"),
        ("a.txt", as_docx(), "Not text"),
        ("a.txt", "a " * limits.TEXT_CHARACTERS, "Too large"),
        ("a.txt", "Die Stadt sollte Radwege bauen, weil sie das Fahren sicherer machen.", "Not English"),
        ("a.txt", "城市应该修建自行车道，因为它们使骑行更加安全。", "Not English"),
        ("a.docx", b"not a zip", "Unreadable"),
        ("a.docx", as_zip({"word/document.xml": b" " * (limits.OFFICE_XML_BYTES[".docx"] + 1)}), "Too large"),
        ("a.pdf", FORMATS["spaced.pdf"][:300], "Unreadable"),
        ("a.pdf", as_scan(), "No text layer"),
        ("a.xlsx", as_docx(), "Unreadable"),
        (
            "a.zip",
            as_zip({"b.zip": as_zip({"c.zip": as_zip({"d.zip": as_zip({"e.txt": TEXT})})})}),
            "Too deep",
        ),
        ("a.pages", b"x", "Unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_what_cannot_be_scored_gets_its_cause(name, content, cause):
    [document] = read(name, content)
    assert document.error.startswith(cause)


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "SCHOOL IS TO LONG BECAUSE WE GET TIERD AND CANT THINK NO MORE",
        "i dont think we shud hav hw bc its boring n i hav 2 work lol 😤",
    ],
)
def test_rough_english_is_english(text):
    assert read("a.txt", text)[0].error is None


def test_a_zip_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ZIP_UNPACKED_BYTES", 100)
    assert read("a.zip", as_zip({"a.txt": TEXT}))[0].error.startswith("Too large")


def test_folders_are_walked_in_natural_order_once(tmp_path):
    write_files(tmp_path, dict.fromkeys(["e10.txt", "e2.txt", ".DS_Store", "~$e.docx"], TEXT))
    write_files(tmp_path / "sub", {"a.txt": TEXT})
    write_files(tmp_path / "out", {"results.csv": TEXT})
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    sources = find_sources([str(tmp_path)], skip=[tmp_path / "out"])
    assert [source.name for source in sources] == ["e2.txt", "e10.txt", "sub/a.txt"]


def test_a_missing_path_and_an_empty_folder_are_accounted_for(tmp_path):
    documents = read_sources(find_sources([str(tmp_path / "gone.txt"), str(tmp_path)]), Columns())
    assert [document.error for document in documents] == [
        "Unreadable: No such file or directory.",
        "Empty: the folder holds no files.",
    ]
