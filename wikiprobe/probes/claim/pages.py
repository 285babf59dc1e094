"""What a page claims, which notes it answers to, and which notes stand in for them in the control."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Specific
from wikiprobe.vault.document import Document
from wikiprobe.vault.links import Link
from wikiprobe.vault.markdown.sections import PROSE
from wikiprobe.vault.model import Vault
from wikiprobe.vault.prose import GAP, prose

_REFERENCES = frozenset(
    ("source", "sources", "references", "bibliography", "further reading", "来源", "参考资料", "参考文献", "quellen")
)
_ENTITY_TYPES = ("entity", "person", "organization", "organisation", "company", "place", "product")


def readable_origins(vault: Vault) -> dict[str, list[str]]:
    """A source page is a model's summary of a note, so it verifies nothing."""
    lengths = vault.notes.lengths()
    return {
        page.path: [note for note in vault.origins.notes_of_page(page.path) if note in lengths] for page in vault.pages
    }


def text_of_note(note: Document) -> str:
    """Its name and frontmatter too, which hold its title, author and date."""
    return f"{note.stem}\n{note.head}{note.body}"


def asserted(document: Document, *, link_text: bool = True) -> str:
    """The prose without a list of references, which says where facts are from and states none."""
    text = prose(document, link_text=link_text, link_items=link_text)
    if _REFERENCES.isdisjoint([heading.title.lower() for heading in document.headings]):
        return text
    starts = [heading for heading in document.headings if heading != document.title_heading]
    lines = text.split("\n")
    ends = [*(document.line_at(heading.start) for heading in starts[1:]), len(lines)]
    for heading, end in zip(starts, ends):
        if heading.title.lower() in _REFERENCES:
            start = document.line_at(heading.start)
            lines[start:end] = [""] * (end - start)
    return "\n".join(lines)


def page_specifics(vault: Vault, page: Document) -> list[Specific]:
    """A link's label counts if it names an entity. That of a concept has its capitals for being a title."""
    labels: dict[int, list[str]] = {}
    for link in vault.links(page):
        if link.zone == PROSE and _leads_to_an_entity(vault, link):
            labels.setdefault(link.line - 1, []).append(link.label)
    lines = asserted(page, link_text=False).split("\n")
    for number, found in labels.items():
        if GAP in lines[number]:
            lines[number] = GAP.join([lines[number], *found])
    return find_specifics("\n".join(lines))


def _leads_to_an_entity(vault: Vault, link: Link) -> bool:
    path, pages = link.resolution.path, vault.page_at
    if "entities/" in (path or link.target):
        return True
    if path is None:
        return "/" not in link.target
    return path in pages and pages[path].text_field("type").lower() in _ENTITY_TYPES


class Controls:
    def __init__(self, lengths: Mapping[str, int]) -> None:
        self._lengths = lengths
        self._ordered = sorted((length, path) for path, length in lengths.items())

    def instead_of(self, origins: Sequence[str]) -> list[str]:
        """For each origin the other note of the nearest length. Empty if there are not as many others."""
        if 2 * len(origins) > len(self._ordered):
            return []
        own = set(origins)
        reach = 2 * len(origins)
        places = {bisect_left(self._ordered, (self._lengths[origin], origin)) for origin in origins}
        near, covered = [], 0
        for place in sorted(places):
            near += self._ordered[max(covered, place - reach) : place + reach]
            covered = place + reach
        free = [entry for entry in near if entry[1] not in own]
        chosen = []
        for origin in origins:
            length = self._lengths[origin]
            at = bisect_left(free, (length, ""))
            neighbours = [index for index in (at - 1, at) if 0 <= index < len(free)]
            chosen.append(free.pop(min(neighbours, key=lambda index: abs(free[index][0] - length)))[1])
        return chosen
