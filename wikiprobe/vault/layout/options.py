"""What a user can say about a vault's layout. Whatever is left unsaid is detected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class VaultOptions(NamedTuple):
    wiki: str | None = None
    page_folders: Sequence[str] = ()
    sources_folder: str | None = None
    notes: Sequence[str] = ()
    provenance_field: str = "sources"
    source_field: str | None = None
    related: Sequence[str] = ()
    mentions: Sequence[str] = ()
    exclude_path: Sequence[str] = ()
    links: str = "default"
