"""Were the most cited notes ingested first?

N notes are ingested. A note's references are the links to it from other notes. The ingested notes, and the
first N by file name, are each compared with the N most referenced; notes tied at the cut-off share the
remaining places, so hits can be fractional. Read the hits against chance: with most notes ingested, any
choice scores high. Then come the notes to ingest next, by how many pages and notes already ask for them.

It judges the choice of notes, and cannot tell whether another order would have left a different graph.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.commands._flags import add_vault_flags
from wikiprobe.commands._invocation import Invocation
from wikiprobe.measures.picker import Picker, measure_picker
from wikiprobe.text.phrases import NO_NOTE_REACHED, figure, part_of, some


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
