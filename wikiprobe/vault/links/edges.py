"""The page graph: which pages a live link joins, and whether the two come from one note."""

from __future__ import annotations

from collections.abc import Container

from wikiprobe.parse.markdown.sections import MENTIONS, PROSE, RELATED
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.origins import Origin

SIBLING, CROSS_SOURCE, UNKNOWN = "sibling", "cross_source", "unknown"


def page_edges(vault: Vault, zones: Container[str] = (PROSE, RELATED, MENTIONS)) -> dict[tuple[int, int], Link]:
    """Each ordered pair of different pages, by their numbers, with the first link in these zones that joins it."""
    numbers = vault.page_numbers
    edges: dict[tuple[int, int], Link] = {}
    for source, page in enumerate(vault.pages):
        for link in vault.links(page):
            target = numbers.get(link.resolution.path or "", source)
            if target != source and link.zone in zones:
                edges.setdefault((source, target), link)
    return edges


def origins_by_number(vault: Vault) -> list[frozenset[Origin]]:
    return [vault.origins.of_page[page.path] for page in vault.pages]


def edge_kind(one: frozenset[Origin], other: frozenset[Origin]) -> str:
    if not one or not other:
        return UNKNOWN
    return CROSS_SOURCE if one.isdisjoint(other) else SIBLING
