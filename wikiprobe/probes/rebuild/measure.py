"""Strays, dead links, ghost targets and birth."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, Callable, NamedTuple

from wikiprobe.framework.basis import ingested_notes
from wikiprobe.parse.markdown.sections import OWN_ZONES, RELATED
from wikiprobe.probes.rebuild.birth import Birth, measure_birth
from wikiprobe.stats import share
from wikiprobe.vault.links.edges import page_edges
from wikiprobe.vault.links.near import BY_NAME, Guess
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.links.resolver import LOOSE, NEAR
from wikiprobe.vault.model import Vault


class Ghost(NamedTuple):
    """A dead name."""

    name: str
    links: list[Link]
    note: str | None  # a note of that name that is not ingested yet

    @property
    def typical_link(self) -> Link:
        """One that may mean what most of them do: `protobuf` and `protocolbuffers/protobuf` are one ghost."""
        votes = Counter((link.resolution.candidates, link.resolution.via) for link in self.links)
        return max(self.links, key=lambda link: votes[link.resolution.candidates, link.resolution.via])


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
    links_on_source_pages: int
    dead_on_source_pages: list[Link]
    loose_on_source_pages: list[Link]
    strays: list[str]
    ghosts: list[Ghost]  # most linked first
    frontier: int | None
    why_no_frontier: str
    birth: Birth | None
    warnings: list[str]
    meant_by: Callable[[Link], Guess | None]  # the guess that lint and the advice give

    @property
    def all_links(self) -> int:
        return self.links + self.links_on_source_pages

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
            "links_on_source_pages": self.links_on_source_pages,
            "dead_on_source_pages": len(self.dead_on_source_pages),
            "strays": len(self.strays),
            "stray_share": share(len(self.strays), self.pages),
            "ghost_targets": len(self.ghosts),
            "ghost_note_titles": self.frontier,
            "birth_own": len(self.birth.own) if self.birth else None,
            "birth_foreign": len(self.birth.foreign) if self.birth else None,
            "birth": self.birth._asdict() if self.birth else None,
            "stray_pages": self.strays,
            "ghosts": [{"name": ghost.name, "links": len(ghost.links), "note": ghost.note} for ghost in self.ghosts],
            "dead_links": list(map(_listed, self.dead)),
            "dead_links_on_source_pages": list(map(_listed, self.dead_on_source_pages)),
            "loose_link_list": list(map(_listed, self.loose)),
            "stub_link_list": list(map(_listed, self.to_stubs)),
        }


def measure_rebuild(vault: Vault) -> Rebuild:
    links = [link for page in vault.pages for link in vault.links(page) if link.zone in OWN_ZONES]
    dead = [link for link in links if link.resolution.path is None]
    on_source_pages = [link for page in vault.source_pages for link in vault.links(page) if link.zone in OWN_ZONES]
    stubs = {page.path for page in vault.pages if page.is_stub}
    leading_on = {source for source, _ in page_edges(vault, OWN_ZONES)}
    ingested = ingested_notes(vault)
    ghosts = _ghosts(vault, dead, ingested.holds)
    birth, warnings = measure_birth(vault)
    return Rebuild(
        pages=len(vault.pages),
        source_pages=len(vault.source_pages),
        notes=len(vault.notes),
        links=len(links),
        related_total=sum(link.zone == RELATED for link in links),
        loose=[link for link in links if link.resolution.status == LOOSE],
        to_stubs=[link for link in links if link.resolution.path in stubs],
        dead=dead,
        dead_related=sum(link.zone == RELATED for link in dead),
        dead_near=sum(link.resolution.status == NEAR for link in dead),
        links_on_source_pages=len(on_source_pages),
        dead_on_source_pages=[link for link in on_source_pages if link.resolution.path is None],
        loose_on_source_pages=[link for link in on_source_pages if link.resolution.status == LOOSE],
        strays=[page.path for number, page in enumerate(vault.pages) if number not in leading_on],
        ghosts=ghosts,
        frontier=ingested.keep(sum(ghost.note is not None for ghost in ghosts)),
        why_no_frontier=ingested.why_not or "",
        birth=birth,
        warnings=warnings,
        meant_by=lambda link: vault.lookalikes.meant_by(link),
    )


def _listed(link: Link) -> dict[str, Any]:
    found = link.resolution
    return {
        "file": link.file,
        "line": link.line,
        "target": link.target,
        "section": link.zone,
        "status": found.status,
        "opens": found.path,
        "candidates": found.candidates,
        "via": found.via,
    }


def _ghosts(vault: Vault, dead: list[Link], notes_reached: bool) -> list[Ghost]:
    grouped: dict[str, list[Link]] = {}
    for link in dead:
        grouped.setdefault(link.name, []).append(link)
    notes = vault.notes.by_name if dead else {}
    waiting = {
        name: next((note for note in notes[name] if note not in vault.ingested), None)
        for name in grouped
        if notes_reached and name in notes
    }
    ghosts = [Ghost(name, grouped[name], waiting.get(name)) for name in sorted(grouped)]
    return sorted(ghosts, key=lambda ghost: -len(ghost.links))
