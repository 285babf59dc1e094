"""Where an entry may lead, while it is still open which files are pages and which are notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, LINE, SECTION, URL, Place, Reference, is_file_name, links_in
from wikiprobe.text.names import fold, stem_of, without_hash_suffix, without_md
from wikiprobe.text.paths import (
    MOST_CANDIDATES,
    Index,
    PathIndex,
    SmallFolders,
    folder_of,
    folders_above,
    index_by,
    may_be_a_note,
    prefix,
)
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import SOURCES

_SAMPLE = 1000  # files
_LONGEST_STALE_PREFIX = 12  # folders


class Files:
    """Those of the vault that hold text."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = sorted(filter(may_be_a_note, paths))
        self._members = frozenset(self.paths)
        self._index = PathIndex(self.paths)
        self._by_name = index_by((fold(without_hash_suffix(stem_of(path))), path) for path in self.paths)
        self._small_folders = SmallFolders(self.paths)
        self._known: dict[tuple[str, str], list[str]] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._members

    def fitting(self, text: str, folder: str) -> list[str]:
        """By path, also behind a stale prefix, or by name. `folder` is that of the file in which it is written."""
        key = text, folder if "./" in text else ""
        if key not in self._known:
            self._known[key] = [] if URL.match(text) else self._look_up(text, folder)
        found = self._known[key]
        return found if len(found) <= MOST_CANDIDATES else self._index.from_root(f"{folder}/{text}")

    def _look_up(self, text: str, folder: str) -> list[str]:
        if "/" not in text:
            return self._index.by_tail(text) or self._by_name.get(fold(without_hash_suffix(without_md(text))), [])
        segments = text.split("/")[-_LONGEST_STALE_PREFIX:]
        tails = (self._index.by_tail("/".join(segments[cut:])) for cut in range(len(segments) - 1))
        clipping = self._small_folders.files_in(text)[:1] if text.endswith("/") else []
        return clipping or self._index.matches(text, folder) or next(filter(None, tails), [])


def shared_depth(path: str, other: str) -> int:
    return sum(other.startswith(prefix(folder)) for folder in folders_above(path))


def nearest(paths: Sequence[str], to: str) -> str:
    """The first of those that are as near."""
    return paths[0] if len(paths) == 1 else max(paths, key=lambda path: shared_depth(path, to))


def may_point(place: Place) -> bool:
    """A tag or a title may well be the name of a file, and means nothing by it."""
    return place.kind != FIELD or place.name.lower() not in usual_names.NOT_POINTERS


def names_a_file(entry: Reference, place: Place) -> bool:
    """In running text a bare `README.md` is a subject, and no pointer."""
    return (
        is_file_name(entry.text)
        and not URL.match(entry.text)
        and (place.kind not in (SECTION, LINE) or "/" in entry.text)
    )


class Lead(NamedTuple):
    """A plain name may fit both a file of the wiki and one outside it."""

    inside: str | None = None
    outside: str | None = None  # a file, or the path of one that is gone
    url: str | None = None
    is_dead_link: bool = False


_NOWHERE, _DEAD = Lead(), Lead(is_dead_link=True)


class WikiSurvey:
    """Where each place in each of the wiki's files leads.

    A large wiki shows its conventions in a sample. Of its other files, the fields are enough where they name a source.
    """

    def __init__(self, files: Files, documents: Sequence[Document], wiki_folders: Iterable[str]) -> None:
        self.files = files
        self.documents = {document.path: document for document in documents}
        self._folder_names = {segment.lower() for folder in wiki_folders for segment in folder.split("/")}
        self._known: dict[tuple[str, bool, bool, str], Lead] = {}
        sample = documents[:: len(documents) // _SAMPLE + 1]
        self.leads = {document.path: self._in_full(document) for document in sample}
        pointing = {place for places in self.leads.values() for place, leads in places.items() if any(map(any, leads))}
        self._fields = sorted(place for place in pointing if place.kind == FIELD)
        self.sampled = frozenset(self.leads)
        self.leads.update({one.path: self._in_brief(one) for one in documents if one.path not in self.sampled})

    def _in_full(self, document: Document) -> dict[Place, list[Lead]]:
        return self._followed(document, {place: listed.entries for place, listed in document.places.items()})

    def _in_brief(self, document: Document) -> dict[Place, list[Lead]]:
        found = self._followed(document, {place: document.entries_at(place) for place in self._fields})
        names_a_source = SOURCES in found or any(lead.outside for leads in found.values() for lead in leads)
        return found if names_a_source else self._in_full(document)

    def _followed(self, document: Document, places: dict[Place, list[Reference]]) -> dict[Place, list[Lead]]:
        path, folder = document.path, folder_of(document.path)
        return {
            place: [
                lead._replace(inside=None) if (lead := self._lead(entry, place, folder)).inside == path else lead
                for entry in entries
            ]
            for place, entries in places.items()
            if entries and may_point(place)
        }

    @cached_property
    def _by_title(self) -> Index:
        return index_by((fold(name), one.path) for one in self.documents.values() for name in (one.title, *one.aliases))

    def linked_from(self, document: Document) -> set[str]:
        """The other files of the wiki that its text links to."""
        folder, place = folder_of(document.path), Place(SECTION)
        leads = (self._lead(entry, place, folder) for entry in links_in(document.body, document.visible))
        return {lead.inside for lead in leads if lead.inside and lead.inside != document.path}

    def namesake_outside(self, path: str) -> str | None:
        return next((other for other in self.files.fitting(stem_of(path), "") if other not in self.documents), None)

    def _lead(self, entry: Reference, place: Place, folder: str) -> Lead:
        key = entry.text, entry.is_link, place.kind in (SECTION, LINE), folder
        if key not in self._known:
            self._known[key] = self._follow(entry, place, folder)
        return self._known[key]

    def _follow(self, entry: Reference, place: Place, folder: str) -> Lead:
        if URL.match(entry.text):
            return Lead(url=entry.text)
        fitting = self.files.fitting(entry.text, folder)
        inside = [path for path in fitting if path in self.documents]
        if entry.is_link and not inside and not fitting:
            inside = self._by_title.get(fold(entry.text), [])
        if inside and entry.is_link:
            return Lead(nearest(inside, folder + "/"))
        outside = [path for path in fitting if path not in self.documents and not usual_names.is_scaffolding(path)]
        if inside or outside:
            return Lead(nearest(inside, folder + "/") if inside else None, outside[0] if outside else None)
        into_the_wiki = entry.is_link and folder_of(entry.text).rpartition("/")[2].lower() in (
            *self._folder_names,
            "..",
            ".",
        )
        if names_a_file(entry, place) and not fitting and not into_the_wiki:
            return Lead(outside=entry.text)
        return _DEAD if entry.is_link else _NOWHERE
