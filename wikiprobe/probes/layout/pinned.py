"""Settings that keep a layout as it is now."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.output.console import neutralise
from wikiprobe.parse.places import FIELD
from wikiprobe.probes.layout.measure import LayoutFound, measure_layout
from wikiprobe.text.paths import top_folder
from wikiprobe.vault.layout.model import OTHER, SOURCE_PAGE
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import read_vault

_WOULD_CHANGE = "  # would change what is read"


def pinned_settings(vault: Vault, found: LayoutFound, stamp: Sequence[str]) -> str:
    """Each is tried out. One under which the vault would be read otherwise stands as a comment, to be edited."""
    options, lines = vault.options, []
    is_all_inside = all(vault.holds(vault.files[path]) for path in vault.notes.paths)
    for name, value in _candidates(vault, found):
        line = f"{name.replace('_', '-')} = {json.dumps(value, ensure_ascii=False)}"  # JSON's texts are TOML's too
        if name == "notes" and not is_all_inside:
            lines.append("# notes: a vault's own file may not name a folder outside it; give --notes")
        elif getattr(options, name) or _reads_alike(vault, found, options._replace(**{name: value})):
            options = options if getattr(options, name) else options._replace(**{name: value})
            lines.append(line)
        else:
            lines.append(f"# {line}{_WOULD_CHANGE}")
    return neutralise("\n".join([*stamp, "", *lines, ""]))


def _candidates(vault: Vault, found: LayoutFound) -> Iterator[tuple[str, Any]]:
    """By the names of VaultOptions."""
    layout, given = vault.layout, vault.options
    sources = {top_folder(path, layout.wiki) for path in layout.files(SOURCE_PAGE)} - {".", *layout.page_folders}
    notes = layout.note_folders or sorted({top_folder(path, "") for path in vault.notes.paths})
    fields = [use.place.name for use in found.origins if use.place.kind == FIELD]
    values = {
        "wiki": layout.wiki or ".",
        "page_folders": layout.page_folders,
        "sources_folder": min(sources, default=None),
        "notes": [folder or "." for folder in notes],
        "provenance_field": given.provenance_field or next(iter(fields), None),
        "source_field": given.source_field,
        "related": given.related or [use.place.name for use in found.related if use.place.kind != FIELD],
        "mentions": given.mentions,
        "exclude_path": given.exclude_path,
        "links": given.links if given.links != "default" else None,
    }
    return ((name, value) for name, value in values.items() if value)


def _reads_alike(vault: Vault, found: LayoutFound, options: VaultOptions) -> bool:
    def reading(one: Vault, counted: LayoutFound) -> tuple[object, ...]:
        roles = {path: row.role for row in counted.roles if row.role != OTHER for path in row.paths}
        return roles, one.origins.of_page, one.ingested, counted.pages_with_related

    try:
        other = read_vault(vault.root, options, config=False)
    except CannotMeasure:
        return False
    return reading(other, measure_layout(other)) == reading(vault, found)
