"""Get at the files of the two UKP corpora, zipped as published or unpacked."""

import io
import re
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from ..errors import ArgsuffError

ESSAY_SPLIT, LABELS, FOLDS = "train-test-split.csv", "data-tokenized.tsv", "data-splitting.tsv"

_SITE = "https://tudatalib.ulb.tu-darmstadt.de"
_WANTED = re.compile(rf"essay\d{{3}}\.(?:txt|ann)|{ESSAY_SPLIT}|{LABELS}")
_LARGEST_FILE = 50_000_000


class Download(NamedTuple):
    name: str
    handle: int
    telltale: str

    @property
    def page(self) -> str:
        return f"{_SITE}/handle/tudatalib/{self.handle}"

    @property
    def url(self) -> str:
        return f"{_SITE}/bitstream/handle/tudatalib/{self.handle}/{self.name}"


DOWNLOADS = (
    Download("ArgumentAnnotatedEssays-2.0.zip", 2422, ESSAY_SPLIT),
    Download("UKP-InsufficientArguments_v1.0.zip", 2430, LABELS),
)


def how_to_get(folder: Path) -> str:
    pages = "".join(f"\n  {download.name} from {download.page}" for download in DOWNLOADS)
    return (
        f"Download{pages}\nand put both in {folder}, zipped or unpacked, or name another folder with "
        "`spacy project run all . --vars.ukp FOLDER`.\nThey are licensed for research only and may not be "
        "redistributed. `spacy project run open` trains without them."
    )


def read_files(folder: Path, wanted: re.Pattern[str] = _WANTED) -> dict[str, bytes]:
    """The corpus files anywhere under `folder`, by name."""
    files: dict[str, bytes] = {}
    for path in sorted(folder.rglob("*")):
        if wanted.fullmatch(path.name):
            files[path.name] = path.read_bytes()
        elif _is_zip_name(path.name) and path.is_file():
            try:
                with path.open("rb") as file:
                    files.update(_zipped(file, wanted))
            except (zipfile.BadZipFile, zlib.error, EOFError) as error:
                raise ArgsuffError(f"{path} is damaged ({error}). Delete it. {how_to_get(folder)}") from error
    return files


def fetch_missing(folder: Path) -> None:
    present = read_files(folder)
    for download in DOWNLOADS:
        if download.telltale not in present:
            try:
                with urllib.request.urlopen(download.url, timeout=30) as response:
                    data = response.read(_LARGEST_FILE)
                # The site may answer with a page that checks for robots, which must not be kept as the zip.
                dict(_zipped(io.BytesIO(data), _WANTED))
            except (OSError, HTTPException, zipfile.BadZipFile, zlib.error) as error:
                raise ArgsuffError(
                    f"{download.name} is missing and could not be fetched ({error}). {how_to_get(folder)}"
                ) from error
            folder.mkdir(parents=True, exist_ok=True)
            (folder / download.name).write_bytes(data)


def _is_zip_name(name: str) -> bool:
    """One of the corpora's zips, also as a browser renames a second download."""
    return name.endswith(".zip") and name.startswith(
        ("ArgumentAnnotated", "UKP-Insufficient", "brat-project")
    )


def _zipped(file: BinaryIO, wanted: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            name = PurePosixPath(entry.filename).name
            if wanted.fullmatch(name):
                yield name, archive.read(entry)
            elif _is_zip_name(name):
                yield from _zipped(io.BytesIO(archive.read(entry)), wanted)
