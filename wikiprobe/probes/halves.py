"""A pass over all pages, with half of a large vault's on a second core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, TypeVar

from wikiprobe.second_core import MANY_PAGES, on_second_core
from wikiprobe.vault.document import Document

T = TypeVar("T")


def over_halves(tally: Callable[[Sequence[Document]], T], pages: Sequence[Document]) -> list[T]:
    """The tallies of the first half and of the second. `tally` must open no file, and return plain data."""
    middle = len(pages) // 2
    with on_second_core(lambda: tally(pages[middle:]), worthwhile=len(pages) > MANY_PAGES) as second_half:
        return [tally(pages[:middle]), second_half()]
