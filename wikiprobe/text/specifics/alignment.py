"""The passage of a text in which most of a quote's words stand in order."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import lowered
from wikiprobe.text.words import token_spans, tokens

_ANCHOR = re.compile(rf"[^\W_{UNSPACED}]{{3,}}|[{UNSPACED}]{{2}}")  # a stretch that is worth searching for
_PIECE = re.compile(r"\S.{0,599}(?!\S)|\S{1,600}", re.S)  # bounds the work of one alignment
_PLACES_AN_ANCHOR = 150
_ANCHORS = 12
_FEWEST_ANCHORS = 0.25  # the share of them that must vote for a window
_WINDOWS = 2

Pieces = tuple["_Piece", ...]


class Likeness(NamedTuple):
    share: float  # of the quote's words, or characters of an unspaced script
    passage: str
    line: int


class _Window(NamedTuple):
    common: int
    start: int
    end: int


_NO_WINDOW = _Window(0, 0, 0)


def closest_passages(quotes: Sequence[Pieces], text: str, least: float) -> list[Likeness | None]:
    """Only the surroundings of a quote's longest words are searched."""
    searched = lowered(text)
    anchors = [word for pieces in dict.fromkeys(quotes) for piece in pieces for word in piece.anchors]
    places = Finder(anchors).offsets(searched, _PLACES_AN_ANCHOR)
    line_starts: list[int] = []
    found: dict[Pieces, Likeness] = {}
    for pieces in dict.fromkeys(quotes):
        size = sum([len(piece.tokens) for piece in pieces])
        windows = [piece.best_window(searched, places, spare=size - int(least * size)) for piece in pieces]
        if (common := sum([window.common for window in windows])) and common / size >= least:
            piece, window = max(zip(pieces, windows), key=lambda pair: pair[1].common)
            start, end = piece.tightest(searched, window)
            line_starts = line_starts or list(accumulate([len(line) + 1 for line in text.split("\n")], initial=0))
            found[pieces] = Likeness(common / size, text[start:end], bisect_right(line_starts, start))
    return list(map(found.get, quotes))


def cut_up(parts: Sequence[str]) -> Pieces:
    """Cut a quote, which is given as the parts between its gaps, into pieces that are short enough to align."""
    return tuple(_Piece(piece) for part in parts for piece in _PIECE.findall(lowered(part)))


class _Piece:
    def __init__(self, text: str) -> None:
        self.tokens = tokens(text)
        words = list(dict.fromkeys(_ANCHOR.findall(text) or self.tokens))
        spread = words[::3] + words[1::3] + words[2::3]  # pairs of characters tie on length
        self.anchors = {word: text.index(word) for word in sorted(spread, key=len, reverse=True)[:_ANCHORS]}
        self._step = len(text) // 2 + 10

    def best_window(self, text: str, places: dict[str, list[int]], spare: int) -> _Window:
        """A window is some three times as long as the piece. One that lacks more than `spare` tokens is of no use."""
        if len((self.anchors.keys() - places.keys()).intersection(self.tokens)) > spare:
            return _NO_WINDOW
        best, tried = _NO_WINDOW, list[int]()
        for start in self._likeliest_starts(places):
            if len(tried) == _WINDOWS or best.common >= 0.9 * len(self.tokens):
                break
            if start - 1 not in tried and start + 1 not in tried:
                tried.append(start)
                first, last = max(0, (start - 1) * self._step), max(0, (start + 5) * self._step)
                window = text[first:last]
                at_most = sum(map(window.__contains__, self.tokens))
                if at_most > best.common and at_most >= len(self.tokens) - spare:
                    best = max(
                        best, _Window(LCSseq.similarity(self.tokens, tokens(window)), first, last), key=itemgetter(0)
                    )
        return best

    def _likeliest_starts(self, places: dict[str, list[int]]) -> list[int]:
        """Each anchor votes for the starts that would put it at one of its places in the text."""
        present = [word for word in self.anchors if word in places]
        fewest = _FEWEST_ANCHORS * len(self.anchors)
        if len(present) < fewest:
            return []
        rare = [word for word in present if len(places[word]) < _PLACES_AN_ANCHOR]
        fewest -= len(present) - len(rare)  # the common ones may stand anywhere
        ballots: list[int] = []
        for word in rare or present:
            offset, step = self.anchors[word], self._step
            starts = [(at - offset) // step for at in places[word]]
            ballots += {*starts, *map((-1).__add__, starts)}
        votes = Counter(ballots)
        enough = sorted([start for start, number in votes.items() if number >= fewest])
        return sorted(enough, key=votes.__getitem__, reverse=True)

    def tightest(self, text: str, window: _Window) -> tuple[int, int]:
        """The first stretch of the window that holds all that it has in common with the piece, and no more."""
        around = text[window.start : window.end]
        spans = list(token_spans(around))
        found = [around[start:end] for start, end in spans]
        end = _shortest_opening(self.tokens, found)
        start = end - _shortest_opening(self.tokens[::-1], found[:end][::-1])
        return window.start + spans[start][0], window.start + spans[end - 1][1]


def _shortest_opening(wanted: list[str], found: list[str]) -> int:
    """How many of the tokens found it takes to complete the longest common subsequence."""
    common = LCSseq.similarity(wanted, found)
    too_few, enough = 0, len(found)
    while too_few + 1 < enough:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if LCSseq.similarity(wanted, found[:middle]) == common else (middle, enough)
    return enough
