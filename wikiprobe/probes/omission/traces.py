"""Where in the wiki a section's key words stand together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import RELATED
from wikiprobe.parse.prose import prose
from wikiprobe.probes.omission.key_words import Weights
from wikiprobe.progress import progress
from wikiprobe.text.passages import Passage, PassageIndex
from wikiprobe.text.terms import each_term
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault

# What the key words on one line must weigh. Among all the other pages one has a few by chance, so those take more;
# less so a page whose sources are unknown, which may be from this note.
_IN_ITS_PAGES, _IN_AN_UNTRACED_PAGE, _IN_ANOTHER_PAGE = 0.6, 1.1, 1.6
_MOST_HOLDERS = 200


class Traces:
    def __init__(self, vault: Vault, pages: Sequence[Document], keys: set[str], language: str | None) -> None:
        """`keys` are all that will be asked for."""
        self._keys, self._language = keys, language
        self._untraced = {
            path for path, own in vault.origins.of_page.items() if not own or any(one.kind != NOTE for one in own)
        }
        self._lines = cache(self._index_lines)
        self._texts: dict[str, str] = {}
        self._holders: dict[str, set[str]] = {}
        for page in progress(pages if keys else (), "reading pages"):
            # A name in a Related list says nothing about its subject.
            related = [(start, end) for kind, start, end in page.sections if kind == RELATED]
            text = self._texts[page.path] = prose(page, code=True, headings=True, link_items=True, left_out=related)
            for key in keys.intersection(each_term(text, language)):
                self._holders.setdefault(key, set()).add(page.path)

    def lacking(self, keys: Iterable[str], pages: set[str]) -> list[str]:
        return [key for key in keys if pages.isdisjoint(self._holders.get(key, ()))]

    def are_in(self, keys: Weights, pages: Iterable[str]) -> bool:
        return any(self._stand_together(keys, page, _IN_ITS_PAGES) for page in pages)

    def are_elsewhere(self, keys: Weights) -> bool:
        holders = [self._holders.get(key, ()) for key in keys]
        return any(
            self._stand_together(keys, page, _IN_AN_UNTRACED_PAGE if page in self._untraced else _IN_ANOTHER_PAGE)
            for page in {page for pages in holders if len(pages) <= _MOST_HOLDERS for page in pages}
        )

    def most_together(self, keys: Weights) -> float:
        """Give the largest share of these words' weight that stands on any one line of the wiki."""
        holders = sorted((self._holders.get(key, set()) for key in keys), key=len)
        pages = sorted({page for pages in holders if len(pages) <= _MOST_HOLDERS for page in pages})
        if keys and len(holders[0]) > _MOST_HOLDERS:
            return 1
        return max((self._heaviest_line(keys, page) for page in pages), default=0) / (sum(keys.values()) or 1)

    def _stand_together(self, keys: Weights, page: str, weight: float) -> bool:
        on_the_page = sum(keys[key] for key in keys if page in self._holders.get(key, ()))
        return on_the_page >= weight and self._heaviest_line(keys, page) >= weight

    def _heaviest_line(self, keys: Weights, page: str) -> float:
        on_line: dict[int, float] = {}
        for key in keys:
            for line in self._lines(page).holders(key):
                on_line[line] = on_line.get(line, 0) + keys[key]
        return max(on_line.values(), default=0)

    def _index_lines(self, path: str) -> PassageIndex:
        lines = enumerate(self._texts[path].split("\n"), 1)
        return PassageIndex((Passage(path, *line) for line in lines if line[1]), self._language, self._keys)
