"""A document's links, each with its place, its section and what it resolves to."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import stray_fields
from wikiprobe.parse.markdown.sections import PROSE, RELATED
from wikiprobe.parse.places import FIELD, URL, Reference
from wikiprobe.text.names import LETTER_OR_DIGIT, fold, last_segment, without_md
from wikiprobe.text.paths import folder_of
from wikiprobe.vault.layout.model import Conventions
from wikiprobe.vault.links.resolver import Resolution, Resolver

_LONGEST_GAP = 20_000  # characters between two entries of a field
_SAMPLE = 1000  # files
_CITATION_NUMBERS = re.compile(r"\^?\d{1,3}(?:[-–,;\[\] ]{1,6}\d{1,3})*")
_ITEM_OR_BREAK = re.compile(r"\n[ \t>]*(?:([-*+]|\d{1,9}[.)])[ \t]|#{1,6}[ \t]|(?=\n\S))")


class Link(NamedTuple):
    document: Document
    start: int  # negative in the frontmatter
    end: int
    target: str  # as written, without anchor and label
    zone: str  # PROSE, RELATED or MENTIONS
    resolution: Resolution

    @property
    def file(self) -> str:
        return self.document.path

    @property
    def line(self) -> int:
        return self.document.line_at(self.start)

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def name(self) -> str:
        return target_name(self.target)

    @property
    def is_wikilink(self) -> bool:
        if self.start < 0:
            return self.document.head[: self.start].rstrip().endswith("[[")
        return self.document.body[self.end - 1] == "]"

    @property
    def is_cut_by_a_hash(self) -> bool:
        """As `[[C# language]]` is, which names the page C."""
        return self.start >= 0 and self.document.body.startswith(("# ", "#]", "#|"), self.start + 2 + len(self.target))

    @property
    def target_span(self) -> tuple[int, int] | None:
        """Of the target as it is written, in the whole file's text. None for a plain name in a field."""
        head = self.document.head
        if self.start < 0:
            span = len(head) + self.start, len(head) + self.start + len(self.target)
            is_a_link = self.is_wikilink or head[: self.start].endswith(("](", "](<"))
            return span if is_a_link and head[slice(*span)] == self.target else None
        within = markdown.target_span(self.document.body[self.start : self.end])
        return within and (len(head) + self.start + within[0], len(head) + self.start + within[1])

    @property
    def label(self) -> str:
        """What a reader sees."""
        if self.start < 0:
            return last_segment(self.target)
        written = self.document.body[self.start : self.end]
        return markdown.wikilink_label(written[2:-2]) if written.endswith("]]") else written[1:].rpartition("](")[0]


class RelatedEntry(NamedTuple):
    """One item of a Related section."""

    link: Link  # its first
    bare: bool  # a link and nothing else


def target_name(target: str) -> str:
    """What dead links are grouped by: the last segment, folded."""
    return fold(last_segment(without_md(target))) or target


def is_citation_number(target: str) -> bool:
    """As in `[[2]]` and `[[1], [2]]`. A year may be a page."""
    return bool(_CITATION_NUMBERS.fullmatch(target))


def _is_a_formula(document: Document, start: int, target: str) -> bool:
    """`$[G(u)](y)$` and the matrix `[[0,1],[-x,0]]` only look like links, as long as they lead nowhere."""
    is_a_matrix = "],[" in target.replace(" ", "") and not is_citation_number(target)
    return is_a_matrix or document.is_in_maths(start)


class LinkReader:
    def __init__(self, resolver: Resolver, conventions: Conventions, *, as_llmwiki: bool = False) -> None:
        self._resolver = resolver
        self._as_llmwiki = as_llmwiki
        self._related_fields = {place.name for place in conventions.related if place.kind == FIELD}
        self._source_fields = {
            place.name for place in (*conventions.origins, *conventions.note_names) if place.kind == FIELD
        }
        self._are_inferred = conventions.are_inferred
        self._known: dict[tuple[str, str, bool, bool], tuple[str, Resolution | None]] = {}

    def read(self, document: Document, *, from_wiki: bool) -> list[Link]:
        """Those in a page's fields come first. A note's fields are not read, and it has no sections."""
        in_body = self._in_body(document, from_wiki)
        if from_wiki and self._may_link_in_fields(document):
            return [*self._in_fields(document, in_body), *in_body]
        return in_body

    def _may_link_in_fields(self, document: Document) -> bool:
        """Spares parsing all the fields of the usual page, which links only to its sources there."""
        if not self._are_inferred:
            return "related" in document.fields
        head = document.head
        if "](" in head or stray_fields(document.body) or any(document.field(name) for name in self._related_fields):
            return True
        to_sources = (
            value for name in self._source_fields if name in document.fields for value in document.field(name)
        )
        return head.count("[[") > sum(value.count("[[") for value in to_sources)

    def _in_body(self, document: Document, from_wiki: bool) -> list[Link]:
        if not markdown.may_link(document.body):
            return []
        folder, found = folder_of(document.path), []
        sections = iter(document.sections if from_wiki else [])
        beyond = (PROSE, len(document.body), len(document.body) + 1)
        zone, zone_start, zone_end = next(sections, beyond)
        visible = markdown.without_nested_wikilinks(document.visible) if self._as_llmwiki else document.visible
        for start, end, raw in markdown.links(document.body, visible):
            while start >= zone_end:
                zone, zone_start, zone_end = next(sections, beyond)
            key = raw, folder, from_wiki, document.body[end - 1] == "]"
            target, resolution = self._known.get(key) or self._resolve(*key)
            if resolution and (resolution.path or not _is_a_formula(document, start, target)):
                found.append(Link(document, start, end, target, PROSE if start < zone_start else zone, resolution))
        return found

    def _in_fields(self, document: Document, in_body: list[Link]) -> list[Link]:
        """In a Related field a plain name is a link too, if it names a file. A field of sources holds origins."""
        listed = {link.resolution.path or link.name for link in in_body if link.zone == RELATED}
        head, folder, found = document.head, folder_of(document.path), []
        for place, (entries, _) in document.field_places.items():
            is_related = place.name in self._related_fields
            if not is_related and (place.name in self._source_fields or not self._are_inferred):
                continue
            position = max(head.find(place.name.rpartition(".")[2] + ":"), 0)
            for entry in entries:
                if URL.match(entry.text) or not (entry.is_link or (is_related and self._are_inferred)):
                    continue
                target, resolution = self._resolve(entry.text, folder, from_wiki=True, is_wikilink=True)
                if not resolution or not (entry.is_link or resolution.path):
                    continue
                if not is_related or (resolution.path or target_name(target)) not in listed:
                    at = _place_in_field(head, entry, position)
                    start = min(max(at, position), len(head) - 1) - len(head)
                    position = at + len(entry.text) if at >= 0 else position
                    zone = RELATED if is_related else PROSE
                    found.append(Link(document, start, start + len(entry.text), target, zone, resolution))
        return sorted(found, key=lambda link: link.start)

    def _resolve(self, raw: str, folder: str, from_wiki: bool, is_wikilink: bool) -> tuple[str, Resolution | None]:
        """Without a resolution if the link has nothing but an anchor."""
        key = raw, folder, from_wiki, is_wikilink
        if key not in self._known:
            target, resolution = markdown.link_target(raw), None
            if target:
                resolution = self._resolver.resolve(target, folder, from_wiki=from_wiki, is_wikilink=is_wikilink)
            self._known[key] = target, resolution
        return self._known[key]


def are_mostly_markdown_links(documents: Sequence[Document]) -> bool:
    """Pictures are left out, since a wiki of wikilinks may well embed them in Markdown's way."""
    if not any("](" in document.body for document in documents):
        return False
    lead = 0
    for document in documents[:: len(documents) // _SAMPLE + 1]:
        for start, end, raw in markdown.links(document.body, document.visible):
            if markdown.link_target(raw) and document.body[start - 1 : start] != "!":
                lead += 1 if document.body[end - 1] == ")" else -1
    return lead > 0


def _place_in_field(head: str, entry: Reference, position: int) -> int:
    """A link's target may stand in an earlier link's label too."""
    for opening in ("[[", "](", "") if entry.is_link else ("",):
        if (at := head.find(opening + entry.text, position, position + _LONGEST_GAP)) >= 0:
            return at + len(opening)
    return -1


def related_sections(document: Document, links: Sequence[Link]) -> list[list[RelatedEntry]]:
    """The entries of each Related section that has any. The Related fields are one more section."""
    related = [link for link in links if link.zone == RELATED]
    if not related:
        return []
    starts = [link.start for link in related]
    in_field = related[: bisect_left(starts, 0)]
    found = [[RelatedEntry(link, True) for link in in_field]] if in_field else []
    for _, start, end in document.sections:
        if inside := related[bisect_left(starts, start) : bisect_left(starts, end)]:
            found.append(_entries(document, start, end, inside))
    return found


def _entries(document: Document, start: int, end: int, links: list[Link]) -> list[RelatedEntry]:
    body = document.body
    breaks = list(_ITEM_OR_BREAK.finditer(document.visible, start, end))
    stops = [*(match.start() for match in breaks), end]
    entries, last = [], -1
    for link in links:
        number = bisect_right(stops, link.start) - 1
        if number != last and number >= 0 and breaks[number][1]:
            around = body[breaks[number].end() : link.start] + body[link.end : stops[number + 1]]
            entries.append(RelatedEntry(link, not around or not LETTER_OR_DIGIT.search(around)))
            last = number
    if entries:
        return entries
    # No list: each link is an entry, and bare if only punctuation stands between it and its neighbours.
    edges = [start, *(edge for link in links for edge in (link.start, link.end)), end]
    gaps = [body[left:right] for left, right in zip(edges[::2], edges[1::2])]
    return [
        RelatedEntry(link, not LETTER_OR_DIGIT.search(before.rpartition("\n")[2] + after.partition("\n")[0]))
        for link, before, after in zip(links, gaps, gaps[1:])
    ]


def has_related_list(document: Document, links: Sequence[Link]) -> bool:
    """A list that names its pages in plain words is one too, though it makes no link."""
    if any(link.zone == RELATED for link in links):
        return True
    spans = [(start, end) for kind, start, end in document.sections if kind == RELATED]
    return any(found[1] for span in spans for found in _ITEM_OR_BREAK.finditer(document.visible, *span))
