"""Match each original page to the closest derived page by slug, title or alias."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from wikiprobe.probes.fidelity.corpus import Page
from wikiprobe.progress import progress
from wikiprobe.text.names import fold
from wikiprobe.vault.document import once

if TYPE_CHECKING:
    from wikiprobe.probes.fidelity.similar_names import SimilarNames

_SLUG, _TITLE, _ALIAS = range(3)
_MOST_NAMESAKES = 50


class Match(NamedTuple):
    page: Page
    ratio: float  # 1 for names that are equal when folded


def match_pages(originals: Sequence[Page], derived: Sequence[Page]) -> list[Match | None]:
    index = _Index(derived)
    return [index.closest(page) for page in progress(originals, "matching pages")]


def _names(page: Page) -> dict[str, int]:
    """Folded name -> the strongest role that it has."""
    document = page.document
    roles = dict.fromkeys(map(fold, document.aliases), _ALIAS)
    roles.update({fold(document.title): _TITLE, fold(document.stem): _SLUG})
    roles.pop("", None)
    return roles


class _Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._by_id = {page.id: page for page in pages}
        self._by_name: dict[str, list[tuple[int, Page]]] = {}
        for page in pages:
            for name, role in _names(page).items():
                self._by_name.setdefault(name, []).append((role, page))
        for namesakes in self._by_name.values():
            namesakes.sort(key=lambda namesake: namesake[0])
            del namesakes[_MOST_NAMESAKES:]

    def closest(self, page: Page) -> Match | None:
        if page.id in self._by_id:
            return Match(self._by_id[page.id], 1.0)
        names = _names(page)
        found = [(1.0, name, role) for name, role in names.items() if name in self._by_name]
        found = found or [(*near, role) for name, role in names.items() if (near := self._similar.closest(name))]
        # Stems repeat and aliases are handed out freely. Of equal names a slug beats a title, and a title an alias;
        # then the page that holds more of the concepts is the one that was meant.
        ranked = [
            ((-ratio, role + other_role, -len(page.concepts & other.concepts), other.path), Match(other, ratio))
            for ratio, name, role in found
            for other_role, other in self._by_name[name]
        ]
        return min(ranked, key=lambda entry: entry[0])[1] if ranked else None

    @once
    def _similar(self) -> SimilarNames:
        from wikiprobe.probes.fidelity.similar_names import SimilarNames  # numpy is slow to import

        return SimilarNames(self._by_name)
