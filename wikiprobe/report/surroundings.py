"""The sentence at a place in a page, and the passage of the page's notes that is nearest to it."""

from __future__ import annotations

from functools import lru_cache

from wikiprobe.framework.actions import Location
from wikiprobe.text.passages import Passages
from wikiprobe.text.phrases import shorten
from wikiprobe.text.sentences import sentences
from wikiprobe.vault.model import Vault

_LONGEST = 400  # characters
_MOST_NOTES = 20


class Surroundings:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._passages = lru_cache(maxsize=10 * _MOST_NOTES)(self._index)

    def sentence(self, place: Location) -> str:
        """The one that holds the place's text, else the whole line. Empty where the place is the whole file."""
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
        best, found = 0.0, None
        for path in self._vault.origins.notes_behind(place.file)[:_MOST_NOTES]:
            nearest = self._passages(path).nearest(f"{place.text} {sentence}")
            if nearest and nearest.terms > best and (note := self._vault.notes.read(path)):
                text = note.body[nearest.start : nearest.end]
                best, found = (
                    nearest.terms,
                    Location(path, note.line_at(nearest.end - len(text.lstrip())), text.strip()),
                )
        return found

    def _index(self, path: str) -> Passages:
        note = self._vault.notes.read(path)
        return Passages(note.body if note else "")
