"""The layout that every command's text shares: figures, tables, and the few worst cases."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Callable, TypeVar

from wikiprobe.output.console import neutralise, without_own_home

T = TypeVar("T")
FEW = 5
_WIDTH = 100
_WIDEST_PADDING = 48
_NUMERIC = re.compile(r"n/a|[-+<>]?\d[\d,.]*(?: %)?(?: of [\d,]+.*)?|")


class Text:
    """Lines of output. Blocks are separated by one blank line."""

    def __init__(self, *, verbose: bool = False) -> None:
        self.verbose = verbose
        self.lines: list[str] = []

    def block(self, title: str = "") -> None:
        self.lines += ["", title] if title else [""]

    def line(self, text: str) -> None:
        self.lines.append(_one_line(text))

    def note(self, text: str) -> None:
        self.block()
        self.wrapped(text)

    def wrapped(self, text: str, lead: str = "") -> None:
        """The lines after the first are indented as far as the lead. A number keeps its per cent sign."""
        whole = _one_line(text).replace(" %", "\xa0%")
        lines = textwrap.wrap(whole, _WIDTH - len(lead), break_long_words=False, break_on_hyphens=False)
        for number, line in enumerate(lines):
            self.lines.append((" " * len(lead) if number else lead) + line.replace("\xa0%", " %"))

    def figures(self, rows: Iterable[tuple[str, str]], title: str = "") -> None:
        """Put a label and its value on each line."""
        self.block(title)
        self._columns([list(row) for row in rows], [False, False], "  " if title else "")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Any]], title: str = "") -> None:
        """Columns of numbers are aligned right."""
        cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
        right = [all(_NUMERIC.fullmatch(row[column]) for row in cells) for column in range(len(header))]
        self.block(title)
        self._columns([list(header), *cells] if any(header) else cells, right, "  " if title else "")

    def worst(
        self, title: str, header: Sequence[str], items: Sequence[T], row: Callable[[T], Sequence[Any]], most: int = FEW
    ) -> None:
        """Show the first few items, or all of them under -v. Without items there is no title either."""
        if items:
            self.table(header, map(row, items if self.verbose else items[:most]), title)
            self._more(len(items) - most)

    def first(self, items: Sequence[T], most: int) -> Iterator[T]:
        """Yield the items to show, and after the last say how many more there are."""
        yield from items if self.verbose else items[:most]
        self._more(len(items) - most)

    def _more(self, number: int) -> None:
        if number > 0 and not self.verbose:
            self.line(f"  … and {number:,} more (-v shows all)")

    def _columns(self, rows: list[list[str]], right: list[bool], indent: str) -> None:
        rows = [[_one_line(cell) for cell in row] for row in rows]
        widths = [
            max((size for row in rows if (size := width(row[column])) <= _WIDEST_PADDING), default=0)
            for column in range(len(right))
        ]
        for row in rows:
            padding = [" " * (room - width(cell)) for cell, room in zip(row, widths)]
            cells = [pad + cell if to_right else cell + pad for cell, pad, to_right in zip(row, padding, right)]
            self.lines.append((indent + "  ".join(cells)).rstrip())


def _one_line(text: str) -> str:
    """Give a text as it will be printed, so that its width can be measured."""
    return neutralise(without_own_home(text.replace("\n", " ").replace("\t", " ")))


def width(text: str) -> int:
    """Count the terminal cells, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
