"""Keep lazy loading and worker threads safe under threads and `fork`."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.RLock()


@contextmanager
def exclusive() -> Iterator[None]:
    with _lock:
        yield


def worker_count() -> int:
    """One worker for each thread that torch may use, so that one setting governs both."""
    return int(torch.get_num_threads())


def map_on_workers(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return list(_pool().map(function, items))


@cache
def guard_forks() -> None:
    """Called once a model is built, so that programs which never use one keep their threads."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_after_fork)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(worker_count(), thread_name_prefix="argsuff")


def _after_fork() -> None:
    global _lock
    _lock = threading.RLock()
    _pool.cache_clear()
    # The parent's OpenMP threads do not exist here, and torch would wait for them for ever.
    torch.set_num_threads(1)
