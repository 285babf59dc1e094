"""Open a vault: decide what each of its files is."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import translate
from typing import Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.progress import progress
from wikiprobe.text.names import nfc
from wikiprobe.vault.document import Document
from wikiprobe.vault.layout import folders as layout
from wikiprobe.vault.layout.folders import is_markdown, prefix
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.markdown.sections import SectionTitles
from wikiprobe.vault.model import Layout, Vault
from wikiprobe.vault.store import Store

_NAVIGATION_STEMS = frozenset(["index", "log", "moc", "overview", "hot", "readme", "schema", "agents", "claude"])
_NAVIGATION_TYPES = ("welcome", "moc", "meta")
_SOURCE_TYPES = ("source", "source-summary")
_NOT_PAGE_FOLDERS = ("schema", "contradictions")
_NOTE_SUFFIXES = (".md", ".txt", ".pdf", ".markdown", ".text")


def read_vault(
    root: str,
    options: VaultOptions,
    flag: str = "--vault",
    *,
    or_plain_folder: bool = False,
    may_be_empty: bool = False,
) -> Vault:
    """With `or_plain_folder`, a folder that holds no wiki is read as one in which every .md is a page.

    With `may_be_empty`, an llmwiki project need have no pages yet.
    """
    if options.links not in ("default", "obsidian"):
        raise CannotMeasure(f"--links {options.links}: choose default or obsidian")
    store = Store(_existing_folder(root, flag), SectionTitles(options.related, options.mentions))
    has_state = os.path.isdir(os.path.join(store.root, ".llmwiki"))
    may_be_empty = may_be_empty and has_state
    warnings: list[str] = []
    try:
        wiki, plain = layout.find_wiki(store, options.wiki, warnings), False
    except CannotMeasure:
        if not (or_plain_folder or may_be_empty) or options.wiki is not None:
            raise
        wiki, plain = ("wiki", False) if may_be_empty else ("", True)
    note_folders = _note_folders(store, options, wiki, has_state, plain)
    excluded = _exclusion(options.exclude_path)
    inner_notes = tuple(prefix(folder) for folder in note_folders if prefix(folder).startswith(prefix(wiki)))
    inside, outside = _split_at_wiki(store, wiki, inner_notes)
    measured = [path for path in inside if is_markdown(path) and not excluded(path)]
    documents = [document for path in progress(measured, "reading") if (document := store.document(path))]
    pages, source_pages, others = (documents, [], []) if plain else _sort_out(store, documents, wiki, options)
    if not pages and not may_be_empty:
        raise CannotMeasure(_why_no_pages(store, wiki, measured, flag, root))

    beside = bool(wiki and layout.existing(store, ["sources"]) and layout.existing(store, [f"{wiki}/concepts"]))
    is_llmwiki = has_state or (beside and not source_pages) or any(page.is_llmwiki_export for page in pages)
    if is_llmwiki and wiki and not note_folders:
        note_folders = layout.existing(store, ["sources"]) or layout.existing(store, layout.ROOT_NOTE_FOLDERS)
    holders = tuple(map(prefix, note_folders)) or (() if is_llmwiki else ("",))
    note_files = [
        p for p in outside if p.startswith(holders) and p.lower().endswith(_NOTE_SUFFIXES) and not excluded(p)
    ]

    store.skipped.update({path: why for path, why in store.listing.unreadable.items() if not excluded(path)})
    if options.exclude_path and not any(map(excluded, store.listing.files)):
        warnings.append("--exclude-path matches no file")
    if not (wiki or plain or note_files) and layout.lies_in_a_vault(store.root):
        warnings.append(f"this looks like the wiki's folder, so links to notes count as dead: give {flag} its parent")
    found = Layout(wiki, sorted({top_folder(page.path, wiki) for page in pages}), note_folders, is_llmwiki)
    return Vault(store, options, found, pages, source_pages, others, inside, note_files, warnings)


def top_folder(path: str, wiki: str) -> str:
    """The wiki's top-level folder that holds a file; `.` for its root."""
    folder, slash, _ = path[len(prefix(wiki)) :].partition("/")
    return folder if slash else "."


def _existing_folder(root: str, flag: str) -> str:
    location = os.path.expanduser(root)
    if not os.path.isdir(location):
        problem = "is a file, not a folder" if os.path.exists(location) else "no such folder"
        raise CannotMeasure(f"{flag} {root or repr(root)}: {problem}")
    return location


def _note_folders(store: Store, options: VaultOptions, wiki: str, has_state: bool, plain: bool) -> list[str]:
    if options.notes:
        folders = sorted({layout.note_folder(store, name) for name in options.notes})
        if wiki in folders:
            raise CannotMeasure("--notes names the wiki's own folder: name the folder that holds the notes")
        return folders
    if wiki or plain:
        return []
    usual = layout.existing(store, [*layout.ROOT_NOTE_FOLDERS, *(["sources"] if has_state else [])])
    named = {name.strip("/") for name in (*options.page_folders, options.sources_folder or "")}
    return [folder for folder in usual if folder not in named]


def _split_at_wiki(store: Store, wiki: str, inner_notes: tuple[str, ...]) -> tuple[list[str], list[str]]:
    inside: list[str] = []
    outside: list[str] = []
    start = prefix(wiki)
    for path in sorted(store.listing.files):
        (inside if path.startswith(start) and not path.startswith(inner_notes) else outside).append(path)
    return _without_second_names(store, inside), _without_second_names(store, outside)


def _without_second_names(store: Store, paths: list[str]) -> list[str]:
    """A link to a file that is listed anyway is a link target, but is not counted again."""
    linked = set(store.listing.linked_files).intersection(paths)
    if not linked:
        return paths
    first_names: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: path in linked):
        first_names.setdefault(os.path.realpath(store.listing.files[path]), path)
    return sorted(first_names.values())


def _exclusion(globs: Sequence[str]) -> Callable[[str], bool]:
    """A glob may start at any folder, and one that names a folder takes all in it."""
    if not globs:
        return lambda path: False
    cleaned = [nfc(glob).replace("\\", "/").removeprefix("./").strip("/") for glob in globs]
    spellings = [form for glob in cleaned for form in (glob, glob.replace("**/", ""))]
    starts = [start + glob for glob in spellings for start in ("", "*/")]
    pattern = re.compile("|".join(translate(glob + end) for glob in starts for end in ("", "/*")))
    return lambda path: bool(pattern.match(path))


def _sort_out(
    store: Store, documents: list[Document], wiki: str, options: VaultOptions
) -> tuple[list[Document], list[Document], list[Document]]:
    """Pages, source pages and the rest."""
    sources = tuple(map(prefix, _sources_folders(store, documents, wiki, options)))
    chosen = [layout.named_folder(store, "--page-folders", name, [wiki, ""]) for name in options.page_folders]
    chosen_folders = tuple(prefix(folder) for folder in chosen if folder != wiki)
    pages, source_pages, others = [], [], []
    for document in documents:
        folder, kind = top_folder(document.path, wiki), document.text_field("type").lower()
        stem = document.stem.lower()
        named = document.path.startswith(chosen_folders) or (folder == "." and wiki in chosen)
        if kind in _NAVIGATION_TYPES or (folder == "." and (stem in _NAVIGATION_STEMS or stem.startswith("log-"))):
            others.append(document)
        elif kind in _SOURCE_TYPES or (document.path.startswith(sources) and not named):
            source_pages.append(document)
        elif named if chosen else folder.lower() not in _NOT_PAGE_FOLDERS:
            pages.append(document)
        else:
            others.append(document)
    return pages, source_pages, others


def _sources_folders(store: Store, documents: list[Document], wiki: str, options: VaultOptions) -> list[str]:
    if options.sources_folder is not None:
        return [layout.named_folder(store, "--sources-folder", options.sources_folder, [wiki, ""])]
    if usual := layout.existing(store, [prefix(wiki) + "sources"]):
        return usual
    sizes = Counter(top_folder(document.path, wiki) for document in documents)
    pointing = Counter(
        top_folder(document.path, wiki)
        for document in documents
        if "source_file" in document.fields or "source_path" in document.fields
    )
    folders = [f for f in pointing if 2 * pointing[f] > sizes[f] and f not in (".", *layout.PAGE_FOLDER_HINTS)]
    return [prefix(wiki) + max(folders, key=lambda f: (pointing[f] / sizes[f], pointing[f]))] if folders else []


def _why_no_pages(store: Store, wiki: str, measured: list[str], flag: str, root: str) -> str:
    where = f"the wiki in {prefix(wiki)}" if wiki else f"{flag} {root}"
    if store.skipped:
        path, why = min(store.skipped.items())
        return f"{where} has no pages that can be read ({path}: {why})"
    if measured:
        return f"{where} has no pages, only source pages and navigation: check --wiki and --page-folders"
    return f"{where} has no pages: compile it first, or check --wiki and --exclude-path"
