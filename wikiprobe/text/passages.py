"""Find the passages that bear on a sentence or a question, by BM25."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from typing import NamedTuple

from wikiprobe.text.sentences import last_sentence_end, sentences
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import absent_terms, each_term, rarity, terms

GAP = "\n[…]\n"  # stands where text was left out
_PARAGRAPH = 400  # characters
_K1, _B = 1.2, 0.75
_MOST_HOLDERS = 300
_BEST_FEW, _CANDIDATES = 3, 8


class Passage(NamedTuple):
    file: str
    line: int
    text: str


class Cover(NamedTuple):
    share: float  # of the terms that were asked for, by weight
    numbers: list[int]  # of the passages that hold them, the nearest first


def as_sentences(file: str, text: str) -> list[Passage]:
    return [Passage(file, line, sentence) for sentence, line in sentences(without_markup(text))]


def as_paragraphs(file: str, text: str, longest: int = _PARAGRAPH) -> list[Passage]:
    """Cut a text into passages that make up the whole of it. Each has the line of its first word."""
    found, line = [], 1
    for start, end in cut_into_spans(text, longest):
        piece = text[start:end]
        found.append(Passage(file, line + piece.removesuffix(piece.lstrip()).count("\n"), piece))
        line += piece.count("\n")
    return found


def cut_into_spans(text: str, longest: int) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end = start + longest
        end = _best_break(text, start + longest // 3, end) if end < len(text) else len(text)
        yield start, end
        start = end


def _best_break(text: str, first: int, last: int) -> int:
    """Break after a paragraph, else after a line, a sentence or a word."""

    def after(*marks: str) -> int:
        return max((at + len(mark) for mark in marks if (at := text.rfind(mark, first, last)) >= 0), default=0)

    return after("\n\n") or after("\n") or last_sentence_end(text, first, last) or after(" ", "，") or last


class PassageIndex:
    """Passages of any number of files, by their terms. A passage is known by its number in `passages`."""

    def __init__(self, passages: Iterable[Passage], language: str | None = None, only: set[str] | None = None) -> None:
        """If `only` has all the terms that will be asked for, the others are not indexed."""
        self.passages, self.language = list(passages), language
        self._places: dict[str, list[int]] = defaultdict(list)
        self._scores: dict[str, dict[int, float]] = {}
        self._sizes = []
        for number, passage in enumerate(self.passages):
            found = each_term(passage.text, language)
            self._sizes.append(len(found))
            for term in found if only is None else filter(only.__contains__, found):
                self._places[term].append(number)
        self._usual_size = sum(self._sizes) / max(len(self._sizes), 1)

    def holders(self, term: str) -> dict[int, float]:
        """Give the passages that hold a term, each with what the term adds to its score."""
        if term not in self._places:
            return {}
        if term not in self._scores:
            counts = Counter(self._places[term])
            weight = rarity(len(counts), len(self.passages)) * (_K1 + 1)
            self._scores[term] = {
                number: weight * times / (times + _K1 * (1 - _B + _B * self._sizes[number] / self._usual_size))
                for number, times in counts.items()
            }
        return self._scores[term]

    def best(self, query: str, most: int) -> list[Passage]:
        """Give the best passages first, and none that shares no term with the query."""
        return [self.passages[number] for number in self.ranked(terms(query, self.language), most)]

    def ranked(self, wanted: Iterable[str], most: int) -> list[int]:
        """A term that very many passages hold only ranks those that rarer terms have found, if these are enough."""
        scores: dict[int, float] = defaultdict(float)
        for holders in sorted(map(self.holders, sorted(wanted)), key=len):
            is_common = len(holders) > _MOST_HOLDERS and len(scores) >= most
            for number in holders.keys() & scores.keys() if is_common else holders:
                scores[number] += holders[number]
        return nlargest(most, scores, key=scores.__getitem__)

    def cover(self, wanted: set[str]) -> Cover:
        """Find the few passages that together hold most of these terms. Each next one is the one that adds most."""
        holders = {term: self.holders(term) for term in wanted}
        weight = {term: rarity(len(holders[term]), len(self.passages)) for term in wanted}.__getitem__
        found = [term for term in wanted if holders[term]]
        near = {one: {term for term in found if one in holders[term]} for one in self.ranked(found, _CANDIDATES)}
        left, best = wanted, list[int]()
        while near and len(best) < _BEST_FEW:
            nearest = max(near, key=lambda number: math.fsum(map(weight, left & near[number])))
            if left.isdisjoint(near[nearest]):
                break
            left = left - near[nearest]
            best.append(nearest)
        lacking = math.fsum(map(weight, absent_terms(wanted, left)))
        return Cover(1 - lacking / math.fsum(map(weight, wanted)) if best else 0, best)

    def cover_then_ranked(self, wanted: set[str], most: int) -> list[int]:
        """Each part of a sentence gets a passage first, so that one part cannot crowd out the rest."""
        return list(dict.fromkeys([*self.cover(wanted).numbers, *self.ranked(wanted, most)]))


class LongSource:
    """A source that is cut down to fit a prompt, and is indexed once for many claims."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._indexes: dict[int, PassageIndex] = {}

    def bearing_on(self, claim: str, budget: int) -> str:
        """Give at most `budget` characters of the source, in its own order and words."""
        if len(self._source) <= budget or budget <= 0:
            return self._source[: max(budget, 0)]
        if (longest := min(budget, _PARAGRAPH)) not in self._indexes:
            self._indexes[longest] = PassageIndex(as_paragraphs("", self._source, longest))
        index = self._indexes[longest]
        order = [*index.cover_then_ranked(terms(claim), budget), *range(len(index.passages))]
        chosen, room = set(), budget + len(GAP)
        for number in dict.fromkeys(order):
            if (cost := len(index.passages[number].text) + len(GAP)) <= room:
                chosen.add(number)
                room -= cost
        pieces = (GAP * (number - 1 not in chosen) + index.passages[number].text for number in sorted(chosen))
        return "".join(pieces).removeprefix(GAP)
