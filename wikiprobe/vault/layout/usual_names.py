"""What things are usually called."""

from __future__ import annotations

import re
from functools import lru_cache

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SOURCE_LISTS
from wikiprobe.parse.places import Place
from wikiprobe.text.names import fold, stem_of
from wikiprobe.text.paths import folder_of
from wikiprobe.vault.layout.model import SOURCE_FIELDS

WIKI = "wiki"
PAGE_FOLDERS = ("concepts", "entities")
NOT_PAGE_FOLDERS = ("schema", "contradictions")
_DRAWN_FROM_PAGES = ("synthesis", "syntheses", "queries", "comparisons", "analysis", "analyses", "query", "comparison")
PAGE_KINDS = (*PAGE_FOLDERS, "concept", "entity", "topics", "topic", "permanent", *_DRAWN_FROM_PAGES)
SOURCE_FOLDERS = ("sources", "source")
SUMMARY_FOLDERS = ("summaries", "source summaries", "source notes", "source pages")
TYPE_FIELDS = ("type", "note_type", "page_type", "doc_type", "kind")
SOURCE_TYPES = ("source", "source summary", "source note", "source page")
SUMMARY_TYPES = ("summary", "paper", "literature", "literature note")  # A type may also end in one of these.
RAW_FOLDERS = ("raw", "raw sources")
ROOT_NOTES = ("raw", "references", "notes")  # These hold the notes where the wiki is the vault's root.
NOTE_FOLDERS = (*RAW_FOLDERS, "notes", "clippings", "sources")
ARCHIVE_FOLDERS = ("archive", "archives", "archived")
AGENT_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
CLONE_FOLDERS = ("repos", "repositories")
ATTACHMENT_FOLDERS = ("assets", "attachments", "images")
NAVIGATION_TYPES = ("welcome", "moc", "meta", "index")
NOT_POINTERS = ("title", "aliases", "alias", "tags", "tag", "type", "keywords", "categories", "category")
_NAVIGATION = ("index", "log", "moc", "overview", "hot", "readme", "schema", "agents", "claude")
_CONTENTS = ("index", "readme", "log", "changelog")
_ABOUT_THE_REPOSITORY = ("readme", "agents", "claude", "gemini", "schema", "contributing", "changelog", "license")
_SCAFFOLDING_FOLDERS = ("templates", "template", "tests", "test", "fixtures")
RECORD_FOLDERS = (*NOT_PAGE_FOLDERS, *_SCAFFOLDING_FOLDERS, "meta")
_LINT_REPORT = re.compile(r"(?<![a-z])lint[-_ ](?:report(?![a-z])|20\d\d)|^20[-\d]{6,8}[-_ ]lint$", re.I)
_NUMBERING = re.compile(r"(?:\d+[a-z] )?[\d. ]*")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`10_Raw`, `01a-raw` and `_raw` are all `raw`."""
    return _NUMBERING.sub("", fold(name), count=1)


def has_folder(folder: str, names: tuple[str, ...]) -> bool:
    return any(plain(segment) in names for segment in folder.split("/"))


def is_navigation(path: str) -> bool:
    """Whether a file in the wiki's root has the name of an index, a log or the like."""
    stem = stem_of(path).lower()
    return stem in _NAVIGATION or stem.startswith(("_", "log-")) or is_a_lint_report(path)


def is_a_lint_report(path: str) -> bool:
    """It lists dead links on purpose, in whatever folder it lies."""
    return bool(_LINT_REPORT.search(stem_of(path)))


def is_contents(path: str) -> bool:
    """Whether a file in any folder has the name of an index."""
    return plain(stem_of(path)) in _CONTENTS


def is_a_synthesis(page: Document) -> bool:
    """Whether its type or its folder says that a page was written from other pages."""
    return plain(page.text_field("type")) in _DRAWN_FROM_PAGES or has_folder(folder_of(page.path), _DRAWN_FROM_PAGES)


def is_main_file(path: str) -> bool:
    """Whether a file stands for its folder."""
    return plain(stem_of(path)) in ("index", "readme", "skill", "overview", "main")


def is_scaffolding(path: str) -> bool:
    """A README may well be a note, but not the vault's own."""
    if folder := folder_of(path):
        return plain(folder.partition("/")[0]) in _SCAFFOLDING_FOLDERS
    return plain(stem_of(path)).partition(" ")[0] in _ABOUT_THE_REPOSITORY or is_contents(path)


def is_about_the_vault(path: str) -> bool:
    return plain(stem_of(path)) in _ABOUT_THE_REPOSITORY


def is_about_its_folder(path: str) -> bool:
    """Whether a file holds instructions for an agent, a licence, or a list of the files or sources."""
    return plain(stem_of(path)) in (*_ABOUT_THE_REPOSITORY, *_CONTENTS, *SOURCE_LISTS)


def is_in_scaffolding(folder: str) -> bool:
    return has_folder(folder, (*_SCAFFOLDING_FOLDERS, "examples"))


def names_sources(place: Place) -> bool:
    """Whether a place presents its entries as sources by its name. Footnotes and markers have none, and always do."""
    return not place.name or plain(place.name) in SOURCE_LISTS or place in SOURCE_FIELDS
