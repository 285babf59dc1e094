"""Open a vault: decide what each of its files is."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from fnmatch import translate
from typing import Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.progress import progress
from wikiprobe.text.names import nfc
from wikiprobe.vault.layout import folders
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.roles import sort_out
from wikiprobe.vault.markdown.sections import SectionTitles
from wikiprobe.vault.model import Layout, Vault
from wikiprobe.vault.paths import is_markdown, prefix, top_folder
from wikiprobe.vault.store import Store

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
        wiki, plain = folders.find_wiki(store, options.wiki, warnings), False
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
    pages, source_pages, others = (documents, [], []) if plain else sort_out(store, documents, wiki, options)
    if not pages and not may_be_empty:
        raise CannotMeasure(_why_no_pages(store, wiki, measured, flag, root))

    beside = bool(wiki and folders.existing(store, ["sources"]) and folders.existing(store, [f"{wiki}/concepts"]))
    is_llmwiki = has_state or (beside and not source_pages) or any(page.is_llmwiki_export for page in pages)
    if is_llmwiki and wiki and not note_folders:
        note_folders = folders.existing(store, ["sources"]) or folders.existing(store, folders.ROOT_NOTE_FOLDERS)
    holders = tuple(map(prefix, note_folders)) or (() if is_llmwiki else ("",))
    note_files = [
        p for p in outside if p.startswith(holders) and p.lower().endswith(_NOTE_SUFFIXES) and not excluded(p)
    ]

    store.skipped.update({path: why for path, why in store.listing.unreadable.items() if not excluded(path)})
    if options.exclude_path and not any(map(excluded, store.listing.files)):
        warnings.append("--exclude-path matches no file")
    if not (wiki or plain or note_files) and folders.lies_in_a_vault(store.root):
        warnings.append(f"this looks like the wiki's folder, so links to notes count as dead: give {flag} its parent")
    found = Layout(wiki, sorted({top_folder(page.path, wiki) for page in pages}), note_folders, is_llmwiki)
    return Vault(store, options, found, pages, source_pages, others, inside, note_files, warnings)


def _existing_folder(root: str, flag: str) -> str:
    location = os.path.expanduser(root)
    if not os.path.isdir(location):
        problem = "is a file, not a folder" if os.path.exists(location) else "no such folder"
        raise CannotMeasure(f"{flag} {root or repr(root)}: {problem}")
    return location


def _note_folders(store: Store, options: VaultOptions, wiki: str, has_state: bool, plain: bool) -> list[str]:
    if options.notes:
        named_folders = sorted({folders.note_folder(store, name) for name in options.notes})
        if wiki in named_folders:
            raise CannotMeasure("--notes names the wiki's own folder: name the folder that holds the notes")
        return named_folders
    if wiki or plain:
        return []
    usual = folders.existing(store, [*folders.ROOT_NOTE_FOLDERS, *(["sources"] if has_state else [])])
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


def _why_no_pages(store: Store, wiki: str, measured: list[str], flag: str, root: str) -> str:
    where = f"the wiki in {prefix(wiki)}" if wiki else f"{flag} {root}"
    if store.skipped:
        path, why = min(store.skipped.items())
        return f"{where} has no pages that can be read ({path}: {why})"
    if measured:
        return f"{where} has no pages, only source pages and navigation: check --wiki and --page-folders"
    return f"{where} has no pages: compile it first, or check --wiki and --exclude-path"
