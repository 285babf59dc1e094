"""Which notes llmwiki takes for sources, by `config.json`."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.text.names import nfc
from wikiprobe.vault.layout import prefix
from wikiprobe.vault.llmwiki._shape import expect, expect_texts
from wikiprobe.vault.model import Vault
from wikiprobe.vault.store import Store

CONFIG_FILE = ".llmwiki/config.json"


class Selection(NamedTuple):
    recursive: bool = False
    excluded: tuple[str, ...] = ()  # files and folders, each with a closing slash

    def takes(self, name: str) -> bool:
        reached = self.recursive or "/" not in name
        return reached and name.endswith(".md") and not (name + "/").startswith(self.excluded)


def read_selection(store: Store) -> Selection:
    data = store.writer_json(CONFIG_FILE)
    if data is None:
        return Selection()
    chosen = expect(expect(data, dict, "the file").get("sources", {}), dict, "`sources`")
    excluded = expect_texts(chosen.get("exclude", []), "`sources.exclude`")
    recursive = expect(chosen.get("recursive", False), bool, "`sources.recursive`")
    return Selection(recursive, tuple(nfc(name).removeprefix("./").rstrip("/") + "/" for name in excluded))


def list_sources(vault: Vault, selection: Selection) -> tuple[list[str], list[str]]:
    """The sources, and the symlinks that llmwiki leaves out although they look like sources."""
    folders = [prefix(folder) for folder in vault.layout.note_folders]

    def taken(path: str) -> bool:
        return any(path.startswith(folder) and selection.takes(path[len(folder) :]) for folder in folders)

    links = set(filter(taken, vault.store.listing.linked_files))
    return [path for path in vault.notes.paths if taken(path) and path not in links], sorted(links)
