"""How many mentions became recorded sources?

Two layers over pairs of a page and a note: the note holds one of the page's names (case-sensitive, at word
boundaries, URLs removed); the note is among the page's origins. Read the control first. It is the share of
the recorded pairs that the literal search finds, and what it misses there it misses everywhere.

An unrecorded mention need not be a fault: the gap is the material that extraction had to choose from.
It cannot see synonyms, inflections or translations that are not aliases.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.commands._flags import add_min_alias_flag, add_vault_flags
from wikiprobe.commands._invocation import Invocation
from wikiprobe.measures.coverage import Coverage, measure_coverage
from wikiprobe.text.phrases import NO_NOTE_REACHED, figure, part_of


def add_arguments(parser: ArgumentParser) -> None:
    add_min_alias_flag(parser)
    add_vault_flags(parser)


def run(invocation: Invocation) -> Coverage:
    invocation.settings["min_alias"] = invocation.args.min_alias
    result = measure_coverage(invocation.open_vault(), invocation.args.min_alias)
    invocation.warn(*result.warnings)
    text = invocation.text
    no_control = "no recorded note can be read" if result.has_origins else NO_NOTE_REACHED
    no_mentions = "no mentions" if result.has_origins else NO_NOTE_REACHED
    text.figures(
        [
            ("control: recorded pairs found", part_of(result.recorded, result.control_total, no_control)),
            ("  origins that led to no note", figure(len(result.origins_without_note))),
            ("  pairs not checked (no text)", figure(result.not_checked)),
            ("mentions", figure(result.mentions)),
            ("  recorded", part_of(result.recorded, result.mentions, no_mentions)),
            ("  not recorded", part_of(result.unrecorded, result.mentions, no_mentions)),
            ("pages never mentioned", part_of(len(result.never_mentioned), len(result.pages))),
        ]
    )
    text.worst(
        "Largest gaps by page",
        ["not recorded", "mentions", "page"],
        result.gaps_by_page(),
        lambda page: [page.gap, len(page.mentions), page.file],
    )
    text.worst("Largest gaps by note", ["not recorded", "note"], result.gaps_by_note(), lambda row: [row[1], row[0]])
    if text.verbose:
        text.worst("Never mentioned", [""], result.never_mentioned, lambda path: [path])
        text.worst("Origins that led to no note", ["page", "origin"], result.origins_without_note, lambda row: row)
    return result
