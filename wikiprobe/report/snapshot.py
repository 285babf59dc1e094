"""All that a comparison needs of one build, as JSON. A report stores it, so reports compare as their vaults do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from wikiprobe.text.names import LETTER_OR_DIGIT, fold
from wikiprobe.vault.document import Document
from wikiprobe.vault.layout.folders import is_markdown
from wikiprobe.vault.links import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.quotes import mention_quotes

# Raised when a row or a digest changes, since the digests of two formats cannot be compared.
SNAPSHOT_FORMAT = 1
SKETCH_SIZE = 16
_CONTEXT = 24  # characters on each side of a link
_SHORTEST_CLAUSE = 12  # bytes
_LONGEST_OUTLINE = 500  # characters; a longer file is not searched for text between its headings
_CLAUSE = re.compile(r"[^\n.,;:!?。，；：！？、]+")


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


def take_snapshot(vault: Vault) -> dict[str, Any]:
    """`files` lists the pages, in the order of `pages`, and then the other files that links lead to."""
    numbers = dict(vault.page_numbers)
    pages = [_page_row(vault, page, numbers) for page in vault.pages]
    documents = {document.path: document for document in (*vault.pages, *vault.source_pages, *vault.other_documents)}
    stubs = [number for path, number in numbers.items() if _is_stub(documents.get(path) or _note(vault, path))]
    return {
        "format": SNAPSHOT_FORMAT,
        "wiki": vault.layout.wiki,
        "files": list(numbers),
        "stubs": stubs,
        "skipped": list(vault.skipped),
        "pages": pages,
    }


def _page_row(vault: Vault, page: Document, numbers: dict[str, int]) -> PageRow:
    links = vault.links(page)
    in_body = [link for link in links if link.start >= 0]
    starts, ends = [0, *(link.end for link in in_body)], [*(link.start for link in in_body), len(page.body)]
    between = [page.body[start:end] for start, end in zip(starts, ends)]
    places = [0] * (len(links) - len(in_body)) + list(map(_place, between, between[1:]))
    field_line = page.line_of_field(vault.options.provenance_field)
    listed = vault.origins.listed_by(page)
    return PageRow(
        title=page.title,
        aliases=page.aliases,
        digest=_digest(" ".join(between)),
        sketch=_sketch(page, in_body),
        links=[_link_row(link, place, numbers) for link, place in zip(links, places)],
        origins=[OriginRow(field_line, entry, origin.name if origin else "") for entry, origin in listed],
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
    """Of the page's own words: its siblings share its headings, links and quotes."""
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


def _note(vault: Vault, path: str) -> Document | None:
    return vault.notes.read(path) if is_markdown(path) and path in vault.notes else None


def _is_stub(document: Document | None) -> bool:
    """Marked as one, or nothing but headings: a click on a dead link in Obsidian leaves such a file."""
    if document is None:
        return False
    if len(document.body) > _LONGEST_OUTLINE:
        return document.is_stub
    starts = [0, *(heading.end for heading in document.headings)]
    ends = [*(heading.start for heading in document.headings), len(document.body)]
    return document.is_stub or not any(
        LETTER_OR_DIGIT.search(document.body, start, end) for start, end in zip(starts, ends)
    )
