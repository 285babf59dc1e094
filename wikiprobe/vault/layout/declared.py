"""The first reading: what a vault declares by its folders' names and its files' types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from wikiprobe.parse.document import Document
from wikiprobe.text.names import last_segment
from wikiprobe.text.paths import folder_of, folders_above, is_markdown, prefix, top_folder
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import NAVIGATION, OTHER, PAGE, SOURCE_PAGE, FileRole
from wikiprobe.vault.layout.usual_names import plain

BY_NAME, BY_TYPE = "the folder's name", "their type"
_DEEPEST_WIKI = 3  # A folder called `wiki` that lies deeper belongs to something that the vault only holds.


def wiki_folders(paths: Collection[str]) -> list[str]:
    """Find the outermost folders called `wiki` that hold more than an index. The root counts if it has `concepts/`."""
    named = {
        folder
        for holder in {folder_of(path) for path in paths if is_markdown(path) and not usual_names.is_navigation(path)}
        for folder in folders_above(holder + "/")
        if plain(last_segment(folder)) == usual_names.WIKI and folder.count("/") < _DEEPEST_WIKI
        if not usual_names.is_in_scaffolding(folder) and raw_folder(folder) is None
    }
    outermost = min((folder.count("/") for folder in named), default=0)
    if outermost or not named:
        tops = {top_folder(path, "") for path in paths if is_markdown(path)}
        if any(plain(top) in usual_names.PAGE_FOLDERS for top in tops):
            return [""]
    return sorted(folder for folder in named if folder.count("/") == outermost)


@lru_cache(maxsize=4096)
def raw_folder(folder: str) -> str | None:
    """Find the outermost folder called `raw` that this one is, or lies in."""
    named = [one for one in folders_above(folder + "/") if plain(last_segment(one)) in usual_names.RAW_FOLDERS]
    return named[-1] if named and not usual_names.is_in_scaffolding(named[-1]) else None


@lru_cache(maxsize=4096)
def role_of_folder(folder: str, wiki: str) -> str | None:
    """Say what a folder's name declares. In the vault's root, `sources` may as well hold notes."""
    for depth, name in enumerate(map(plain, folder[len(prefix(wiki)) :].split("/"))):
        if name in usual_names.PAGE_KINDS:
            return PAGE
        if name in usual_names.SUMMARY_FOLDERS or (name in usual_names.SOURCE_FOLDERS and (wiki or depth)):
            return SOURCE_PAGE
    return None


def type_of(document: Document) -> tuple[str, str]:
    """Return the name and the value of the field that says what kind of file this is."""
    name = next((name for name in usual_names.TYPE_FIELDS if name in document.fields), "")
    return name, document.text_field(name) if name else ""


def role_of_file(document: Document, wiki: str) -> FileRole | None:
    """Say what a file of the wiki is by its name, its type or its folder's name, if any of them tells."""
    kind, folder = plain(type_of(document)[1]), folder_of(document.path)
    by_folder = role_of_folder(folder, wiki)
    instructs_an_agent = last_segment(document.path) in usual_names.AGENT_FILES and not document.fields
    if instructs_an_agent or (not folder and usual_names.is_about_the_vault(document.path)):
        return FileRole(OTHER, "it is about the vault")
    has_the_name = usual_names.is_navigation if folder == wiki else usual_names.is_a_lint_report
    if kind in usual_names.NAVIGATION_TYPES or has_the_name(document.path):
        return FileRole(NAVIGATION, "the name or type")
    if plain(top_folder(document.path, wiki)) == "logs":
        return FileRole(NAVIGATION, BY_NAME)
    if document.stem.lower() == "_template":
        return FileRole(OTHER, "a template")
    if kind == "translation":
        return FileRole(OTHER, "a translation, which is another form of a note")
    if by_folder == SOURCE_PAGE:
        return FileRole(SOURCE_PAGE, BY_NAME)
    # Among concepts and entities, `type: paper` says what the page is about.
    if kind in usual_names.SOURCE_TYPES or (by_folder is None and is_typed_as_a_summary(document)):
        return FileRole(SOURCE_PAGE, BY_TYPE)
    if by_folder == PAGE or kind in usual_names.PAGE_KINDS:
        return FileRole(PAGE, BY_NAME if by_folder else BY_TYPE)
    return None


def is_typed_as_a_summary(document: Document) -> bool:
    return plain(type_of(document)[1]).endswith(usual_names.SUMMARY_TYPES)


def folder_naming_notes(undeclared: Sequence[Document], wiki: str) -> str | None:
    """Find the folder in which most files have the field by which the plugin's source pages name their note."""
    sizes = Counter(top_folder(document.path, wiki) for document in undeclared)
    naming = Counter(
        top_folder(document.path, wiki)
        for document in undeclared
        if "source_file" in document.fields or "source_path" in document.fields
    )
    folders = [folder for folder in naming if 2 * naming[folder] > sizes[folder] and folder != "."]
    return max(folders, key=lambda folder: (naming[folder] / sizes[folder], naming[folder]), default=None)
