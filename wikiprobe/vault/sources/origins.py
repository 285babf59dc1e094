"""From what a page presents as its sources to a source page to a note."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from wikiprobe.parse.document import TO_BE_WRITTEN, Document
from wikiprobe.parse.places import FIELD, LINKS, MANIFEST, URL, Place, Reference, is_file_name, links_in
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.paths import Index, PathIndex, folder_of, index_by, is_attachment, may_be_a_note
from wikiprobe.vault.layout.model import NOTE, SOURCE_PAGE, Conventions
from wikiprobe.vault.layout.usual_names import PAGE_FOLDERS, names_sources
from wikiprobe.vault.sources.note_finder import NoteFinder, address, name_indexes, name_keys
from wikiprobe.vault.sources.source_notes import SourceNotes

UNRESOLVED = "unresolved"
# Of name_keys: source pages, then notes, by name with and without a hash suffix; only then without punctuation.
_SEARCH_ORDER = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (1, 2))
_NO_SOURCE = ("none", "n/a", "unknown")
_MOST_COMMAS = 4  # A file's name may hold so many.


class Origin(NamedTuple):
    kind: str  # NOTE, SOURCE_PAGE or UNRESOLVED
    name: str  # This is a path, or an unresolved entry's folded text.


class Cited(NamedTuple):
    """One entry among a page's sources."""

    place: Place
    entry: Reference
    origin: Origin | None  # None if it names a page

    def line_in(self, page: Document) -> int:
        if self.entry.start >= 0:
            return page.line_at(self.entry.start)
        return page.line_of_field(self.place.name) if self.place.kind == FIELD else 1


class Origins:
    def __init__(
        self, pages: Sequence[Document], source_pages: Sequence[Document], notes: NoteFinder, conventions: Conventions
    ) -> None:
        self._pages = pages
        self._source_pages = source_pages
        self._notes = notes
        self._conventions = conventions
        self._source_paths = PathIndex(page.path for page in source_pages)
        self._sources = SourceNotes(source_pages, notes, conventions)
        self._origin = cache(self.origin)  # The pages of one note list the same sources.
        self._written = {page.path: list(self._entries(page)) for page in pages}
        written = {entry.text for places in self._written.values() for _, entries in places for entry in entries}
        paths = [text for text in written if "/" in text and not self._source_paths.matches(text, "")]
        paths += self._sources.entries
        notes.learn_moves(text for text in paths if not (URL.match(text) or self._is_in_a_page_folder(text)))

    @property
    def note_of(self) -> dict[str, str | None]:
        """Map each source page to its note."""
        return self._sources.note_of

    @cached_property
    def cited_by(self) -> dict[str, list[Cited]]:
        return {page.path: self._cited(page) for page in self._pages}

    @cached_property
    def of_page(self) -> dict[str, frozenset[Origin]]:
        found = {path: frozenset([one.origin for one in cited if one.origin]) for path, cited in self.cited_by.items()}
        with_further = {
            Origin(NOTE, note): {Origin(NOTE, other) for other in self._sources.further_notes[path]}
            for path, note in self.note_of.items()
            if note and len(self._sources.further_notes.get(path, ())) > 1
        }
        found = {path: own.union(*(with_further.get(one, ()) for one in own)) for path, own in found.items()}
        return {page.path: found[page.path] or self._inherited(page, found) for page in self._pages}

    def _inherited(self, page: Document, found: dict[str, frozenset[Origin]]) -> frozenset[Origin]:
        """A synthesis that cites only pages rests on their sources. A stub lists the pages that asked for it."""
        named = [] if page.is_stub else [one.entry.text for one in self.cited_by[page.path]]
        pages = [path for text in named for path in self._page_paths.matches(text, folder_of(page.path))[:1]]
        return frozenset(origin for path in pages for origin in found[path])

    @cached_property
    def ingested(self) -> frozenset[str]:
        listed = {origin for origins in set(self.of_page.values()) for origin in origins}
        notes = {origin.name for origin in listed if origin.kind == NOTE}
        return self.with_source_page.union(notes, *self._sources.further_notes.values())

    @cached_property
    def unmatched(self) -> set[str]:
        """These sources led to no note."""
        named = {origin.name for own in set(self.of_page.values()) for origin in own if origin.kind != NOTE}
        return named | {path for path, note in self.note_of.items() if note is None}

    @cached_property
    def cited_first(self) -> frozenset[str]:
        """Leave out the further files that a source page names, which may be conversions, unless none is left."""
        listed = {one.origin for cited in self.cited_by.values() for one in cited}
        notes = self.with_source_page | {origin.name for origin in listed if origin and origin.kind == NOTE}
        return notes - self._sources.stand_ins or notes

    @cached_property
    def _texts(self) -> set[str]:
        """Collect all that pages and source pages give as their sources."""
        return self._sources.entries.union(one.entry.text for cited in self.cited_by.values() for one in cited)

    @property
    def formats_not_read(self) -> list[str]:
        """List the suffixes of the cited files that are there, but cannot be notes."""
        there = [text for text in self._texts if is_file_name(text) and self._notes.is_left_out(text)]
        return sorted({"." + text.rpartition(".")[2].lower() for text in there if not may_be_a_note(text)})

    @property
    def cited_by_path(self) -> frozenset[str]:
        """Find the notes that a list of sources names by a path or a file name. A link in passing is none."""
        presented = (one for cited in self.cited_by.values() for one in cited if one.place.kind != LINKS)
        texts = self._sources.entries.union(one.entry.text for one in presented)
        names = {last_segment(without_md(text)) for text in texts if "/" in text or is_file_name(text)}
        return frozenset(note for note in self.cited_first if last_segment(without_md(note)) in names)

    @property
    def names_any_source(self) -> bool:
        return any(self.cited_by.values()) or any(self._sources.named.values()) or bool(self.with_source_page)

    @cached_property
    def with_source_page(self) -> frozenset[str]:
        return frozenset(note for note in self.note_of.values() if note)

    def notes_of_each(self) -> Iterator[list[str]]:
        """Yield the notes behind each page and source page that names a source."""
        yield from (self.notes_of_page(path) for path, origins in self.of_page.items() if origins)
        yield from (self.notes_behind(path) for path, note in self.note_of.items() if note or self._sources.named[path])

    def notes_of_page(self, path: str) -> list[str]:
        return sorted(origin.name for origin in self.of_page[path] if origin.kind == NOTE)

    def notes_behind(self, path: str) -> list[str]:
        """List the notes that a page or a source page rests on."""
        if path in self.of_page:
            return self.notes_of_page(path)
        note = self.note_of.get(path)
        return sorted({note, *self._sources.further_notes.get(path, ())}) if note else []

    def named_by(self, source_page: Document) -> tuple[Place | None, list[str]]:
        """Give the place where a source page names its note, and the entries there."""
        named = self._sources.named[source_page.path]
        return named[0] if named else (None, [])

    def _entries(self, page: Document) -> Iterator[tuple[Place, list[Reference]]]:
        for place in self._conventions.origins:
            if entries := page.entries_at(place, or_stray=self._conventions.are_inferred):
                yield place, self._as_meant(entries) if place.kind == FIELD else entries
        if listed := self._conventions.manifest.get(page.path):
            yield Place(MANIFEST), [Reference(text, False) for text in listed]

    def _as_meant(self, entries: list[Reference]) -> list[Reference]:
        """YAML cuts `[Tea, a history.md]` in two, and leaves `tea.md, pot.md` in one piece."""
        if len(entries) == 1 and not entries[0].is_link and ", " in entries[0].text:
            parts = entries[0].text.split(", ")
            if all(map(is_file_name, parts)) and not self._notes.at(entries[0].text, ""):
                return [Reference(part, False) for part in parts]
        if not self._notes_with_commas:
            return entries
        found, rest = [], entries[::-1]
        while rest:
            joined = [", ".join(entry.text for entry in rest[: -size - 1 : -1]) for size in range(1, _MOST_COMMAS + 2)]
            size = next((n for n, text in enumerate(joined, 1) if _plain_name(text) in self._notes_with_commas), 1)
            found.append(rest[-1]._replace(text=joined[size - 1]))
            del rest[-size:]
        return found

    @cached_property
    def _notes_with_commas(self) -> set[str]:
        return {_plain_name(path) for path in self._notes.files if "," in last_segment(path)}

    def _cited(self, page: Document) -> list[Cited]:
        """All of the main place counts. The other places only add files, as they repeat it in other words."""
        folder, found = folder_of(page.path), []
        has_origin = False
        for place, entries in self._written[page.path]:
            cited = [Cited(place, entry, self._origin(entry.text, folder)) for entry in entries]
            if has_origin:
                cited = list(_leading_to_files(cited))
            elif place.kind == FIELD:
                cited = [one for one in cited if not _is_a_placeholder(one)]
            else:
                cited = list(_leading_to_files(cited)) or [one for one in cited if _may_be_a_source(one.entry)]
            has_origin = has_origin or (place.kind == FIELD and bool(cited)) or any(one.origin for one in cited)
            found += cited
        if found or not self._conventions.are_inferred:
            return found
        links = (entry for entry in links_in(page.body, page.visible) if not self._is_a_page(entry.text, folder))
        return list(_leading_to_files(Cited(Place(LINKS), entry, self._origin(entry.text, folder)) for entry in links))

    def _is_a_page(self, target: str, folder: str) -> bool:
        return bool(self._page_paths.matches(target, folder)) or fold(target) in self._page_names

    def _is_in_a_page_folder(self, entry: str) -> bool:
        return last_segment(folder_of(entry)).lower() in self._folders

    def origin(self, entry: str, folder: str) -> Origin | None:
        """Find what one entry, written in a file in `folder`, stands for. Give None if it names a page."""
        if URL.match(entry):
            return self._at_address(entry) or Origin(UNRESOLVED, fold(entry))
        has_folder = "/" in entry
        if has_folder and (origin := self._single(self._source_paths.matches(entry, folder))):
            return origin
        if self._notes.is_left_out(entry):
            return self._gone(entry)
        name, in_page_folder = without_md(last_segment(entry)), self._is_in_a_page_folder(entry)
        if has_folder and (in_page_folder or entry.startswith(".")) and self._page_paths.matches(entry, folder):
            return None
        if (has_folder or not self._source_pages) and (note := self._notes.at(entry, folder)):
            return Origin(NOTE, note)
        if not has_folder or last_segment(folder_of(entry)).lower() in self._source_folders:
            keys, indexes = name_keys(name), (self._sources_by_name, self._notes.by_name)
            for kind, level in _SEARCH_ORDER:
                if origin := self._single(indexes[kind][level].get(keys[level], [])):
                    return origin
            if origin := self._single(self._sources_by_title.get(keys[0], [])):
                return origin
        # `raw/tea.md` and `tea.md` name a note that is gone, even where there is a page on tea.
        if (in_page_folder if has_folder else name == entry) and fold(name) in self._page_names:
            return None
        return self._gone(entry)

    def _gone(self, entry: str) -> Origin:
        """The source page that names the same file stands for it."""
        source_page = self._sources_by_entry.get(without_md(entry))
        return self._single([source_page] if source_page else []) or Origin(
            UNRESOLVED, fold(without_md(entry)) or entry
        )

    def _at_address(self, url: str) -> Origin | None:
        note = self._notes.with_address(address(url))
        return Origin(NOTE, note) if note else self._single(self._sources_by_address.get(address(url), []))

    def _single(self, paths: list[str]) -> Origin | None:
        """Give the origin that these source pages or notes stand for, unless they disagree."""
        found = None
        for path in paths:
            note = self.note_of.get(path, path)
            origin = Origin(NOTE, note) if note else Origin(SOURCE_PAGE, path)
            if found not in (None, origin):
                return None
            found = origin
        return found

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
    def _sources_by_address(self) -> Index:
        return index_by((key, page.path) for page in self._source_pages for key in self._sources.addresses(page))

    @cached_property
    def _folders(self) -> set[str]:
        """These are the names of the folders that pages are in."""
        return _folder_names(self._pages).union(PAGE_FOLDERS)

    @cached_property
    def _source_folders(self) -> set[str]:
        """`[[sources/tea]]` goes by its name: the compiler may have added a hash, or not written the source page."""
        return _folder_names(self._source_pages) | {"sources"}

    @cached_property
    def _page_paths(self) -> PathIndex:
        return PathIndex(page.path for page in self._pages)

    @cached_property
    def _page_names(self) -> set[str]:
        return {fold(name) for page in self._pages for name in (page.stem, *page.aliases)}


def _leading_to_files(cited: Iterable[Cited]) -> Iterator[Cited]:
    return (one for one in cited if one.origin and one.origin.kind != UNRESOLVED)


def _is_a_placeholder(cited: Cited) -> bool:
    """`TBD` is no source. Nor is a single word that leads nowhere, in a field that is not named for sources."""
    text = cited.entry.text
    if cited.entry.is_link or cited.origin is None or cited.origin.kind != UNRESOLVED:
        return False
    is_one_word = text.replace("_", "").isalpha() and text.isascii()
    return (
        bool(TO_BE_WRITTEN.match(text)) or fold(text) in _NO_SOURCE or (is_one_word and not names_sources(cited.place))
    )


def _may_be_a_source(entry: Reference) -> bool:
    """Judge an entry in the text that leads nowhere. A picture is no source, nor is a remark: `^[see notes.md]`."""
    is_a_picture = is_attachment(entry.text) and not is_file_name(entry.text)
    return not is_a_picture and (entry.is_link or "/" in entry.text or " " not in entry.text)


def _plain_name(path: str) -> str:
    return fold(without_md(last_segment(path)))


def _folder_names(documents: Sequence[Document]) -> set[str]:
    return {last_segment(folder).lower() for folder in {folder_of(document.path) for document in documents}}
