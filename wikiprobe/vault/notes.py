"""The owner's notes. They can be far larger than the wiki, so only so much of their text is kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wikiprobe.progress import progress
from wikiprobe.text.names import fold, stem_of
from wikiprobe.vault.document import Document, once
from wikiprobe.vault.paths import Index, index_by
from wikiprobe.vault.store import Store

_KEPT_CHARACTERS = 24_000_000


class Notes:
    def __init__(self, store: Store, paths: Sequence[str]) -> None:
        self.paths = paths
        self._store = store
        self._kept: dict[str, Document] = {}
        self._room = _KEPT_CHARACTERS
        self._aliases: dict[str, list[str]] = {}  # of each note that has been opened
        self._titles: dict[str, list[str]] = {}

    def __len__(self) -> int:
        return len(self.paths)

    def __contains__(self, path: object) -> bool:
        return path in self._members

    @once
    def _members(self) -> frozenset[str]:
        return frozenset(self.paths)

    def read(self, path: str, *, keep: bool = True) -> Document | None:
        """None for a PDF, and for a file that had to be skipped."""
        note = self._kept.get(path)
        if note is None:
            self._aliases[path] = []
            if path.lower().endswith(".pdf") or (note := self._store.document(path)) is None:
                return None
            self._aliases[path], self._titles[path] = note.aliases, note.field("title")
            if keep and len(note.body) <= self._room:
                self._room -= len(note.body)
                self._kept[path] = note
        return note

    def readable(self, label: str = "reading notes") -> Iterator[Document]:
        """For one pass over all notes, so none is kept."""
        return (note for path in progress(self.paths, label) if (note := self.read(path, keep=False)))

    @once
    def by_name(self) -> Index:
        """Folded stem, alias or declared title -> notes."""
        self._read_the_rest()
        return index_by(
            (fold(name), path)
            for path in self.paths
            for name in (stem_of(path), *self._aliases[path], *self._titles.get(path, ()))
        )

    def called(self, name: str) -> list[str]:
        """The notes with this stem when folded, else with this alias."""
        key = fold(name)
        return self._by_stem.get(key) or self._by_alias.get(key, [])

    @once
    def _by_stem(self) -> Index:
        return index_by((fold(stem_of(path)), path) for path in self.paths)

    @once
    def _by_alias(self) -> Index:
        self._read_the_rest()
        return index_by((fold(alias), path) for path in self.paths for alias in self._aliases[path])

    @property
    def were_read(self) -> bool:
        return bool(self._aliases)

    def sha256(self) -> str:
        self._read_the_rest()
        return self._store.hash_of(self.paths)

    def _read_the_rest(self) -> None:
        for path in progress([path for path in self.paths if path not in self._aliases], "reading notes"):
            self.read(path, keep=False)
