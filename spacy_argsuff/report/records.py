"""A document's result as plain JSON values. Every other form of output is made from these."""

import json
from typing import Any

from spacy.tokens import Doc

from ..annotations.arguments import Offsets
from ..annotations.results import read_arguments

Record = dict[str, Any]

FORMAT = 1
NO_FINDINGS: Record = {"sufficient": None, "score": None, "arguments": []}


def findings_of(doc: Doc) -> Record:
    """The part of a record that depends only on the text and the pipeline."""
    text = doc.text

    def quote(offsets: Offsets) -> Record:
        return {"start": offsets[0], "end": offsets[1], "text": text[slice(*offsets)]}

    arguments = [
        {
            "start": argument.start,
            "end": argument.end,
            "conclusion": quote(argument.conclusion) if argument.conclusion else None,
            "other_conclusions": [quote(other) for other in argument.conclusions[:-1]],
            "premises": [quote(premise) for premise in argument.premises],
            "generated_conclusion": argument.generated_conclusion,
            "score": argument.score,
            "sufficient": argument.sufficient,
            "reason": argument.reason,
        }
        for argument in read_arguments(doc)
    ]
    return {"sufficient": doc._.sufficient, "score": doc._.sufficiency, "arguments": arguments}


def make_record(id: str, source: str, text: str, error: str | None, findings: Record) -> Record:
    return {"format": FORMAT, "id": id, "source": source, "text": text, "error": error, **findings}


def to_json(record: Record) -> str:
    """ASCII, so that it is one line to every reader and safe in every terminal."""
    return json.dumps(record)


def weak_arguments(record: Record) -> list[Record]:
    return [argument for argument in record["arguments"] if argument["sufficient"] is False]
