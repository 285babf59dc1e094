"""From a link's target to the file it opens, or to the pages it probably meant."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from typing import Callable, NamedTuple

from wikiprobe.text.names import fold, last_segment, llmwiki_slug, skeleton, without_hash_suffix, without_md
from wikiprobe.vault.document import Document

EXACT, LOOSE, NEAR, MISSING = "exact", "loose", "near", "missing"
Index = dict[str, list[str]]
_MOST_CANDIDATES = 20


class Resolution(NamedTuple):
    status: str
    path: str | None = None  # the file that a live link opens
    candidates: tuple[str, ...] = ()  # what a near link may mean; what else an ambiguous link could open

    @property
    def ambiguous(self) -> bool:
        return self.path is not None and bool(self.candidates)


_MISSING = Resolution(MISSING)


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


class Resolver:
    def __init__(
        self,
        files: Iterable[str],
        in_wiki: frozenset[str],
        pages: Sequence[Document],
        source_pages: Sequence[Document],
        note_names: Callable[[], Index],
        *,
        obsidian: bool,
        llmwiki: bool,
    ) -> None:
        self.paths = PathIndex(files)
        self._in_wiki = in_wiki
        self._groups = (pages, source_pages)
        self._rank = {document.path: rank for rank, group in enumerate(self._groups) for document in group}
        self._source_folders = {last_segment(page.path.rpartition("/")[0]).lower() for page in source_pages}
        self._source_folders -= {last_segment(page.path.rpartition("/")[0]).lower() for page in pages}
        self._note_names = note_names
        self._obsidian = obsidian
        self._llmwiki = llmwiki
        self._indexes: dict[tuple[int, str, Callable[[str], str]], Index] = {}
        self._dead: dict[str, Resolution] = {}

    def resolve(self, target: str, folder: str, *, from_wiki: bool = True) -> Resolution:
        """`folder` is that of the linking file."""
        exact = self.paths.matches(target, folder)
        if self._obsidian:
            return self._choose(EXACT, exact, target, folder) if exact else self._resolve_dead(target)
        if at_home := [path for path in exact if (path in self._in_wiki) == from_wiki]:
            return self._choose(EXACT, at_home, target, folder)
        name = without_md(target)
        if loose := self._loose(name) if from_wiki else self._note_names().get(fold(name)):
            return self._choose(LOOSE, loose, target, folder)
        if exact:
            return self._choose(EXACT, exact, target, folder)
        if not from_wiki and (loose := self._loose(name)):
            return self._choose(LOOSE, loose, target, folder)
        return self._resolve_dead(target)

    def _choose(self, status: str, paths: list[str], target: str, folder: str) -> Resolution:
        if len(paths) == 1:
            return Resolution(status, paths[0])
        from_root = self.paths.from_root(target)
        from_folder = self.paths.from_root(f"{folder}/{target}")

        def preference(path: str) -> tuple[bool, bool, int, int, str]:
            nearby = path in from_folder or path.rpartition("/")[0] == folder
            return path not in from_root, not nearby, self._rank.get(path, 2), len(path), path

        best, *others = sorted(paths, key=preference)
        return Resolution(status, best, tuple(others[:_MOST_CANDIDATES]))

    def _loose(self, name: str) -> list[str]:
        """A page's own stem beats another page's alias: models hand out aliases freely."""
        for key in (fold, llmwiki_slug) if self._llmwiki else (fold,):
            wanted = key(name)
            for group in (0, 1):
                for part in ("stem", "aliases"):
                    if found := self._index(group, part, key).get(wanted):
                        return found
        return []

    def _resolve_dead(self, target: str) -> Resolution:
        resolution = self._dead.get(target)
        if resolution is None:
            candidates = self._near(without_md(target))
            resolution = self._dead[target] = Resolution(NEAR, None, candidates) if candidates else _MISSING
        return resolution

    def _near(self, name: str) -> tuple[str, ...]:
        """The pages that match most closely. `[[concepts/x]]` does not mean the source page x."""
        folder, _, segment = name.rpartition("/")
        groups = (0,) if folder else (0, 1)
        if last_segment(folder).lower() in self._source_folders:
            groups = (1, 0)
        # A name may hold a slash itself: `TCP/IP`, `concepts/TCP/IP`.
        spellings = dict.fromkeys([name, name.partition("/")[2] or name, segment or name])
        for group in groups:
            for key in (fold, skeleton):
                keys = [key(spelling) for spelling in spellings]
                for part in ("stem", "title", "aliases"):
                    index = self._index(group, part, key)
                    for wanted in keys:
                        if found := index.get(wanted):
                            return tuple(found[:_MOST_CANDIDATES])
        return ()

    def _index(self, group: int, part: str, key: Callable[[str], str]) -> Index:
        index = self._indexes.get((group, part, key))
        if index is None:
            documents = self._groups[group]
            if part == "aliases":
                pairs = [(key(alias), document.path) for document in documents for alias in document.aliases]
            elif part == "title":
                pairs = [(key(document.title), document.path) for document in documents]
            elif group == 1 and key is skeleton:
                pairs = [(key(without_hash_suffix(document.stem)), document.path) for document in documents]
            else:
                pairs = [(key(document.stem), document.path) for document in documents]
            index = self._indexes[group, part, key] = index_by(pairs)
        return index
