"""Do the pages hang together?

Counts every link in the pages, outside Mentions sections, which quote the notes.

  stray         a page from which no other page can be reached
  dead link     near: a page is evidently meant, under another folder, spelling or alias; missing: none is.
                A match by the page's own name is safe to follow; one by an alias is a hint to check.
                Dead Related links come from the compiler's code, dead prose links from its prompt
  loose link    live here, but Obsidian would not open it (--links obsidian counts it as dead)
  ghost target  a distinct dead name. One that names a note not yet ingested is the frontier, not an error
  birth         with schema/paragraph-ledger.json: was a page named like a note created from that note?

It cannot tell whether a live link is a good one.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.output.text import Text
from wikiprobe.probes.rebuild.measure import Ghost, ListedLink, Rebuild, measure_rebuild
from wikiprobe.text.phrases import NO_NOTE_REACHED, figure, not_available, part_of, some
from wikiprobe.vault.near import BY_NAME


def add_arguments(parser: ArgumentParser) -> None:
    add_vault_flags(parser)


def run(invocation: Invocation) -> Rebuild:
    result = measure_rebuild(invocation.open_vault())
    invocation.warn(*result.warnings)
    _show_figures(result, invocation.text)
    _show_cases(result, invocation.text)
    return result


def _show_figures(result: Rebuild, text: Text) -> None:
    dead, live = len(result.dead), result.links - len(result.dead)
    frontier = part_of(result.frontier, len(result.ghosts), NO_NOTE_REACHED if result.ghosts else "no ghost targets")
    rows = [
        ("strays", part_of(len(result.strays), result.pages)),
        ("dead links", part_of(dead, result.links, "no links")),
        ("  in Related sections", part_of(result.dead_related, result.related_total, "no links in Related sections")),
        ("  in prose", part_of(result.dead_prose, result.links - result.related_total, "no links in prose")),
        ("  near a page", part_of(result.dead_near, dead, "no dead links")),
        ("    by its own name", part_of(result.dead_near_by_name, result.dead_near, "no near links")),
        ("  missing", part_of(dead - result.dead_near, dead, "no dead links")),
        ("live links", figure(live)),
        ("  only loose", part_of(len(result.loose), live, "no live links")),
        ("  only to a stub", part_of(len(result.to_stubs), live, "no live links")),
        ("ghost targets", figure(len(result.ghosts))),
        ("  notes not yet ingested", frontier),
    ]
    if result.birth:
        own, foreign, unrecorded = map(len, result.birth)
        rows += [
            ("pages named like a note", figure(own + foreign + unrecorded)),
            ("  born from that note", part_of(own, own + foreign, "none in the ledger")),
            ("  born from another", part_of(foreign, own + foreign, "none in the ledger")),
        ]
    else:
        rows.append(("birth", not_available("no paragraph ledger" + " that can be read" * bool(result.warnings))))
    text.figures(rows)


def _show_cases(result: Rebuild, text: Text) -> None:
    if text.verbose:
        for title, links in (("Dead links", result.dead), ("Loose links", result.loose), ("To stubs", result.to_stubs)):
            text.worst(title, ["where", "target", "status", "page"], links, _link_row)
    text.worst("Ghost targets", ["links", "name", "first at", "may mean"], result.ghosts, _ghost_row)
    text.worst("Strays", [""], result.strays, lambda path: [path])
    if result.birth:
        text.worst("Born from another note", [""], result.birth.foreign, lambda path: [path])


def _meant(link: ListedLink, most: int) -> str:
    return some(link["candidates"], most) + ("" if link["via"] in (None, BY_NAME) else f" (by {link['via']})")


def _link_row(link: ListedLink) -> list[object]:
    return [f"{link['file']}:{link['line']}", link["target"], link["status"], link["opens"] or _meant(link, 3)]


def _ghost_row(ghost: Ghost) -> list[object]:
    first = ghost.links[0]
    meant = f"{ghost.note}, not yet ingested" if ghost.note else _meant(ghost.typical_link, 2)
    return [len(ghost.links), ghost.name, f"{first['file']}:{first['line']}", meant]
