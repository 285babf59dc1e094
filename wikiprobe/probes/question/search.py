"""One side of a vault, the wiki or the notes, as somebody with a search box and a question sees it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from wikiprobe.parse.document import Document
from wikiprobe.probes.question.answer import Wording
from wikiprobe.text.passages import Passage, PassageIndex, as_paragraphs
from wikiprobe.text.sentences import sentences, unwrapped
from wikiprobe.text.specifics.forms import without_markup
from wikiprobe.text.terms import rarity, size_in_words, terms
from wikiprobe.text.words import tokens

# The search for an answer goes down the ranking until its words would turn up by chance alone this often.
_BY_CHANCE = 0.1
_DEEPEST = 300  # passages
_RARE = 3  # A name that so few passages hold counts in any of them.


class Side:
    def __init__(self, documents: Iterable[Document], language: str | None, wanted: set[str]) -> None:
        """`wanted` has the terms of all questions and answers."""
        self._index = PassageIndex((one for document in documents for one in _passages(document)), language, wanted)

    def ranking(self, question: str, words: int) -> list[int]:
        """Give the numbers of the passages that bear on a question, the best first."""
        return self._index.ranked(terms(question, self._index.language), max(_DEEPEST, words))

    def retrieved(self, ranking: Sequence[int], words: int) -> Sequence[int]:
        """Give the head of a ranking, up to the passage with which it reaches so many words."""
        size = 0.0
        for place, number in enumerate(ranking, 1):
            size += size_in_words(tokens(without_markup(self._index.passages[number].text)))
            if size >= words:
                return ranking[:place]
        return ranking

    def places(self, numbers: Iterable[int], answer: Sequence[Wording]) -> Iterator[Passage]:
        """Yield each line of these passages that gives the answer, cut down to a sentence if one is enough."""

        def gives(text: str) -> bool:
            return any(wording.stands_in(text) for wording in answer)

        for number in numbers:
            file, first_line, text = self._index.passages[number]
            title, _, body = text.partition("\n")
            lines = [*enumerate(unwrapped(body.lstrip()).split("\n"), first_line), (1, title)] if gives(text) else []
            for line, said in lines:
                if said and gives(said):
                    shortest = next((sentence for sentence, _ in sentences(said) if gives(sentence)), said)
                    yield Passage(file, line, without_markup(shortest))

    def nearest(self, places: Iterable[Passage], question: str) -> Passage | None:
        """Choose the place that shares the rarest terms with the question."""
        index = self._index
        asked = terms(question, index.language)

        def weight(place: Passage) -> float:
            shared = asked & terms(place.text, index.language)
            return math.fsum(rarity(len(index.holders(term)), len(index.passages)) for term in shared)

        return max(places, key=weight, default=None)

    def places_further_down(self, ranking: Sequence[int], answer: Sequence[Wording]) -> Iterator[Passage]:
        """A common word or a figure stands all over a vault, so it counts only near the head of the ranking."""
        for wording in answer:
            holders = self._holders(wording)
            depth = int(_BY_CHANCE * len(self._index.passages) / max(len(holders), 1))
            numbers = list(ranking[: min(depth, _DEEPEST)])
            if not wording.figures and len(holders) <= _RARE:
                numbers += sorted(holders.difference(numbers))
            yield from self.places(numbers, [wording])

    def _holders(self, wording: Wording) -> set[int]:
        """Give the passages that have all of its terms."""
        of_terms = [set(self._index.holders(term)) for term in wording.terms]
        return set.intersection(*of_terms) if of_terms else set(range(len(self._index.passages)))


def _passages(document: Document) -> Iterator[Passage]:
    """Each opens with its file's title on a line of its own, since a paragraph seldom repeats its subject."""
    title, above = " ".join(document.title.split()), document.head.count("\n")
    for file, line, text in as_paragraphs(document.path, document.body):
        yield Passage(file, above + line, f"{title}\n{text}")
