"""Settings that keep a layout as it is now."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from wikiprobe.output.console import neutralise
from wikiprobe.probes.layout.measure import LayoutFound
from wikiprobe.vault.layout.model import NOTE, SOURCE_PAGE
from wikiprobe.vault.model import Vault
from wikiprobe.vault.paths import prefix, top_folder
from wikiprobe.vault.places import FIELD


def pinned_settings(vault: Vault, found: LayoutFound, stamp: Sequence[str]) -> str:
    """A setting that would read the vault more narrowly than now stands as a comment, to be edited."""
    layout, options = vault.layout, vault.options
    sources = sorted(
        {top_folder(path, layout.wiki) for path in layout.files(SOURCE_PAGE)} - {".", *layout.page_folders}
    )
    note_folders = layout.note_folders or sorted({top_folder(path, "") for path in vault.notes.paths})
    holders = tuple(map(prefix, note_folders))
    is_in_vault = all(vault.store.holds(vault.store.listing.files[path]) for path in vault.notes.paths)
    among_notes = [verdict.role for path, verdict in layout.roles.items() if path.startswith(holders)]
    are_all_the_notes = layout.wiki not in note_folders and among_notes.count(NOTE) == len(layout.files(NOTE))
    fields = [use.place.name for use in found.origins if use.place.kind == FIELD]
    titles = [use.place.name for use in found.related if use.place.kind != FIELD]
    is_one_field = bool(options.provenance_field) or len(fields) == len(found.origins) == 1
    lines = [
        _setting("wiki", layout.wiki or "."),
        _setting("page-folders", layout.page_folders),
        _setting("sources-folder", sources[0] if sources else "sources", len(sources) == 1),
        _setting("notes", note_folders or ["raw"], bool(layout.note_folders) and is_in_vault and are_all_the_notes),
        _setting("provenance-field", options.provenance_field or [*fields, "sources"][0], is_one_field),
        _setting("related", titles or ["Related"], bool(titles)),
    ]
    given = {name: getattr(options, name) for name in ("source_field", "mentions", "exclude_path")}
    lines += [_setting(name.replace("_", "-"), value) for name, value in given.items() if value]
    lines += [_setting("links", options.links)] * (options.links != "default")
    return neutralise("\n".join([*stamp, "", *lines, ""]))


def _setting(key: str, value: Any, is_in_force: bool = True) -> str:
    """JSON's texts and lists are TOML's too."""
    return f"{'' if is_in_force else '# '}{key} = {json.dumps(value, ensure_ascii=False)}"
