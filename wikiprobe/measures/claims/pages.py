"""What a page claims, which notes it answers to, and which notes stand in for them in the control."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Specific
from wikiprobe.vault.document import Document
from wikiprobe.vault.model import Vault
from wikiprobe.vault.prose import prose


def note_lengths(vault: Vault) -> dict[str, int]:
    """Of the notes that can be read and hold anything."""
    return {note.path: len(note.body) for note in vault.notes.readable() if note.body and not note.body.isspace()}


def readable_origins(vault: Vault, lengths: Mapping[str, int]) -> dict[str, list[str]]:
    """A source page is a model's summary of a note, so it verifies nothing."""
    return {
        page.path: [note for note in vault.origins.notes_of_page(page.path) if note in lengths] for page in vault.pages
    }


def text_of_note(note: Document) -> str:
    """Its name and frontmatter too, which hold its title, author and date."""
    return f"{note.stem}\n{note.head}{note.body}"


def page_specifics(vault: Vault, page: Document) -> list[Specific]:
    return find_specifics(prose(page, link_text=False))


class Controls:
    def __init__(self, lengths: Mapping[str, int]) -> None:
        self._lengths = lengths
        self._ordered = sorted((length, path) for path, length in lengths.items())
        self._known: dict[tuple[str, ...], list[str]] = {}

    def instead_of(self, origins: Sequence[str]) -> list[str]:
        """For each origin the other note of the nearest length. Empty if there are not as many others."""
        key = tuple(origins)
        if key not in self._known:
            self._known[key] = self._choose(origins) if 2 * len(origins) <= len(self._ordered) else []
        return self._known[key]

    def _choose(self, origins: Sequence[str]) -> list[str]:
        own = set(origins)
        reach = 2 * len(origins)
        places = {bisect_left(self._ordered, (self._lengths[origin], origin)) for origin in origins}
        near, covered = [], 0
        for place in sorted(places):
            near += self._ordered[max(covered, place - reach) : place + reach]
            covered = place + reach
        free = [entry for entry in near if entry[1] not in own]
        chosen = []
        for origin in origins:
            length = self._lengths[origin]
            at = bisect_left(free, (length, ""))
            neighbours = [index for index in (at - 1, at) if 0 <= index < len(free)]
            chosen.append(free.pop(min(neighbours, key=lambda index: abs(free[index][0] - length)))[1])
        return chosen
