"""Match each original page to the closest derived page by slug, title or alias."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz import process

from wikiprobe.probes.fidelity.corpus import Page
from wikiprobe.progress import progress
from wikiprobe.text.names import fold

_SLUG, _TITLE, _ALIAS = range(3)
_MOST_NAMESAKES = 50
LEAST_RATIO = 0.8
_LONGEST = 199  # from 200 characters on, difflib ignores the common ones
_MOST_TRIED = 100
_BATCH = 128
_ROUNDING = 1e-4  # rapidfuzz's ratios are per cent, in single precision


class Match(NamedTuple):
    page: Page
    ratio: float  # 1 for names that are equal when folded


def match_pages(originals: Sequence[Page], derived: Sequence[Page]) -> list[Match | None]:
    index = _Index(derived)
    similar = closest_names((name for page in originals if not index.knows(page) for name in _names(page)), index.names)
    return [index.closest(page, similar) for page in originals]


def _names(page: Page) -> dict[str, int]:
    """Map each of the page's folded names to the strongest role that it has."""
    document = page.document
    roles = dict.fromkeys(map(fold, document.aliases), _ALIAS)
    roles.update({fold(document.title): _TITLE, fold(document.stem): _SLUG})
    roles.pop("", None)
    return roles


class _Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._by_id = {page.id: page for page in pages}
        self.names: dict[str, list[tuple[int, Page]]] = {}
        for page in pages:
            for name, role in _names(page).items():
                self.names.setdefault(name, []).append((role, page))
        for namesakes in self.names.values():
            namesakes.sort(key=lambda namesake: namesake[0])
            del namesakes[_MOST_NAMESAKES:]

    def knows(self, page: Page) -> bool:
        return page.id in self._by_id or any(name in self.names for name in _names(page))

    def closest(self, page: Page, similar: Mapping[str, tuple[float, str]]) -> Match | None:
        if page.id in self._by_id:
            return Match(self._by_id[page.id], 1.0)
        names = _names(page)
        found = [(1.0, name, role) for name, role in names.items() if name in self.names]
        found = found or [(*similar[name], role) for name, role in names.items() if name in similar]
        # Stems repeat and aliases are handed out freely. Of equal names a slug beats a title, and a title an alias;
        # then the page that holds more of the concepts is the one that was meant.
        ranked = [
            ((-ratio, role + other_role, -len(page.concepts & other.concepts), other.path), Match(other, ratio))
            for ratio, name, role in found
            for other_role, other in self.names[name]
        ]
        return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def closest_names(names: Iterable[str], among: Iterable[str]) -> dict[str, tuple[float, str]]:
    """Find each name's best difflib ratio and the name that gives it, if that reaches 0.8.

    rapidfuzz's ratio counts the longest common subsequence, so it is a ceiling on difflib's, and far quicker.
    """
    wanted, others = (
        sorted({name for name in side if len(name) <= _LONGEST}, key=lambda name: (len(name), name))
        for side in (names, among)
    )
    found: dict[str, tuple[float, str]] = {}
    for start in progress(range(0, len(wanted), _BATCH), "matching names"):
        batch = wanted[start : start + _BATCH]
        for name, row in zip(batch, process.cdist(batch, others, score_cutoff=100 * LEAST_RATIO - _ROUNDING)):
            for number in sorted(row.nonzero()[0], key=lambda number: -row[number])[:_MOST_TRIED]:
                best = found[name][0] if name in found else 0
                if row[number] <= 100 * best + _ROUNDING:
                    break
                ratio = SequenceMatcher(None, name, others[number]).ratio()
                if ratio >= LEAST_RATIO and ratio > best:
                    found[name] = ratio, others[number]
    return found
