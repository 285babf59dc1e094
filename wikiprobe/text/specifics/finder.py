"""Where many strings occur in a text, in time that grows with their sum, not their product."""

from __future__ import annotations

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, Implementation

_FEW = 8
_SMALL_PRODUCT = 600_000  # below this, a search for each string beats building an automaton
_CHUNK = 1 << 16


class Finder:
    def __init__(self, needles: Iterable[str]) -> None:
        self._needles = list(dict.fromkeys(needle for needle in needles if needle))
        self._longest = max(map(len, self._needles), default=0)
        self._automaton: AhoCorasick | None = None

    def offsets(self, text: str, most: int = 1) -> dict[str, list[int]]:
        """Each string that occurs, with its first `most` offsets."""
        if len(self._needles) <= _FEW or len(self._needles) * len(text) < _SMALL_PRODUCT:
            return {needle: found for needle in self._needles if (found := _search(text, needle, most))}
        if self._automaton is None:
            self._automaton = _automaton(self._needles)
        needles, automaton, step = self._needles, self._automaton, max(_CHUNK, self._longest)
        offsets: dict[str, list[int]] = {}
        for base in range(0, len(text), step):
            matches = automaton.find_matches_as_indexes(text[base : base + step + self._longest], overlapping=True)
            for index, start, _ in matches:
                if start < step and len(known := offsets.setdefault(needles[index], [])) < most:
                    known.append(base + start)
            if len(matches) > len(needles) * 8 + 1000 and base + step < len(text):  # drop those that have their fill
                needles = [needle for needle in needles if len(offsets.get(needle, ())) < most]
                automaton = _automaton(needles)
        return offsets


def _automaton(needles: list[str]) -> AhoCorasick:
    return AhoCorasick(needles, implementation=Implementation.NoncontiguousNFA, store_patterns=False)


def _search(text: str, needle: str, most: int) -> list[int]:
    found: list[int] = []
    at = -1
    while len(found) < most and (at := text.find(needle, at + 1)) >= 0:
        found.append(at)
    return found
