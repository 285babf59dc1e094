"""Do the pages hang together?

Counts every link in the pages, outside Mentions sections, which quote the notes. The links on source pages are
counted apart, and those of an index or a log not at all.

  stray         a page from which no other page can be reached
  dead link     near: a page is evidently meant, under another folder, spelling or alias; missing: none is.
                A match by the page's own name is safe to follow; one by an alias is a hint to check.
                Dead Related links come from the compiler's code, dead prose links from its prompt
  loose link    live here, but Obsidian would not open it (--links obsidian counts it as dead)
  dead name     what dead links share (`ghost_targets` in the JSON). One that names a note not yet
                ingested is the frontier, not an error
  birth         with schema/paragraph-ledger.json: was a page named like a note created from that note?

It cannot tell whether a live link is a good one.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from wikiprobe.framework.answers import BAD, GOOD, Answer, question
from wikiprobe.framework.evidence import Bar, Chart, Table, count_chart, table
from wikiprobe.framework.probe import Probe
from wikiprobe.output.text import Text
from wikiprobe.probes.rebuild.actions import LINK_KINDS, accepted_shares, link_actions
from wikiprobe.probes.rebuild.measure import Ghost, Rebuild, measure_rebuild
from wikiprobe.registry import SHAPE
from wikiprobe.text.phrases import figure, not_available, part_of, some
from wikiprobe.vault.links.near import BY_NAME
from wikiprobe.vault.links.reader import Link


def _show(result: Rebuild, text: Text) -> None:
    dead, live = len(result.dead), result.links - len(result.dead)
    frontier = part_of(
        result.frontier, len(result.ghosts), result.why_no_frontier if result.ghosts else "no dead links"
    )
    rows = [
        ("strays", part_of(len(result.strays), result.pages)),
        ("dead links", part_of(dead, result.links, "no links")),
        ("  in Related sections", part_of(result.dead_related, result.related_total, "no links in Related sections")),
        ("  in prose", part_of(result.dead_prose, result.links - result.related_total, "no links in prose")),
        ("  near a page", part_of(result.dead_near, dead, "no dead links")),
        ("    by its own name", part_of(result.dead_near_by_name, result.dead_near, "no near links")),
        ("  missing", part_of(dead - result.dead_near, dead, "no dead links")),
        ("live links", figure(live)),
        ("  but not in Obsidian", part_of(len(result.loose), live, "no live links")),
        ("  only to a stub", part_of(len(result.to_stubs), live, "no live links")),
        ("names of dead links", figure(len(result.ghosts))),
        ("  notes not yet ingested", frontier),
    ]
    if result.links_on_source_pages:
        rows.append(("dead on source pages", part_of(len(result.dead_on_source_pages), result.links_on_source_pages)))
    if result.birth:
        own, foreign, unrecorded = map(len, result.birth)
        rows += [
            ("pages named like a note", figure(own + foreign + unrecorded)),
            ("  born from that note", part_of(own, own + foreign, "none in the ledger")),
            ("  born from another", part_of(foreign, own + foreign, "none in the ledger")),
        ]
    elif result.warnings or text.verbose:
        rows.append(("birth", not_available("no paragraph ledger" + " that can be read" * bool(result.warnings))))
    text.figures(rows)
    _show_cases(result, text)


def _show_cases(result: Rebuild, text: Text) -> None:
    if text.verbose:
        for title, links in (("Dead links", result.dead), ("Loose links", result.loose), ("To stubs", result.to_stubs)):
            text.worst(title, ["where", "target", "status", "page"], links, partial(_link_row, result))
    on_source_pages, columns = result.dead_on_source_pages, ["where", "target", "status", "page"]
    text.worst("Dead links on source pages", columns, on_source_pages, partial(_link_row, result))
    text.worst(
        "Names of dead links", ["links", "name", "first at", "may mean"], result.ghosts, partial(_ghost_row, result)
    )
    text.worst("Strays", [""], result.strays, lambda path: [path])
    if result.birth:
        text.worst("Born from another note", [""], result.birth.foreign, lambda path: [path])


def _meant(result: Rebuild, link: Link, most: int) -> str:
    guess = result.meant_by(link)
    return some(guess.candidates, most) + f" (by {guess.via})" * (guess.via != BY_NAME) if guess else ""


def _link_row(result: Rebuild, link: Link) -> list[object]:
    return [link.where, link.target, link.resolution.status, link.resolution.path or _meant(result, link, 3)]


def _ghost_row(result: Rebuild, ghost: Ghost) -> list[object]:
    meant = f"{ghost.note}, not yet ingested" if ghost.note else _meant(result, ghost.typical_link, 2)
    return [len(ghost.links), ghost.name, ghost.links[0].where, meant]


def _links_tables(result: Rebuild) -> Iterator[Table]:
    for title, key, links in (
        ("Dead links", "dead_links", result.dead),
        ("Dead links on source pages", "dead_links_on_source_pages", result.dead_on_source_pages),
    ):
        dead = ([link.where, link.target, link.resolution.status, link.resolution.candidates] for link in links)
        yield table(title, key, ["where", "target", "status", "may mean"], dead)
    for title, key, links in (
        ("Links that Obsidian would not open", "loose_link_list", result.loose),
        ("Links to stubs", "stub_link_list", result.to_stubs),
    ):
        rows = ([link.where, link.target, link.resolution.path] for link in links)
        yield table(title, key, ["where", "target", "leads to"], rows)


def _links_charts(result: Rebuild) -> Iterator[Chart]:
    statuses = {
        "work": result.links - len(result.dead) - len(result.loose),
        "work, but not in Obsidian": len(result.loose),
        "dead, but near a page": result.dead_near,
        "dead, and near no page": len(result.dead) - result.dead_near,
    }
    yield count_chart("Links", statuses, ("good", "doubtful", "bad", "bad"), is_public=True)
    zones = {
        "Related sections": (result.dead_related, result.related_total),
        "prose": (result.dead_prose, result.links - result.related_total),
    }
    bars = [
        Bar(zone, [total - dead, dead], f"{dead:,} of {total:,} dead") for zone, (dead, total) in zones.items() if total
    ]
    yield Chart("By where they stand", [("work", "good"), ("dead", "bad")], bars, stacked=True, is_public=True)


def _strays_tables(result: Rebuild) -> Iterator[Table]:
    yield table("Pages that link to no other", "stray_pages", ["page"], ([page] for page in result.strays))


@question("links", "Do the links work?", tables=_links_tables, charts=_links_charts, rank=10)
def _links_question(result: Rebuild) -> Answer:
    """A dead link is near a page if it names that page under another folder, spelling or alias.
    A link that works need not be a good one. Links in an index, a log or a Mentions section are not counted.
    """
    if not result.all_links:
        return Answer.unknown("the pages hold no links")
    elsewhere, loose = len(result.dead_on_source_pages), len(result.loose) + len(result.loose_on_source_pages)
    dead, readings = len(result.dead) + elsewhere, []
    if elsewhere:
        readings.append(f"source pages hold {elsewhere:,} of these")
    if result.dead_near:
        readings.append(f"at least {result.dead_near:,} seem to mean a page that exists")
    if loose:
        readings.append(f"{loose:,} of the working links would fail in Obsidian, which needs a file's exact name")
    answer = Answer.of_share(dead, result.all_links, "link", "lead[s|] nowhere", "; ".join(readings))
    if dead:
        return answer._replace(verdict=BAD)
    covered = "pages and source pages" if result.links_on_source_pages else "pages"
    return answer._replace(
        figure=f"Every link on the {covered} leads to a file ({result.all_links:,} in all)", verdict=GOOD
    )


@question("strays", "Do the pages hang together?", tables=_strays_tables, rank=20, topic=SHAPE)
def _strays_question(result: Rebuild) -> Answer:
    """A link to the page itself, a source page, a note or an index does not count."""
    answer = Answer.of_share(len(result.strays), result.pages, "page", "link[s|] to no other page", "")
    return answer if result.strays else answer._replace(figure="Every page links to another")


PROBE = Probe(
    measure=measure_rebuild,
    show=_show,
    questions=[_links_question, _strays_question],
    accepted=accepted_shares,
    actions=link_actions,
    kinds=LINK_KINDS,
    headlines={
        "pages": "pages",
        "source_pages": "source_pages",
        "notes": "notes",
        "links": "links",
        "dead_links": "dead",
        "dead_prose": "dead_prose",
        "dead_related": "dead_related",
        "dead_share": "dead_share",
        "stub_links": "stub_links",
        "ghost_targets": "ghost_targets",
        "strays": "strays",
    },
)
