"""Which pages each note mentions literally."""

from __future__ import annotations

from functools import lru_cache

from wikiprobe.text.matching import NameMatcher, long_enough
from wikiprobe.text.urls import without_urls
from wikiprobe.vault.model import Vault


@lru_cache(maxsize=1)  # the report asks twice
def mentioned_pages(vault: Vault, min_alias: int) -> dict[str, list[int]]:
    """Each note that could be read -> the numbers of the pages it mentions."""
    bearers: dict[str, list[int]] = {}
    for number, page in enumerate(vault.pages):
        for name in page.names:
            if long_enough(name, min_alias):
                bearers.setdefault(name, []).append(number)
    matcher = NameMatcher(bearers)
    return {
        note.path: sorted({page for name in matcher.first_offsets(without_urls(note.body)) for page in bearers[name]})
        for note in vault.notes.readable("searching notes")
    }
