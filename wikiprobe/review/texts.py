"""The notes and pages that a review rests on, and the passages of them that bear on a sentence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from heapq import nlargest
from itertools import chain

from wikiprobe.text.languages import Language
from wikiprobe.text.passages import Passage, PassageIndex, as_paragraphs, as_sentences
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.terms import terms
from wikiprobe.vault.model import Vault

_MOST_NOTES = 8
_CANDIDATES = 12
_BEFORE_THE_OPENING = 3


def text_of_note(vault: Vault, path: str) -> str:
    note = vault.notes.read(path)
    return note.text if note else ""


class Texts:
    """Texts by their names. Each is read and indexed when it is first needed."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self.read = cache(read)
        self.language = cache(lambda name: Language.of(self.read(name)))
        self._index = cache(lambda name: PassageIndex(as_paragraphs(name, self.read(name))))
        self._terms = cache(lambda name: terms(self.read(name)))
        self._sentences = cache(lambda name: {one.text.casefold(): one for one in as_sentences(name, self.read(name))})
        self._squashed = cache(lambda name: {squashed(one.text): one.text for one in self._sentences(name).values()})

    def sentence_around(self, quoted: Passage) -> str:
        """Give the sentence in which these words stand, or the words themselves if they run over its end."""
        words = squashed(quoted.text)
        return next((text for whole, text in self._squashed(quoted.file).items() if words in whole), quoted.text)

    def have_the_sentence(self, sentence: str, names: Sequence[str]) -> bool:
        """Only a whole sentence counts, since a part of one may start just after a `not`."""
        return any(sentence.casefold() in self._sentences(name) for name in names)

    def are_in_another_language(self, sentence: str, names: Sequence[str]) -> bool:
        return not Language.of(sentence).can_be_compared(map(self.language, names[:_MOST_NOTES]))

    def passages(self, sentence: str, names: Sequence[str], room: int) -> list[Passage]:
        """Choose up to `room` characters that bear on a sentence, and give them in the order of their texts."""
        wanted = terms(sentence)
        if len(names) > _MOST_NOTES:
            names = nlargest(_MOST_NOTES, names, key=lambda name: len(wanted & self._terms(name)))
        indexes = list(map(self._index, names))
        index = indexes[0] if len(indexes) == 1 else PassageIndex(chain(*(_best(one, wanted) for one in indexes)))
        best = _best(index, wanted)
        # The opening of a note says what it is about. Where no words are shared, it is all that there is to show.
        opening = self._index(best[0].file if best else names[0]).passages[:_CANDIDATES] if names else []
        chosen = set()
        for passage in dict.fromkeys([*best[:_BEFORE_THE_OPENING], *opening[:1], *best, *opening]):
            if len(passage.text) <= room and passage.text.strip():
                chosen.add(passage)
                room -= len(passage.text)
        return [one for name in names for one in self._in_order(name, chosen)]

    def _in_order(self, name: str, passages: set[Passage]) -> list[Passage]:
        own = [passage for passage in passages if passage.file == name]
        return sorted(own, key=lambda passage: (passage.line, self.read(name).find(passage.text)))


def _best(index: PassageIndex, wanted: set[str]) -> list[Passage]:
    return [index.passages[number] for number in index.cover_then_ranked(wanted, _CANDIDATES)]
