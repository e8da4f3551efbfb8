"""The `--out` folder: its three files, and the memory that lets a run resume."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import ArgsuffError
from ..report.page import write_page
from ..report.records import Record, to_json
from ..report.spreadsheet import write_csv

FORMAT = 1
RESULTS, TABLE, PAGE = FILES = ("results.jsonl", "results.csv", "index.html")

_STATE = ".argsuff.sqlite"
_BEING_WRITTEN = "being written"
_SCHEMA = """
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS findings (key TEXT PRIMARY KEY, value TEXT);
    CREATE TEMP TABLE used (key TEXT PRIMARY KEY);
"""


class OutputFolder:
    """Each run writes the files anew, in input order, from remembered and fresh findings."""

    def __init__(self, path: Path, state: sqlite3.Connection, fingerprint: str) -> None:
        self.path = path
        self._state = state
        self._fingerprint = fingerprint

    def recall(self, text: str) -> Record | None:
        key = self._key(text)
        self._state.execute("INSERT OR IGNORE INTO used VALUES (?)", (key,))
        row = self._state.execute("SELECT value FROM findings WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def remember(self, text: str, findings: Record) -> None:
        with self._state:
            self._state.execute(
                "REPLACE INTO findings VALUES (?, ?)", (self._key(text), json.dumps(findings))
            )

    def claim(self, inputs: list[str], *, overwrite: bool) -> None:
        """Refuse to replace what this command did not write, or wrote for other inputs."""
        if self._note("format") not in (None, FORMAT):
            raise ArgsuffError(f"A newer release wrote {self.path}. Upgrade spacy-argsuff.")
        existing = [name for name in FILES if os.path.lexists(self.path / name)]
        foreign = [name for name in existing if not self._is_ours(name)]
        dropped = [
            old
            for old in self._note("inputs") or ()
            if not any(Path(old).is_relative_to(new) for new in inputs)
        ]
        if not overwrite and (foreign or (existing and dropped)):
            problem = (
                f"{self.path / foreign[0]} was edited, or is not from this command"
                if foreign
                else f"{self.path} holds the results for {dropped[0]}, which is not among these inputs"
            )
            raise ArgsuffError(f"{problem}. Choose another --out, or pass --overwrite to replace it.")
        self._set_note("format", FORMAT)
        self._set_note("inputs", inputs)

    def write(self, records: Iterable[Record]) -> Iterator[Record]:
        """Pass the records on as they reach the disk, and then write the table and the page."""
        before = {name: _digest(self.path / name) for name in (TABLE, PAGE)}
        self._set_note(RESULTS, _BEING_WRITTEN)
        (self.path / RESULTS).unlink(missing_ok=True)
        with (self.path / RESULTS).open("w", encoding="utf-8", newline="\n") as file:
            for record in records:
                print(to_json(record), file=file, flush=True)
                yield record
        self._set_note(RESULTS, _digest(self.path / RESULTS))
        for name, write in ((TABLE, write_csv), (PAGE, write_page)):
            if _digest(self.path / name) != before[name]:
                raise ArgsuffError(f"{self.path / name} was edited during the run. Move it and run again.")
            self._replace(name, write)
        with self._state:
            self._state.execute("DELETE FROM findings WHERE key NOT IN (SELECT key FROM used)")

    def _replace(self, name: str, write: Callable[[Iterable[Record], Path], None]) -> None:
        draft = self.path / f".{name}.draft"
        with (self.path / RESULTS).open("rb") as file:
            write(map(json.loads, file), draft)
        # A kill may fall on either side of the rename, so for a moment both versions count as ours.
        self._set_note(f"{name} draft", _digest(draft))
        draft.replace(self.path / name)
        self._set_note(name, self._note(f"{name} draft"))

    def _is_ours(self, name: str) -> bool:
        written = self._note(name), self._note(f"{name} draft")
        return _BEING_WRITTEN in written or _digest(self.path / name) in filter(None, written)

    def _key(self, text: str) -> str:
        return hashlib.sha256((self._fingerprint + text).encode()).hexdigest()

    def _note(self, name: str) -> Any:
        row = self._state.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else None

    def _set_note(self, name: str, value: Any) -> None:
        with self._state:
            self._state.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))


@contextmanager
def open_folder(path: Path, fingerprint: str) -> Iterator[OutputFolder]:
    try:
        with ExitStack() as stack:
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path / ".argsuff.lock", timeout=0))
            state = stack.enter_context(closing(sqlite3.connect(path / _STATE)))
            state.executescript(_SCHEMA)
            yield OutputFolder(path, state, fingerprint)
    except Timeout:
        raise ArgsuffError(
            f"Another run is writing to {path}. Wait for it, or choose another --out."
        ) from None
    except sqlite3.DatabaseError as error:
        raise ArgsuffError(
            f"{path / _STATE} cannot be used ({error}). Free some space, or delete it and pass --overwrite."
        ) from error


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
