"""A document's links, each with its place, its section and what it resolves to."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.text.names import LETTER_OR_DIGIT, fold, last_segment, without_md
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document
from wikiprobe.vault.markdown.sections import PROSE, RELATED
from wikiprobe.vault.paths import folder_of
from wikiprobe.vault.resolver import Resolution, Resolver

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


class LinkReader:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._known: dict[tuple[str, str, bool], tuple[str, Resolution | None]] = {}

    def read(self, document: Document, *, from_wiki: bool) -> list[Link]:
        """Those of a page's `related:` field come first. A note has no such field, and no sections."""
        in_body = self._in_body(document, from_wiki)
        if from_wiki and "related" in document.fields:
            return [*self._in_related_field(document, in_body), *in_body]
        return in_body

    def _in_body(self, document: Document, from_wiki: bool) -> list[Link]:
        if not markdown.may_link(document.body):
            return []
        folder, found = folder_of(document.path), []
        sections = iter(document.sections if from_wiki else [])
        beyond = (PROSE, len(document.body), len(document.body) + 1)
        zone, zone_start, zone_end = next(sections, beyond)
        for start, end, raw in markdown.links(document.body, document.visible):
            target, resolution = self._resolve(raw, folder, from_wiki)
            if resolution:
                while start >= zone_end:
                    zone, zone_start, zone_end = next(sections, beyond)
                found.append(Link(document, start, end, target, PROSE if start < zone_start else zone, resolution))
        return found

    def _in_related_field(self, document: Document, in_body: list[Link]) -> list[Link]:
        listed = {link.resolution.path or link.name for link in in_body if link.zone == RELATED}
        field = max(document.head.find("related:"), 0)
        offsets = {
            match[0]: match.start() for match in reversed(list(markdown.WIKILINK.finditer(document.head, field)))
        }
        found = []
        for value in document.field("related"):
            for match in markdown.WIKILINK.finditer(value):
                target, resolution = self._resolve(match[1].partition("|")[0], folder_of(document.path), True)
                if resolution and (resolution.path or target_name(target)) not in listed:
                    start = offsets.get(match[0], field) - len(document.head)
                    found.append(Link(document, start, start + len(match[0]), target, RELATED, resolution))
        return found

    def _resolve(self, raw: str, folder: str, from_wiki: bool) -> tuple[str, Resolution | None]:
        """Without a resolution if the link has nothing but an anchor."""
        known = self._known.get((raw, folder, from_wiki))
        if known is None:
            target = markdown.link_target(raw)
            resolution = self._resolver.resolve(target, folder, from_wiki=from_wiki) if target else None
            known = self._known[raw, folder, from_wiki] = target, resolution
        return known


def related_sections(document: Document, links: Sequence[Link]) -> list[list[RelatedEntry]]:
    """The entries of each Related section that has any. The `related:` field is one more section."""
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
