"""The settings that pin a layout, as the text of a wikiprobe.toml."""

from __future__ import annotations

import json
from collections.abc import Sequence

from wikiprobe.output.console import neutralise
from wikiprobe.vault.layout.options import FLAGS, ROLE_WORDS
from wikiprobe.vault.model import Vault
from wikiprobe.vault.pinning import pinned_options


def pinned_settings(vault: Vault, stamp: Sequence[str]) -> str:
    options, lines = pinned_options(vault), [*stamp, ""]
    for name in FLAGS:
        value = getattr(options, name)
        if name == "notes" and value:
            lines.append("# notes: a vault's own file may not name a folder outside it; give --notes")
        elif name == "notes" and options.without_notes:
            lines.append("notes = []")
        elif value and (name, value) != ("links", "default"):
            lines.append(f"{name.replace('_', '-')} = {_written(value)}")
    lines += ["", f"# To correct a role, change its word to one of: {', '.join(ROLE_WORDS)}.", "[roles]"]
    lines += [f"{_written(key)} = {_written(word)}" for key, word in options.roles.items()]
    return neutralise("\n".join([*lines, ""]))


def _written(value: object) -> str:
    """JSON's texts and lists are valid TOML too."""
    return json.dumps(value, ensure_ascii=False)
