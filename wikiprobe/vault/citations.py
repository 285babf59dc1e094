"""llmwiki's citation markers: `^[a.md]`, `^[a.md:3-5,12]`, `^[a.md#L3-L5, b.md]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_RANGE = r"[0-9]{1,15}(?:-[0-9]{1,15})?"
_BARE_RANGE = re.compile(_RANGE)
_LINES = re.compile(
    rf":(?:[0-9]{{1,15}}-\s*[0-9]{{1,15}}|{_RANGE}(?:\s*,\s*{_RANGE})*)|#L[0-9]{{1,15}}(?:-L[0-9]{{1,15}})?"
)
_USUAL = re.compile(r"([^:#,\s][^:#,]*)(?::([0-9]{1,15})(?:-([0-9]{1,15}))?)?(?<!\s)")  # one file, one range at most
_FILE = re.compile(r"[^:#]*")


class Citation(NamedTuple):
    """One entry of a marker."""

    text: str
    file: str
    ranges: tuple[tuple[int, int], ...]  # empty for a whole file, and where the entry cannot be read
    grammatical: bool

    @property
    def malformed(self) -> bool:
        return not self.grammatical or any(not 1 <= first <= last for first, last in self.ranges)

    @property
    def valid_ranges(self) -> list[tuple[int, int]]:
        return [(first, last) for first, last in self.ranges if 1 <= first <= last]


class Marker(NamedTuple):
    start: int
    end: int
    citations: list[Citation]


def markers(text: str) -> Iterator[Marker]:
    start = text.find("^[")
    while start >= 0 and (close := text.find("]", start)) >= 0:
        if usual := _USUAL.fullmatch(text, start + 2, close):
            entry, file, first, last = usual.group(0, 1, 2, 3)
            ranges = ((int(first), int(last or first)),) if first else ()
            yield Marker(start, close + 1, [Citation(entry, file, ranges, True)])
        elif close > start + 2:
            yield Marker(start, close + 1, [_citation(entry) for entry in _entries(text[start + 2 : close])])
        start = text.find("^[", close)


def _entries(content: str) -> list[str]:
    """A comma separates entries, unless only a line or a range follows it."""
    groups: list[list[str]] = []
    for piece in content.split(","):
        if groups and _BARE_RANGE.fullmatch(piece.strip()):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [",".join(group).strip() for group in groups]


def _citation(entry: str) -> Citation:
    named = _FILE.match(entry)
    file = named[0] if named else ""
    lines = entry[len(file) :]
    if not file or (lines and not _LINES.fullmatch(lines)):
        return Citation(entry, file, (), False)
    bounds = [[int(number) for number in part.split("-")] for part in lines[1:].replace("L", "").split(",") if lines]
    return Citation(entry, file, tuple((numbers[0], numbers[-1]) for numbers in bounds), True)
