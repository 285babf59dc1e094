"""Which of the wiki's files are pages, which are source pages, and which are neither."""

from __future__ import annotations

from collections import Counter

from wikiprobe.vault.document import Document
from wikiprobe.vault.layout.folders import PAGE_FOLDER_HINTS, existing, named_folder
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.paths import prefix, top_folder
from wikiprobe.vault.store import Store

_NAVIGATION_STEMS = frozenset(["index", "log", "moc", "overview", "hot", "readme", "schema", "agents", "claude"])
_NAVIGATION_TYPES = ("welcome", "moc", "meta")
_SOURCE_TYPES = ("source", "source-summary")
_NOT_PAGE_FOLDERS = ("schema", "contradictions")


def sort_out(
    store: Store, documents: list[Document], wiki: str, options: VaultOptions
) -> tuple[list[Document], list[Document], list[Document]]:
    """Pages, source pages and the rest."""
    sources = tuple(map(prefix, _sources_folders(store, documents, wiki, options)))
    chosen = [named_folder(store, "--page-folders", name, [wiki, ""]) for name in options.page_folders]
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
        return [named_folder(store, "--sources-folder", options.sources_folder, [wiki, ""])]
    if usual := existing(store, [prefix(wiki) + "sources"]):
        return usual
    sizes = Counter(top_folder(document.path, wiki) for document in documents)
    pointing = Counter(
        top_folder(document.path, wiki)
        for document in documents
        if "source_file" in document.fields or "source_path" in document.fields
    )
    folders = [f for f in pointing if 2 * pointing[f] > sizes[f] and f not in (".", *PAGE_FOLDER_HINTS)]
    return [prefix(wiki) + max(folders, key=lambda f: (pointing[f] / sizes[f], pointing[f]))] if folders else []
