"""From a page's provenance to a source page to a note."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from wikiprobe.text.names import fold, last_segment, nfc, skeleton, stem_of, without_hash_suffix, without_md
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document, once
from wikiprobe.vault.options import VaultOptions
from wikiprobe.vault.plugin import path_fingerprint
from wikiprobe.vault.resolver import Index, PathIndex, index_by

NOTE, SOURCE_PAGE, UNRESOLVED = "note", "source page", "unresolved"
SOURCE_FIELDS = ("source_file", "source_path", "source", "sources")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|web:")
_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/")


class Origin(NamedTuple):
    kind: str
    name: str  # a path, or an unresolved entry's folded text


def entries(values: Iterable[str]) -> Iterator[str]:
    """What the values of a provenance field point at, without link syntax."""
    for value in values:
        if "[[" in value and (inner := markdown.WIKILINK.findall(value)):
            targets = [markdown.link_target(link.partition("|")[0]) for link in inner]
        elif "](" in value and (links := list(markdown.markdown_links(value))):
            targets = [destination if _URL.match(destination) else _decoded(destination) for *_, destination in links]
        else:
            targets = [value]
        yield from (target.replace("\\", "/") for target in targets if target)


def _decoded(destination: str) -> str:
    return nfc(unquote(destination.removeprefix("file://").partition("#")[0]))


class Origins:
    def __init__(
        self,
        pages: Sequence[Document],
        source_pages: Sequence[Document],
        note_files: Sequence[str],
        note_folders: Sequence[str],
        options: VaultOptions,
    ) -> None:
        self._pages = pages
        self._source_pages = source_pages
        self._note_folders = note_folders
        self._options = options
        self._note_paths = PathIndex(note_files)
        self._source_paths = PathIndex(page.path for page in source_pages)
        self._notes_by_name = _name_indexes([(path, [stem_of(path), last_segment(path)]) for path in note_files])
        self._known: dict[tuple[str, str], list[tuple[str, Origin | None]]] = {}

    @once
    def note_of(self) -> dict[str, str | None]:
        """Source page -> its note."""
        return {page.path: self._find_note(page) for page in self._source_pages}

    @once
    def of_page(self) -> dict[str, frozenset[Origin]]:
        return {page.path: frozenset([origin for _, origin in self.listed_by(page) if origin]) for page in self._pages}

    @once
    def ingested(self) -> frozenset[str]:
        listed = {origin.name for origins in self.of_page.values() for origin in origins if origin.kind == NOTE}
        return frozenset(listed.union(note for note in self.note_of.values() if note))

    def notes_of_page(self, path: str) -> list[str]:
        return sorted(origin.name for origin in self.of_page[path] if origin.kind == NOTE)

    def listed_by(self, page: Document) -> list[tuple[str, Origin | None]]:
        """Each entry of a page's provenance with its origin; None for a stub's referrer."""
        folder = page.path.rpartition("/")[0]
        found = []
        for value in page.field(self._options.provenance_field):
            known = self._known.get((value, folder))
            if known is None:
                known = self._known[value, folder] = [(entry, self.origin(entry, folder)) for entry in entries([value])]
            found += known
        return found

    def named_by(self, source_page: Document) -> tuple[str, list[str]]:
        """A source page's source field and its entries."""
        for field in (self._options.source_field,) if self._options.source_field else SOURCE_FIELDS:
            if named := list(entries(source_page.field(field))):
                return field, named
        return "", []

    def origin(self, entry: str, folder: str) -> Origin | None:
        """What one entry, written in a file in `folder`, stands for. None if it names a page."""
        if _URL.match(entry):
            return Origin(UNRESOLVED, fold(entry))
        if "/" in entry:
            if origin := self._single(self._source_paths.matches(entry, folder)):
                return origin
            if self._page_paths.matches(entry, folder):
                return None
        if note := self._note_at(entry, folder, bare_too=not self._source_pages):
            return Origin(NOTE, note)
        name = without_md(last_segment(entry))
        for level, key in enumerate(_keys(name)):
            for indexes in (self._sources_by_name, self._notes_by_name):
                if origin := self._single(indexes[level].get(key, [])):
                    return origin
        if origin := self._single(self._sources_by_title.get(fold(name), [])):
            return origin
        if fold(name) in self._page_names:
            return None
        return Origin(UNRESOLVED, fold(name if _ABSOLUTE.match(entry) else without_md(entry)) or entry)

    def _single(self, paths: list[str]) -> Origin | None:
        """The origin that these source pages or notes stand for, unless they disagree."""
        origins = set()
        for path in paths:
            note = self.note_of.get(path, path)
            origins.add(Origin(NOTE, note) if note else Origin(SOURCE_PAGE, path))
        return origins.pop() if len(origins) == 1 else None

    def _note_at(self, entry: str, folder: str, *, bare_too: bool) -> str | None:
        """By its path: from the vault's root, a notes folder or the naming file, or by the longest tail."""
        if "/" not in entry and not bare_too:
            return None
        if "./" in entry and (found := self._note_paths.matches(entry, folder)):
            return found[0]
        segments = [segment for segment in posixpath.normpath(entry).split("/") if segment not in ("", "..")][-64:]
        shortest = 1 if len(segments) == 1 or _ABSOLUTE.match(entry) else 2
        for length in range(len(segments), shortest - 1, -1):
            tail = "/".join(segments[-length:])
            for base in ("", *self._note_folders):
                if found := self._note_paths.from_root(f"{base}/{tail}"):
                    return found[0]
            if found := self._note_paths.by_tail(tail):
                return found[0] if len(found) == 1 else None
        return None

    def _find_note(self, page: Document) -> str | None:
        field, named = self.named_by(page)
        own = skeleton(without_hash_suffix(page.stem))
        matching = [entry for entry in named if skeleton(without_md(last_segment(entry))) == own]
        namesake = self._namesake(page.stem, own)
        # When the plugin merges a source page it drops `source_file`, and `sources` then lists the *other* notes.
        if namesake and field == "sources" and not matching and not self._options.source_field:
            return namesake
        for entry in (matching or named)[:1]:
            if not _URL.match(entry) or entry.startswith("file://"):
                path = _decoded(entry) if entry.startswith("file://") else entry
                if note := self._note_at(path, page.path.rpartition("/")[0], bare_too=True) or self._note_named(path):
                    return note
        return namesake

    def _note_named(self, entry: str) -> str | None:
        for index, key in zip(self._notes_by_name, _keys(without_md(last_segment(entry)))):
            if len(found := index.get(key, [])) == 1:
                return found[0]
        return None

    def _namesake(self, stem: str, key: str) -> str | None:
        found = self._notes_by_name[2].get(key, [])
        if len(found) > 1:
            found = [path for path in found if stem.endswith("_" + path_fingerprint(path))]
        return found[0] if len(found) == 1 else None

    @once
    def _sources_by_name(self) -> list[Index]:
        return _name_indexes([(page.path, [page.stem]) for page in self._source_pages])

    @once
    def _sources_by_title(self) -> Index:
        return index_by((fold(name), page.path) for page in self._source_pages for name in page.names)

    @once
    def _page_paths(self) -> PathIndex:
        return PathIndex(page.path for page in self._pages)

    @once
    def _page_names(self) -> set[str]:
        return {fold(name) for page in self._pages for name in (page.stem, *page.aliases)}


def _keys(name: str) -> tuple[str, str, str]:
    """From strict to lenient: folded, also without a hash suffix, also without punctuation."""
    plain = without_hash_suffix(name)
    return fold(name), fold(plain), skeleton(plain)


def _name_indexes(files: list[tuple[str, list[str]]]) -> list[Index]:
    keyed = [(_keys(without_md(name)), path) for path, names in files for name in names]
    return [index_by((keys[level], path) for keys, path in keyed) for level in range(3)]
