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


ANOTHER_FORM = FileRole(OTHER, "another form of a note that is counted")


class Doubt(NamedTuple):
    figure: str  # It bears on this count, which goes by its key in layout-probe's JSON.
    text: str  # It names the setting that would settle the doubt.
    maybe_pages: Sequence[str] = ()  # These files are pages under the other reading.


@dataclass(frozen=True)
class Conventions:
    """Where a wiki's writer puts things. The defaults are those of the two known compilers."""

    origins: Sequence[Place] = (SOURCES,)  # Pages name their sources here, in the main place first.
    note_names: Sequence[Place] = SOURCE_FIELDS  # A source page names its note here.
    related: Sequence[Place] = (RELATED_FIELD,)  # These come besides the sections with a usual title.
    manifest: Mapping[str, Sequence[str]] = field(default_factory=dict)  # It maps files of the wiki to their sources.
    links_by_title: bool = False
    are_inferred: bool = False  # If so, what the places leave open is looked for in links, URLs and titles.


@dataclass(frozen=True)
class Layout:
    wiki: str  # It is relative to the vault, and empty if the wiki is the vault's root.
    why_wiki: str
    compiler: str | None  # This compiler has left its mark, so its known rules apply.
    roles: Mapping[str, FileRole]  # Each file that could be a page or a note has one.
    wiki_files: frozenset[str]  # These include its attachments.
    page_folders: list[str]  # These are relative to the wiki.
    note_folders: list[str]  # It is empty if the notes are whatever lies outside the wiki, or if there are none.
    notes_only_if_cited: frozenset[str]
    conventions: Conventions
    doubts: Sequence[Doubt]
    unlisted: Sequence[str] = ()  # These files lie in the wiki, but in no folder that the owner has listed.

    def files(self, role: str) -> list[str]:
        return sorted(path for path, found in self.roles.items() if found.role == role)
