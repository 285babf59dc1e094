"""The passage of a text in which most of a quote's words stand in order."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import lowered

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
_ASCII_TOKEN = re.compile("[a-z0-9]+")  # twice as quick
_ANCHOR = re.compile(rf"[^\W_{UNSPACED}]{{3,}}|[{UNSPACED}]{{2}}")
_PIECE = re.compile(r"\S.{0,599}(?!\S)|\S{1,600}", re.S)  # bounds the work of one alignment
_PLACES_AN_ANCHOR = 150
_ANCHORS = 12
_FEWEST_ANCHORS = 0.25  # the share of them that must vote for a window
_WINDOWS = 2


class Likeness(NamedTuple):
    share: float  # of the quote's words, or characters of an unspaced script
    passage: str
    line: int


class _Window(NamedTuple):
    common: int
    start: int
    end: int


_NO_WINDOW = _Window(0, 0, 0)


def closest_passages(quotes: Sequence[tuple[str, ...]], text: str, least: float) -> list[Likeness | None]:
    """Each quote comes in the parts between its gaps. Only the surroundings of its longest words are searched."""
    searched = lowered(text)
    cut = {parts: _pieces(parts) for parts in quotes}
    anchors = [word for pieces in cut.values() for piece in pieces for word in piece.anchors]
    places = Finder(anchors).offsets(searched, _PLACES_AN_ANCHOR)
    line_starts: list[int] = []
    found: dict[tuple[str, ...], Likeness] = {}
    for parts, pieces in cut.items():
        size = sum([len(piece.tokens) for piece in pieces])
        windows = [piece.best_window(searched, places, spare=size - int(least * size)) for piece in pieces]
        if (common := sum([window.common for window in windows])) and common / size >= least:
            piece, window = max(zip(pieces, windows), key=lambda pair: pair[1].common)
            start, end = piece.tightest(searched, window)
            line_starts = line_starts or list(accumulate([len(line) + 1 for line in text.split("\n")], initial=0))
            found[parts] = Likeness(common / size, text[start:end], bisect_right(line_starts, start))
    return list(map(found.get, quotes))


@lru_cache(maxsize=1 << 13)  # a quote is tried against each of its origins
def _pieces(parts: tuple[str, ...]) -> list[_Piece]:
    return [_Piece(piece) for part in parts for piece in _PIECE.findall(lowered(part))]


class _Piece:
    def __init__(self, text: str) -> None:
        self.tokens = _tokens(text)
        words = list(dict.fromkeys(_ANCHOR.findall(text) or self.tokens))
        spread = words[::3] + words[1::3] + words[2::3]  # pairs of characters tie on length
        self.anchors = {word: text.index(word) for word in sorted(spread, key=len, reverse=True)[:_ANCHORS]}
        self._masks = _masks(self.tokens)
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
                    best = max(best, _Window(self._common(_tokens(window)), first, last), key=itemgetter(0))
        return best

    def _likeliest_starts(self, places: dict[str, list[int]]) -> list[int]:
        """The anchors vote on them."""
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

    def _common(self, tokens: list[str]) -> int:
        """The length of the longest common subsequence, worked out with one bit a token of the piece."""
        row = full = (1 << len(self.tokens)) - 1
        for mask in filter(None, map(self._masks.get, tokens)):
            matched = row & mask
            row = (row + matched) | (row - matched)
        return len(self.tokens) - bin(row & full).count("1")

    def tightest(self, text: str, window: _Window) -> tuple[int, int]:
        matches = list(_TOKEN.finditer(text, window.start, window.end))
        tokens = [match[0] for match in matches]
        last = _completed_at(self._masks, tokens, len(self.tokens))
        back = _completed_at(_masks(self.tokens[::-1]), tokens[last::-1], len(self.tokens))
        return matches[last - back].start(), matches[last].end()


def _masks(tokens: list[str]) -> dict[str, int]:
    masks: dict[str, int] = {}
    for number, token in enumerate(tokens):
        masks[token] = masks.get(token, 0) | 1 << number
    return masks


def _tokens(text: str) -> list[str]:
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def _completed_at(masks: dict[str, int], tokens: list[str], width: int) -> int:
    """The index of the token that completes the longest common subsequence."""
    row = full = (1 << width) - 1
    last = 0
    for index, token in enumerate(tokens):
        if token in masks:
            matched = row & masks[token]
            if row + matched > full:  # a carry out of the top bit is one more match
                last = index
            row = ((row + matched) | (row - matched)) & full
    return last
