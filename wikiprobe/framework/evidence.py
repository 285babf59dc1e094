"""The charts and tables that stand under an answer in the HTML report."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple, Union
from urllib.parse import quote

from wikiprobe.text.phrases import percent, shorten

Cell = Union[str, int, float, None, list[str]]
FILE_AT_START = re.compile(r"(?P<file>.{1,300}?\.\w{1,8})(?::\d+)?(?= · | \(|\Z)")  # in a cell, where it becomes a link

# With some thirty tables and a map of up to 2 MB, this keeps the file under 8 MB whatever the size of the vault.
_BYTES_A_TABLE = 180_000
_BYTES_OF_A_LINK = 70
_BYTES_OF_MARKUP = 14
_LONGEST_CELL = 300
_LONGEST_LIST = 25


class Bar(NamedTuple):
    label: str
    values: Sequence[float]  # one for each series of its chart
    caption: str
    colour: str = ""  # instead of its series'


class Chart(NamedTuple):
    title: str
    # Each series has a name and a colour: good, doubtful or bad where that is plain, else blue, violet, pale or grey.
    series: Sequence[tuple[str, str]]
    bars: Sequence[Bar]
    stacked: bool = False  # each bar is a whole, divided among the series
    is_public: bool = False  # no label names a page or a note, so --numbers-only may show it

    def rectangles(self, bar: Bar) -> list[tuple[float, float]]:
        """Give the left edge and the width of each value, in per cent."""
        whole = sum(bar.values) if self.stacked else max(value for bar in self.bars for value in bar.values)
        widths = [100 * value / whole if whole else 0 for value in bar.values]
        return [(sum(widths[:number]) if self.stacked else 0, width) for number, width in enumerate(widths)]


def count_chart(title: str, counts: Mapping[str, int], colours: Sequence[str], *, is_public: bool = False) -> Chart:
    total = sum(counts.values())
    bars = [
        Bar(label.replace("_", " "), [number], f"{number:,} ({percent(number / total)})", colour)
        for (label, number), colour in zip(counts.items(), cycle(colours))
        if total
    ]
    return Chart(title, [("count", "blue")], bars, is_public=is_public)


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: list[list[Cell]]
    total: int  # rows before the cut
    json_key: str  # where the probe's JSON has all of them


def table(title: str, json_key: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """Give the rows that matter most first: the table is cut where its share of the file is used up."""
    kept, total, room = [], 0, _BYTES_A_TABLE
    for row in rows:
        total += 1
        if room > 0:
            kept.append([_cell(value) for value in row])
            room -= sum(map(_size, kept[-1]))
    return Table(title, header, kept, total, json_key)


def _cell(value: Any) -> Cell:
    if isinstance(value, (list, tuple)):
        items = [shorten(str(item), _LONGEST_CELL) for item in value[:_LONGEST_LIST]]
        return items + [f"… and {len(value) - len(items):,} more in the JSON"] * (len(value) > len(items))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if value is None or isinstance(value, (int, float)) else shorten(str(value), _LONGEST_CELL)


def _size(cell: Cell) -> int:
    if isinstance(cell, list):
        return 4 * _BYTES_OF_MARKUP + sum(map(_size, cell))
    text = str(cell)
    escapes = sum(map(text.count, "<>&\"'"))
    named = FILE_AT_START.match(text)
    link = _BYTES_OF_A_LINK + len(quote(named[0], safe="", errors="replace")) if named else 0
    return _BYTES_OF_MARKUP + len(text.encode("utf-8", "replace")) + 4 * escapes + link
