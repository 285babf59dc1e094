"""The wiki's files by flags, folder names and types: the known compilers' layout, and where inference starts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wikiprobe.parse.document import Document
from wikiprobe.text.names import fold
from wikiprobe.text.paths import prefix, top_folder
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.folders import existing, named_folder
from wikiprobe.vault.layout.model import NAVIGATION, OTHER, PAGE, SOURCE_PAGE, FileRole
from wikiprobe.vault.layout.options import VaultOptions

IN_THE_WIKI = FileRole(PAGE, "in the wiki, and nothing shows another role")
CHOSEN = FileRole(PAGE, "--page-folders")
NOT_CHOSEN = FileRole(OTHER, "not in --page-folders")
_NAVIGATION = FileRole(NAVIGATION, "the name or type")
_BY_TYPE = FileRole(SOURCE_PAGE, "their type")
_RECORDS = FileRole(OTHER, "the compiler's own records")


def sort_out(store: Store, documents: Sequence[Document], wiki: str, options: VaultOptions) -> dict[str, FileRole]:
    folders, why = _sources_folders(store, documents, wiki, options)
    sources, in_sources = tuple(map(prefix, folders)), FileRole(SOURCE_PAGE, why)
    chosen = [named_folder(store, "--page-folders", name, [wiki, ""]) for name in options.page_folders]
    chosen_folders = tuple(prefix(folder) for folder in chosen if folder != wiki)
    roles = {}
    for document in documents:
        path = document.path
        folder, kind = top_folder(path, wiki), fold(document.text_field("type"))
        named = path.startswith(chosen_folders) or (folder == "." and wiki in chosen)
        if kind in usual_names.NAVIGATION_TYPES or (folder == "." and usual_names.is_navigation(path)):
            roles[path] = _NAVIGATION
        elif path.startswith(sources) and not named:
            roles[path] = in_sources
        elif kind in usual_names.SOURCE_TYPES:
            roles[path] = _BY_TYPE
        elif chosen:
            roles[path] = CHOSEN if named else NOT_CHOSEN
        else:
            roles[path] = _RECORDS if folder.lower() in usual_names.NOT_PAGE_FOLDERS else IN_THE_WIKI
    return roles


def _sources_folders(
    store: Store, documents: Sequence[Document], wiki: str, options: VaultOptions
) -> tuple[list[str], str]:
    if options.sources_folder is not None:
        return [named_folder(store, "--sources-folder", options.sources_folder, [wiki, ""])], "--sources-folder"
    if usual := existing(store, [prefix(wiki) + name for name in usual_names.SOURCE_FOLDERS]):
        return usual, "the folder's name"
    sizes = Counter(top_folder(document.path, wiki) for document in documents)
    pointing = Counter(
        top_folder(document.path, wiki)
        for document in documents
        if "source_file" in document.fields or "source_path" in document.fields
    )
    folders = [f for f in pointing if 2 * pointing[f] > sizes[f] and f not in (".", *usual_names.PAGE_FOLDERS)]
    best = sorted(folders, key=lambda f: (-pointing[f] / sizes[f], -pointing[f]))[:1]
    return [prefix(wiki) + folder for folder in best], "most name a note in `source_file` or `source_path`"
