"""For a probe of your own: the same reader and the same stamp as the shipped ones."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from wikiprobe.output.provenance import stamp
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import read_vault


def open_vault(path: str | os.PathLike[str], *, config: str | bool = True, **layout: Any) -> Vault:
    """Read a vault. Keywords are the layout flags (`page_folders=["concepts"]`). Raises CannotMeasure."""

    return read_vault(os.fspath(path), VaultOptions.of(**layout), config=config)


def provenance_line(script: str | os.PathLike[str] | None = None, vault: Vault | None = None, **settings: Any) -> str:
    """The stamp for `script` (by default the running one)."""

    return "\n".join(stamp(Path(script or sys.argv[0]).resolve(), {"": vault} if vault else {}, {}, settings).lines())
