"""Where do links pile up, and why?

An edge is an ordered pair of pages joined by a live link. The figures are given for all edges, then for
cross-source edges alone: those whose two pages both have origins and share none. A compiler interlinks the
pages of each note by rule, and these sibling edges make hubs look several times as strong as they are.
An edge with an end that has no origin is unknown. Gini runs from 0 (all pages equal) toward 1 (one hub).

It cannot tell whether sibling links are useless: readers do follow them.
"""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from wikiprobe.commands._flags import add_vault_flags, whole_number
from wikiprobe.commands._invocation import Invocation
from wikiprobe.measures.indegree import Indegree, measure_indegree
from wikiprobe.text.phrases import figure, part_of, percent


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=whole_number(0), default=10, metavar="N", help="pages to list (default: 10)")
    add_vault_flags(parser)


def run(invocation: Invocation) -> Indegree:
    result = measure_indegree(invocation.open_vault(), invocation.args.top)
    text, edges, crossing = invocation.text, result.all.edges, result.cross_source.edges
    classed = edges if result.origins_known else None
    why_not = "no edge has origins at both ends; see --provenance-field" if edges else "no edges"
    text.figures(
        [
            ("edges", figure(edges)),
            ("  sibling", part_of(result.sibling_edges, classed, why_not)),
            ("  cross-source", part_of(crossing, classed, why_not)),
            ("    on an unresolved origin", part_of(result.unresolved_edges, crossing, "no cross-source edges")),
            ("  unknown", part_of(result.unknown_edges, edges, "no edges")),
        ]
    )
    pages = len(result.all.ranked)
    labels = ["peak in-degree", "top-5 share", "top-10 share", "no incoming edge", "Gini"]
    cross = _column(result.cross_source.to_json(0), pages) if result.origins_known else ["n/a"] * len(labels)
    text.table(["", "all edges", "cross-source"], zip(labels, _column(result.all.to_json(0), pages), cross))
    for title, degrees in (("Strongest, all edges", result.all), ("Strongest, cross-source", result.cross_source)):
        text.worst(title, ["in", "page"], degrees.linked, lambda row: [row[1], row[0]], result.top)
    if text.verbose:
        text.worst("No incoming edge", [""], [page for page, degree in result.all.ranked if not degree], lambda p: [p])
        text.worst("No origin", [""], result.pages_without_origin, lambda page: [page])
    return result


def _column(figures: dict[str, Any], pages: int) -> list[str]:
    shares = [percent(figures["top5_share"]), percent(figures["top10_share"])]
    return [figure(figures["peak"]), *shares, part_of(figures["no_incoming"], pages), figure(figures["gini"], 3)]
