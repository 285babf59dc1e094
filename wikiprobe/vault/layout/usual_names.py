"""What things are usually called. A name settles only what the links leave open."""

from __future__ import annotations

from functools import lru_cache

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SOURCE_LISTS
from wikiprobe.text.names import fold, stem_of
from wikiprobe.text.paths import folder_of

WIKI = "wiki"
PAGE_FOLDERS = ("concepts", "entities")
NOT_PAGE_FOLDERS = ("schema", "contradictions")
_DRAWN_FROM_PAGES = ("synthesis", "syntheses", "queries", "comparisons", "analysis", "analyses", "query", "comparison")
SOURCE_FOLDERS = ("sources",)
SUMMARY_FOLDERS = ("source", "summaries", "source summaries", "source notes", "source pages")
SOURCE_TYPES = ("source", "source summary")
SUMMARY_TYPES = ("summary", "source note")
ROOT_NOTE_FOLDERS = ("raw", "references", "notes")  # where the wiki is the vault's root
NOTE_FOLDERS = ("raw", "notes", "clippings", "sources", "raw sources")
CLONE_FOLDERS = ("repos", "repositories")
ATTACHMENT_FOLDERS = ("assets", "attachments", "images")
NAVIGATION_TYPES = ("welcome", "moc", "meta")
NOT_POINTERS = ("title", "aliases", "alias", "tags", "tag", "type", "keywords", "categories", "category")
_NAVIGATION = ("index", "log", "moc", "overview", "hot", "readme", "schema", "agents", "claude")
_CONTENTS = ("index", "readme", "log", "changelog")
_ABOUT_THE_REPOSITORY = ("readme", "agents", "claude", "gemini", "schema", "contributing", "changelog", "license")
_SCAFFOLDING_FOLDERS = ("templates", "template", "tests", "test", "fixtures")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`10_Raw` and `_raw` are `raw`."""
    return fold(name).lstrip("0123456789. ")


def has_folder(folder: str, names: tuple[str, ...]) -> bool:
    return any(plain(segment) in names for segment in folder.split("/"))


def is_navigation(path: str) -> bool:
    """In the wiki's root."""
    stem = stem_of(path).lower()
    return stem in _NAVIGATION or stem.startswith("log-")


def is_contents(path: str) -> bool:
    """In any folder."""
    return plain(stem_of(path)) in _CONTENTS


def is_a_synthesis(page: Document) -> bool:
    """Written from other pages, by its type or its folder."""
    return plain(page.text_field("type")) in _DRAWN_FROM_PAGES or has_folder(folder_of(page.path), _DRAWN_FROM_PAGES)


def is_main_file(path: str) -> bool:
    """One that stands for its folder."""
    return plain(stem_of(path)) in ("index", "readme", "skill", "overview", "main")


def is_scaffolding(path: str) -> bool:
    """A README may well be a note, but not the vault's own."""
    if folder := folder_of(path):
        return plain(folder.partition("/")[0]) in _SCAFFOLDING_FOLDERS
    return plain(stem_of(path)).partition(" ")[0] in _ABOUT_THE_REPOSITORY or is_contents(path)


def is_about_its_folder(path: str) -> bool:
    """Instructions for an agent, a licence, or a list of the files or sources."""
    return plain(stem_of(path)) in (*_ABOUT_THE_REPOSITORY, *_CONTENTS, *SOURCE_LISTS)


def is_in_scaffolding(folder: str) -> bool:
    return has_folder(folder, (*_SCAFFOLDING_FOLDERS, "examples"))
