"""The pages that a dead link probably meant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.text.names import fold, skeleton, without_hash_suffix
from wikiprobe.vault.document import Document
from wikiprobe.vault.paths import MOST_CANDIDATES, Index, folder_of, index_by

# What the candidates rest on. Only the first is sure enough to rewrite a link by: models give a page the names of
# its neighbours as aliases, and the `IP` of `TCP/IP` is no page name behind a folder.
BY_NAME, BY_ALIAS, BY_LAST_SEGMENT = "name", "alias", "last segment"
_PARTS = {"stem": BY_NAME, "title": BY_NAME, "aliases": BY_ALIAS}
_USUAL_FOLDERS = ("wiki", "concepts", "entities", "sources", "", ".", "..")


class Guess(NamedTuple):
    candidates: tuple[str, ...]  # best first
    via: str


class NearNames:
    def __init__(self, pages: Sequence[Document], source_pages: Sequence[Document]) -> None:
        self._groups = (pages, source_pages)
        self._stems = {document.path: document.stem for group in self._groups for document in group}
        page_folders, source_folders = map(_folder_names, self._groups)
        self._source_folders = source_folders - page_folders
        self._folders = page_folders | source_folders | set(_USUAL_FOLDERS)
        self._indexes: dict[tuple[int, str], Index] = {}
        self._ranked: dict[tuple[int, str, str], list[str]] = {}

    def guess(self, target: str) -> Guess | None:
        """`target` is without `.md`. `[[concepts/x]]` does not mean the source page x."""
        segments = target.split("/")
        depth = next(
            (n for n, name in enumerate(segments[:-1]) if name.lower() not in self._folders), len(segments) - 1
        )
        groups: tuple[int, ...] = (0,) if depth else (0, 1)
        if not self._source_folders.isdisjoint(map(str.lower, segments[:depth])):
            groups = (1, 0)
        name = "/".join(segments[depth:])
        if guess := self._bearers(name, groups):
            return guess
        if name != segments[-1] and (guess := self._bearers(segments[-1], groups)):
            return Guess(guess.candidates, BY_LAST_SEGMENT)
        return None

    def _bearers(self, name: str, groups: tuple[int, ...]) -> Guess | None:
        key = _key(name)
        for group in groups:
            for part, via in _PARTS.items():
                if found := self._index(group, part).get(key):
                    return Guess(tuple(found if len(found) == 1 else self._best(found, name, group, part)), via)
        return None

    def _best(self, paths: list[str], name: str, group: int, part: str) -> list[str]:
        """Those spelled most like the name, else the ones whose own stem is most like it first."""
        key = _key(name)
        if (group, part, key) not in self._ranked:
            ranked = sorted(paths, key=lambda path: -_likeness(key, _key(self._stems[path])))
            self._ranked[group, part, key] = ranked[:MOST_CANDIDATES]
        ranked = self._ranked[group, part, key]
        return [path for path in ranked if fold(self._stems[path]) == fold(name)] or ranked

    def _index(self, group: int, part: str) -> Index:
        index = self._indexes.get((group, part))
        if index is None:
            documents = self._groups[group]
            if part == "aliases":
                names = [(alias, document.path) for document in documents for alias in document.aliases]
            else:
                names = [(getattr(document, part), document.path) for document in documents]
            if (group, part) == (1, "stem"):
                names = [(form, path) for stem, path in names for form in (stem, without_hash_suffix(stem))]
            index = self._indexes[group, part] = index_by([(_key(name), path) for name, path in names])
        return index


def _folder_names(documents: Sequence[Document]) -> set[str]:
    return {name for folder in {folder_of(d.path) for d in documents} for name in folder.lower().split("/")}


def _key(name: str) -> str:
    return skeleton(name) or fold(name)


def _likeness(one: str, other: str) -> float:
    """The share of pairs of adjacent characters that the two have in common."""
    pairs, other_pairs = set(zip(one, one[1:])), set(zip(other, other[1:]))
    return len(pairs & other_pairs) / (len(pairs | other_pairs) or 1)
