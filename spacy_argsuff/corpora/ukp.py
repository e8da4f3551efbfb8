"""Join Argument Annotated Essays v2 with Insufficient Arguments v1.0 (Stab & Gurevych 2017)."""

import csv
import hashlib
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.arguments import argument_of
from ..annotations.marks import PREMISE, SPANS_KEY, Mark, normal_label, read_marks, write_marks
from ..annotations.results import write_arguments
from ..errors import ArgsuffError
from .passages import GROUP_KEY
from .splits import SPLITS, Splits, tenth_of
from .ukp_files import DOWNLOADS, ESSAY_SPLIT, LABELS, how_to_get, read_files

# Of the files that are read, so that it holds for the zips and for unpacked folders.
PUBLISHED_SHA256 = "3ad6abcaef4dffec4d2af3b78921ea0fef59ba3abfaa8e787908dfc189c89afc"

_BRAT_SPAN = re.compile(r"^(T\d+)\t(\w+) (\d+) (\d+)\t([^\r\n]*)", re.MULTILINE)
_OPPOSING = re.compile(r"^A\d+\tStance (T\d+) Against", re.MULTILINE)
_ATTACKED = re.compile(r"^R\d+\tattacks Arg1:T\d+ Arg2:(T\d+)", re.MULTILINE)


def read_ukp(
    folder: Path, nlp: Language, sha256: str = PUBLISHED_SHA256, *, objections_as_premises: bool = False
) -> Splits:
    """The essays in the published split, with a tenth of the training essays held out for development.

    The corpus calls an objection a claim even where the writer rebuts it. That is not what the paragraph
    concludes, so `objections_as_premises` relabels it, in the training essays only.
    """
    files = read_files(folder)
    if missing := [download.name for download in DOWNLOADS if download.telltale not in files]:
        raise ArgsuffError(f"{folder} lacks {' and '.join(missing)}. {how_to_get(folder)}")
    if (found := checksum(files)) != sha256:
        raise ArgsuffError(
            f"The corpus in {folder} is incomplete or changed: its checksum is {found}, not {sha256}. "
            f"Delete it. {how_to_get(folder)}"
        )
    labels = _labels(files[LABELS])
    splits: Splits = {split: [] for split in SPLITS}
    for name, published in list(csv.reader(files[ESSAY_SPLIT].decode().splitlines(), delimiter=";"))[1:]:
        split = "test" if published == "TEST" else "dev" if tenth_of(name) == 0 else "train"
        text, brat = files[f"{name}.txt"].decode(), files[f"{name}.ann"].decode()
        objections = _rebutted_claims(brat) if objections_as_premises and split == "train" else set()
        splits[split].append(_essay(nlp, name, text, _marks(name, text, brat, objections), labels[name]))
    return splits


def numbered_lines(text: str) -> dict[int, re.Match[str]]:
    """An essay's lines by the corpus's argument numbers: the title is -1 and the opening 0."""
    return dict(enumerate(re.finditer(r"\S(?:.*\S)?", text), start=-1))


def checksum(files: dict[str, bytes]) -> str:
    return hashlib.sha256(b"".join(name.encode() + files[name] for name in sorted(files))).hexdigest()


def _labels(table: bytes) -> dict[str, dict[int, tuple[str, bool]]]:
    """For each essay and argument number, the tokenised text and whether it is sufficient."""
    labels: dict[str, dict[int, tuple[str, bool]]] = defaultdict(dict)
    # The file's quote bytes are damaged, and latin-1 reads any byte.
    for row in filter(None, table.splitlines()[1:]):
        essay, number, text, label = row.decode("latin-1").split("\t")
        labels[f"essay{int(essay):03}"][int(number)] = text, not label.strip()
    return labels


def _rebutted_claims(brat: str) -> set[str]:
    return set(_OPPOSING.findall(brat)) & set(_ATTACKED.findall(brat))


def _marks(name: str, text: str, brat: str, objections: set[str]) -> list[Mark]:
    marks = []
    for id, label, start, end, quoted in _BRAT_SPAN.findall(brat):
        marks.append(Mark(int(start), int(end), PREMISE if id in objections else normal_label(label)))
        _check_same(text[int(start) : int(end)], quoted, f"{name}.ann, span {start}-{end}")
    return sorted(marks)


def _essay(
    nlp: Language, name: str, text: str, marks: list[Mark], labels: dict[int, tuple[str, bool]]
) -> Doc:
    doc = nlp.make_doc(text)
    write_marks(doc, SPANS_KEY, marks)
    marks = read_marks(doc, SPANS_KEY)
    lines = numbered_lines(text)
    arguments = []
    for number, (tokenised, sufficient) in sorted(labels.items()):
        start, end = lines[number].span()
        _check_same(text[start:end], tokenised, f"{name}, argument {number}")
        own = [mark for mark in marks if start <= mark.start < end]
        arguments.append(replace(argument_of(start, end, own), sufficient=sufficient))
    write_arguments(doc, arguments, assessed=True)
    doc.user_data[GROUP_KEY] = name
    return doc


def _check_same(essay_text: str, quoted: str, where: str) -> None:
    if len({re.sub(r"[^a-z0-9]", "", text.lower()) for text in (essay_text, quoted)}) > 1:
        raise ArgsuffError(f"{where} does not match the essay's text. Download the corpora again.")
