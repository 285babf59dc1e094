"""A snapshot, read back. It may come from a file, so its shape is checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from wikiprobe.report.snapshot import LinkRow, OriginRow, PageRow, QuoteRow, SectionRow
from wikiprobe.text.names import without_md
from wikiprobe.vault.layout.folders import prefix

T = TypeVar("T")
_FIELD_TYPES: dict[type, tuple[type, ...]] = {
    LinkRow: (int, str, str, str, int, int, list),
    OriginRow: (int, str, str),
    QuoteRow: (int, str),
    SectionRow: (int, str, int, bool),
    PageRow: (str, list, int, list, list, list, list, list),
}


class Build(NamedTuple):
    """Files go by their number in `files`. The first ones are the pages."""

    wiki: str
    files: list[str]
    pages: list[PageRow]
    stubs: frozenset[int]
    skipped: frozenset[str]

    def id_of(self, path: str) -> str:
        """The same in two builds whose wiki folders have different names."""
        return without_md(path.removeprefix(prefix(self.wiki)))

    def is_page(self, number: int) -> bool:
        return 0 <= number < len(self.pages)


def read_snapshot(snapshot: Mapping[str, Any]) -> Build:
    """Raises ValueError if it is not as take_snapshot wrote it."""
    try:
        files = _all(str, snapshot["files"])
        pages = [_page(page, len(files)) for page in _rows(PageRow, snapshot["pages"])]
        stubs, skipped = _all(int, snapshot["stubs"]), _all(str, snapshot["skipped"])
        (wiki,) = _all(str, [snapshot["wiki"]])
    except (KeyError, TypeError) as error:
        raise ValueError from error
    if len(pages) > len(files):
        raise ValueError
    return Build(wiki, files, pages, frozenset(stubs), frozenset(skipped))


def _page(page: PageRow, files: int) -> PageRow:
    links = _rows(LinkRow, page.links)
    if not all(-1 <= link.opens < files and all(0 <= n < files for n in link.candidates) for link in links):
        raise ValueError
    return page._replace(
        aliases=_all(str, page.aliases),
        sketch=_all(int, page.sketch),
        links=links,
        origins=_rows(OriginRow, page.origins),
        quotes=_rows(QuoteRow, page.quotes),
        sections=_rows(SectionRow, page.sections),
    )


def _rows(kind: type[T], rows: Iterable[Any]) -> list[T]:
    if any(tuple(map(type, row)) != _FIELD_TYPES[kind] for row in rows):
        raise ValueError
    return [kind(*row) for row in rows]


def _all(kind: type[T], values: Any) -> list[T]:
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise ValueError
    return values
