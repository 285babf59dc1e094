"""The page graph that several measures share."""

from __future__ import annotations

from collections.abc import Container

from wikiprobe.vault.model import Vault
from wikiprobe.vault.origins import Origin

SIBLING, CROSS_SOURCE, UNKNOWN = "sibling", "cross_source", "unknown"


def linked_pages(vault: Vault, zones: Container[str] | None = None) -> list[set[int]]:
    """For each page, the numbers of the other pages that its live links reach, from any zone or from these."""
    numbers, found = vault.page_numbers, []
    for number, page in enumerate(vault.pages):
        if zones is None:
            paths = {path for _, path in vault.targets(page)}
        else:
            paths = {link.resolution.path for link in vault.links(page) if link.zone in zones}
        found.append({numbers[path] for path in paths if path in numbers} - {number})
    return found


def origins_by_number(vault: Vault) -> list[frozenset[Origin]]:
    return [vault.origins.of_page[page.path] for page in vault.pages]


def edge_kind(one: frozenset[Origin], other: frozenset[Origin]) -> str:
    if not one or not other:
        return UNKNOWN
    return CROSS_SOURCE if one.isdisjoint(other) else SIBLING
