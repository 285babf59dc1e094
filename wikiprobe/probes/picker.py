"""Were the most cited notes ingested first?

N notes are ingested. A note's references are the links to it from other notes. The ingested notes, and the
first N by file name, are each compared with the N most referenced; notes tied at the cut-off share the
remaining places, so hits can be fractional. Read the hits against chance: with most notes ingested, any
choice scores high. Then come the notes to ingest next, by how many pages and notes already ask for them.

It judges the choice of notes, and cannot tell whether another order would have left a different graph.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import Basis, ingested_notes
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.flags import MIN_ALIAS
from wikiprobe.framework.probe import Probe, Results
from wikiprobe.output.text import Text
from wikiprobe.stats import median
from wikiprobe.text.names import last_segment
from wikiprobe.text.paths import MOST_CANDIDATES, Index, index_by
from wikiprobe.text.phrases import count, figure, part_of, some
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.mentions import find_mentions
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

INGEST = ActionKind(
    "ingest-note", "Ingest next", "{0} not in the wiki yet", "note", "link",
    "Give each to whatever writes your wiki, or accept it in wikiprobe.toml.", rank=40,
)  # fmt: skip
# A note that no page asks for has most often been left out on purpose.
_UNASKED = INGEST._replace(title="Ingest or set aside the other notes", is_minor=True)
_MOST_ONE_BY_ONE = 10


class Wanted(NamedTuple):
    note: str
    pages: list[str]  # that ask for it
    notes: list[str]

    @property
    def askers(self) -> int:
        return len(self.pages) + len(self.notes)


class NoteSet(NamedTuple):
    notes: list[str]
    hits: float | None
    median_references: float | None


@dataclass(frozen=True)
class Picker:
    basis: Basis
    references: dict[str, int]
    ingested: NoteSet
    alphabetical: NoteSet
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
    vault.require_notes()
    references = dict.fromkeys(vault.notes.paths, 0)
    basis = ingested_notes(vault)
    ingested = basis.keep(vault.ingested) or frozenset()
    waiting = vault.shared(WaitingNotes)
    wanted = {path: Wanted(path, [], []) for path in (sorted(waiting.paths) if ingested else ())}

    def asked_for(links: Iterable[Link]) -> set[str]:
        """A live link asks for the note that it opens, and a dead one for the notes of its name, if few."""
        meant = ([link.resolution.path] if link.resolution.path else waiting.named_by(link) for link in links if wanted)
        return {note for notes in meant if len(notes) <= MOST_CANDIDATES for note in notes if note in wanted}

    for note in vault.notes.written_as_text():
        links = vault.links(note)
        for path in (link.resolution.path for link in links):
            if path in references and path != note.path:
                references[path] += 1
        for path in asked_for(links) - {note.path}:
            wanted[path].notes.append(note.path)
    if wanted:
        for page in vault.pages:
            for path in asked_for(vault.links(page)):
                wanted[path].pages.append(page.path)
    by_file_name = sorted(references, key=lambda path: (last_segment(path), path))
    return Picker(
        basis,
        references,
        _note_set(sorted(ingested), references),
        _note_set(by_file_name[: len(ingested)], references),
        sorted(wanted.values(), key=lambda entry: (-entry.askers, -references[entry.note], entry.note)),
    )


def _note_set(notes: list[str], references: dict[str, int]) -> NoteSet:
    chosen = [references[note] for note in notes]
    if not notes or not any(references.values()):
        return NoteSet(notes, None, median(chosen))
    ranking = sorted(references.values(), reverse=True)
    cut_off = ranking[len(notes) - 1]
    places_left = len(notes) - ranking.index(cut_off)
    hits = sum(value > cut_off for value in chosen) + chosen.count(cut_off) * places_left / ranking.count(cut_off)
    return NoteSet(notes, hits, median(chosen))


def _show(result: Picker, text: Text) -> None:
    notes, size = len(result.references), result.size
    why_not = "no note links to another" if size else result.basis.why_not or ""
    text.figures(
        [
            ("ingested notes", result.basis.state(part_of(size, notes, why_not))),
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


def _tables(result: Picker) -> Iterator[Table]:
    ingested = set(result.ingested.notes)
    notes = sorted(result.references.items(), key=lambda item: -item[1])
    rows = ([note, references, note in ingested if ingested else None] for note, references in notes)
    yield table("Notes, most cited first", "references", ["note", "references", "ingested"], rows)


def _actions(result: Picker, results: Results) -> Iterator[Action]:
    """Many notes in one folder that nothing asks for are one decision, and may well be there on purpose."""
    if results.vault.layout.doubts:
        return
    waiting = [wanted for wanted in result.ingest_next if not results.accepted.covers(INGEST.id, wanted.note)]
    for note, pages, notes in (wanted for wanted in waiting if wanted.pages):
        askers = (count(len(files), noun) for files, noun in ((pages, "page"), (notes, "note")) if files)
        files = [Location(file) for file in (*pages, *notes)]
        yield Action(INGEST, f"Ingest {note}", len(files), f"wanted by {' and '.join(askers)}", files, {"note": note})
    unasked = [wanted.note for wanted in waiting if not wanted.pages]
    few = []
    for folder, paths in sorted(_by_folder(unasked).items(), key=lambda item: -len(item[1])):
        if len(paths) > _MOST_ONE_BY_ONE:
            title = f"Ingest or set aside {count(len(paths), 'note')} in {folder}/"
            yield Action(
                _UNASKED, title, 0, "no page cites them", list(map(Location, paths)), {"folder": folder}, len(paths)
            )
        else:
            few += paths
    texts = filter(None, map(results.vault.notes.read, few))
    mentioned = find_mentions(results.vault.pages, texts, MIN_ALIAS.default) if few else {}
    for note in sorted(few, key=lambda note: -len(mentioned.get(note, ()))):
        subjects = len(mentioned.get(note, ()))
        effect = f"it mentions the subjects of {count(subjects, 'page')}" if subjects else "no page cites it"
        yield Action(_UNASKED, f"Ingest {note}", 0, effect, [Location(note)], {"note": note})


def _by_folder(paths: list[str]) -> Index:
    """Group the notes by the two uppermost folders of their paths, or by one where that would leave a crowd of few."""
    inner = index_by(("/".join(path.split("/")[:-1][:2]) or ".", path) for path in paths)
    crowded = {folder: notes for folder, notes in inner.items() if len(notes) > _MOST_ONE_BY_ONE}
    rest = index_by(
        (folder.partition("/")[0], path) for folder in inner if folder not in crowded for path in inner[folder]
    )
    return {folder: [*crowded.get(folder, ()), *rest.get(folder, ())] for folder in (*crowded, *rest)}


@question("picker", "Are all the notes in?", tables=_tables, rank=80)
def _question(result: Picker) -> Answer:
    """A note is ingested if a source page or a page's sources lead to it."""
    if result.size is None:
        return Answer.unknown(result.basis.why_not or "")
    waiting, readings = len(result.ingest_next), []
    if waiting:
        readings.append(f"{waiting:,} can be ingested next")
    if others := len(result.references) - result.size - waiting:
        readings.append(f"{others:,} can be skipped, as empty, copies, parts of a repository or probably used already")
    answer = Answer.of_share(result.size, len(result.references), "note", "[is|are] ingested", "; ".join(readings))
    return answer.resting_on(result.basis)


PROBE = Probe(
    measure=measure_picker,
    show=_show,
    questions=[_question],
    actions=_actions,
    kinds=[INGEST],
    headlines={"ingested": "ingested"},
)
