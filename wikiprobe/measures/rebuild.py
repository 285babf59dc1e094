"""Strays, dead links, ghost targets and birth."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.measures.birth import Birth, measure_birth
from wikiprobe.stats import share
from wikiprobe.vault.links import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.near import BY_NAME
from wikiprobe.vault.resolver import LOOSE, NEAR, Resolution
from wikiprobe.vault.sections import MENTIONS, RELATED


class Ghost(NamedTuple):
    """A dead name."""

    name: str
    links: list[Link]
    note: str | None  # a note of that name that is not ingested yet

    @property
    def resolution(self) -> Resolution:
        """What most of its links may mean: `protobuf` and `protocolbuffers/protobuf` are one ghost."""
        votes = Counter((link.resolution.candidates, link.resolution.via) for link in self.links)
        return max((link.resolution for link in self.links), key=lambda found: votes[found.candidates, found.via])

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.resolution.candidates


@dataclass(frozen=True)
class Rebuild:
    pages: int
    source_pages: int
    notes: int
    links: int
    related_total: int
    loose: list[Link]
    to_stubs: list[Link]
    dead: list[Link]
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
        return sum(link.resolution.via == BY_NAME for link in self.dead)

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
            "dead_links": [_dead_link(link) for link in self.dead],
            "loose_link_list": [{**_place(link), "opens": link.resolution.path} for link in self.loose],
            "stub_link_list": [{**_place(link), "opens": link.resolution.path} for link in self.to_stubs],
        }


def _place(link: Link) -> dict[str, Any]:
    return {"file": link.document.path, "line": link.line, "target": link.target, "section": link.zone}


def _dead_link(link: Link) -> dict[str, Any]:
    found, row = link.resolution, _place(link)
    row["status"], row["candidates"], row["via"] = found.status, list(found.candidates), found.via
    return row


def measure_rebuild(vault: Vault) -> Rebuild:
    dead, loose, to_stubs, strays = [], [], [], []
    pages, stubs = vault.page_at, {page.path for page in vault.pages if page.is_stub}
    links = related_total = 0
    for page in vault.pages:
        is_stray = True
        for link in vault.links(page):
            zone, path = link.zone, link.resolution.path
            if zone == MENTIONS:
                continue
            links += 1
            related_total += zone == RELATED
            if path is None:
                dead.append(link)
                continue
            is_stray = is_stray and (path == page.path or path not in pages)
            if link.resolution.status == LOOSE:
                loose.append(link)
            if path in stubs:
                to_stubs.append(link)
        if is_stray:
            strays.append(page.path)
    notes_reached = bool(vault.origins.with_source_page or vault.ingested)
    ghosts = _ghosts(vault, dead, notes_reached)
    birth, warnings = measure_birth(vault)
    return Rebuild(
        pages=len(vault.pages),
        source_pages=len(vault.source_pages),
        notes=len(vault.notes),
        links=links,
        related_total=related_total,
        loose=loose,
        to_stubs=to_stubs,
        dead=dead,
        dead_related=sum(link.zone == RELATED for link in dead),
        dead_near=sum(link.resolution.status == NEAR for link in dead),
        strays=strays,
        ghosts=ghosts,
        frontier=sum(ghost.note is not None for ghost in ghosts) if notes_reached else None,
        birth=birth,
        warnings=warnings,
    )


def _ghosts(vault: Vault, dead: list[Link], notes_reached: bool) -> list[Ghost]:
    grouped: dict[str, list[Link]] = {}
    by_target: dict[str, list[Link]] = {}
    for link in dead:
        group = by_target.get(link.target)
        if group is None:
            group = by_target[link.target] = grouped.setdefault(link.name, [])
        group.append(link)
    notes = vault.notes.by_name
    waiting = {
        name: next((note for note in notes[name] if not vault.origins.is_ingested(note)), None)
        for name in grouped
        if notes_reached and name in notes
    }
    ghosts = [Ghost(name, grouped[name], waiting.get(name)) for name in sorted(grouped)]
    return sorted(ghosts, key=lambda ghost: -len(ghost.links))
