"""Does a text hold these words: exactly, or for the most part in one passage?"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.stats import grouped
from wikiprobe.text.specifics.alignment import Likeness, Pieces, closest_passages, cut_up
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import POINT, only_letters, squashed, without_markup

_ELLIPSIS = re.compile(r"\.(?:\.\.+| \. \.)|…|\0")
_LIST_NUMBER = re.compile(r"\n[ \t>]*([0-9]{1,3})[.)][ \t]")
_TRIES = 30
_SIEVE_BYTES = 32
_IN_NUMBER = "0123456789" + POINT
# Where a number ends: before anything but a further digit, its decimals or its next group of three.
_NUMBER_END = re.compile(r"(?<=[0-9])(?![.,]?[0-9]|[\^⁰¹²³⁴-⁹¼½¾⅐-⅞]|[ '’\xa0\u2009\u202f][0-9]{3}(?![0-9]))")


class Quoted:
    """Words that are said to stand in another text. An ellipsis is a gap."""

    def __init__(self, text: str) -> None:
        self._between_gaps = _ELLIPSIS.split(without_markup(text).replace("\n", " "))
        self.parts = list(filter(None, map(squashed, self._between_gaps)))

    @cached_property
    def pieces(self) -> Pieces:
        return cut_up(self._between_gaps)


class Position(NamedTuple):
    line: int  # of its longest part
    depth: float  # from 0 at the text's start to 1 at its end
    lines: tuple[int, int]  # the first and the last of the whole


class QuoteSearch:
    """A text in which quotes are looked for, whatever their case, spacing, punctuation and markup."""

    def __init__(self, text: str) -> None:
        self.plain = without_markup(text)
        self._number_ends: dict[int, set[int]] = {}

    @cached_property
    def _lines(self) -> list[str]:
        return squashed(self.plain).split("\n")

    def _forms(self) -> Iterator[list[str]]:
        """Yield the squashed lines, and then the same without list numbers, which a quote may leave out."""
        yield self._lines
        lines, line, position = self._lines.copy(), 0, 0
        for match in _LIST_NUMBER.finditer(self.plain):
            line, position = line + self.plain.count("\n", position, match.end()), match.end()
            lines[line] = lines[line][len(match[1]) :]
        if line:
            yield lines

    def places(self, quotes: Sequence[Quoted]) -> list[Position | None]:
        """Find where each quote stands word for word."""
        found: dict[Quoted, Position] = {}
        waiting = [quote for quote in dict.fromkeys(quotes) if quote.parts]
        if not waiting:
            return [None] * len(quotes)
        for lines in self._forms():
            text, starts = "".join(lines), list(accumulate(map(len, lines), initial=0))
            firsts = Finder([part for quote in waiting for part in quote.parts]).offsets(text)
            splits_number = partial(self._splits_number, text, starts)
            for quote in waiting:
                if offsets := _in_order(quote.parts, firsts, text, splits_number):
                    _, at = max(zip(map(len, quote.parts), offsets))
                    edges = at, offsets[0], offsets[-1] + len(quote.parts[-1]) - 1
                    line, first, last = (bisect_right(starts, edge) for edge in edges)
                    found[quote] = Position(line, at / len(text), (first, last))
            if not (waiting := [quote for quote in waiting if quote not in found]):
                break
        return list(map(found.get, quotes))

    def _splits_number(self, text: str, line_starts: list[int], at: int) -> bool:
        """`costs 15` does not stand in `costs 150`, but `5 years` stands in `45%. 5 years`."""
        if not (0 < at < len(text) and text[at - 1] in _IN_NUMBER and text[at] in _IN_NUMBER):
            return False
        line = bisect_right(line_starts, at) - 1
        if line not in self._number_ends:  # They are counted from the line's end, as its list number may be left out.
            pieces = _NUMBER_END.split(self._plain_lines[line])
            self._number_ends[line] = set(accumulate(len(squashed(piece)) for piece in reversed(pieces)))
        return at != line_starts[line] and line_starts[line + 1] - at not in self._number_ends[line]

    @cached_property
    def _plain_lines(self) -> list[str]:
        return self.plain.split("\n")

    def closest(self, quotes: Sequence[Quoted], least: float) -> list[Likeness | None]:
        """For each quote the passage that holds the largest share of its words in order, if that is `least` or more."""
        return closest_passages([quote.pieces for quote in quotes], self.plain, least)


class Sieve:
    """Picks, of many quotes, the few that a text may hold. It looks only at the first letters of their longest part."""

    def __init__(self, quotes: Iterable[Quoted]) -> None:
        self._by_opening = grouped((max(map(only_letters, one.parts), key=len)[:_SIEVE_BYTES], one) for one in quotes)
        self._finder = Finder(self._by_opening)

    def candidates(self, search: QuoteSearch) -> list[Quoted]:
        openings = [b"", *self._finder.offsets(only_letters(search.plain))]
        return [quote for opening in openings for quote in self._by_opening.get(opening, ())]


def _in_order(
    parts: list[str], firsts: dict[str, list[int]], text: str, splits_number: Callable[[int], bool]
) -> list[int]:
    """Give the offset of each part if all stand one after the other, or else nothing."""
    position, offsets = 0, []
    for part in parts:
        if part not in firsts:
            return []
        if (at := firsts[part][0]) < position:
            at = text.find(part, position)
        tries = _TRIES if part[0] in _IN_NUMBER or part[-1] in _IN_NUMBER else 0
        while tries and at >= 0 and (splits_number(at) or splits_number(at + len(part))):
            tries -= 1
            at = text.find(part, at + 1) if tries else -1
        if at < 0:
            return []
        position = at + len(part)
        offsets.append(at)
    return offsets
