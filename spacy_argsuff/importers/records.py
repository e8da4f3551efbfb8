"""What the importers share: an annotated text, the names of labels, and the list of what was dropped."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..annotations.marks import LABELS, Mark, normal_label
from ..errors import ArgsuffError

_VERDICTS = dict.fromkeys(("sufficient", "true", "yes", "1", "1.0"), True)
_VERDICTS |= dict.fromkeys(("insufficient", "false", "no", "0", "0.0"), False)


class Verdict(NamedTuple):
    """Of the paragraph that holds the character `at`, or with `None` of the whole text."""

    sufficient: bool
    reason: str | None = None
    at: int | None = None


@dataclass(frozen=True)
class Annotated:
    """`marks` is `None` where spans were not annotated, and empty where there are none."""

    place: str
    text: str
    marks: list[Mark] | None
    verdicts: list[Verdict]
    group: str = ""


class Drop(NamedTuple):
    what: str
    why: str
    place: str


@dataclass
class Importer:
    """`renames` maps the user's own names, in lower case, to ours."""

    renames: dict[str, str]
    drops: list[Drop] = field(default_factory=list)

    @classmethod
    def with_mapping(cls, pairs: list[str]) -> "Importer":
        renames = {}
        for pair in pairs:
            theirs, _, ours = (part.strip() for part in pair.rpartition("="))
            if not theirs or not (ours.lower() in _VERDICTS or _span_label(ours)):
                known = ", ".join([*LABELS, "sufficient", "insufficient"])
                raise ArgsuffError(f"--map has {pair!r}. Write YOURS=OURS, where OURS is one of: {known}.")
            renames[theirs.lower()] = ours
        return cls(renames)

    def drop(self, what: str, why: str, place: str) -> None:
        self.drops.append(Drop(what, why, place))

    def span_label(self, name: str, place: str) -> str | None:
        if (label := _span_label(self._renamed(name))) is None:
            self.drop(
                "span", f"{name!r} is no span label. {_how_to_map(name, 'PREMISE', 'CONCLUSION')}", place
            )
        return label

    def verdict(self, name: str, place: str) -> bool | None:
        if (verdict := _VERDICTS.get(self._renamed(name).lower())) is None:
            self.drop(
                "label", f"{name!r} is no verdict. {_how_to_map(name, 'sufficient', 'insufficient')}", place
            )
        return verdict

    def _renamed(self, name: str) -> str:
        return self.renames.get(name.strip().lower(), name.strip())


def _how_to_map(theirs: str, *ours: str) -> str:
    choices = " or ".join(f"'{theirs}={one}'" for one in ours)
    return f"To keep it, pass --map {choices} (in a workflow, --vars.map)"


def _span_label(name: str) -> str | None:
    try:
        return normal_label(name)
    except ArgsuffError:
        return None
