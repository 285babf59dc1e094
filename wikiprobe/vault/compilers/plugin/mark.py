"""How to know a vault that the plugin compiles: by its settings, or, as those are seldom published, by its files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS, SectionTitles
from wikiprobe.vault.files.store import Store

SETTINGS_FILE = "/plugins/karpathywiki/data.json"  # It lies under Obsidian's folder.
_OWN_FIELDS = ("contentHash", "generation_complete")


def plugin_settings(store: Store, warnings: list[str]) -> dict[str, Any] | None:
    try:
        hidden = [name for name in store.writer_names("") if name.startswith(".")]
    except OSError:
        return None
    for name in sorted(hidden, key=lambda name: name != ".obsidian"):  # Obsidian lets users rename its folder
        path = name + SETTINGS_FILE
        try:
            settings = store.writer_json(path)
        except Unreadable as error:
            warnings.append(f"{path}: {error}; its wikiFolder setting was not read")
            continue
        if isinstance(settings, dict):
            return settings
    return None


def wiki_folder_setting(settings: dict[str, Any] | None) -> str | None:
    folder = settings.get("wikiFolder") if settings else None
    return folder.strip().strip("/") or None if isinstance(folder, str) else None


def has_plugin_mark(documents: Sequence[Document]) -> bool:
    """Agents write `source_file` too, but neither the plugin's hashes nor its Mentions sections."""
    pointing = [document for document in documents if "source_file" in document.fields]
    if any(name in document.fields for document in pointing for name in _OWN_FIELDS):
        return True
    titles = SectionTitles()
    return bool(pointing) and any(titles.kind(one.title) == MENTIONS for page in documents for one in page.headings)
