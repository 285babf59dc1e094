"""What a page claims, which notes it answers to, and which notes stand in for them in the control."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache

from wikiprobe.progress import progress
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Specific
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document
from wikiprobe.vault.model import Vault
from wikiprobe.vault.paths import folder_of
from wikiprobe.vault.prose import GAP, prose, prose_spans

_REFERENCES = frozenset(
    ("source", "sources", "references", "bibliography", "further reading", "来源", "参考资料", "参考文献", "quellen")
)
_ENTITY_TYPES = ("entity", "person", "organization", "organisation", "company", "place", "product")


def note_lengths(vault: Vault) -> dict[str, int]:
    """Of the notes that can be read and hold anything."""
    notes = filter(None, map(vault.notes.read, progress(vault.notes.paths, "reading notes")))
    return {note.path: len(note.body) for note in notes if note.body and not note.body.isspace()}


def readable_origins(vault: Vault, lengths: Mapping[str, int]) -> dict[str, list[str]]:
    """A source page is a model's summary of a note, so it verifies nothing."""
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


class PageSpecifics:
    """A link's label counts if it names an entity. That of a concept has its capitals for being a title."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._to_entity = cache(self._leads_to_an_entity)

    def of(self, page: Document) -> list[Specific]:
        text, folder = asserted(page, link_text=False), folder_of(page.path)
        labels: dict[int, list[str]] = {}
        for span in prose_spans(page) if GAP in text else ():
            for start, end, raw in markdown.links(page.body, page.visible, *span):
                if self._to_entity(raw, folder):
                    labels.setdefault(page.line_at(start) - 1, []).append(_label(page.body[start:end]))
        if labels:
            lines = text.split("\n")
            for number, found in labels.items():
                if GAP in lines[number]:
                    lines[number] = GAP.join([lines[number], *found])
            text = "\n".join(lines)
        return find_specifics(text)

    def _leads_to_an_entity(self, raw: str, folder: str) -> bool:
        if not (target := markdown.link_target(raw)):
            return False
        path, pages = self._vault.resolver.resolve(target, folder).path, self._vault.page_at
        if "entities/" in (path or target):
            return True
        if path is None:
            return "/" not in target
        return path in pages and pages[path].text_field("type").lower() in _ENTITY_TYPES


def _label(link: str) -> str:
    return markdown.wikilink_label(link[2:-2]) if link.endswith("]]") else link[1:].rpartition("](")[0]


class Controls:
    def __init__(self, lengths: Mapping[str, int]) -> None:
        self._lengths = lengths
        self._ordered = sorted((length, path) for path, length in lengths.items())
        self._known: dict[tuple[str, ...], list[str]] = {}

    def instead_of(self, origins: Sequence[str]) -> list[str]:
        """For each origin the other note of the nearest length. Empty if there are not as many others."""
        key = tuple(origins)
        if key not in self._known:
            self._known[key] = self._choose(origins) if 2 * len(origins) <= len(self._ordered) else []
        return self._known[key]

    def _choose(self, origins: Sequence[str]) -> list[str]:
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
