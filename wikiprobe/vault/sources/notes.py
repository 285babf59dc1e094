"""The owner's notes. They can be far larger than the wiki, so past a limit a note is read again each time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from wikiprobe.parse.document import Document
from wikiprobe.progress import progress
from wikiprobe.text.names import fold
from wikiprobe.text.paths import Index, needs_conversion
from wikiprobe.vault.files.store import FileRecord, Store
from wikiprobe.vault.sources.note_finder import NoteFinder

_KEPT_CHARACTERS = 24_000_000
_TELLING_FIELDS = 120  # characters


def is_empty_note(note: Document) -> bool:
    """Its fields may be all that it has to say, as for a contact or a book."""
    return note.is_blank and len(note.head) < _TELLING_FIELDS and len(note.headings) < 2


class Notes:
    def __init__(self, store: Store, paths: Sequence[str]) -> None:
        self.paths = paths
        self._store = store
        self._kept: dict[str, Document] = {}
        self._room = _KEPT_CHARACTERS
        self._aliases: dict[str, list[str]] = {}  # Each note that has been opened is a key.
        self._titles: dict[str, list[str]] = {}
        self._lengths: dict[str, int] = {}
        self._with_text: set[str] = set()

    def __len__(self) -> int:
        return len(self.paths)

    def __contains__(self, path: object) -> bool:
        return path in self._members

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.paths)

    def read(self, path: str) -> Document | None:
        """Give None for a file that had to be skipped, and for a PDF without text."""
        note = self._kept.get(path)
        if note is None:
            self._aliases[path] = []
            note = self._store.document(path)
            if note is None:
                return None
            self._aliases[path], self._titles[path] = note.aliases, note.field("title")
            self._lengths[path] = 0 if note.body.isspace() else len(note.body)
            if not is_empty_note(note):
                self._with_text.add(path)
            if len(note.body) <= self._room:
                self._room -= len(note.body)
                self._kept[path] = note
        return note

    def has_text(self, path: str) -> bool:
        if path not in self._aliases:
            self.read(path)
        return path in self._with_text

    def readable(self, label: str = "reading notes") -> Iterator[Document]:
        return (note for path in progress(self.paths, label) if (note := self.read(path)))

    def written_as_text(self) -> Iterator[Document]:
        """Yield the notes that can hold links and frontmatter. No PDF is converted for this."""
        return (note for path in progress(self._plain, "reading notes") if (note := self.read(path)))

    @cached_property
    def _plain(self) -> list[str]:
        return [path for path in self.paths if not needs_conversion(path)]

    @cached_property
    def finder(self) -> NoteFinder:
        return NoteFinder(self.paths, [], (), self._store)

    @cached_property
    def by_name(self) -> Index:
        """Map each folded stem, alias or declared title to the notes that bear it."""
        self.read_all()
        return self.finder.index_with(self._aliases, self._titles)

    def named_by(self, name: str) -> list[str]:
        """A dead link may bear the name of a note, or of the source page that ingesting it would make."""
        return self.by_name.get(name) or self.by_name.get(name.removeprefix("source ").removesuffix(" summary"), [])

    def called(self, name: str) -> list[str]:
        """Find the notes with this stem, or else with this alias."""
        key = fold(name)
        if found := self.finder.by_stem.get(key):
            return found
        return [path for path in self.by_name.get(key, []) if key in map(fold, self._aliases.get(path, ()))]

    def spelled_like(self, stem: str) -> list[str]:
        return self.finder.spelled_like(stem)

    def lengths(self) -> dict[str, int]:
        """Count the characters of each note that can be read and holds anything."""
        self._open(self.paths)
        return {path: self._lengths[path] for path in self.paths if self._lengths.get(path)}

    def opened(self) -> Collection[str]:
        """List the notes that can be read, the empty ones too."""
        self._open(self.paths)
        return self._lengths.keys()

    def records(self, *, converted: bool) -> dict[str, FileRecord]:
        """Say how reading went for each note that is written as text, and with `converted` for the others too."""
        paths = self.paths if converted else self._plain
        self._open(paths)
        return {path: self._store.record(path) for path in paths}

    def sha256(self) -> str:
        self.read_all()
        return self._store.hash_of(self.paths)

    def read_all(self) -> None:
        """Read each note that is written as text once, with a progress bar."""
        self._open(self._plain)

    def _open(self, paths: Sequence[str]) -> None:
        for path in progress([path for path in paths if path not in self._aliases], "reading notes"):
            self.read(path)
