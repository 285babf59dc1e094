"""From a name on a sheet to the page's title and opening lines."""

from __future__ import annotations

import re
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import excerpt
from wikiprobe.parse.quotes import mention_quotes
from wikiprobe.rating.sheets import Pair
from wikiprobe.text.names import last_segment, skeleton
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.model import Vault

_OPENING = 600  # characters
_BETWEEN_TWO_PAGES = re.compile(r",| [·/|+] ")


class Preview(NamedTuple):
    name: str
    title: str = ""
    opening: str = ""
    found: bool = False

    @property
    def label(self) -> str:
        """The title is added where it says more than the name."""
        says_more = self.title and skeleton(self.title) != skeleton(last_segment(self.name))
        return f"{self.name} ({self.title})" if says_more else self.name


class Previews:
    """Without a vault, a preview is only the name."""

    def __init__(self, vault: Vault | None) -> None:
        self.has_vault = vault is not None
        self._vault = vault

    @property
    def origin(self) -> str:
        return f"wiki sha256:{self._vault.sha256[:8]}" if self._vault else "names only"

    def of(self, pair: Pair) -> tuple[Preview, Preview, Preview]:
        """Give the first page, the connecting one and the second."""
        via = self._page(pair.via)
        if self.has_vault and not via.found:  # an older sheet may name two connecting pages
            via = self._page(_BETWEEN_TWO_PAGES.split(pair.via)[0].strip())._replace(name=pair.via)
        return self._page(pair.first), via, self._page(pair.second)

    def _page(self, name: str) -> Preview:
        vault = self._vault
        if vault is None:
            return Preview(name)
        paths = [path for path in vault.resolver.paths.by_tail(name + ".md") if path in vault.page_at]
        if len(paths) > 1:
            paths = [path for path in paths if vault.page_id(path) == name]
        if len(paths) != 1:
            return Preview(name)
        page = vault.page_at[paths[0]]
        return Preview(name, page.title, _opening(page), found=True)


def _opening(page: Document) -> str:
    """Many compiled pages are only links and quotes. The quotes may be shown; the links would give the arm away."""
    return excerpt(page, _OPENING) or shorten(" ".join(f"“{quote.text}”" for quote in mention_quotes(page)), _OPENING)
