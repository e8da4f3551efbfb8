"""Annotated texts to gold Docs in three splits."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.arguments import ArgumentData, find_arguments
from ..annotations.marks import PREMISE, SPANS_KEY, Mark, write_marks
from ..annotations.paragraphs import find_paragraphs
from ..annotations.results import write_arguments
from ..corpora.passages import GROUP_KEY
from ..corpora.splits import SPLITS, Splits
from ..errors import ArgsuffError
from ..readers.documents import readable
from .records import Annotated, Importer


def to_docs(records: Iterable[Annotated], importer: Importer, nlp: Language) -> list[Doc]:
    docs = []
    seen: dict[str, Annotated] = {}
    for record in records:
        document = readable("", "", record.text)
        wording = " ".join(document.text.split())
        if document.error or wording in seen:
            importer.drop("text", document.error or _repeat(record, seen[wording]), record.place)
            continue
        doc = nlp.make_doc(document.text)
        if record.marks is not None:
            write_marks(doc, SPANS_KEY, _apart(record, importer))
        arguments = _labelled(doc, record, importer)
        if record.marks is None and all(one.sufficient is None for one in arguments):
            importer.drop("text", "it has neither a label nor spans", record.place)
            continue
        write_arguments(doc, arguments)
        doc.user_data[GROUP_KEY] = record.group.strip() or hashlib.sha256(wording.encode()).hexdigest()
        seen[wording] = record
        docs.append(doc)
    return docs


def split_docs(docs: list[Doc]) -> Splits:
    """A tenth of the groups for development and a tenth for testing, whatever the order of the rows.

    Each gets its share of the groups with an insufficient argument, since one class alone measures nothing.
    """
    groups = {doc.user_data[GROUP_KEY] for doc in docs}
    if len(groups) < len(SPLITS):
        raise ArgsuffError(f"Training needs at least 3 usable texts or groups, and there are {len(groups)}.")
    weak = {
        doc.user_data[GROUP_KEY] for doc in docs if any(one.sufficient is False for one in doc._.arguments)
    }
    kinds = [weak, groups - weak]
    held_out: dict[str, str] = {}
    for kind in kinds if min(map(len, kinds)) >= len(SPLITS) else [groups]:
        tenth = max(1, round(len(kind) / 10))
        shuffled = sorted(kind, key=lambda group: hashlib.sha256(group.encode()).digest())
        held_out.update(zip(shuffled, ["test"] * tenth + ["dev"] * tenth, strict=False))
    return {
        split: [doc for doc in docs if held_out.get(doc.user_data[GROUP_KEY], "train") == split]
        for split in SPLITS
    }


def _repeat(record: Annotated, first: Annotated) -> str:
    if [one.sufficient for one in record.verdicts] == [one.sufficient for one in first.verdicts]:
        return "it repeats an earlier text"
    return "it repeats an earlier text with another label, and the earlier label was kept"


def _apart(record: Annotated, importer: Importer) -> list[Mark]:
    marks: list[Mark] = []
    for mark in sorted(record.marks or (), key=lambda mark: (mark.start, -mark.end)):
        if marks and mark.start < marks[-1].end:
            importer.drop("span", "it overlaps an earlier or longer one", record.place)
        else:
            marks.append(mark)
    return marks


def _labelled(doc: Doc, record: Annotated, importer: Importer) -> list[ArgumentData]:
    if record.marks is None and len(doc.text.strip().splitlines()) == 1:
        arguments = [ArgumentData(0, len(doc.text))]
    elif record.marks is None:
        arguments = [ArgumentData(one.start, one.end) for one in find_paragraphs(doc.text)]
    else:
        arguments = find_arguments(doc, SPANS_KEY)
    # Where only the conclusion is marked, its premises may be in any of the text's paragraphs.
    only_claims = record.marks and all(mark.label != PREMISE for mark in record.marks)
    is_scattered = only_claims and len(find_paragraphs(doc.text)) > 1
    for sufficient, reason, at in record.verdicts:
        meant = [i for i, one in enumerate(arguments) if at is None or one.start <= at < one.end]
        if not meant:
            importer.drop("label", "no argument is marked there", record.place)
        elif len(meant) > 1 or (at is None and is_scattered):
            why = (
                "the text has several paragraphs, and it does not say which it is for. "
                "Give each a row, with the same `group`"
            )
            importer.drop("label", why, record.place)
        elif any(arguments[index].sufficient is (not sufficient) for index in meant):
            importer.drop("label", "it contradicts an earlier one on the same paragraph", record.place)
        else:
            for index in meant:
                arguments[index] = replace(arguments[index], sufficient=sufficient, reason=reason)
    return arguments
