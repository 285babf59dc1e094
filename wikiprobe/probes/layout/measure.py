"""The layout in counts, and the places from which they come."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.framework.basis import Basis, ingested_notes, pages_with_origins
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import LABELLED_LINE, RELATED, plain_title
from wikiprobe.parse.places import FIELD, LINE, SECTION, Place
from wikiprobe.text.paths import folder_of, is_markdown, prefix, top_folder
from wikiprobe.vault.layout.model import NAVIGATION, NOTE, OTHER, PAGE, SOURCE_PAGE, Doubt, FileRole
from wikiprobe.vault.links.reader import has_related_list
from wikiprobe.vault.model import Vault

_ROLES = (PAGE, SOURCE_PAGE, NOTE, NAVIGATION, OTHER)
_COUNTS = ("pages", "source_pages", "notes", "ingested", "pages_with_origin", "pages_with_related")
_FOLLOWS_FROM = {
    "pages": ("pages", "ingested", "pages_with_origin", "pages_with_related"),
    "source_pages": ("pages", "source_pages", "ingested", "pages_with_origin", "pages_with_related"),
    "notes": _COUNTS,
    "pages_with_origin": ("pages_with_origin", "ingested"),
}
_BY_NAME = Place("its own name, title or URL")


class FolderRole(NamedTuple):
    folder: str
    role: str
    why: str
    paths: list[str]


class PlaceUse(NamedTuple):
    place: Place
    files: int
    example: str

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.place.kind, "name": self.place.name or None, "files": self.files, "example": self.example}


@dataclass(frozen=True)
class LayoutFound:
    wiki: str
    why_wiki: str
    compiler: str | None
    pages: int
    source_pages: int
    notes: int
    ingested: int | None
    ingested_basis: Basis
    origins_basis: Basis
    without_origin: list[str]
    without_note: list[str]
    pages_with_related: int
    related_without_links: int
    links_by_title: bool
    roles: list[FolderRole]
    origins: list[PlaceUse]
    note_names: list[PlaceUse]
    related: list[PlaceUse]
    doubts: Sequence[Doubt]

    @property
    def pages_with_origin(self) -> int:
        return self.pages - len(self.without_origin)

    @property
    def unsure(self) -> list[str]:
        """Name the counts that the doubts bear on."""
        doubted = {key for doubt in self.doubts for key in _FOLLOWS_FROM.get(doubt.figure, (doubt.figure,))}
        return [key for key in _COUNTS if key in doubted]

    @property
    def _thin_figures(self) -> list[str]:
        causes = (self.origins_basis.why_not, self.ingested_basis.why_not)
        return list(dict.fromkeys(cause for cause in causes if cause))

    def to_json(self) -> dict[str, Any]:
        return {
            "wiki": self.wiki or ".",
            "compiler": self.compiler,
            "pages": self.pages,
            "source_pages": self.source_pages,
            "notes": self.notes,
            "ingested": self.ingested,
            "pages_with_origin": self.pages_with_origin,
            "pages_with_related": self.pages_with_related,
            "links_by_title": self.links_by_title,
            "roles": [
                {"folder": folder or ".", "role": role, "files": len(paths), "why": why, "paths": paths}
                for folder, role, why, paths in self.roles
            ],
            "origins_in": [use.to_json() for use in self.origins],
            "notes_named_in": [use.to_json() for use in self.note_names],
            "related_in": [use.to_json() for use in self.related],
            "doubts": [*(doubt.text for doubt in self.doubts), *self._thin_figures],
            "unsure": self.unsure,
            "pages_without_origin": self.without_origin,
            "source_pages_without_note": self.without_note,
        }


def measure_layout(vault: Vault) -> LayoutFound:
    layout, origins, ingested = vault.layout, vault.origins, ingested_notes(vault)
    with_related = [page for page in vault.pages if has_related_list(page, vault.links(page))]
    return LayoutFound(
        wiki=layout.wiki,
        why_wiki=layout.why_wiki,
        compiler=layout.compiler,
        pages=len(vault.pages),
        source_pages=len(vault.source_pages),
        notes=len(vault.notes),
        ingested=ingested.keep(len(vault.ingested)),
        ingested_basis=ingested,
        origins_basis=pages_with_origins(vault),
        without_origin=[path for path, found in origins.of_page.items() if not found],
        without_note=[path for path, note in origins.note_of.items() if not note],
        pages_with_related=len(with_related),
        related_without_links=sum(all(link.zone != RELATED for link in vault.links(page)) for page in with_related),
        links_by_title=layout.conventions.links_by_title,
        roles=_roles(vault),
        origins=_uses((one.place, path) for path, cited in origins.cited_by.items() for one in cited if one.origin),
        note_names=_uses(
            (place or _BY_NAME, page.path)
            for page in vault.source_pages
            if (place := origins.named_by(page)[0]) or origins.note_of[page.path]
        ),
        related=_uses((place, page.path) for page in with_related for place in _related_places(vault, page)),
        doubts=layout.doubts,
    )


def _roles(vault: Vault) -> list[FolderRole]:
    """Group the files by the wiki's own folders, and outside the wiki by the vault's."""
    layout = vault.layout
    grouped: dict[tuple[str, str, str], list[str]] = {}
    areas = sorted([layout.wiki, *layout.note_folders], key=len, reverse=True)
    for path, verdict in sorted(layout.roles.items()):
        if verdict.role == NOTE and path not in vault.notes:
            verdict = FileRole(OTHER, "an empty file" if is_markdown(path) else "not Markdown, and nothing cites it")
        area = next((area for area in areas if path.startswith(prefix(area))), "")
        top = top_folder(path, area)
        folder = folder_of(path) if top == "." else prefix(area) + top
        grouped.setdefault((folder, *verdict), []).append(path)
    rows = [FolderRole(*key, paths) for key, paths in grouped.items()]
    return sorted(rows, key=lambda row: (_ROLES.index(row.role), row.folder, -len(row.paths)))


def _uses(pairs: Iterable[tuple[Place, str]]) -> list[PlaceUse]:
    files: dict[Place, set[str]] = {}
    for place, path in pairs:
        files.setdefault(place, set()).add(path)
    return sorted(
        (PlaceUse(place, len(paths), min(paths)) for place, paths in files.items()), key=lambda use: -use.files
    )


def _related_places(vault: Vault, page: Document) -> Iterator[Place]:
    conventions = vault.layout.conventions
    fields = [place for place in conventions.related if place.kind == FIELD]
    yield from (place for place in fields if page.entries_at(place, or_stray=conventions.are_inferred))
    headings = {heading.start: heading.title for heading in page.headings}
    for kind, start, _ in page.sections:
        if kind == RELATED and start in headings:
            yield Place(SECTION, plain_title(headings[start]))
        elif kind == RELATED and (label := LABELLED_LINE.match(page.visible, page.visible.rfind("\n", 0, start) + 1)):
            yield Place(LINE, plain_title(label["label"]))
