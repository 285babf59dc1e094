"""What did the rebuild change, and what did it lose?

  compare.py OLD NEW                    each a vault's folder, or a report saved with report.py --json
  compare.py --vault DIR --since REV    the vault against a git revision; the work tree and index are not touched

Puts the report's headline numbers side by side, then shows what totals hide: deleting every dead link scores 0 % dead
and gains nothing.

  repaired  a dead link's target now exists, or its page has gained a live link in its place
  stubbed   the same, but the link leads only to a stub, or to a page that is empty or says TODO
  removed   the link, its brackets or its page were deleted
  renamed   a page went and another came, with the same or a similar text, or with its name
  lost      the edges, origins, quotes and sections that a surviving page had, and has no more
  worse     a surviving page lost much of its text, gained damage, or gained what its notes do not hold

Layout flags apply to both vaults. It cannot tell whether a repair points to the right page, or a loss was meant.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.accepted import Accepted
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.output.text import Text
from wikiprobe.probes.lint.link_rules import broken_wikilink
from wikiprobe.report.compare.comparison import Comparison, Metric, compare_builds
from wikiprobe.report.compare.dead_links import NEW, REMOVED, REPAIRED, STUBBED, UNCHANGED, DeadLink
from wikiprobe.report.compare.sides import named_sides, sides_since
from wikiprobe.report.compare.worse import DAMAGED, SHRUNK, UNSUPPORTED
from wikiprobe.report.headlines import numbers_table
from wikiprobe.report.losses import KINDS, Loss
from wikiprobe.text.phrases import count, figure, part_of, percent, shorten

_WORSE = {SHRUNK: "lost much of their text", DAMAGED: "gained damage", UNSUPPORTED: "gained unsupported sentences"}
_LINK_TITLES = {
    NEW: "New dead links",
    REMOVED: "Removed dead links (lines of the old build)",
    STUBBED: "Dead links that only gained a stub",
    REPAIRED: "Repaired links",
}
_LABELS = {  # where the JSON's name would say too little
    "dead_prose": "  in prose",
    "dead_related": "  in Related lists",
    "dead_share": "  of all links",
    "stub_links": "links to a stub",
    "ghost_targets": "names of dead links",
    "cross_source_edges": "  across sources",
    "no_incoming": "pages that none links to",
    "ingested": "ingested notes",
    "over_cap": "overlong Related lists",
    "recorded_share": "mentions that are sources",
    "spanning": "names shared across folders",
    "within_folder": "names shared in one folder",
    "cooccurrence_share": "links that co-occurrence finds",
    "neither_share": "links that no search finds",
    "specifics": "names, numbers and dates",
    "claim_score": "  per cent in their notes",
    "reached_share": "note sections in the wiki",
}


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", nargs="?", help="the earlier build: a vault or a saved report")
    parser.add_argument("new", metavar="NEW", nargs="?", help="the later one")
    parser.add_argument("--since", metavar="REV", help="with --vault: the commit, tag or branch of the earlier build")
    parser.add_argument("--markdown", metavar="FILE", help="also write Markdown, for an issue; - prints only that")
    parser.add_argument("--numbers-only", action="store_true", help="name no page; Markdown becomes one table")
    add_vault_flags(parser, needed=lambda args: args.since is not None and args.old is None)


def _run(invocation: Invocation) -> Comparison:
    args = invocation.args
    if args.json == args.markdown == "-":
        raise CannotMeasure("only one of --json and --markdown can be -")
    invocation.may_name_pages = not args.numbers_only
    given = [name for name in ("old", "new", "vault", "since") if getattr(args, name) is not None]
    if given == ["old", "new"]:
        sides = named_sides(invocation, args.old, args.new)
    elif given == ["vault", "since"]:
        sides = sides_since(invocation, args.since)
    else:
        raise CannotMeasure("name two builds: either OLD NEW, or --vault DIR --since REV (see --help)")
    result = compare_builds(*sides)
    invocation.note_unchecked(lambda: result.unchecked)
    covers = Accepted(sides[1].settings).covers
    accepted = [link.fate for link in result.dead_links if covers(broken_wikilink.id, link.file, link.target)]
    invocation.accepted.update({f"dead_links.{fate}": accepted.count(fate) for fate in (NEW, UNCHANGED)})
    _show_metrics(result, invocation.text)
    _show_counts(result, invocation.text)
    if not args.numbers_only:
        _show_cases(result, invocation.text)
    if args.markdown is not None:
        invocation.write_or_print("--markdown", args.markdown, _markdown(result, invocation))
    return result


def _markdown(result: Comparison, invocation: Invocation) -> str:
    """The cases follow the table as a block of code, in which no page's name is markup."""
    old, new = ({name: metric[side] for name, metric in result.metrics.items()} for side in (0, 1))
    table = numbers_table(
        invocation.stamp().lines(),
        {"Old": old, "New": new},
        lambda name: any(one.bears_on(f"metrics.{name}") for one in result.unchecked),
    )
    cases = Text(verbose=invocation.args.verbose)
    if invocation.may_name_pages:
        _show_counts(result, cases)
        _show_cases(result, cases)
    return table + "".join(f"    {line}".rstrip() + "\n" for line in cases.lines)


def _show_metrics(result: Comparison, text: Text) -> None:
    text.table(["", "old", "new", "change"], [_metric_row(name, metric) for name, metric in result.metrics.items()])


def _metric_row(name: str, metric: Metric) -> list[str]:
    is_share = name.endswith("_share")
    change = ""
    if metric.change:
        size = abs(metric.change) * (100 if is_share else 1)
        change = ("+" if metric.change > 0 else "-") + figure(size, 1 if size >= 0.05 else 3)
    return [_LABELS.get(name) or name.replace("_", " "), *map(percent if is_share else figure, metric), change]


def _show_counts(result: Comparison, text: Text) -> None:
    fates = result.fates
    were_dead = sum(fates.values()) - fates[NEW]
    labels = {REPAIRED: "repaired", STUBBED: "only gained a stub", REMOVED: "removed", UNCHANGED: "still dead"}
    rows = [(label, part_of(fates[fate], were_dead, "none were dead")) for fate, label in labels.items()]
    if result.retargeted:
        rows.insert(1, ("  to another name", f"{figure(result.retargeted)}: check that these pages were meant"))
    text.figures([*rows, ("new", figure(fates[NEW]))], "Dead links")
    stubs = f" ({count(len(result.added_stubs), 'stub')})" if result.added_stubs else ""
    old_pages = result.surviving + len(result.removed)
    rows = [
        ("added", figure(len(result.added)) + stubs),
        ("removed", part_of(len(result.removed), old_pages)),
        ("renamed", part_of(len(result.renamed), old_pages)),
    ]
    text.figures(rows, "Pages")
    title = f"Lost by the {count(result.surviving, 'surviving page')}"
    text.figures([(kind, figure(number)) for kind, number in result.lost.items()], title)
    counts, why_not = result.worse_counts, "a report saved by 0.1.0 does not hold this"
    text.figures(
        [(label, figure(counts[way], why_not=why_not)) for way, label in _WORSE.items()], "Pages that got worse"
    )


def _show_cases(result: Comparison, text: Text) -> None:
    for way, label in _WORSE.items():
        pages = [one for one in result.worse or () if one.way == way]
        text.worst(f"Pages that {label}", ["", ""], pages, lambda one: [f"{one.file}:{one.line}", one.what])
    for fate, title in _LINK_TITLES.items():
        links = [link for link in result.dead_links if link.fate == fate]
        text.worst(title, ["where", "target", "how"], links, _link_row)
    text.worst(
        "Removed pages",
        ["", ""],
        result.removed,
        lambda page: [page.file, f"now an alias of {page.merged_into}" if page.merged_into else ""],
    )
    text.worst("Renamed pages", ["old", "new", "evidence"], result.renamed, list)
    stubs = set(result.added_stubs)
    text.worst("Added pages", ["", ""], result.added, lambda path: [path, "stub" if path in stubs else ""])
    for kind in KINDS:
        losses = [loss for loss in result.losses if loss.kind == kind]
        text.worst(f"Lost {kind} (lines of the old build)", ["", ""], losses, _loss_row)


def _link_row(link: DeadLink) -> list[str]:
    return [f"{link.file}:{link.line}", link.target, f"{link.how}: {link.opens}" if link.opens else link.how]


def _loss_row(loss: Loss) -> list[str]:
    return [f"{loss.file}:{loss.line}", shorten(loss.what) + (f" ({loss.remark})" if loss.remark else "")]


PROGRAM = Program(_add_arguments, _run)
