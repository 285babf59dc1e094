"""Where do links pile up, and why?

An edge is an ordered pair of pages joined by a live link. The figures are given for all edges, then for
cross-source edges alone: those whose two pages both have origins and share none. A compiler interlinks the
pages of each note by rule, and these sibling edges make hubs look several times as strong as they are.
An edge with an end that has no origin is unknown. Gini runs from 0 (all pages equal) toward 1 (one hub).

It cannot tell whether sibling links are useless: readers do follow them.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass
from typing import Any

from wikiprobe.framework.flags import add_vault_flags, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.stats import gini, share
from wikiprobe.text.phrases import figure, part_of, percent
from wikiprobe.vault.edges import CROSS_SOURCE, SIBLING, UNKNOWN, edge_kind, linked_pages, origins_by_number
from wikiprobe.vault.model import Vault
from wikiprobe.vault.origins import UNRESOLVED


@dataclass(frozen=True)
class Degrees:
    ranked: list[tuple[str, int]]  # every page, strongest first

    @property
    def edges(self) -> int:
        return sum(degree for _, degree in self.ranked)

    @property
    def linked(self) -> list[tuple[str, int]]:
        return [(page, degree) for page, degree in self.ranked if degree]

    def to_json(self, top: int) -> dict[str, Any]:
        degrees = [degree for _, degree in self.ranked]
        return {
            "edges": self.edges,
            "peak": degrees[0],
            "no_incoming": degrees.count(0),
            "gini": gini(degrees),
            "top5_share": share(sum(degrees[:5]), self.edges),
            "top10_share": share(sum(degrees[:10]), self.edges),
            "top": [list(row) for row in self.linked[:top]],
        }


@dataclass(frozen=True)
class Indegree:
    top: int
    all: Degrees
    cross_source: Degrees
    sibling_edges: int
    unknown_edges: int
    unresolved_edges: int  # cross-source edges that a resolved origin might turn into siblings
    pages_without_origin: list[str]
    edge_list: list[tuple[str, str, str]]

    @property
    def origins_known(self) -> bool:
        """False if no edge can be classed: the cross-source figures would then be false zeros."""
        return not self.all.edges or self.unknown_edges < self.all.edges

    def to_json(self) -> dict[str, Any]:
        cross = self.cross_source.to_json(self.top)
        if not self.origins_known:
            cross.update(peak=None, no_incoming=None)
        cross_degrees = dict(self.cross_source.ranked)
        return {
            "pages": len(self.all.ranked),
            "sibling_edges": self.sibling_edges,
            "unknown_edges": self.unknown_edges,
            "unresolved_cross_source_edges": self.unresolved_edges,
            "all": self.all.to_json(self.top),
            "cross_source": cross,
            "pages_without_origin": self.pages_without_origin,
            "in_degrees": [[page, degree, cross_degrees[page]] for page, degree in self.all.ranked],
            "edge_list": self.edge_list,
        }


def measure_indegree(vault: Vault, top: int = 10) -> Indegree:
    ids = [vault.page_id(page.path) for page in vault.pages]
    origins = origins_by_number(vault)
    edges = [
        (source, target, edge_kind(origins[source], origins[target]))
        for source, targets in enumerate(linked_pages(vault))
        for target in sorted(targets)
    ]
    kinds = Counter(kind for _, _, kind in edges)
    crossing = [(source, target) for source, target, kind in edges if kind == CROSS_SOURCE]
    shaky = [any(origin.kind == UNRESOLVED for origin in page) for page in origins]

    def degrees(targets: list[int]) -> Degrees:
        counts = Counter(targets)
        return Degrees(sorted(((page, counts[n]) for n, page in enumerate(ids)), key=lambda row: (-row[1], row[0])))

    return Indegree(
        top=top,
        all=degrees([target for _, target, _ in edges]),
        cross_source=degrees([target for _, target in crossing]),
        sibling_edges=kinds[SIBLING],
        unknown_edges=kinds[UNKNOWN],
        unresolved_edges=sum(shaky[source] or shaky[target] for source, target in crossing),
        pages_without_origin=[page for page, found in zip(ids, origins) if not found],
        edge_list=[(ids[source], ids[target], kind) for source, target, kind in edges],
    )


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
