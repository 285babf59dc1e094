"""Were the most cited notes ingested first?

N notes are ingested. A note's references are the links to it from other notes. The ingested notes, and the
first N by file name, are each compared with the N most referenced; notes tied at the cut-off share the
remaining places, so hits can be fractional. Read the hits against chance: with most notes ingested, any
choice scores high. Then come the notes to ingest next, by how many pages and notes already ask for them.

It judges the choice of notes, and cannot tell whether another order would have left a different graph.
"""

from __future__ import annotations

from argparse import ArgumentParser
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.stats import median
from wikiprobe.text.names import fold, last_segment
from wikiprobe.text.phrases import NO_NOTE_REACHED, figure, part_of, some
from wikiprobe.vault.links import Target, bearing, target_name
from wikiprobe.vault.model import Vault
from wikiprobe.vault.paths import MOST_CANDIDATES


class Wanted(NamedTuple):
    note: str
    pages: list[str]  # that ask for it
    notes: list[str]

    @property
    def askers(self) -> int:
        return len(self.pages) + len(self.notes)


class Selection(NamedTuple):
    notes: list[str]
    hits: float | None
    median_references: float | None


@dataclass(frozen=True)
class Picker:
    references: dict[str, int]
    ingested: Selection
    alphabetical: Selection
    ingest_next: list[Wanted]

    @property
    def size(self) -> int | None:
        """N, or None where nothing leads to any note."""
        return len(self.ingested.notes) or None

    @property
    def chance_hits(self) -> float | None:
        return None if self.ingested.hits is None else len(self.ingested.notes) ** 2 / len(self.references)

    @property
    def overlap(self) -> int | None:
        return len(set(self.ingested.notes).intersection(self.alphabetical.notes)) if self.size else None

    @property
    def unlinked(self) -> int:
        return sum(not references for references in self.references.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "notes": len(self.references),
            "ingested": self.size,
            "top_hits_ingested": self.ingested.hits,
            "top_hits_alphabetical": self.alphabetical.hits,
            "top_hits_chance": self.chance_hits,
            "median_refs_ingested": self.ingested.median_references,
            "median_refs_alphabetical": self.alphabetical.median_references,
            "overlap": self.overlap,
            "unlinked_notes": self.unlinked,
            "ingest_next": [
                {**wanted._asdict(), "asked_by": wanted.askers, "references": self.references[wanted.note]}
                for wanted in self.ingest_next
            ],
            "ingested_notes": self.ingested.notes,
            "references": self.references,
        }


def measure_picker(vault: Vault) -> Picker:
    require_notes(vault)
    references = dict.fromkeys(vault.notes.paths, 0)
    ingested = vault.ingested
    wanted = {path: Wanted(path, [], []) for path in references if ingested and path not in ingested}
    names = [*vault.notes.by_name.items(), *((fold(last_segment(path)), [path]) for path in references)]
    named_like_a_note = bearing({name for name, _ in names})
    named_like_wanted = bearing({name for name, notes in names if any(note in wanted for note in notes)})

    @cache
    def answers(target: Target) -> list[str]:
        """A live link asks for the note that it opens, and a dead one for the notes of its name, if few."""
        notes = [target.path] if target.path else vault.notes.by_name.get(target_name(target.text), [])
        return [path for path in notes if path in wanted] if len(notes) <= MOST_CANDIDATES else []

    def asked_for(targets: list[Target]) -> set[str]:
        return set().union(*map(answers, targets)) if wanted else set()

    for note in vault.notes.readable():
        targets = vault.targets(note, named_like_a_note)
        for _, path in targets:
            if path in references and path != note.path:
                references[path] += 1
        for path in asked_for(targets) - {note.path}:
            wanted[path].notes.append(note.path)
    for page in vault.pages if wanted else ():
        for path in asked_for(vault.targets(page, named_like_wanted)):
            wanted[path].pages.append(page.path)
    by_file_name = sorted(references, key=lambda path: (last_segment(path), path))
    return Picker(
        references,
        _selection(sorted(ingested), references),
        _selection(by_file_name[: len(ingested)], references),
        sorted(wanted.values(), key=lambda entry: (-entry.askers, -references[entry.note], entry.note)),
    )


def require_notes(vault: Vault) -> None:
    if not vault.notes.paths:
        raise CannotMeasure("found no notes in this vault: name their folder with --notes")


def _selection(notes: list[str], references: dict[str, int]) -> Selection:
    chosen = [references[note] for note in notes]
    if not notes or not any(references.values()):
        return Selection(notes, None, median(chosen))
    ranking = sorted(references.values(), reverse=True)
    cut_off = ranking[len(notes) - 1]
    places_left = len(notes) - ranking.index(cut_off)
    hits = sum(value > cut_off for value in chosen) + chosen.count(cut_off) * places_left / ranking.count(cut_off)
    return Selection(notes, hits, median(chosen))


def add_arguments(parser: ArgumentParser) -> None:
    add_vault_flags(parser)


def run(invocation: Invocation) -> Picker:
    result = measure_picker(invocation.open_vault())
    text, notes, size = invocation.text, len(result.references), result.size
    why_not = "no note links to another" if size else NO_NOTE_REACHED
    text.figures(
        [
            ("ingested notes", part_of(size, notes, why_not)),
            ("notes that no note links to", part_of(result.unlinked, notes)),
        ]
    )
    if size:
        text.figures(
            [
                ("the ingested notes", part_of(result.ingested.hits, size, why_not)),
                ("the first by file name", part_of(result.alphabetical.hits, size, why_not)),
                ("chance", part_of(result.chance_hits, size, why_not)),
            ],
            f"Hits among the {size:,} most referenced",
        )
        text.figures(
            [
                ("median references, ingested", figure(result.ingested.median_references)),
                ("median references, by file name", figure(result.alphabetical.median_references)),
                ("notes in both sets", part_of(result.overlap, size)),
            ]
        )
    if size == notes:
        text.note("Every note is ingested, so there was no choice to judge.")
    text.worst(
        "Ingest next",
        ["pages", "notes", "note", "asked for in"],
        result.ingest_next,
        lambda wanted: [len(wanted.pages), len(wanted.notes), wanted.note, some([*wanted.pages, *wanted.notes], 1)],
    )
    return result
