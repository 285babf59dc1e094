"""Which pages each note mentions literally."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from wikiprobe.parse.document import Document
from wikiprobe.text.matching import NameMatcher, long_enough
from wikiprobe.text.names import fold
from wikiprobe.text.paths import index_by
from wikiprobe.text.urls import without_urls


def find_mentions(pages: Sequence[Document], notes: Iterable[Document], min_alias: int) -> dict[str, list[int]]:
    bearers: dict[str, list[int]] = {}
    for number, page in enumerate(pages):
        for name in page.names:
            if long_enough(name, min_alias):
                bearers.setdefault(name, []).append(number)
    matcher = NameMatcher(bearers)
    return {
        note.path: sorted({page for name in matcher.found_in(without_urls(note.body)) for page in bearers[name]})
        for note in notes
    }


def notes_naming(names: Collection[str], notes: Iterable[Document]) -> dict[str, list[str]]:
    """Give each name with the notes that hold it, in any case and with hyphens for spaces."""
    spellings = {fold(name): name for name in names}
    matcher = NameMatcher(spellings)
    found = ((note.path, matcher.found_in(without_urls(note.body).lower().replace("-", " "))) for note in notes)
    return index_by((spellings[name], path) for path, held in found for name in held)
