"""The user's cache of converted models."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

CACHE_VARIABLE = "ARGSUFF_CACHE"

_SEAL = "checksum"


def cache_root() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("spacy-argsuff")).expanduser()


@contextmanager
def built_folder(key: str | None, build: Callable[[Path], None]) -> Iterator[Path]:
    """A folder that `build` has filled, kept under `key`. With no key or cache, it is temporary."""
    from filelock import FileLock

    with ExitStack() as stack:
        if key is not None:
            entry = cache_root() / key
            if _is_sound(entry):
                yield entry
                return
            try:
                entry.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(entry.with_suffix(".lock")))
            except OSError:
                key = None
        if key is None:
            entry = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="argsuff-")))
            build(entry)
        elif not _is_sound(entry):  # Another process may have built it while we waited.
            _rebuild(entry, build)
        yield entry


def _rebuild(entry: Path, build: Callable[[Path], None]) -> None:
    draft = entry.with_suffix(".draft")
    for leftover in (entry, draft):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    build(draft)
    (draft / _SEAL).write_text(_checksum(draft))
    draft.rename(entry)


def _is_sound(entry: Path) -> bool:
    try:
        return (entry / _SEAL).read_bytes() == _checksum(entry).encode()
    except OSError:
        return False


def _checksum(folder: Path) -> str:
    checksum = 0
    for path in sorted(folder.iterdir()):
        if path.name != _SEAL:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
