"""A vault's layout, with the evidence for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikiprobe.parse.places import FIELD, Place

PAGE, SOURCE_PAGE, NOTE, NAVIGATION, OTHER = "page", "source page", "note", "navigation", "other"
PLUGIN, LLMWIKI = "obsidian-llm-wiki", "llmwiki"
SOURCES = Place(FIELD, "sources")
SOURCE_FIELDS = tuple(Place(FIELD, name) for name in ("source_file", "source_path", "source", "sources"))
RELATED_FIELD = Place(FIELD, "related")


class FileRole(NamedTuple):
    role: str
    why: str


class Doubt(NamedTuple):
    figure: str  # the count that it bears on, by its key in layout-probe's JSON
    text: str  # with the setting that would settle it
    maybe_pages: Sequence[str] = ()  # These files are pages under the other reading.


@dataclass(frozen=True)
class Conventions:
    """Where a wiki's writer puts things. The defaults are those of the two known compilers."""

    origins: Sequence[Place] = (SOURCES,)  # of pages; the main one first
    note_names: Sequence[Place] = SOURCE_FIELDS  # where a source page names its note
    related: Sequence[Place] = (RELATED_FIELD,)  # besides the sections with a usual title
    manifest: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a file of the wiki -> its sources' paths
    links_by_title: bool = False
    are_inferred: bool = False  # so what the places leave open is looked for in links, URLs and titles


@dataclass(frozen=True)
class Layout:
    wiki: str  # relative to the vault; empty if the wiki is its root
    why_wiki: str
    compiler: str | None  # one that has left its mark, and whose known rules apply
    roles: Mapping[str, FileRole]  # of each file that could be a page or a note
    wiki_files: frozenset[str]  # its attachments too
    page_folders: list[str]  # relative to the wiki
    note_folders: list[str]  # empty if the notes are whatever lies outside the wiki, or there are none
    notes_only_if_cited: frozenset[str]
    conventions: Conventions
    doubts: Sequence[Doubt]
    unlisted: Sequence[str] = ()  # These files lie in the wiki, but in no folder that the owner has listed.

    def files(self, role: str) -> list[str]:
        return sorted(path for path, found in self.roles.items() if found.role == role)
