"""What a user can say about a vault's layout. Whatever is left unsaid is detected."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from wikiprobe.text.names import nfc
from wikiprobe.vault.layout.model import NAVIGATION, NOTE, OTHER, PAGE, SOURCE_PAGE

ROLE_WORDS = {"pages": PAGE, "source-pages": SOURCE_PAGE, "notes": NOTE, "navigation": NAVIGATION, "other": OTHER}


class VaultOptions(NamedTuple):
    wiki: str | None = None
    page_folders: Sequence[str] = ()
    sources_folder: Sequence[str] = ()
    notes: Sequence[str] = ()
    provenance_field: str | None = None
    source_field: str | None = None
    related: Sequence[str] = ()
    mentions: Sequence[str] = ()
    exclude_path: Sequence[str] = ()
    links: str | None = None
    roles: Mapping[str, str] = MappingProxyType({})  # This is the [roles] table, whose values are ROLE_WORDS.
    without_notes: bool = False  # The settings say `notes = []`.

    def over(self, settings: Mapping[str, Any]) -> VaultOptions:
        """Take a settings file's value for whatever is left unsaid."""
        said = {name: value for name, value in self._asdict().items() if value or value == ""}
        if "roles" in settings and self.wiki and cleaned(self.wiki):
            # The file's lines for another wiki must not draw that one in again.
            inside, lines = cleaned(self.wiki) + "/", settings["roles"].items()
            kept = {key: word for key, word in lines if "pages" not in word or f"{cleaned(key)}/".startswith(inside)}
            settings = {**settings, "roles": kept}
        return VaultOptions(**{"links": "default", **settings, **said})

    @classmethod
    def of(cls, **given: Any) -> VaultOptions:
        """Take keywords as people write them, where one name or path stands for a list of one."""
        options = {name: _plain(value) for name, value in given.items() if value is not None}
        for name, value in options.items():
            if isinstance(value, str) and cls._field_defaults.get(name) == ():
                options[name] = [value]
        return cls(**options)


FLAGS = tuple(name for name in VaultOptions._fields if name not in ("roles", "without_notes"))


def cleaned(key: str) -> str:
    """Spell a folder or a key of the [roles] table as the vault's paths are spelled."""
    path = nfc(key).strip().replace("\\", "/").removeprefix("./").strip("/")
    return "" if path == "." else path


def _plain(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value
