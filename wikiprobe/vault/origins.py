"""From a page's provenance to a source page to a note."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple
from urllib.parse import unquote

from wikiprobe.text.names import fold, last_segment, nfc, skeleton, without_hash_suffix, without_md
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document
from wikiprobe.vault.layout.folders import PAGE_FOLDER_HINTS
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.note_finder import ABSOLUTE_PATH, NoteFinder, name_indexes, name_keys
from wikiprobe.vault.paths import Index, PathIndex, folder_of, index_by

NOTE, SOURCE_PAGE, UNRESOLVED = "note", "source page", "unresolved"
SOURCE_FIELDS = ("source_file", "source_path", "source", "sources")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|web:")
# Of name_keys: source pages, then notes, by name with and without a hash suffix; only then without punctuation.
_SEARCH_ORDER = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (1, 2))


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
        self, pages: Sequence[Document], source_pages: Sequence[Document], notes: NoteFinder, options: VaultOptions
    ) -> None:
        self._pages = pages
        self._source_pages = source_pages
        self._notes = notes
        self._options = options
        self._source_paths = PathIndex(page.path for page in source_pages)
        self._listed = cache(self._list)  # the pages of one note list the same sources

    @cached_property
    def note_of(self) -> dict[str, str | None]:
        """Source page -> its note."""
        found = {page.path: self._find_note(page) for page in self._source_pages}
        # When the plugin merges into a source page it drops `source_file`, and `sources` then lists the notes that
        # were merged in. Those have source pages of their own, and this one still stands for its namesake.
        doubtful = {
            page.path: namesake
            for page in self._source_pages
            if self.named_by(page)[0] == "sources" and (namesake := self._notes.named(page.stem))
        }
        claims = Counter(doubtful.get(path, note) for path, note in found.items())
        return {path: doubtful[path] if path in doubtful and claims[note] else note for path, note in found.items()}

    @cached_property
    def of_page(self) -> dict[str, frozenset[Origin]]:
        return {page.path: frozenset(origin for _, origin in self.listed_by(page) if origin) for page in self._pages}

    @cached_property
    def ingested(self) -> frozenset[str]:
        listed = {origin.name for origins in set(self.of_page.values()) for origin in origins if origin.kind == NOTE}
        return self.with_source_page | listed

    @cached_property
    def with_source_page(self) -> frozenset[str]:
        return frozenset(note for note in self.note_of.values() if note)

    def notes_of_page(self, path: str) -> list[str]:
        return sorted(origin.name for origin in self.of_page[path] if origin.kind == NOTE)

    def listed_by(self, page: Document) -> list[tuple[str, Origin | None]]:
        """Each entry of a page's provenance with its origin; None for a stub's referrer."""
        folder = folder_of(page.path)
        return [pair for value in page.field(self._options.provenance_field) for pair in self._listed(value, folder)]

    def _list(self, value: str, folder: str) -> list[tuple[str, Origin | None]]:
        return [(entry, self.origin(entry, folder)) for entry in entries([value])]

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
        if "/" in entry and (origin := self._single(self._source_paths.matches(entry, folder))):
            return origin
        if self._notes.is_left_out(entry):
            source_page = self._sources_by_entry.get(without_md(entry))
            return Origin(SOURCE_PAGE, source_page) if source_page else Origin(UNRESOLVED, fold(without_md(entry)))
        name, in_page_folder = without_md(last_segment(entry)), last_segment(folder_of(entry)).lower() in self._folders
        if "/" in entry and in_page_folder and self._page_paths.matches(entry, folder):
            return None
        if ("/" in entry or not self._source_pages) and (note := self._notes.at(entry, folder)):
            return Origin(NOTE, note)
        keys, indexes = name_keys(name), (self._sources_by_name, self._notes.by_name)
        for kind, level in _SEARCH_ORDER:
            if origin := self._single(indexes[kind][level].get(keys[level], [])):
                return origin
        if origin := self._single(self._sources_by_title.get(keys[0], [])):
            return origin
        # `raw/tea.md` and `tea.md` name a note that is gone, even where there is a page on tea.
        if (in_page_folder if "/" in entry else name == entry) and keys[0] in self._page_names:
            return None
        return Origin(UNRESOLVED, fold(name if ABSOLUTE_PATH.match(entry) else without_md(entry)) or entry)

    def _single(self, paths: list[str]) -> Origin | None:
        """The origin that these source pages or notes stand for, unless they disagree."""
        found = None
        for path in paths:
            note = self.note_of.get(path, path)
            origin = Origin(NOTE, note) if note else Origin(SOURCE_PAGE, path)
            if found not in (None, origin):
                return None
            found = origin
        return found

    def _find_note(self, page: Document) -> str | None:
        _, named = self.named_by(page)
        own = skeleton(without_hash_suffix(page.stem))
        entry = next((e for e in named if skeleton(without_md(last_segment(e))) == own), named[0] if named else "")
        if entry.startswith("file://"):
            entry = _decoded(entry)
        if self._notes.is_left_out(entry):
            return None
        note = None
        if entry and not _URL.match(entry):
            note = self._notes.at(entry, folder_of(page.path)) or self._notes.named(without_md(last_segment(entry)))
        return note or self._notes.named(page.stem)

    @cached_property
    def _sources_by_name(self) -> list[Index]:
        return name_indexes((page.stem, page.path) for page in self._source_pages)

    @cached_property
    def _sources_by_entry(self) -> dict[str, str]:
        return {without_md(entry): page.path for page in self._source_pages for entry in self.named_by(page)[1][:1]}

    @cached_property
    def _sources_by_title(self) -> Index:
        return index_by((fold(name), page.path) for page in self._source_pages for name in page.names)

    @cached_property
    def _folders(self) -> set[str]:
        """The names of the folders that pages are in."""
        folders = {folder_of(page.path) for page in self._pages}
        return {last_segment(folder).lower() for folder in folders}.union(PAGE_FOLDER_HINTS)

    @cached_property
    def _page_paths(self) -> PathIndex:
        return PathIndex(page.path for page in self._pages)

    @cached_property
    def _page_names(self) -> set[str]:
        return {fold(name) for page in self._pages for name in (page.stem, *page.aliases)}
