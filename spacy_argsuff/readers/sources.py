"""Walk files, folders, zips and standard input, and account for everything in them."""

import io
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import ArgsuffError
from . import limits
from .columns import Columns
from .documents import Document, readable, unreadable
from .json_lines import read_json_lines
from .pdf import read_pdf
from .prose import read_docx, read_markdown, read_text
from .tables import read_delimited, read_xlsx

STDIN = "-"

_PROSE = {
    "": read_text,
    ".txt": read_text,
    ".text": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
}
_PROSE |= {".docx": read_docx, ".pdf": read_pdf}
_TABLES = {".csv": read_delimited, ".tsv": read_delimited, ".xlsx": read_xlsx}
_SYSTEM_FILES = {"__MACOSX", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Source:
    """A file that is not yet open. `name` is for people, and `location` says exactly where it is."""

    name: str
    location: str
    suffix: str
    open: Callable[[], IO[bytes]]

    @property
    def is_one_document(self) -> bool:
        return self.suffix not in (*_TABLES, ".jsonl", ".zip")


def find_sources(paths: list[str], *, stdin_suffix: str = "", skip: Iterable[Path] = ()) -> list[Source]:
    """The files under `paths`, each once, leaving out the files and folders in `skip`."""
    seen = {os.path.realpath(path) for path in skip}
    sources = []
    for given in dict.fromkeys(paths):
        if given == STDIN:
            sources.append(Source("stdin", STDIN, stdin_suffix, lambda: sys.stdin.buffer))
            continue
        root = Path(given)
        is_folder = os.path.isdir(root)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        found = list(_walk(root, seen)) if is_folder else [root] * _is_new(root, seen)
        for path in found:
            name = path if len(paths) > 1 else path.relative_to(root if is_folder else root.parent)
            sources.append(Source(name.as_posix(), str(path), path.suffix.lower(), partial(_open, path)))
        if is_folder and not found:
            sources.append(Source(given, given, "", partial(_open, root)))
    return sources


def read_sources(sources: Iterable[Source], columns: Columns, depth: int = 0) -> Iterator[Document]:
    for source in sources:
        try:
            with source.open() as file:
                yield from _read(source, file, columns, depth)
        except ArgsuffError as error:
            yield unreadable(source.name, source.location, str(error))
        except Exception as error:  # The parsers raise errors of every kind on damaged files.
            cause = getattr(error, "strerror", None) or (
                f"the file is damaged, protected by a password, or not really {source.suffix or 'text'} "
                f"({str(error)[:100] or type(error).__name__})"
            )
            yield unreadable(source.name, source.location, f"Unreadable: {cause}.")


def _read(source: Source, file: IO[bytes], columns: Columns, depth: int) -> Iterator[Document]:
    name, location, suffix = source.name, source.location, source.suffix
    if suffix in _PROSE:
        data = _content(file, limits.DOCUMENT_BYTES)
        yield readable(name, location, _PROSE[suffix](data))
    elif suffix in _TABLES:
        yield from _TABLES[suffix](_content(file, limits.TABLE_BYTES), name, location, columns)
    elif suffix == ".jsonl":
        yield from read_json_lines(file, name, location, columns)
    elif suffix == ".zip":
        # A zip is read from its end, and seeking in one that lies inside another unpacks it again each time.
        seekable = file if not depth and file.seekable() else io.BytesIO(_content(file, limits.TABLE_BYTES))
        with zipfile.ZipFile(seekable) as archive:
            yield from read_sources(_zipped(source, archive, depth), columns, depth + 1)
    else:
        raise ArgsuffError(
            f"Unsupported type {suffix}: save it as txt, md, docx, pdf, csv, tsv, xlsx or jsonl."
        )


def _content(file: IO[bytes], limit: int) -> bytes:
    data = file.read(limit + 1)
    limits.check_size(len(data), limit, "the file")
    if not data:
        raise ArgsuffError("Empty: it holds no text.")
    return data


def _zipped(source: Source, archive: zipfile.ZipFile, depth: int) -> list[Source]:
    if depth >= limits.ZIP_DEPTH:
        raise ArgsuffError(f"Too deep: zips are opened {limits.ZIP_DEPTH} levels down. Unpack it.")
    entries = {entry: PurePosixPath(entry.filename.replace("\\", "/")) for entry in archive.infolist()}
    limits.check_size(
        sum(entry.file_size for entry in entries), limits.ZIP_UNPACKED_BYTES, "its unpacked content"
    )
    members = [
        Source(
            f"{source.name}/{path}",
            f"{source.location}/{path}",
            path.suffix.lower(),
            partial(archive.open, entry),
        )
        for entry, path in sorted(entries.items(), key=lambda pair: _natural(str(pair[1])))
        if not entry.is_dir() and not any(map(_is_system_file, path.parts))
    ]
    if not members:
        raise ArgsuffError("Empty: the zip holds no files.")
    return members


def _open(path: Path) -> IO[bytes]:
    if path.is_dir():
        list(path.iterdir())  # Raises if the folder only looked empty because it cannot be read.
        raise ArgsuffError("Empty: the folder holds no files.")
    return path.open("rb")


def _walk(folder: Path, seen: set[str]) -> Iterator[Path]:
    try:
        children = sorted(folder.iterdir(), key=lambda path: _natural(path.name))
    except OSError:
        yield folder
        return
    for path in children:
        if not _is_system_file(path.name) and _is_new(path, seen):
            if path.is_dir():
                yield from _walk(path, seen)
            elif path.is_file() or not path.exists():  # A pipe or a socket would block for ever.
                yield path


def _is_new(path: Path, seen: set[str]) -> bool:
    real = os.path.realpath(path)
    is_new = real not in seen
    seen.add(real)
    return is_new


def _is_system_file(name: str) -> bool:
    return name in _SYSTEM_FILES or (name.startswith((".", "~$")) and name != "..")


def _natural(name: str) -> str:
    """Sort essay2 before essay10."""
    return re.sub(r"\d+", lambda digits: digits.group().zfill(12), name.casefold()) + name
