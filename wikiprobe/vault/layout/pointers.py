"""Where a file's entries lead, while it is still open which files are pages and which are notes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from typing import NamedTuple
from zlib import crc32

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, LINE, SECTION, URL, Place, Reference, is_file_name
from wikiprobe.text.names import fold, last_segment
from wikiprobe.text.paths import folder_of, folders_above, index_by, is_attachment, prefix
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.declared import raw_folder
from wikiprobe.vault.sources.note_finder import NoteFinder

_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


class Target(NamedTuple):
    """What one entry leads to. A link means one file, but a plain name may fit several."""

    files: Sequence[str] = ()
    missing: str = ""  # The path of a file that is not in the vault.
    url: str = ""
    is_link: bool = False


class Pointers:
    def __init__(self, finder: NoteFinder, titled: Iterable[Document], wiki_folders: Iterable[str]) -> None:
        """A link may name one of `titled` by its title. A dead link into one of `wiki_folders` is no missing source."""
        self._finder = finder
        self._by_title = index_by((fold(name), one.path) for one in titled for name in (one.title, *one.aliases))
        self._wiki_folders = {last_segment(folder).lower() for folder in wiki_folders} | {".", ".."}
        self._known: dict[str, dict[Place, list[Target]]] = {}

    def of(self, document: Document) -> dict[Place, list[Target]]:
        """Follow the entries in each of a file's places."""
        if document.path not in self._known:
            self._known[document.path] = {
                place: [self.target(entry, place, document.path) for entry in listed.entries]
                for place, listed in document.places.items()
                if listed.entries and not (place.kind == FIELD and place.name.lower() in usual_names.NOT_POINTERS)
            }
        return self._known[document.path]

    def linked_from(self, document: Document) -> set[str]:
        """Find the other files that its text links to."""
        links = (entry for entry in document.references.entries if entry.is_link)
        return {file for entry in links for file in self.target(entry, Place(SECTION), document.path).files}

    def target(self, entry: Reference, place: Place, path: str) -> Target:
        if URL.match(entry.text):
            return Target(url=entry.text)
        if not entry.is_link and _DATE.fullmatch(entry.text):  # `created: 2026-01-02` does not cite that day's note.
            return Target()
        fitting = self._finder.fitting(entry.text, folder_of(path))
        if entry.is_link and not fitting:
            fitting = self._by_title.get(fold(entry.text), [])
        if fitting:
            if entry.is_link and len(fitting) > 1:
                fitting = [max(fitting, key=lambda one: (not raw_folder(folder_of(one)), _shared_depth(one, path)))]
            return Target([file for file in fitting if file != path], is_link=entry.is_link)
        # In running text a bare `README.md` is a subject, and names no source.
        names_a_file = is_file_name(entry.text) and (place.kind not in (SECTION, LINE) or "/" in entry.text)
        names_a_file |= (
            entry.is_link and raw_folder(folder_of(entry.text)) is not None and not is_attachment(entry.text)
        )
        is_dead_link = entry.is_link and last_segment(folder_of(entry.text)).lower() in self._wiki_folders
        return Target(missing=entry.text if names_a_file and not is_dead_link else "", is_link=entry.is_link)


def sample_of(paths: Iterable[str], size: int) -> list[str]:
    """Choose by a hash of the path, so that one more file changes at most one of the chosen."""
    return sorted(nsmallest(size, paths, key=lambda path: crc32(path.encode())))


def _shared_depth(path: str, other: str) -> int:
    return sum(other.startswith(prefix(folder)) for folder in folders_above(path))
