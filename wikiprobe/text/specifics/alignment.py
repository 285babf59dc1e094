"""The passage of a text in which most of a quote's words stand in order."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import lowered

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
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


def closest_passages(quotes: Sequence[Sequence[str]], text: str, least: float) -> list[Likeness | None]:
    """Each quote comes in the parts between its gaps. Only the surroundings of its longest words are searched."""
    searched = lowered(text)
    cut = [[piece for part in parts for piece in _PIECE.findall(lowered(part))] for parts in quotes]
    pieces = {piece: _piece(piece) for piece in {piece for group in cut for piece in group}}
    places = Finder(word for piece in pieces.values() for word in piece.anchors).offsets(searched, _PLACES_AN_ANCHOR)
    windows = {written: piece.best_window(searched, places) for written, piece in pieces.items()}
    line_starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    found: list[Likeness | None] = []
    for group in cut:
        common, size = sum(windows[piece].common for piece in group), sum(len(pieces[piece].tokens) for piece in group)
        if common and common / size >= least:
            best = max(group, key=lambda piece: windows[piece].common)
            start, end = pieces[best].tightest(searched, windows[best])
            found.append(Likeness(common / size, text[start:end], bisect_right(line_starts, start)))
        else:
            found.append(None)
    return found


class _Piece:
    def __init__(self, text: str) -> None:
        self.tokens = _TOKEN.findall(text)
        words = list(dict.fromkeys(_ANCHOR.findall(text) or self.tokens))
        spread = [word for start in range(3) for word in words[start::3]]  # pairs of characters tie on length
        self.anchors = {word: text.index(word) for word in sorted(spread, key=len, reverse=True)[:_ANCHORS]}
        self._step = len(text) // 2 + 10

    def best_window(self, text: str, places: dict[str, list[int]]) -> _Window:
        """A window is some three times as long as the piece. The anchors vote on where it starts."""
        present = [word for word in self.anchors if word in places]
        fewest = _FEWEST_ANCHORS * len(self.anchors)
        if len(present) < fewest:
            return _Window(0, 0, 0)
        rare = [word for word in present if len(places[word]) < _PLACES_AN_ANCHOR]
        fewest -= len(present) - len(rare)  # the common ones may stand anywhere
        votes: Counter[int] = Counter()
        for word in rare or present:
            starts = {(at - self.anchors[word]) // self._step for at in places[word]}
            votes.update(starts.union([start - 1 for start in starts]))
        best, masks = _Window(0, 0, 0), _masks(self.tokens)
        tried: list[int] = []
        for _, start in sorted((-number, start) for start, number in votes.items() if number >= fewest):
            if len(tried) == _WINDOWS or best.common >= 0.9 * len(self.tokens):
                break
            if start - 1 not in tried and start + 1 not in tried:
                tried.append(start)
                span = max(0, (start - 1) * self._step), max(0, (start + 5) * self._step)
                common, _ = _common(masks, _TOKEN.findall(text, *span), len(self.tokens))
                best = max(best, _Window(common, *span), key=lambda window: window.common)
        return best

    def tightest(self, text: str, window: _Window) -> tuple[int, int]:
        matches = list(_TOKEN.finditer(text, window.start, window.end))
        tokens = [match[0] for match in matches]
        _, last = _common(_masks(self.tokens), tokens, len(self.tokens))
        _, back = _common(_masks(self.tokens[::-1]), tokens[last::-1], len(self.tokens))
        return matches[last - back].start(), matches[last].end()


_piece = lru_cache(maxsize=1 << 13)(_Piece)  # a quote is tried against each of its origins


def _masks(tokens: list[str]) -> dict[str, int]:
    masks: dict[str, int] = {}
    for number, token in enumerate(tokens):
        masks[token] = masks.get(token, 0) | 1 << number
    return masks


def _common(masks: dict[str, int], tokens: list[str], width: int) -> tuple[int, int]:
    """The length of the longest common subsequence, one bit a token of the piece, and the index that completes it."""
    row = full = (1 << width) - 1
    length = last = 0
    for index, token in enumerate(tokens):
        if token in masks:
            matched = row & masks[token]
            if row + matched > full:  # a carry out of the top bit is one more match
                length, last = length + 1, index
            row = ((row + matched) | (row - matched)) & full
    return length, last
