"""How do Related lists grow with a page's sources?

An entry is a list item with a link in a Related section (in a section with no list, each link). Pages are
bucketed by their number of origins. Bucket 1 is the control: no merge has touched it. The cap applies to one
section, so the sections over it are counted too. The order check asks whether a list runs from the most
shared origins to the fewest; read it against chance, which is 100 % for a list that is all ties.

It cannot tell which entries a cap should keep.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.commands._flags import add_vault_flags, whole_number
from wikiprobe.commands._invocation import Invocation
from wikiprobe.measures.related import Related, measure_related
from wikiprobe.output.text import Text
from wikiprobe.text.phrases import figure, part_of, percent, some

_NO_SECTIONS = "no Related section has a link; name their heading with --related"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cap", type=whole_number(1), default=5, metavar="N", help="entries a section (default: 5)")
    add_vault_flags(parser)


def run(invocation: Invocation) -> Related:
    invocation.settings["cap"] = invocation.args.cap
    result = measure_related(invocation.open_vault(), invocation.args.cap)
    text, sections, orders = invocation.text, len(result.sections), result.orders
    if not sections:
        invocation.warn(_NO_SECTIONS)
    no_order = "no section has two bare entries"
    text.figures(
        [
            ("sections over the cap", part_of(len(result.over_cap), sections, _NO_SECTIONS)),
            ("pages it would shorten", part_of(result.pages_over_cap, len(result.pages) if sections else 0)),
            ("sections in order", part_of(sum(order.kept for order in orders), len(orders), no_order)),
            ("  by chance", part_of(sum(order.chance for order in orders), len(orders))),
            ("  all ties", part_of(sum(order.all_ties for order in orders), len(orders))),
        ]
    )
    if sections:
        _show_tables(result, text)
    return result


def _show_tables(result: Related, text: Text) -> None:
    def spread(distribution: dict[str, int]) -> str:
        steps = [f"{entries}:{pages}" for entries, pages in distribution.items()]
        return some(steps, len(steps) if text.verbose else 7)

    text.table(
        ["origins", "pages", "mean", "median", "max", "reach cap", "entries:pages"],
        [
            [
                bucket,
                row["pages"],
                figure(row["mean"]),
                figure(float(row["median"])),
                row["max"],
                percent(row["at_cap_share"]),
                spread(row["distribution"]),
            ]
            for bucket, row in result.curve().items()
            if row["pages"]
        ],
        "Entries a page",
    )
    shares = ("kept_share", "chance_share", "alphabetical_share")
    by_length = [(length, row) for length, row in result.order_by_length().items() if row["sections"]]
    text.worst(
        "Order",
        ["length", "sections", "in order", "chance", "alphabetical", "all ties"],
        by_length,
        lambda item: [item[0], item[1]["sections"], *(percent(item[1][key]) for key in shares), item[1]["all_ties"]],
    )
    text.worst(
        "Longest sections",
        ["entries", "where"],
        result.over_cap,
        lambda section: [section.entries, f"{section.file}:{section.line}"],
    )
