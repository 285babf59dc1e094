"""Does a text hold these words: exactly, or for the most part in one passage?"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import squashed, without_markup

_ELLIPSIS = re.compile(r"\.\.\.+|…+|\. \. \.|\0")
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ANCHOR = re.compile(rf"[{UNSPACED}]{{2}}|[^\W_{UNSPACED}]{{3,}}")
_LIST_NUMBER = re.compile(r"^[ \t>]*[0-9]{1,3}[.)][ \t]", re.M)
_PIECE = re.compile(r"\S.{0,599}(?!\S)|\S{1,600}", re.S)  # bounds the work of one alignment
_PLACES_AN_ANCHOR = 30
_ANCHORS = 8
_WINDOWS = 3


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


class Likeness(NamedTuple):
    share: float  # of the quote's words, or characters of an unspaced script, that stand in order in the passage
    passage: str
    line: int


class Wording:
    """A text in which quotes are looked for, whatever their case, spacing, punctuation and markup."""

    def __init__(self, text: str) -> None:
        self._plain = without_markup(text)

    @cached_property
    def _forms(self) -> list[tuple[str, list[int]]]:
        """The squashed text and where its lines start; again without list numbers, which a quote may leave out."""
        unnumbered = _LIST_NUMBER.sub("", self._plain) if "1. " in self._plain or "1) " in self._plain else ""
        lines = [squashed(text).split("\n") for text in (self._plain, unnumbered) if text]
        return [("".join(form), list(accumulate(map(len, form), initial=0))) for form in lines]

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

    def closest(self, quotes: Sequence[Quoted]) -> list[Likeness]:
        """Only the surroundings of a quote's rarest words are searched."""
        lowered = self._plain.replace("İ", "I").lower()  # the one letter that lower() makes longer
        pieces = [list(_pieces(quote)) for quote in quotes]
        anchors = {piece: _anchors(piece) for group in pieces for piece in group}
        places = Finder(word for found in anchors.values() for word in found).offsets(lowered, _PLACES_AN_ANCHOR)
        line_starts = list(accumulate((len(line) + 1 for line in lowered.split("\n")), initial=0))
        found = []
        for group in pieces:
            aligned = [_align(piece, anchors[piece], places, lowered) for piece in group]
            _, start, end = max(aligned, default=(0, 0, 0))
            words = sum(len(_TOKEN.findall(piece)) for piece in group)
            share = sum(length for length, *_ in aligned) / words if words else 0.0
            found.append(Likeness(share, self._plain[start:end], bisect_right(line_starts, start)))
        return found


def _in_order(parts: list[str], firsts: dict[str, list[int]], text: str, line_starts: list[int]) -> int:
    """Where the longest part stands, if all stand one after the other; else -1."""
    position, longest = 0, (0, -1)
    for part in parts:
        at = text.find(part, max(position, firsts[part][0]))
        for _ in range(_PLACES_AN_ANCHOR):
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
    if not (0 < at < len(text) and text[at - 1] in "0123456789\u02d1" and text[at] in "0123456789\u02d1"):
        return False
    return line_starts[bisect_right(line_starts, at) - 1] != at


def _pieces(quote: Quoted) -> Iterator[str]:
    return (piece for part in _ELLIPSIS.split(quote.text.replace("İ", "I").lower()) for piece in _PIECE.findall(part))


def _anchors(piece: str) -> dict[str, int]:
    return {match[0]: match.start() for match in list(_ANCHOR.finditer(piece)) or _TOKEN.finditer(piece)}


def _align(piece: str, anchors: dict[str, int], places: dict[str, list[int]], text: str) -> tuple[int, int, int]:
    """The most tokens that stand in order in a stretch about twice the piece's length, and where they do."""
    size = len(piece) + 20
    votes: Counter[int] = Counter()
    for word in sorted((word for word in anchors if word in places), key=lambda word: len(places[word]))[:_ANCHORS]:
        votes.update({(at - anchors[word]) * 2 // size: None for at in places[word]}.keys())
    masks: dict[str, int] = {}
    tokens = _TOKEN.findall(piece)
    for number, token in enumerate(tokens):
        masks[token] = masks.get(token, 0) | 1 << number
    best, seen = (0, 0, 0), set()
    for bucket in sorted(votes, key=lambda bucket: -2 * votes[bucket] - votes[bucket - 1] - votes[bucket + 1])[
        :_WINDOWS
    ]:
        if bucket not in seen and best[0] < 0.9 * len(tokens):
            seen.update((bucket - 1, bucket + 1))
            start = max(0, (bucket - 1) * size // 2)
            window = [m for m in _TOKEN.finditer(text, start, (bucket + 4) * size // 2) if m[0] in masks]
            length, last = _common([masks[match[0]] for match in window], len(tokens))
            if length > best[0]:
                mirrored = {token: int(f"{mask:0{len(tokens)}b}"[::-1], 2) for token, mask in masks.items()}
                _, back = _common([mirrored[match[0]] for match in window[last::-1]], len(tokens))
                best = (length, window[last - back].start(), window[last].end())
    return best


def _common(masks: list[int], width: int) -> tuple[int, int]:
    """The length of the longest common subsequence (bit-parallel, after Hyyrö), and the index that completes it."""
    row, length, last = (1 << width) - 1, 0, 0
    full = row
    for index, mask in enumerate(masks):
        matched = row & mask
        total = row + matched
        if total > full:  # a carry out of the top bit is one more match
            length, last = length + 1, index
        row = (total | (row - matched)) & full
    return length, last
