"""What to write in a link so that it opens a given file. Each is tried on the real reader, so it is a promise."""

from __future__ import annotations

import posixpath
from functools import cache
from urllib.parse import quote

from wikiprobe.text.names import last_segment, without_md
from wikiprobe.vault import markdown
from wikiprobe.vault.layout.usual_names import is_main_file
from wikiprobe.vault.links import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.paths import folder_of
from wikiprobe.vault.resolver import EXACT

_ESCAPED_IN_A_DESTINATION = str.maketrans({character: quote(character) for character in " ()<>%#|\"'"})


class Relinker:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._target = cache(self._find_target)

    def target_for(self, link: Link, path: str) -> str | None:
        """For a wikilink. A bare name stays bare if it can, and in llmwiki must. A name with `#` or `|` has none."""
        return self._target(path, folder_of(link.file), "/" not in link.target and not is_main_file(path))

    def as_written(self, link: Link, path: str, target: str) -> str | None:
        """A Markdown link gets the path from its own folder, which GitHub follows too. None if a field would break."""
        if link.is_wikilink:
            return None if link.start < 0 and set(target) & set("\"'\\,:") else target
        relative = posixpath.relpath("/" + path, "/" + folder_of(link.file))
        return ("/" + path if link.target.startswith("/") else relative).translate(_ESCAPED_IN_A_DESTINATION)

    def _find_target(self, path: str, folder: str, is_bare: bool) -> str | None:
        whole, resolve = without_md(path), self._vault.resolver.resolve
        text = f"[[{whole}]]"
        if [markdown.link_target(raw) for _, _, raw in markdown.links(text, markdown.mask(text).text)] != [whole]:
            return None
        if self._vault.layout.is_llmwiki and path in self._vault.page_at:
            return last_segment(whole) if resolve(last_segment(whole), folder).path == path else None
        for short in [*[last_segment(whole)] * is_bare, self._vault.page_id(path)]:
            found = resolve(short, folder)
            if (found.status, found.path) == (EXACT, path) and len(
                self._vault.resolver.paths.matches(short, folder)
            ) == 1:
                return short
        return whole if resolve(whole, folder).path == path else None
