"""Does a text hold these words: exactly, or for the most part in one passage?"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.text.specifics.alignment import Likeness, closest_passages
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import POINT, squashed, without_markup

_ELLIPSIS = re.compile(r"\.(?:\.\.+| \. \.)|…|\0")
_LIST_NUMBER = re.compile(r"\n[ \t>]*([0-9]{1,3})[.)][ \t]")
_TRIES = 30
_IN_NUMBER = "0123456789" + POINT


class Quoted:
    """Words that are said to stand in another text. An ellipsis is a gap."""

    __slots__ = ("parts", "text")

    def __init__(self, text: str) -> None:
        self.text = without_markup(text).replace("\n", " ")
        self.parts = [part for piece in _ELLIPSIS.split(self.text) if (part := squashed(piece))]

    @property
    def longest_part(self) -> str:
        return max(self.parts, key=len)


class Place(NamedTuple):
    line: int
    depth: float  # from 0 at the text's start to 1 at its end


class Wording:
    """A text in which quotes are looked for, whatever their case, spacing, punctuation and markup."""

    def __init__(self, text: str) -> None:
        self._plain = without_markup(text)

    @cached_property
    def _forms(self) -> list[tuple[str, list[int]]]:
        """The squashed text and where its lines start; again without list numbers, which a quote may leave out."""
        lines = squashed(self._plain).split("\n")
        forms = [_joined(lines)]
        line, position = 0, 0
        for match in _LIST_NUMBER.finditer(self._plain):
            line, position = line + self._plain.count("\n", position, match.end()), match.end()
            lines[line] = lines[line][len(match[1]) :]
        return [*forms, _joined(lines)] if line else forms

    def holds_any(self, finder: Finder) -> set[str]:
        return {part for text, _ in self._forms for part in finder.offsets(text)}

    def places(self, quotes: Sequence[Quoted]) -> list[Place | None]:
        """Where each quote stands word for word."""
        found: list[Place | None] = [None] * len(quotes)
        for text, starts in self._forms if quotes else ():
            waiting = [number for number, place in enumerate(found) if place is None and quotes[number].parts]
            firsts = Finder(part for number in waiting for part in quotes[number].parts).offsets(text)
            for number in waiting:
                parts = quotes[number].parts
                if all(part in firsts for part in parts) and (at := _in_order(parts, firsts, text, starts)) >= 0:
                    found[number] = Place(bisect_right(starts, at), at / len(text))
        return found

    def closest(self, quotes: Sequence[Quoted], least: float) -> list[Likeness | None]:
        """For each quote the passage that holds the largest share of its words in order, if that is `least` or more."""
        return closest_passages([_ELLIPSIS.split(quote.text) for quote in quotes], self._plain, least)


def _joined(lines: list[str]) -> tuple[str, list[int]]:
    return "".join(lines), list(accumulate(map(len, lines), initial=0))


def _in_order(parts: list[str], firsts: dict[str, list[int]], text: str, line_starts: list[int]) -> int:
    """Where the longest part stands, if all stand one after the other; else -1."""
    position, longest = 0, (0, -1)
    for part in parts:
        at = text.find(part, max(position, firsts[part][0]))
        for _ in range(_TRIES):
            if at < 0 or not (
                _splits_number(text, at, line_starts) or _splits_number(text, at + len(part), line_starts)
            ):
                break
            at = text.find(part, at + 1)
        else:
            return -1
        if at < 0:
            return -1
        position, longest = at + len(part), max(longest, (len(part), at))
    return longest[1]


def _splits_number(text: str, at: int, line_starts: list[int]) -> bool:
    """`costs 15` does not stand in `costs 150`."""
    if not (0 < at < len(text) and text[at - 1] in _IN_NUMBER and text[at] in _IN_NUMBER):
        return False
    return line_starts[bisect_right(line_starts, at) - 1] != at
