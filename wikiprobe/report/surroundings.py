"""The sentence at a place in a page, and the passage of the page's notes that is nearest to it."""

from __future__ import annotations

from functools import lru_cache

from wikiprobe.framework.actions import Location
from wikiprobe.text.passages import PassageIndex, as_paragraphs
from wikiprobe.text.phrases import shorten
from wikiprobe.text.sentences import sentences
from wikiprobe.text.terms import terms
from wikiprobe.vault.model import Vault

_LONGEST = 400  # characters
_MOST_NOTES = 20


class Surroundings:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._passages = lru_cache(maxsize=10 * _MOST_NOTES)(self._index)

    def sentence(self, place: Location) -> str:
        """Give the sentence that holds the place's text, or else its line. A place that is a whole file has none."""
        if place.sentence:
            return place.sentence
        document = self._vault.document_at(place.file) if place.line else None
        line = document.text_of_line(place.line or 0).strip() if document else ""
        wanted = (place.text or "")[:40]
        if wanted and (at := line.find(wanted)) >= 0:
            near = line[max(at - _LONGEST // 2, 0) : at + _LONGEST]
            return shorten(next((sentence for sentence, _ in sentences(near) if wanted in sentence), near), _LONGEST)
        return "" if place.line == 1 else shorten(line[: 2 * _LONGEST], _LONGEST)

    def in_the_notes(self, place: Location, sentence: str) -> Location | None:
        asked, covers = terms(f"{place.text} {sentence}"), []
        for index in map(self._passages, self._vault.origins.notes_behind(place.file)[:_MOST_NOTES]):
            share, numbers = index.cover(asked)
            covers += [(share, index.passages[number]) for number in numbers[:1]]
        nearest = max(covers)[1] if covers else None
        return Location(nearest.file, nearest.line, nearest.text.strip()) if nearest else None

    def _index(self, path: str) -> PassageIndex:
        note = self._vault.notes.read(path)
        return PassageIndex(as_paragraphs(path, "\n" * note.head.count("\n") + note.body if note else ""))
