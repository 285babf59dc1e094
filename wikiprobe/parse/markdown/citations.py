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
# The usual marker has one file and one range at most. Any other runs as far as it can, so no text is searched twice.
_MARKER = r"\^\[(?:(([^:#,\s\]][^:#,\]\n]*)(?::([1-9][0-9]{0,14})(?:-([0-9]{1,15}))?)?)(?<!\s)\]|([^\]%s]*)(\])?)"
_ANYWHERE, _WITHIN_A_LINE = re.compile(_MARKER % ""), re.compile(_MARKER % r"\n")
_FILE = re.compile(r"[^:#]*")


class Citation(NamedTuple):
    """One entry of a marker."""

    text: str
    file: str
    ranges: tuple[tuple[int, int], ...]  # There are none for a whole file, or where the entry cannot be read.
    malformed: bool  # It cannot be read, or one of its ranges is impossible.


class Marker(NamedTuple):
    start: int
    end: int
    citations: list[Citation]


def markers(text: str, offset: int = 0, *, within_lines: bool = False) -> Iterator[Marker]:
    """`offset` is added to their places."""
    for match in (_WITHIN_A_LINE if within_lines else _ANYWHERE).finditer(text):
        entry, file, first, last, content, closed = match.groups()
        if first:
            lines = int(first), int(last or first)
            found = [Citation(entry, file, (lines,), lines[0] > lines[1])]
        elif entry or (content and closed):
            found = [_citation(entry) for entry in _entries(entry or content)]
        else:
            continue
        yield Marker(match.start() + offset, match.end() + offset, found)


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
        return Citation(entry, file, (), True)
    bounds = [[int(number) for number in part.split("-")] for part in lines[1:].replace("L", "").split(",") if lines]
    ranges = tuple((numbers[0], numbers[-1]) for numbers in bounds)
    return Citation(entry, file, ranges, any(not 1 <= first <= last for first, last in ranges))
