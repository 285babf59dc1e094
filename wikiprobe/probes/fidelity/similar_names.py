"""The name with the best difflib ratio, without asking difflib about every name."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

import numpy as np

LEAST_RATIO = 0.8
_LONGEST = 199  # from 200 characters on, difflib ignores the common ones
_MOST_TRIED = 100  # reached only where hundreds of names are anagrams of each other, or nearly
_BUCKETS = 64


class SimilarNames:
    """The ratio is 2M / T, for M matched characters out of T in both names. Two counts put a ceiling on M.

    M is at most the number of characters that the names share. And every break in the match takes an unmatched
    character, so names padded at both ends share at least 3M - T + 1 pairs of neighbouring characters.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted({name for name in names if len(name) <= _LONGEST}, key=lambda name: (len(name), name))
        self._lengths = [len(name) for name in self._names]
        self._length_array = np.array(self._lengths, dtype=np.int32)
        self._letters = np.frombuffer(b"".join(map(_letter_counts, self._names)), np.uint8).reshape(-1, _BUCKETS)
        holders: dict[tuple[str, int], list[int]] = {}
        for number, name in enumerate(self._names):
            for pair in _pairs(name):
                holders.setdefault(pair, []).append(number)
        self._holders = {pair: np.array(numbers, dtype=np.int32) for pair, numbers in holders.items()}

    def closest(self, name: str) -> tuple[float, str] | None:
        """The ratio and the name, if any reaches 0.8."""
        best = None
        for ceiling, number in self._candidates(name):
            if best and ceiling <= best[0]:
                break
            ratio = SequenceMatcher(None, name, self._names[number]).ratio()
            if ratio >= LEAST_RATIO and (best is None or ratio > best[0]):
                best = ratio, self._names[number]
        return best

    def _candidates(self, name: str) -> Iterable[tuple[float, int]]:
        """The names that may reach 0.8, each with the ceiling on its ratio, highest first."""
        size = len(name)
        holders = [self._holders[pair] for pair in _pairs(name) if pair in self._holders] if size <= _LONGEST else []
        if not holders:
            return []
        low, high = bisect_left(self._lengths, (2 * size + 2) // 3), bisect_right(self._lengths, 3 * size // 2)
        shared_pairs = np.bincount(np.concatenate(holders), minlength=high)
        numbers = low + np.flatnonzero(shared_pairs[low:high] > size // 3)  # what the shortest of them would need
        totals = self._length_array[numbers] + size
        by_pairs = (shared_pairs[numbers] + totals - 1) // 3
        possible = 5 * by_pairs >= 2 * totals
        numbers, totals, by_pairs = numbers[possible], totals[possible], by_pairs[possible]
        by_letters = np.minimum(self._letters[numbers], np.frombuffer(_letter_counts(name), np.uint8)).sum(axis=1)
        ceilings = 2.0 * np.minimum(by_pairs, by_letters) / totals
        numbers, ceilings = numbers[ceilings >= LEAST_RATIO], ceilings[ceilings >= LEAST_RATIO]
        order = np.argsort(-ceilings, kind="stable")[:_MOST_TRIED]
        return zip(ceilings[order].tolist(), numbers[order].tolist())


def _pairs(name: str) -> list[tuple[str, int]]:
    """Repeats are numbered, so that they are shared only as often as both names hold them."""
    padded = f"\0{name}\1"
    counts = Counter([padded[start : start + 2] for start in range(len(name) + 1)])
    return [(pair, repeat) for pair, times in counts.items() for repeat in range(times)]


def _letter_counts(name: str) -> bytes:
    counts = bytearray(_BUCKETS)
    for character in name:
        counts[ord(character) % _BUCKETS] += 1
    return bytes(counts)
