"""How much input is accepted. docs/command-line.md lists these."""

import io
import zipfile

from ..errors import ArgsuffError

MEGABYTE = 1_000_000
TEXT_CHARACTERS = 1_000_000
DOCUMENT_BYTES = 50 * MEGABYTE
TABLE_BYTES = 500 * MEGABYTE
OFFICE_XML_BYTES = {".docx": 50 * MEGABYTE, ".xlsx": 1000 * MEGABYTE}
ZIP_UNPACKED_BYTES = 5000 * MEGABYTE
ZIP_DEPTH = 3
PDF_PAGES = 500


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise ArgsuffError(f"Too large: {what} is over the limit of {limit // MEGABYTE:,} MB. Split it.")


def check_office_size(data: bytes, suffix: str) -> None:
    """An Office file is a zip, and a small one can unpack to more than memory holds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(entry.file_size for entry in archive.infolist() if "/media/" not in entry.filename)
    check_size(size, OFFICE_XML_BYTES[suffix], "its unpacked content")
