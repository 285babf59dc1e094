"""A page's specifics, and the notes that it answers to."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache, partial

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.unchecked import was_read
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import GAP, language_of_page
from wikiprobe.parse.statements import plain_statements, statements
from wikiprobe.probes.claim.sentences import PageText
from wikiprobe.probes.claim.stakes import announces_examples
from wikiprobe.probes.claim.text import Claim
from wikiprobe.stats import grouped
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Specific
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

Labels = dict[int, list[str]]  # by line, counted from 0
_ENTITY_TYPES = ("entity", "person", "organization", "organisation", "company", "place", "product")


def readable_origins(vault: Vault, paths: Collection[str] | None = None) -> dict[str, list[str]]:
    """Give the notes that can be read behind these pages and source pages, or behind all of them.

    A source page is a model's summary of a note, so it verifies nothing.
    """
    is_read = cache(partial(was_read, vault))
    chosen = [page.path for page in (*vault.pages, *vault.source_pages) if paths is None or page.path in paths]
    return {path: list(filter(is_read, vault.origins.notes_behind(path))) for path in chosen}


def unread_origins(vault: Vault, path: str, read: Sequence[str]) -> int:
    return len(vault.origins.of_page.get(path) or vault.origins.notes_behind(path)) - len(read)


def text_with_name(note: Document) -> str:
    """A note is searched with its name and frontmatter, which hold its title, author and date."""
    return f"{note.stem}\n{note.head}{note.body}"


def read_again(vault: Vault, path: str) -> Document:
    if not (note := vault.document_at(path)):
        raise CannotMeasure(f"{path} changed while it was read; run again")
    return note


def page_text(page: Document, notes: Sequence[str], unverified: Sequence[Claim]) -> PageText:
    ends = [*(heading.start for heading in page.headings[1:]), len(page.body)]
    examples = {
        line
        for heading, end in zip(page.headings, ends)
        if heading != page.title_heading and announces_examples(heading.title)
        for line in range(page.line_at(heading.start), page.line_at(end) + 1)
    }
    return PageText(page.path, language_of_page(page), statements(page), notes, unverified, examples)


def entity_labels(vault: Vault, page: Document) -> Labels:
    """A link's label is a specific if it names an entity. That of a concept has its capitals for being a title."""
    links = vault.links_in_prose(page)
    return grouped((link.line - 1, link.label) for link in links if _leads_to_an_entity(vault, link))


def page_specifics(page: Document, labels: Labels, only: Collection[int] | None = None) -> list[Specific]:
    """Find them on all lines, or on those in `only`."""
    lines = plain_statements(page, link_text=False).split("\n")
    for number, found in labels.items():
        if GAP in lines[number]:
            lines[number] = GAP.join([lines[number], *found])
    return find_specifics(
        "\n".join(line if only is None or number in only else "" for number, line in enumerate(lines, 1))
    )


def _leads_to_an_entity(vault: Vault, link: Link) -> bool:
    path, pages = link.resolution.path, vault.page_at
    if "entities/" in (path or link.target):
        return True
    if path is None:
        return "/" not in link.target
    return path in pages and pages[path].text_field("type").lower() in _ENTITY_TYPES
