"""Where many strings occur in a text, in time that grows with their sum, not their product."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, AnyStr, Generic

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

_FEW = 8
_BUILDING = 600  # a character in an automaton costs as much as a search through so many
_CHUNK = 1 << 16


class Finder(Generic[AnyStr]):
    """Strings of bytes are taken to be short, and to be looked for in much text: their automaton is built for speed."""

    def __init__(self, needles: Iterable[AnyStr]) -> None:
        self._needles: list[AnyStr] = list(filter(None, dict.fromkeys(needles)))
        self._longest = max(map(len, self._needles), default=0)
        self._cost = _BUILDING * sum(map(len, self._needles))
        self._automaton: Any = None

    def offsets(self, text: AnyStr, most: int = 1) -> dict[AnyStr, list[int]]:
        """Each string that occurs, with its first `most` offsets."""
        self._cost -= (len(self._needles) - _FEW) * len(text)
        if self._cost >= 0:
            if most == 1:
                return {needle: [at] for needle in self._needles if (at := text.find(needle)) >= 0}
            return {needle: found for needle in self._needles if (found := _search(text, needle, most))}
        if self._automaton is None:
            self._automaton = _automaton(self._needles)
        needles, automaton, step = self._needles, self._automaton, max(_CHUNK, self._longest)
        offsets: dict[AnyStr, list[int]] = {}
        for base in range(0, len(text), step):
            matches = automaton.find_matches_as_indexes(text[base : base + step + self._longest], overlapping=True)
            for index, start, _ in matches:
                if start < step and len(known := offsets.setdefault(needles[index], [])) < most:
                    known.append(base + start)
            if len(matches) > len(needles) * 8 + 1000 and base + step < len(text):  # drop those that have their fill
                if not (needles := [needle for needle in needles if len(offsets.get(needle, ())) < most]):
                    break
                automaton = _automaton(needles)
        return offsets


def _automaton(needles: list[AnyStr]) -> AhoCorasick | BytesAhoCorasick:
    if isinstance(needles[0], bytes):
        return BytesAhoCorasick(needles)
    return AhoCorasick(needles, implementation=Implementation.NoncontiguousNFA, store_patterns=False)


def _search(text: AnyStr, needle: AnyStr, most: int) -> list[int]:
    found: list[int] = []
    at = -1
    while len(found) < most and (at := text.find(needle, at + 1)) >= 0:
        found.append(at)
    return found
