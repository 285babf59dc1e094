"""Strays, dead links, ghost targets and birth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from wikiprobe.probes.halves import over_halves
from wikiprobe.probes.rebuild.birth import Birth, measure_birth
from wikiprobe.stats import share
from wikiprobe.vault.document import Document
from wikiprobe.vault.links import Link, target_name
from wikiprobe.vault.markdown.sections import MENTIONS, RELATED
from wikiprobe.vault.model import Vault
from wikiprobe.vault.near import BY_NAME
from wikiprobe.vault.resolver import LOOSE, NEAR


class ListedLink(TypedDict):
    """A link as the JSON lists it."""

    file: str
    line: int
    target: str
    section: str
    status: str
    opens: str | None
    candidates: Sequence[str]
    via: str | None


class Ghost(NamedTuple):
    """A dead name."""

    name: str
    links: list[ListedLink]
    note: str | None  # a note of that name that is not ingested yet

    @property
    def typical_link(self) -> ListedLink:
        """One that may mean what most of them do: `protobuf` and `protocolbuffers/protobuf` are one ghost."""
        votes = Counter((link["candidates"], link["via"]) for link in self.links)
        return max(self.links, key=lambda link: votes[link["candidates"], link["via"]])


class _Tally(NamedTuple):
    links: int
    related: int
    dead: list[ListedLink]
    loose: list[ListedLink]
    to_stubs: list[ListedLink]
    strays: list[str]


@dataclass(frozen=True)
class Rebuild:
    pages: int
    source_pages: int
    notes: int
    links: int
    related_total: int
    loose: list[ListedLink]
    to_stubs: list[ListedLink]
    dead: list[ListedLink]
    dead_related: int
    dead_near: int
    strays: list[str]
    ghosts: list[Ghost]  # most linked first
    frontier: int | None
    birth: Birth | None
    warnings: list[str]

    @property
    def dead_prose(self) -> int:
        return len(self.dead) - self.dead_related

    @property
    def dead_near_by_name(self) -> int:
        """The near links that bear a page's own stem or title."""
        return sum(link["via"] == BY_NAME for link in self.dead)

    def to_json(self) -> dict[str, Any]:
        return {
            "pages": self.pages,
            "source_pages": self.source_pages,
            "notes": self.notes,
            "links": self.links,
            "related_total": self.related_total,
            "loose_links": len(self.loose),
            "stub_links": len(self.to_stubs),
            "dead": len(self.dead),
            "dead_share": share(len(self.dead), self.links),
            "dead_prose": self.dead_prose,
            "dead_related": self.dead_related,
            "dead_near": self.dead_near,
            "dead_near_by_name": self.dead_near_by_name,
            "dead_missing": len(self.dead) - self.dead_near,
            "strays": len(self.strays),
            "stray_share": share(len(self.strays), self.pages),
            "ghost_targets": len(self.ghosts),
            "ghost_note_titles": self.frontier,
            "birth_own": len(self.birth.own) if self.birth else None,
            "birth_foreign": len(self.birth.foreign) if self.birth else None,
            "birth": self.birth._asdict() if self.birth else None,
            "stray_pages": self.strays,
            "ghosts": [{"name": ghost.name, "links": len(ghost.links), "note": ghost.note} for ghost in self.ghosts],
            "dead_links": self.dead,
            "loose_link_list": self.loose,
            "stub_link_list": self.to_stubs,
        }


def measure_rebuild(vault: Vault) -> Rebuild:
    stubs = {page.path for page in vault.pages if page.is_stub}
    parts = over_halves(lambda pages: _tally(vault, pages, stubs), vault.pages)
    dead = [link for part in parts for link in part.dead]
    notes_reached = bool(vault.origins.with_source_page or vault.ingested)
    ghosts = _ghosts(vault, dead, notes_reached)
    birth, warnings = measure_birth(vault)
    return Rebuild(
        pages=len(vault.pages),
        source_pages=len(vault.source_pages),
        notes=len(vault.notes),
        links=sum(part.links for part in parts),
        related_total=sum(part.related for part in parts),
        loose=[link for part in parts for link in part.loose],
        to_stubs=[link for part in parts for link in part.to_stubs],
        dead=dead,
        dead_related=[link["section"] for link in dead].count(RELATED),
        dead_near=[link["status"] for link in dead].count(NEAR),
        strays=[path for part in parts for path in part.strays],
        ghosts=ghosts,
        frontier=sum(ghost.note is not None for ghost in ghosts) if notes_reached else None,
        birth=birth,
        warnings=warnings,
    )


def _tally(vault: Vault, pages: Sequence[Document], stubs: set[str]) -> _Tally:
    dead, loose, to_stubs, strays = [], [], [], []
    links = related = 0
    for page in pages:
        is_stray = True
        for link in vault.links(page):
            zone, path = link.zone, link.resolution.path
            if zone == MENTIONS:
                continue
            links += 1
            related += zone == RELATED
            if path is None:
                dead.append(_listed(link))
                continue
            is_stray = is_stray and (path == page.path or path not in vault.page_at)
            if link.resolution.status == LOOSE:
                loose.append(_listed(link))
            if path in stubs:
                to_stubs.append(_listed(link))
        if is_stray:
            strays.append(page.path)
    return _Tally(links, related, dead, loose, to_stubs, strays)


def _listed(link: Link) -> ListedLink:
    document, start, _, target, zone, found = link
    return {
        "file": document.path,
        "line": document.line_at(start),
        "target": target,
        "section": zone,
        "status": found.status,
        "opens": found.path,
        "candidates": found.candidates,
        "via": found.via,
    }


def _ghosts(vault: Vault, dead: list[ListedLink], notes_reached: bool) -> list[Ghost]:
    grouped: dict[str, list[ListedLink]] = {}
    by_target: dict[str, list[ListedLink]] = {}
    for link in dead:
        group = by_target.get(link["target"])
        if group is None:
            group = by_target[link["target"]] = grouped.setdefault(target_name(link["target"]), [])
        group.append(link)
    notes = vault.notes.by_name
    waiting = {
        name: next((note for note in notes[name] if not vault.origins.is_ingested(note)), None)
        for name in grouped
        if notes_reached and name in notes
    }
    ghosts = [Ghost(name, grouped[name], waiting.get(name)) for name in sorted(grouped)]
    return sorted(ghosts, key=lambda ghost: -len(ghost.links))
