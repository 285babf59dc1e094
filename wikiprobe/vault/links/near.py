"""The pages that bear the very name of a dead link, which makes its status `near`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.text.names import fold, skeleton, without_hash_suffix
from wikiprobe.text.paths import MOST_CANDIDATES, Index, folder_of, index_by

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
        self._readings: dict[str, tuple[tuple[int, ...], str]] = {}
        self._ranked: dict[tuple[int, str, str], list[str]] = {}

    def guess(self, target: str) -> Guess | None:
        """`target` is without `.md`. `[[concepts/x]]` does not mean the source page x."""
        folder, slash, segment = target.rpartition("/")
        reading = self._readings.get(folder + slash)
        if reading is None:
            reading = self._readings[folder + slash] = self._read_folder(folder.split("/") if slash else [])
        groups, start_of_name = reading
        name = start_of_name + segment
        if guess := self._bearers(name, groups):
            return guess
        if start_of_name and (guess := self._bearers(segment, groups)):
            return Guess(guess.candidates, BY_LAST_SEGMENT)
        return None

    def _read_folder(self, segments: list[str]) -> tuple[tuple[int, ...], str]:
        """Where to look, and what is left once the folders are gone: a name may hold a slash itself."""
        folders = list(takewhile(self._folders.__contains__, map(str.lower, segments)))
        groups = (0, 1) if not folders else (0,) if self._source_folders.isdisjoint(folders) else (1, 0)
        return groups, "".join(segment + "/" for segment in segments[len(folders) :])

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
        if (group, part) not in self._indexes:
            named = ((name, one.path) for one in self._groups[group] for name in _names(one, part, group == 1))
            self._indexes[group, part] = index_by((_key(name), path) for name, path in named)
        return self._indexes[group, part]


def _names(document: Document, part: str, is_source_page: bool) -> list[str]:
    if part == "stem":
        return [document.stem, without_hash_suffix(document.stem)] if is_source_page else [document.stem]
    return [document.title] if part == "title" else document.aliases


def _folder_names(documents: Sequence[Document]) -> set[str]:
    return {name for folder in {folder_of(d.path) for d in documents} for name in folder.lower().split("/")}


def _key(name: str) -> str:
    return skeleton(name) or fold(name)


def _likeness(one: str, other: str) -> float:
    """The share of pairs of adjacent characters that the two have in common."""
    pairs, other_pairs = set(zip(one, one[1:])), set(zip(other, other[1:]))
    return len(pairs & other_pairs) / (len(pairs | other_pairs) or 1)
