"""From a link's target to the file it opens, or to the pages it probably meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Callable, NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.text.names import fold, llmwiki_slug, without_md
from wikiprobe.text.paths import MOST_CANDIDATES, Index, PathIndex, folder_of, index_by
from wikiprobe.vault.links.addresses import Addresses
from wikiprobe.vault.links.near import NearNames

EXACT, LOOSE, NEAR, MISSING = "exact", "loose", "near", "missing"
DEFAULT, OBSIDIAN, WEB = LINK_RULES = ("default", "obsidian", "web")


class Resolution:
    """What a link leads to."""

    path: str | None = None  # the file or folder that a live link opens
    status: str
    candidates: tuple[str, ...]  # what a near link may mean, best first; what else an ambiguous link could open
    via: str | None  # what a near link's candidates rest on: near.BY_NAME, BY_ALIAS or BY_LAST_SEGMENT

    @property
    def ambiguous(self) -> bool:
        return self.path is not None and bool(self.candidates)


class _Live(Resolution):
    via = None

    def __init__(self, status: str, path: str, others: tuple[str, ...] = ()) -> None:
        self.status, self.path, self.candidates = status, path, others


class _Dead(Resolution):
    """Looks for candidates only when asked: that takes as long as resolving all the links."""

    def __init__(self, target: str, near: NearNames) -> None:
        self._target, self._near = target, near

    def __getattr__(self, name: str) -> object:
        if name not in ("status", "candidates", "via"):
            raise AttributeError(name)
        guess = self._near.guess(without_md(self._target))
        self.status, self.candidates, self.via = (NEAR, *guess) if guess else (MISSING, (), None)
        return getattr(self, name)


class _Match(NamedTuple):
    """The files that fit a target equally well, whichever folder it is written in."""

    status: str
    ranked: list[str]
    first_in_folder: dict[str, str]


class Resolver:
    def __init__(
        self,
        files: Iterable[str],
        in_wiki: frozenset[str],
        pages: Sequence[Document],
        source_pages: Sequence[Document],
        notes_called: Callable[[str], list[str]],
        addresses: Addresses,
        *,
        rules: str,
        llmwiki: bool,
        by_title: bool = False,
    ) -> None:
        self.paths = PathIndex(files)
        self._in_wiki = in_wiki
        self._groups = (pages, source_pages)
        self._notes_called = notes_called
        self.addresses = addresses
        self._obsidian, self._web = rules == OBSIDIAN, rules == WEB
        self._llmwiki = llmwiki
        self._by_title = by_title
        self._dead: dict[str, Resolution] = {}
        self._ambiguous: dict[tuple[str, bool], _Match] = {}  # thousands of folders may each link to their own README

    def resolve(self, target: str, folder: str, *, from_wiki: bool = True, is_wikilink: bool = True) -> Resolution:
        """`folder` is that of the linking file."""
        if is_wikilink:
            resolution = self._live(target, folder, from_wiki) or self._beyond_obsidian(target, folder)
        else:
            resolution = self._by_address(target, folder, from_wiki)
        if resolution is None and target not in self._dead:
            self._dead[target] = _Dead(target, self.near)
        return resolution or self._dead[target]

    def _by_address(self, target: str, folder: str, from_wiki: bool) -> Resolution | None:
        """A Markdown link means the file at that path from its own folder, whatever namesakes there are."""
        by_name = None if self._web and from_wiki else self._live(target, folder, from_wiki)
        if by_name and by_name.ambiguous and len(beside := self.paths.from_root(f"{folder}/{target}")) == 1:
            return _Live(EXACT, beside[0])
        if by_name:
            return by_name
        path = self.addresses.open(target, folder)
        return _Live(EXACT, path) if path else None

    def _beyond_obsidian(self, target: str, folder: str) -> Resolution | None:
        """A wikilink may give the path of a folder with a front page, or of a file that Obsidian does not see."""
        if self._obsidian or "/" not in target or not self.addresses.may_be_unlisted(target):
            return None
        starts = ("",) if target.startswith(("/", "./", "../")) else ("", "/")
        written = (start + target + suffix for start in starts for suffix in (".md", ""))
        path = next(filter(None, (self.addresses.open(address, folder) for address in written)), None)
        return _Live(LOOSE, path) if path and not path.endswith("/") else None

    def _live(self, target: str, folder: str, from_wiki: bool) -> Resolution | None:
        """None for a dead link."""
        match = self._ambiguous.get((target, from_wiki))
        if match is None:
            status, paths = self._match(target, folder, from_wiki)
            if len(paths) < 2:
                return _Live(status, paths[0]) if paths else None
            match = self._rank(status, paths, target)
            if "./" not in target:
                self._ambiguous[target, from_wiki] = match
        return self._choose(match, folder)

    def _match(self, target: str, folder: str, from_wiki: bool) -> tuple[str, list[str]]:
        exact = self.paths.matches(target, folder)
        if self._obsidian or (len(exact) == 1 and (exact[0] in self._in_wiki) == from_wiki):
            return EXACT, exact
        if exact and (at_home := [path for path in exact if (path in self._in_wiki) == from_wiki]):
            return EXACT, at_home
        name = without_md(target)
        if loose := self._loose(name) if from_wiki else self._notes_called(name):
            return LOOSE, loose
        return (EXACT, exact) if exact or from_wiki else (LOOSE, self._loose(name))

    def _rank(self, status: str, paths: list[str], target: str) -> _Match:
        from_root, kinds = self.paths.from_root(target), self._kinds
        ranked = sorted(paths, key=lambda path: (path not in from_root, kinds.get(path, 2), len(path), path))
        if ranked[0] in from_root:
            return _Match(status, ranked, {})
        # `a/b.md` is in reach of the folder that holds it, and of the one from which the target is its path.
        depth = target.count("/") + 1 if status == EXACT else 1
        nearby = {folder_of(path): path for path in reversed(ranked)}
        nearby.update({"/".join(path.split("/")[:-depth]): path for path in reversed(ranked)})
        return _Match(status, ranked, nearby)

    @staticmethod
    def _choose(match: _Match, folder: str) -> Resolution:
        best = match.first_in_folder.get(folder, match.ranked[0])
        others = [path for path in match.ranked[: MOST_CANDIDATES + 1] if path != best]
        return _Live(match.status, best, tuple(others[:MOST_CANDIDATES]))

    def _loose(self, name: str) -> list[str]:
        for key, indexes in self._loose_indexes:
            wanted = key(name)
            for index in indexes:
                if wanted in index:
                    return index[wanted]
        return []

    @cached_property
    def _loose_indexes(self) -> list[tuple[Callable[[str], str], list[Index]]]:
        """In order of preference. A page's own stem beats another page's alias: models hand out aliases freely."""
        named = []
        for group in self._groups:
            named.append([(document.stem, document.path) for document in group])
            if self._by_title:
                named.append([(document.title, document.path) for document in group])
            named.append([(alias, document.path) for document in group for alias in document.aliases])
        keys = [fold, llmwiki_slug] if self._llmwiki else [fold]
        return [(key, [index_by((key(name), path) for name, path in pairs) for pairs in named]) for key in keys]

    @cached_property
    def _kinds(self) -> dict[str, int]:
        return {document.path: kind for kind, group in enumerate(self._groups) for document in group}

    @cached_property
    def near(self) -> NearNames:
        return NearNames(*self._groups)
