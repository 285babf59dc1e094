"""How to know an llmwiki project, and where it keeps its notes."""

from __future__ import annotations

import os
from collections.abc import Sequence

from wikiprobe.parse.document import Document
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.folders import existing
from wikiprobe.vault.layout.usual_names import PAGE_FOLDERS, ROOT_NOTES

_FEWEST_TO_TELL = 5  # With fewer pages, none of which names a source, the folders' names decide.


def has_state(store: Store) -> bool:
    return os.path.isdir(os.path.join(store.root, ".llmwiki"))


def has_llmwiki_mark(store: Store, wiki: str, pages: Sequence[Document], has_source_pages: bool) -> bool:
    """Its state is often git-ignored. Agents choose its folder names too, but neither its dates nor its citations."""
    if has_state(store) or any(page.is_llmwiki_export for page in pages):
        return True
    if has_source_pages or not (wiki and existing(store, ["sources"]) and existing(store, [f"{wiki}/concepts"])):
        return False
    cites_by_path = any("^[sources/" in page.body for page in pages)  # llmwiki leaves that folder out.
    if any("createdAt" in page.fields or ("^[" in page.body and not cites_by_path) for page in pages):
        return True
    if len(pages) >= _FEWEST_TO_TELL or existing(store, PAGE_FOLDERS):
        return False
    return not any(page.field("sources") or "sources/" in page.body for page in pages)


def llmwiki_note_folders(store: Store) -> list[str]:
    return existing(store, ["sources"]) or existing(store, ROOT_NOTES)
