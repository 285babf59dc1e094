"""All that a comparison needs of one build, as JSON. A report stores it, so reports compare as their vaults do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from wikiprobe.parse.document import Document
from wikiprobe.parse.quotes import mention_quotes
from wikiprobe.registry import Reads
from wikiprobe.text.names import fold, without_md
from wikiprobe.text.paths import is_markdown, prefix
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

# Raised when a row or a digest changes, since the digests of two formats cannot be compared.
SNAPSHOT_FORMAT = 1
SKETCH_SIZE = 16
_CONTEXT = 24  # characters on each side of a link
_SHORTEST_CLAUSE = 12  # bytes
_CLAUSE = re.compile(r"[^\n.,;:!?。，；：！？、]+")  # part of the format: saved sketches were cut by it
T = TypeVar("T")


class LinkRow(NamedTuple):
    line: int
    zone: str
    target: str
    label: str  # empty if it only repeats the target
    place: int  # a digest of the text on both sides
    opens: int  # a number in `files`; -1 for a dead link
    candidates: list[int]


class OriginRow(NamedTuple):
    line: int
    entry: str  # as the page lists it
    name: str  # empty if the entry names a page, as a stub's does


class QuoteRow(NamedTuple):
    line: int
    text: str


class SectionRow(NamedTuple):
    line: int
    title: str
    digest: int  # of what stands under the heading; 0 if nothing does
    is_prose: bool


class PageRow(NamedTuple):
    title: str
    aliases: list[str]
    digest: int  # of the body without its links
    sketch: list[int]  # the lowest digests of its clauses, from which the overlap of two texts is estimated
    links: list[LinkRow]
    origins: list[OriginRow]
    quotes: list[QuoteRow]
    sections: list[SectionRow]


_FIELD_TYPES: dict[type, tuple[type, ...]] = {
    LinkRow: (int, str, str, str, int, int, list),
    OriginRow: (int, str, str),
    QuoteRow: (int, str),
    SectionRow: (int, str, int, bool),
    PageRow: (str, list, int, list, list, list, list, list),
}


def take_snapshot(vault: Vault) -> dict[str, Any]:
    build = build_of(vault, vault.pages)
    return {
        "format": SNAPSHOT_FORMAT,
        "wiki": build.wiki,
        "files": build.files,
        "stubs": sorted(build.stubs),
        "skipped": list(vault.problems(Reads.ALL).skipped),
        "pages": build.pages,
    }


def build_of(vault: Vault, pages: Sequence[Document]) -> Build:
    """`files` lists these pages in their order, and then the other files that their links lead to."""
    numbers = {page.path: number for number, page in enumerate(pages)}
    rows = [_page_row(vault, page, numbers) for page in pages]
    reached = ((number, vault.document_at(path)) for path, number in numbers.items() if is_markdown(path))
    stubs = frozenset(number for number, document in reached if document and (document.is_stub or document.is_blank))
    return Build(vault.layout.wiki, list(numbers), rows, stubs, frozenset(vault.problems(Reads.WIKI).skipped))


def _page_row(vault: Vault, page: Document, numbers: dict[str, int]) -> PageRow:
    links = vault.links(page)
    in_body = [link for link in links if link.start >= 0]
    starts, ends = [0, *(link.end for link in in_body)], [*(link.start for link in in_body), len(page.body)]
    between = [page.body[start:end] for start, end in zip(starts, ends)]
    places = [0] * (len(links) - len(in_body)) + list(map(_place, between, between[1:]))
    cited = vault.origins.cited_by.get(page.path, [])
    return PageRow(
        title=page.title,
        aliases=page.aliases,
        digest=_digest(" ".join(between)),
        sketch=_sketch(page, in_body),
        links=[_link_row(link, place, numbers) for link, place in zip(links, places)],
        origins=[OriginRow(one.line_in(page), one.entry.text, one.origin.name if one.origin else "") for one in cited],
        quotes=[QuoteRow(quote.line, quote.text) for quote in mention_quotes(page)],
        sections=list(_sections(page)),
    )


def _link_row(link: Link, place: int, numbers: dict[str, int]) -> LinkRow:
    path, label = link.resolution.path, link.label
    opens = -1 if path is None else numbers.setdefault(path, len(numbers))
    meant = [numbers.setdefault(page, len(numbers)) for page in link.resolution.candidates] if path is None else []
    return LinkRow(link.line, link.zone, link.target, "" if fold(label) == link.name else label, place, opens, meant)


def _place(before: str, after: str) -> int:
    around = before[-_CONTEXT:].rpartition("\n")[2] + "\0" + after[:_CONTEXT].partition("\n")[0]
    return crc32(around.strip().encode()) & 0xFFFF


def _digest(text: str) -> int:
    return crc32("".join(text.split()).encode())


def _sketch(page: Document, links: Sequence[Link]) -> list[int]:
    """Only the page's own words count, since its siblings share its headings, links and quotes."""
    spans = [(part.start, part.end) for parts in (page.sections, page.headings, links) for part in parts]
    clauses, position = set(), 0
    for start, end in [*sorted(spans), (len(page.body), 0)]:
        if start > position:
            clauses.update(_CLAUSE.findall(page.body, position, start))
        position = max(position, end)
    encoded = (clause.strip().encode() for clause in clauses)
    return sorted({crc32(clause) for clause in encoded if len(clause) >= _SHORTEST_CLAUSE})[:SKETCH_SIZE]


def _sections(page: Document) -> Iterator[SectionRow]:
    headings = page.headings
    zones = iter(page.sections)
    zone = next(zones, None)
    for heading, following in zip(headings, [*headings[1:], None]):
        while zone and zone.end <= heading.start:
            zone = next(zones, None)
        if heading != page.title_heading:
            under = page.body[heading.end : following.start if following else None]
            if following and following.level > heading.level:
                under += following.title
            is_prose = not zone or heading.start < zone.start
            yield SectionRow(page.line_at(heading.start), heading.title, _digest(under), is_prose)


class Build(NamedTuple):
    """Files go by their number in `files`. The first ones are the pages."""

    wiki: str
    files: list[str]
    pages: list[PageRow]
    stubs: frozenset[int]
    skipped: frozenset[str]

    def id_of(self, path: str) -> str:
        """A file has the same id in two builds whose wiki folders have different names."""
        return without_md(path.removeprefix(prefix(self.wiki)))

    def is_page(self, number: int) -> bool:
        return 0 <= number < len(self.pages)


def read_snapshot(snapshot: Mapping[str, Any]) -> Build:
    """It may come from a file. Raises ValueError if it is not as take_snapshot wrote it."""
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
