"""The project's own corpus: families of arguments that differ in one way, with inline markup."""

import json
import re
from pathlib import Path

from spacy.language import Language

from ..annotations.arguments import REASONS
from ..annotations.marks import CONCLUSION, MAJOR_CLAIM, PREMISE
from ..errors import ArgsuffError
from .passages import Part, Passage
from .splits import SPLITS, Splits, tenth_of

_MARKED = re.compile(r"<([cmp])>(.+?)</\1>", re.DOTALL)
_TAG = re.compile(r"</?[cmp]>")
_LABELS = {"c": CONCLUSION, "m": MAJOR_CLAIM, "p": PREMISE}


def split_of(family: str) -> str:
    return {8: "dev", 9: "test"}.get(tenth_of(family), "train")


def parse_markup(markup: str) -> tuple[Part, ...]:
    parts, cursor = [], 0
    for marked in _MARKED.finditer(markup):
        parts += [Part(markup[cursor : marked.start()]), Part(marked[2], _LABELS[marked[1]])]
        cursor = marked.end()
    parts.append(Part(markup[cursor:]))
    if any(_TAG.search(part.text) for part in parts):
        raise ArgsuffError("a <c>, <m> or <p> tag is unclosed, empty or inside another")
    return tuple(parts)


def read_contrast(folder: Path, nlp: Language) -> Splits:
    """Every .jsonl file of the folder."""
    if not (paths := sorted(folder.glob("*.jsonl"))):
        raise ArgsuffError(f"{folder} holds no .jsonl file. Give the project's corpus/ folder.")
    splits: Splits = {split: [] for split in SPLITS}
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), start=1):
            try:
                if line.strip():
                    passage = _passage(json.loads(line))
                    splits[split_of(passage.group)].append(passage.to_doc(nlp))
            except (ValueError, KeyError, TypeError) as error:
                raise ArgsuffError(
                    f"{path}, line {number} cannot be read: {error}. corpus/README.md gives the format."
                ) from error
    return splits


def _passage(row: dict) -> Passage:
    sufficient, reason, rating = row["sufficient"], row["reason"], row.get("rating")
    if not isinstance(sufficient, bool | None):
        raise ArgsuffError("`sufficient` must be true, false or null")
    if reason is not None and (sufficient is not False or reason not in REASONS):
        raise ArgsuffError(f"`reason` must be null or, for an insufficient argument, one of {REASONS}")
    if rating is not None and not 0 <= rating <= 1:
        raise ArgsuffError("`rating` must be from 0 to 1")
    return Passage(parse_markup(row["text"]), str(row["family"]), sufficient, reason, rating=rating)
