"""A document's links, each with its place, its section and what it resolves to."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from functools import cache
from typing import Callable, NamedTuple

from wikiprobe.text.names import LETTER_OR_DIGIT, fold, last_segment, without_md
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document
from wikiprobe.vault.markdown.sections import PROSE, RELATED
from wikiprobe.vault.paths import folder_of
from wikiprobe.vault.resolver import Resolution, Resolver

_ITEM_OR_BREAK = re.compile(r"\n[ \t>]*(?:([-*+]|\d{1,9}[.)])[ \t]|#{1,6}[ \t]|(?=\n\S))")
_BARE_LIST = re.compile(r"#[^\n\[]*(?:\n+- \[\[[^\[\]\n]*\]\])*\n*")  # what a compiler writes


TargetTest = Callable[[str], bool]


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
    def name(self) -> str:
        return target_name(self.target)

    @property
    def label(self) -> str:
        """What a reader sees."""
        if self.start < 0:
            return last_segment(self.target)
        written = self.document.body[self.start : self.end]
        return markdown.wikilink_label(written[2:-2]) if written.endswith("]]") else written[1:].rpartition("](")[0]


class Entry(NamedTuple):
    """One item of a Related section."""

    link: Link  # its first
    bare: bool  # a link and nothing else


class Target(NamedTuple):
    """A link without its place."""

    text: str
    path: str | None  # None if it is dead


def target_name(target: str) -> str:
    """What dead links are grouped by: the last segment, folded."""
    return fold(last_segment(without_md(target))) or target


def bearing(names: Container[str]) -> TargetTest:
    """Passes the targets that, whole or by their last segment, are among these folded names."""

    @cache
    def test(raw: str) -> bool:
        target = markdown.link_target(raw)
        return target_name(target) in names or fold(without_md(target)) in names

    return test


class LinkReader:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._known: dict[tuple[str, bool], dict[str, tuple[str, Resolution | None]]] = {}
        self._known_targets: dict[tuple[str, bool], dict[str, Target]] = {}

    def targets(self, document: Document, among: TargetTest | None, *, from_wiki: bool) -> list[Target]:
        """Of the links that `read` gives. Those that fail `among` may be left out, unresolved."""
        if from_wiki and "related" in document.fields:
            return [Target(link.target, link.resolution.path) for link in self.read(document, from_wiki=True)]
        if not markdown.may_link(document.body):
            return []
        folder = folder_of(document.path)
        known = self._known_targets.setdefault((folder, from_wiki), {})
        # A page's mask serves other measures too; a note is large, and read once.
        visible = document.visible if from_wiki else markdown.mask(document.body, for_links=True).text
        written = markdown.raw_targets(document.body, visible)
        if among:
            written = list(filter(among, written))
        for raw in written:
            if raw not in known:
                target = markdown.link_target(raw)
                resolution = self._resolver.live(target, folder, from_wiki) if target else None
                known[raw] = Target(target, resolution.path if resolution else None)
        return [target for target in map(known.__getitem__, written) if target.text]

    def read(self, document: Document, *, from_wiki: bool, related_only: bool = False) -> list[Link]:
        folder = folder_of(document.path)
        known = self._known.setdefault((folder, from_wiki), {})
        if not markdown.may_link(document.body):
            written = []
        elif related_only:
            spans = [(start, end) for kind, start, end in document.sections if kind == RELATED]
            written = [link for span in spans for link in markdown.links(document.body, document.visible, *span)]
        else:
            written = markdown.links(document.body, document.visible)
        sections = iter(document.sections if from_wiki and written else ())
        beyond = (PROSE, len(document.body), len(document.body) + 1)
        zone, zone_start, zone_end = next(sections, beyond)
        found, new = [], tuple.__new__  # Link(...) takes twice as long, and this runs once a link
        for start, end, raw in written:
            target, resolution = known.get(raw) or known.setdefault(raw, self._resolve(raw, folder, from_wiki))
            if resolution:
                while start >= zone_end:
                    zone, zone_start, zone_end = next(sections, beyond)
                found.append(
                    new(Link, (document, start, end, target, PROSE if start < zone_start else zone, resolution))
                )
        if from_wiki and "related" in document.fields:
            return [*self._related_field(document, folder, found), *found]
        return found

    def _resolve(self, raw: str, folder: str, from_wiki: bool) -> tuple[str, Resolution | None]:
        target = markdown.link_target(raw)
        return target, self._resolver.resolve(target, folder, from_wiki=from_wiki) if target else None

    def _related_field(self, document: Document, folder: str, in_body: list[Link]) -> list[Link]:
        listed = {link.resolution.path or link.name for link in in_body if link.zone == RELATED}
        known = self._known[folder, True]
        field = max(document.head.find("related:"), 0)
        offsets = {
            match[0]: match.start() for match in reversed(list(markdown.WIKILINK.finditer(document.head, field)))
        }
        found = []
        for value in document.field("related"):
            for match in markdown.WIKILINK.finditer(value):
                raw = match[1].partition("|")[0]
                target, resolution = known.get(raw) or known.setdefault(raw, self._resolve(raw, folder, True))
                if resolution and (resolution.path or target_name(target)) not in listed:
                    start = offsets.get(match[0], field) - len(document.head)
                    found.append(Link(document, start, start + len(match[0]), target, RELATED, resolution))
        return found


def related_sections(document: Document, links: Sequence[Link]) -> list[list[Entry]]:
    """The entries of each Related section that has any. The `related:` field is one more section."""
    related = [link for link in links if link.zone == RELATED]
    starts = [link.start for link in related]
    in_field = related[: bisect_left(starts, 0)]
    found = [[Entry(link, True) for link in in_field]] if in_field else []
    for _, start, end in document.sections if related else ():
        if inside := related[bisect_left(starts, start) : bisect_left(starts, end)]:
            found.append(_entries(document, start, end, inside))
    return found


def _entries(document: Document, start: int, end: int, links: list[Link]) -> list[Entry]:
    body = document.body
    if _BARE_LIST.fullmatch(body, start, end):
        return [tuple.__new__(Entry, (link, True)) for link in links]
    breaks = list(_ITEM_OR_BREAK.finditer(document.visible, start, end))
    stops = [*(match.start() for match in breaks), end]
    entries, last = [], -1
    for link in links:
        number = bisect_right(stops, link.start) - 1
        if number != last and number >= 0 and breaks[number][1]:
            around = body[breaks[number].end() : link.start] + body[link.end : stops[number + 1]]
            entries.append(Entry(link, not around or not LETTER_OR_DIGIT.search(around)))
            last = number
    if entries:
        return entries
    # No list: each link is an entry, and bare if only punctuation stands between it and its neighbours.
    edges = [start, *(edge for link in links for edge in (link.start, link.end)), end]
    gaps = [body[left:right] for left, right in zip(edges[::2], edges[1::2])]
    return [
        Entry(link, not LETTER_OR_DIGIT.search(before.rpartition("\n")[2] + after.partition("\n")[0]))
        for link, before, after in zip(links, gaps, gaps[1:])
    ]
