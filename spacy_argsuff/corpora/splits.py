"""Splits that stay the same for good, and the DocBins that hold them."""

import hashlib
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from ..errors import ArgsuffError

SPLITS = ("train", "dev", "test")
Splits = dict[str, list[Doc]]


def tenth_of(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest(), "big") % 10


def write_docs(docs: list[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs, store_user_data=True).to_disk(path)


def docbin_paths(path: Path) -> list[Path]:
    if not path.exists() or not (paths := walk_corpus(path, ".spacy")):
        raise ArgsuffError(f"There is no .spacy file at {path}. `argsuff prepare` writes them.")
    return paths


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """The Docs of a .spacy file, or of all those in a folder."""
    return [doc for file in docbin_paths(path) for doc in DocBin().from_disk(file).get_docs(vocab)]
