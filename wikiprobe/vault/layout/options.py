"""What a user can say about a vault's layout. Whatever is left unsaid is detected."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class VaultOptions(NamedTuple):
    wiki: str | None = None
    page_folders: Sequence[str] = ()
    sources_folder: str | None = None
    notes: Sequence[str] = ()
    provenance_field: str | None = None
    source_field: str | None = None
    related: Sequence[str] = ()
    mentions: Sequence[str] = ()
    exclude_path: Sequence[str] = ()
    links: str | None = None

    def over(self, settings: Mapping[str, Any]) -> VaultOptions:
        """With a settings file's value for whatever is left unsaid."""
        said = {name: value for name, value in self._asdict().items() if value not in (None, (), [])}
        return VaultOptions(**{"links": "default", **settings, **said})

    @classmethod
    def of(cls, **given: Any) -> VaultOptions:
        """From keywords as people write them: one name or path stands for a list of one."""
        options = {name: _plain(value) for name, value in given.items() if value is not None}
        for name, value in options.items():
            if isinstance(value, str) and cls._field_defaults.get(name) == ():
                options[name] = [value]
        return cls(**options)


def _plain(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value
