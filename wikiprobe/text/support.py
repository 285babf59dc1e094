"""How much of a sentence's wording the best few sentences of its sources hold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.specifics.number_words import chinese_runs, english_runs
from wikiprobe.text.terms import Rarity, absent_terms, likeliest, size_in_words, terms

_BEST_FEW = 3
_LEAST_HELD = 1 / 3  # of a sentence's wording, anywhere in its sources
_FEWEST_ABSENT = 6  # words


class SourceSentence(NamedTuple):
    source: str
    number: int
    line: int
    text: str
    terms: set[str]


class Backing(NamedTuple):
    share: float  # of the sentence's terms, by weight
    best: list[SourceSentence]  # the nearest first


class SentenceIndex:
    """The sentences of one source, by the terms that will be asked for."""

    def __init__(self, source: str, text: str, asked: set[str]) -> None:
        self.texts: list[str] = []
        self._holders: dict[str, list[int]] = {}
        self._sentences: dict[int, SourceSentence] = {}
        for number, (sentence, line) in enumerate(sentences(without_markup(text))):
            self.texts.append(sentence)
            if held := terms(sentence) & asked:
                self._sentences[number] = SourceSentence(source, number, line, sentence, held)
                for term in held:
                    self._holders.setdefault(term, []).append(number)

    def near(self, wanted: Iterable[str], most: int = 8) -> list[SourceSentence]:
        return [self._sentences[number] for number in likeliest(wanted, self._holders, most)]


def support_for(wanted: set[str], near: Sequence[SourceSentence], rarity: Rarity) -> Backing:
    """Each next sentence is the one that adds most."""
    left, best = wanted, list[SourceSentence]()
    while near and len(best) < _BEST_FEW:
        nearest = max(near, key=lambda sentence: rarity.total(left & sentence.terms))
        if left.isdisjoint(nearest.terms):
            break
        left = left - nearest.terms
        best.append(nearest)
    return Backing(1 - rarity.total(absent_terms(wanted, left)) / rarity.total(wanted) if wanted else 0, best)


def held_terms(source: str, text: str) -> set[str]:
    """The source's terms, and those of the numbers that one of the two has in words and the other in digits."""
    held = terms(source).union(*(digits for _, digits in _spelled_numbers(source)))
    return held.union(*(words for words, digits in _spelled_numbers(text) if digits <= held))


def _spelled_numbers(text: str) -> list[tuple[set[str], set[str]]]:
    """The terms of each as it is written, and as digits."""
    return [(terms(text[start:end]), terms(value)) for start, end, value in (*english_runs(text), *chinese_runs(text))]


def is_mostly_new(wanted: set[str], absent: set[str], rarity: Rarity) -> bool:
    if len(absent) < _FEWEST_ABSENT or size_in_words(absent) < _FEWEST_ABSENT:
        return False
    return rarity.total(absent) > (1 - _LEAST_HELD) * rarity.total(wanted)
