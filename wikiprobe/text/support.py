"""How much of a sentence's wording the best few sentences of its sources hold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import Rarity, absent_terms, likeliest, terms

_BEST_FEW = 3
_CANDIDATES = 8


class SourceSentence(NamedTuple):
    source: str
    line: int
    text: str
    terms: set[str]


class Support(NamedTuple):
    share: float  # of the sentence's terms, by weight
    best: list[SourceSentence]  # the nearest first


class SentenceIndex:
    """The sentences of one source, by the terms that will be asked for."""

    def __init__(self, source: str, text: str, asked: set[str]) -> None:
        self._sentences: list[SourceSentence] = []
        self._holders: dict[str, list[int]] = {}
        for sentence, line in sentences(without_markup(text)):
            if held := terms(sentence) & asked:
                for term in held:
                    self._holders.setdefault(term, []).append(len(self._sentences))
                self._sentences.append(SourceSentence(source, line, sentence, held))

    def near(self, wanted: Iterable[str]) -> list[SourceSentence]:
        return [self._sentences[number] for number in likeliest(wanted, self._holders, _CANDIDATES)]


def support_for(wanted: set[str], near: Sequence[SourceSentence], rarity: Rarity) -> Support:
    """Each next sentence is the one that adds most."""
    left, best = wanted, list[SourceSentence]()
    while near and len(best) < _BEST_FEW:
        nearest = max(near, key=lambda sentence: rarity.total(left & sentence.terms))
        if left.isdisjoint(nearest.terms):
            break
        left = left - nearest.terms
        best.append(nearest)
    return Support(1 - rarity.total(absent_terms(wanted, left)) / rarity.total(wanted) if wanted else 0, best)
