"""Which notes llmwiki takes for sources, by `config.json`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wikiprobe.inputs.json_values import expect, expect_texts
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import prefix
from wikiprobe.vault.files.store import Store

CONFIG_FILE = ".llmwiki/config.json"


class Selection(NamedTuple):
    recursive: bool = False
    excluded: tuple[str, ...] = ()  # These are files and folders, each with a closing slash.

    def reaches(self, name: str) -> bool:
        return (self.recursive or "/" not in name) and not (name + "/").startswith(self.excluded)


def read_selection(store: Store) -> Selection:
    data = store.writer_json(CONFIG_FILE)
    if data is None:
        return Selection()
    chosen = expect(expect(data, dict, "the file").get("sources", {}), dict, "`sources`")
    excluded = expect_texts(chosen.get("exclude", []), "`sources.exclude`")
    recursive = expect(chosen.get("recursive", False), bool, "`sources.recursive`")
    return Selection(recursive, tuple(nfc(name).removeprefix("./").rstrip("/") + "/" for name in excluded))


def list_sources(
    store: Store, notes: Sequence[str], note_folders: Sequence[str], selection: Selection
) -> tuple[list[str], list[str]]:
    """List the sources, and the symlinks to files or folders among them, which llmwiki leaves out."""
    folders, listing = [prefix(folder) for folder in note_folders], store.listing

    def reached(path: str) -> bool:
        return any(path.startswith(folder) and selection.reaches(path[len(folder) :]) for folder in folders)

    candidates = filter(reached, (*listing.linked_files, *listing.folders, *listing.repeats))
    links = {path for path in candidates if os.path.islink(listing.files.get(path) or Path(store.root, path))}
    linked_folders = tuple(prefix(link) for link in links if link not in listing.files)
    sources = [path for path in notes if reached(path) and path.endswith(".md") and path not in links]
    return [path for path in sources if not path.startswith(linked_folders)], sorted(links)
