"""Names that several pages claim."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.text.names import plugin_slug
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import top_folder

CLASSES = {"B": "a stem in two folders", "A": "a stem in one, an alias in another", "C": "aliases only"}


class Claim(NamedTuple):
    file: str
    folder: str
    by_stem: bool


class Designator(NamedTuple):
    name: str
    claims: list[Claim]

    @property
    def spans(self) -> bool:
        return len({claim.folder for claim in self.claims}) > 1

    @property
    def within_folder(self) -> bool:
        return len({claim.folder for claim in self.claims}) < len(self.claims)

    @property
    def kind(self) -> str:
        return "CAB"[min(len({claim.folder for claim in self.claims if claim.by_stem}), 2)]

    def to_json(self) -> dict[str, Any]:
        pages = [
            {"file": file, "folder": folder, "by": "stem" if stem else "alias"} for file, folder, stem in self.claims
        ]
        return {"name": self.name, **({"class": self.kind} if self.spans else {}), "pages": pages}


@dataclass(frozen=True)
class Designators:
    names: int
    spanning: list[Designator]
    within_folder: list[Designator]

    @property
    def classes(self) -> dict[str, int]:
        counts = Counter(designator.kind for designator in self.spanning)
        return {kind: counts[kind] for kind in sorted(CLASSES)}

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "spanning": len(self.spanning),
            "classes": self.classes,
            "within_folder": len(self.within_folder),
            "designators": [designator.to_json() for designator in self.spanning],
            "within_folder_designators": [designator.to_json() for designator in self.within_folder],
        }


def measure_designators(vault: Vault) -> Designators:
    claims: dict[str, list[Claim]] = {}
    for page in vault.pages:
        folder, stem = top_folder(page.path, vault.layout.wiki), plugin_slug(page.stem)
        for name in {stem, *map(plugin_slug, page.aliases)} - {""}:
            claims.setdefault(name, []).append(Claim(page.path, folder, name == stem))
    shared = [Designator(name, claims[name]) for name in sorted(claims) if len(claims[name]) > 1]
    return Designators(
        len(claims),
        sorted((d for d in shared if d.spans), key=lambda designator: list(CLASSES).index(designator.kind)),
        sorted((d for d in shared if d.within_folder), key=lambda designator: -len(designator.claims)),
    )
