"""A progress bar on stderr, only on a terminal and only for work that lasts."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 2.0


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    if sys.stderr is None or not sys.stderr.isatty():
        return items
    return _with_late_bar(iter(items), label, len(items) if isinstance(items, Sized) else total)


def _with_late_bar(items: Iterator[T], label: str, total: int | None) -> Iterator[T]:
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - started > QUIET_SECONDS:
            from tqdm import tqdm  # not sooner: the import takes longer than most runs

            yield from tqdm(items, desc=label, total=total, initial=done, leave=False)
            return
