"""One essay, saved in the ways that people save it."""

import csv
import io
import json
import textwrap
import zipfile

import docx
import openpyxl
from fpdf import FPDF

from tiny import ESSAY

# With characters that encodings disagree on.
TEXT = ESSAY.replace("council's", "council’s").replace("My neighbour", "My neighbour Zoë").strip()
PARAGRAPHS = TEXT.split("\n\n")


def saved(save):
    data = io.BytesIO()
    save(data)
    return data.getvalue()


def as_docx(paragraphs=PARAGRAPHS):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document.save)


def as_pdf(gap=4, spacing=6, indent=0, furniture=False):
    class Pages(FPDF):
        def header(self):
            if furniture:
                self.cell(text=f"Student {self.page_no()}", new_x="LMARGIN")
                self.ln(15)

    pdf = Pages(format=(148, 210))
    pdf.core_fonts_encoding = "cp1252"
    pdf.set_font("Times", size=12)
    pdf.add_page()
    for paragraph in PARAGRAPHS:
        pdf.set_x(pdf.l_margin + indent)
        pdf.write(spacing, paragraph)
        pdf.ln(spacing + gap)
    return bytes(pdf.output())


def as_scan():
    from PIL import Image

    pdf = FPDF()
    pdf.add_page()
    pdf.image(Image.new("L", (210, 297), 200), x=0, y=0, w=210)
    return bytes(pdf.output())


def as_csv(rows, encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    workbook = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = workbook.create_sheet() if index else workbook.active
        for row in rows:
            sheet.append(row)
    return saved(workbook.save)


def as_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def every_format():
    table = [["id", "text"], ["007", TEXT]]
    return {
        "plain.txt": TEXT,
        "crlf.txt": TEXT.replace("\n", "\r\n"),
        "cp1252.txt": TEXT.encode("cp1252"),
        "bom.txt": TEXT.encode("utf-8-sig"),
        "utf16.TXT": TEXT.encode("utf-16"),
        "wrapped.txt": "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS),
        "essay.md": "---\nauthor: me\n---\n# " + TEXT.replace("safer", "**safer**"),
        "essay.docx": as_docx(),
        "spaced.pdf": as_pdf(),
        "indented.pdf": as_pdf(gap=0, spacing=12, indent=10, furniture=True),
        "table.csv": as_csv(table),
        "table.tsv": as_csv(table, "utf-16", delimiter="\t"),
        "table.xlsx": as_xlsx(table),
        "lines.jsonl": json.dumps({"id": "007", "text": TEXT}),
        "all.zip": as_zip({"a/essay.docx": as_docx(), "__MACOSX/a/._essay.docx": b"x"}),
    }
