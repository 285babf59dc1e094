"""Layer B: pages that one note mentions together. A note's pairs are visited page by page, and never all held."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiprobe.probes.graph_yield.best_pairs import BestPairs
from wikiprobe.probes.graph_yield.graph import Edge
from wikiprobe.progress import progress

Numbers = NDArray[np.intp]


class SharedNotes(NamedTuple):
    pairs: int  # that share a note
    strongest: list[Edge]


class Cooccurrence:
    def __init__(self, size: int, notes: Iterable[Sequence[int]]) -> None:
        """`notes` has, for each note, the pages that it mentions, in ascending order."""
        self._pages_in = []
        self._notes_of: list[set[int]] = [set() for _ in range(size)]
        for note, pages in enumerate(notes):
            self._pages_in.append(np.array(pages, dtype=np.intp))
            for page in pages:
                self._notes_of[page].add(note)

    @property
    def notes(self) -> int:
        return len(self._pages_in)

    @property
    def mentioned(self) -> int:
        return sum(map(bool, self._notes_of))

    def joins(self, one: int, other: int) -> bool:
        return not self._notes_of[one].isdisjoint(self._notes_of[other])

    def apart_from(self, page: int, others: Iterable[int]) -> list[int]:
        """List those of the others that share no note with the page."""
        shares_none, notes_of = self._notes_of[page].isdisjoint, self._notes_of
        return [other for other in others if shares_none(notes_of[other])]

    def shared_notes(self, budget: int, random: Random) -> SharedNotes:
        """Counts the pairs, and finds the `budget` with the highest PMI; ties go to more shared notes, then by lot."""
        mentions = np.array([len(notes) for notes in self._notes_of])
        salt = random.getrandbits(64)
        remaining = list(self._pages_in)
        total, strongest = 0, BestPairs(budget)
        for page, notes in enumerate(progress(self._notes_of, "pairing mentions")):
            if not notes:
                continue
            for note in notes:
                remaining[note] = remaining[note][1:]  # only the pages after this one
            partners, shared = _tally(np.concatenate([remaining[note] for note in notes]), len(mentions))
            total += len(partners)
            # PMI is the logarithm of this times the number of notes. One division keeps equal ratios equal.
            ratio = shared / (len(notes) * mentions[partners])
            strong = ratio >= strongest.bar
            partners = partners[strong]
            strongest.offer(page, partners, ratio[strong], shared[strong], _lots(page, partners, salt))
        return SharedNotes(total, strongest.pairs())


def _tally(pages: Numbers, size: int) -> tuple[Numbers, Numbers]:
    """Give the distinct pages, and how often each occurs."""
    if len(pages) < size // 8:
        return np.unique(pages, return_counts=True)
    counts = np.bincount(pages)
    distinct = np.flatnonzero(counts)
    return distinct, counts[distinct]


def _lots(page: int, partners: Numbers, salt: int) -> NDArray[np.int64]:
    """Draw a number for each pair that depends on nothing but the pair and the salt (SplitMix64's mixer)."""
    mixed = partners.astype(np.uint64) + np.uint64((salt + (page << 32)) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return (mixed >> np.uint64(1)).astype(np.int64)
