"""The edges, origins, quotes and sections that surviving pages lost."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wikiprobe.report.page_map import PageMap
from wikiprobe.report.snapshot import Build, PageRow
from wikiprobe.text.names import fold, skeleton, stem_of, without_hash_suffix

KINDS = ("edges", "origins", "quotes", "sections")
_MOST_SEARCHED = 20_000  # characters of a page's quotes in which a changed quote is looked for

_Found = Iterator[tuple[int, str, str]]  # line, what, remark


class Loss(NamedTuple):
    kind: str
    file: str  # and line: in the old build
    line: int
    what: str
    remark: str


def find_losses(old: Build, new: Build, pages: PageMap) -> list[Loss]:
    origins_in = [{origin.name for page in build.pages for origin in page.origins} for build in (old, new)]
    moved = origins_in[0] ^ origins_in[1]
    found = []
    for number, before in enumerate(old.pages):
        if number in pages.successors:
            after = new.pages[pages.successors[number]]
            losses = (_edges(old, number, after, pages), _origins(before, after, moved))
            for kind, cases in zip(KINDS, (*losses, _quotes(before, after), _sections(before, after))):
                found += [Loss(kind, old.files[number], *case) for case in cases]
    return sorted(found, key=lambda loss: KINDS.index(loss.kind))


def _edges(old: Build, number: int, after: PageRow, pages: PageMap) -> _Found:
    reached = {link.opens for link in after.links} | {pages.successors[number]}
    seen = {number}
    for link in old.pages[number].links:
        if old.is_page(link.opens) and link.opens not in seen:
            seen.add(link.opens)
            heir, path = pages.successors.get(link.opens, pages.merged.get(link.opens)), old.files[link.opens]
            if heir not in reached and old.id_of(path) not in pages.unreadable:
                was_renamed = "page renamed" if link.opens in pages.renamed else ""
                yield link.line, path, was_renamed if link.opens in pages.successors else "page removed"


def _origins(before: PageRow, after: PageRow, moved: set[str]) -> _Found:
    """An origin that only one build knows is also looked for by its bare name: its note may have been moved."""
    names, entries = {"", *(origin.name for origin in after.origins)}, {origin.entry for origin in after.origins}
    bare_names = {_bare(name) for name in names & moved}
    names.update(origin.name for origin in before.origins if origin.entry in entries)
    for origin in before.origins:
        if origin.name not in names and not (origin.name in moved and _bare(origin.name) in bare_names):
            names.add(origin.name)
            yield origin.line, origin.name, ""


def _bare(origin: str) -> str:
    return fold(without_hash_suffix(stem_of(origin))) if origin.endswith(".md") else origin


def _quotes(before: PageRow, after: PageRow) -> _Found:
    """A quote that was set differently, or made longer, is still there."""
    written = {quote.text for quote in after.quotes}
    if changed := [quote for quote in before.quotes if quote.text not in written]:
        kept = [skeleton(quote.text) for quote in after.quotes]
        seen, together = set(kept), "\n".join(kept)[:_MOST_SEARCHED]
        for quote in changed:
            key = skeleton(quote.text)
            if key not in seen and key not in together:
                seen.add(key)
                yield quote.line, quote.text, ""


def _sections(before: PageRow, after: PageRow) -> _Found:
    """A section that only has a new heading is still there. An emptied Related list shows in the edges."""
    titles = {_heading(section.title) for section in after.sections}
    filled = {_heading(section.title) for section in after.sections if section.digest}
    digests = {section.digest for section in after.sections if section.digest}
    for section in before.sections:
        title = _heading(section.title)
        if section.digest in digests:
            continue
        if title not in titles:
            yield section.line, section.title, ""
        elif section.digest and section.is_prose and title not in filled:
            yield section.line, section.title, "emptied"


def _heading(title: str) -> str:
    return skeleton(title) or title
