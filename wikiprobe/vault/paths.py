"""Finding files by a path or a name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from wikiprobe.text.names import without_md

Index = dict[str, list[str]]
MOST_CANDIDATES = 20


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def index_by(pairs: Iterable[tuple[str, str]]) -> Index:
    """Key -> paths. The pairs of one path come together."""
    index: Index = {}
    for key, path in pairs:
        if key:
            paths = index.get(key)
            if paths is None:
                index[key] = [path]
            elif paths[-1] != path:
                paths.append(path)
    return index


class PathIndex:
    """Obsidian's rule: case is ignored, `.md` is optional, and a tail of whole segments is enough."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._tails: Index = {}
        for path in paths:
            tail = without_md(path).lower()
            self._tails.setdefault("/" + tail, []).append(path)
            while tail:
                self._tails.setdefault(tail, []).append(path)
                tail = tail.partition("/")[2]

    def from_root(self, target: str) -> list[str]:
        return self.by_tail("/" + target.lstrip("/"))

    def by_tail(self, target: str) -> list[str]:
        key = target.lower()
        if key.endswith(".md"):
            found = [path for path in self._tails.get(key[:-3], ()) if path[-3:].lower() == ".md"]
            return found or self._tails.get(key, [])
        return self._tails.get(key, [])

    def matches(self, target: str, folder: str) -> list[str]:
        if target.startswith("/"):
            return self.from_root(target) or self.by_tail(target.lstrip("/"))
        if "./" in target and {".", ".."}.intersection(target.split("/")):
            return self.from_root(posixpath.normpath(posixpath.join(folder, target)))
        return self.by_tail(target)
