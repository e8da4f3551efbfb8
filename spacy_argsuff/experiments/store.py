"""Stored predictions: a CSV with a row for each system, fold and item, which lets a run resume."""

import csv
import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..errors import ArgsuffError

FORMAT = 1

Rows = list[dict[str, Any]]


class Store:
    """Beside the CSV, a JSON file holds the format, what all systems share, and each one's checksum."""

    def __init__(self, path: Path, scope: str = "") -> None:
        self.path = path
        self.scope = scope
        self._notes_path = path.with_suffix(".json")

    @property
    def stored_scope(self) -> str:
        return str(self._notes()["scope"])

    def check_scope(self) -> None:
        if self.path.exists() and self.stored_scope != self.scope:
            raise ArgsuffError(
                f"{self.path} holds results for {self.stored_scope}, and this run is for {self.scope}. "
                "Choose another folder for the results."
            )

    def read(self) -> dict[str, dict[int, Rows]]:
        """The rows of each system and fold."""
        self._notes()
        runs: dict[str, dict[int, Rows]] = defaultdict(dict)
        # Two runs at once may both have added a fold. The later one counts.
        latest = {(row["system"], int(row["fold"]), row["id"]): row for row in self._rows()}
        for (system, fold, _), row in latest.items():
            runs[system].setdefault(fold, []).append(row)
        return dict(runs)

    def missing(self, system: str, setup: Any, folds: list[int]) -> list[int]:
        """The folds still to run. Results of another setup are neither mixed in nor overwritten."""
        self.check_scope()
        done = self.read().get(system, {})
        if done and self._notes()["setups"].get(system) != _checksum(setup):
            raise ArgsuffError(
                f"{self.path} holds results for {system!r} from other settings or data. "
                "Choose another folder for the results, or delete that file."
            )
        return [fold for fold in folds if fold not in done]

    def add(self, system: str, setup: Any, fold: int, rows: Rows) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            notes = self._notes()
            notes["scope"] = self.scope
            notes["setups"][system] = _checksum(setup)
            draft = self.path.with_suffix(".tmp")
            draft.write_text(json.dumps(notes, indent=2) + "\n")
            draft.replace(self._notes_path)
            # A run that is stopped halfway must not leave half a fold, which would count as finished.
            draft.write_bytes(self.path.read_bytes() if self.path.exists() else b"")
            with draft.open("a", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, ["system", "fold", *rows[0]], lineterminator="\n")
                if not file.tell():
                    writer.writeheader()
                writer.writerows({"system": system, "fold": fold, **row} for row in rows)
            draft.replace(self.path)

    def _rows(self) -> Rows:
        if not self.path.exists():
            return []
        with self.path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def _notes(self) -> dict[str, Any]:
        if not self._notes_path.exists():
            return {"format": FORMAT, "scope": "", "setups": {}}
        notes = json.loads(self._notes_path.read_bytes())
        if notes["format"] > FORMAT:
            raise ArgsuffError(f"{self.path} has format {notes['format']}. Upgrade spacy-argsuff.")
        return notes


def _checksum(setup: Any) -> str:
    return hashlib.sha256(repr(setup).encode()).hexdigest()[:16]
