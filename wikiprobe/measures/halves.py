"""A pass over all pages, with half of a large vault's on a second core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, TypeVar

from wikiprobe.vault.document import Document

T = TypeVar("T")
LARGE = 3000  # pages; below this, forking costs more than it saves


def over_halves(tally: Callable[[Sequence[Document]], T], pages: Sequence[Document]) -> list[T]:
    """The tallies of all pages, in order, in one or two parts. `tally` must open no file, and return plain data."""
    if len(pages) < LARGE:
        return [tally(pages)]
    from wikiprobe.second_core import on_second_core

    middle = len(pages) // 2
    with on_second_core(lambda: tally(pages[middle:]), worthwhile=True) as second_half:
        return [tally(pages[:middle]), second_half()]
