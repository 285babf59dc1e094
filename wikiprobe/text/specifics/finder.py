"""Where many strings occur in a text, in time that grows with their sum, not their product."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, AnyStr, Generic

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

_CHUNK = 1 << 16


class Finder(Generic[AnyStr]):
    """Strings of bytes are taken to be short, and to be looked for in much text: their automaton is built for speed."""

    def __init__(self, needles: Iterable[AnyStr]) -> None:
        self._needles: list[AnyStr] = list(filter(None, dict.fromkeys(needles)))
        self._longest = max(map(len, self._needles), default=0)
        self._automaton: Any = _automaton(self._needles) if self._needles else None

    def offsets(self, text: AnyStr, most: int = 1) -> dict[AnyStr, list[int]]:
        """Give each string that occurs, with its first `most` offsets."""
        needles, automaton, step = self._needles, self._automaton, max(_CHUNK, self._longest)
        offsets: dict[AnyStr, list[int]] = {}
        for base in range(0, len(text), step) if needles else ():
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
