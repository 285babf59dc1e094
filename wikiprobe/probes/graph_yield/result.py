"""What graph-yield finds, and what weakens those figures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.framework.basis import Basis
from wikiprobe.probes.graph_yield.arms import Arm
from wikiprobe.rating.keys import GRAPH, REWIRED
from wikiprobe.stats import share, wilson
from wikiprobe.text.phrases import count, percent, some
from wikiprobe.vault.links.edges import CROSS_SOURCE, SIBLING, UNKNOWN
from wikiprobe.vault.links.reader import Link

TFIDF = "tf-idf"
_HALF = 0.5


class FoundEdge(NamedTuple):
    link: Link  # the first that makes this edge
    kind: str
    cooccurrence: bool
    knn: bool | None  # None outside a sample


class PairCounts(NamedTuple):
    """Of so many pairs, how many each layer joins. Whatever needs layer B is None where that was not searched."""

    pairs: int
    cooccurrence: int | None
    knn: int | None
    both: int | None

    @property
    def neither(self) -> int | None:
        if self.cooccurrence is None or self.knn is None or self.both is None:
            return None
        return self.pairs - self.cooccurrence - self.knn + self.both

    @property
    def counts(self) -> dict[str, int | None]:
        return {"cooccurrence": self.cooccurrence, "knn": self.knn, "both": self.both, "neither": self.neither}

    @property
    def shares(self) -> dict[str, float | None]:
        return {name: share(number, self.pairs) for name, number in self.counts.items()}

    def to_json(self) -> dict[str, Any]:
        return {"pairs": self.pairs, **self.counts, "shares": self.shares}


@dataclass(frozen=True)
class GraphYield:
    files: Sequence[str]  # by page number
    edges_from: str
    backend: str
    edges: list[FoundEdge]
    all_pairs: PairCounts | None  # the random baseline. An estimate has none, nor `isolated` or `arms`
    notes: int  # that could be read
    mentioned: int  # pages
    title_only: list[str]  # pages without prose
    isolated: list[str] | None  # pages without a neighbour in layer C
    arms: dict[str, Arm]
    warnings: list[str]
    searched: Basis  # of what full-text search finds: it cannot find what notes that are not here would join
    few_edges: str  # a caveat, where the Related lists are a small part of the graph

    @property
    def was_searched(self) -> bool:
        return bool(self.notes) and self.searched.holds

    def edge_level(self, kind: str | None = None) -> PairCounts:
        """Count all edges, or those of one kind."""
        return self._tally([edge for edge in self.edges if kind in (None, edge.kind)])

    @property
    def with_prose(self) -> PairCounts:
        """Count the edges on which layer C has a fair chance: both pages have more than a title."""
        bare = set(self.title_only)
        return self._tally(
            [edge for edge in self.edges if bare.isdisjoint((edge.link.file, edge.link.resolution.path))]
        )

    def _tally(self, edges: list[FoundEdge]) -> PairCounts:
        """A sample's counts are scaled up."""
        known = [edge for edge in edges if edge.knn is not None]
        if edges and not known:
            return PairCounts(len(edges), None, None, None)

        def scaled(found: Iterable[bool | None]) -> int:
            return round(sum(map(bool, found)) * len(edges) / (len(known) or 1))

        by_text, near = scaled(edge.cooccurrence for edge in known), scaled(edge.knn for edge in known)
        if not self.was_searched:
            return PairCounts(len(edges), None, near, None)
        either = scaled(edge.cooccurrence or edge.knn for edge in known)
        return PairCounts(len(edges), by_text, near, max(0, by_text + near - either))

    @property
    def sampled(self) -> int | None:
        """The number of edges that an estimate rests on."""
        known = sum(edge.knn is not None for edge in self.edges)
        return known if known < len(self.edges) else None

    def interval_of(self, layer: str) -> Sequence[float] | None:
        """Give the 95 % interval of a layer's share, if that was estimated from a sample."""
        estimate = self.edge_level().shares[layer]
        return wilson(round(estimate * self.sampled), self.sampled) if self.sampled and estimate is not None else None

    @property
    def found_by_neither(self) -> list[FoundEdge]:
        """Edges between pages from different notes come first."""
        edges = [edge for edge in self.edges if self.was_searched and not edge.cooccurrence and edge.knn is False]
        return sorted(edges, key=lambda edge: edge.kind != CROSS_SOURCE)

    def to_json(self) -> dict[str, Any]:
        edge_level = self.edge_level()
        return {
            "pages": len(self.files),
            "edges": len(self.edges),
            "edges_from": self.edges_from,
            "backend": self.backend,
            "notes_searched": self.notes,
            "pages_mentioned": self.mentioned,
            "edge_level": edge_level.counts,
            "edge_shares": edge_level.shares,
            "sampled_edges": self.sampled,
            "edge_share_intervals": self.sampled and {layer: self.interval_of(layer) for layer in edge_level.shares},
            "random_pairs": self.all_pairs and self.all_pairs.to_json(),
            **{kind: self.edge_level(kind).to_json() for kind in (SIBLING, CROSS_SOURCE, UNKNOWN)},
            "with_prose": self.with_prose.to_json(),
            "arms": {
                name: {
                    "edges": len(arm.graph.edges),
                    "hubs": arm.hubs,
                    "two_hop": arm.two_hop,
                    "compositional": arm.compositional,
                }
                for name, arm in self.arms.items()
            },
            "pages_without_prose": self.title_only,
            "pages_without_neighbour": self.isolated,
            "edge_list": [
                {
                    "file": link.file,
                    "line": link.line,
                    "to": link.resolution.path,
                    "kind": kind,
                    "cooccurrence": cooccurrence if self.was_searched else None,
                    "knn": knn,
                }
                for link, kind, cooccurrence, knn in self.edges
            ],
            "compositional_pairs": [[self.files[one], self.files[other]] for one, other in self.arms[GRAPH].pairs()]
            if self.arms
            else None,
        }


def cautions(result: GraphYield, unread_notes: int) -> Iterator[str]:
    pages = count(len(result.files), "page")
    if not result.notes:
        yield "no note has text to search, so pages are compared by their wording alone; check --notes"
    elif result.mentioned < _HALF * len(result.files):
        yield f"the notes mention only {result.mentioned:,} of {pages} by name, so searching them misses pairs"
    if unread_notes and result.notes:
        yield f"the search misses {count(unread_notes, 'note')} whose text could not be read"
    if bare := result.title_only:
        yield f"no prose on {len(bare):,} of {pages}, so only their titles are compared by wording: {some(bare)}"
    yield from _saturated_layers(result)


def _saturated_layers(result: GraphYield) -> Iterator[str]:
    chance = result.all_pairs.shares if result.all_pairs else {}
    list_of_pages = "if a note merely lists the pages, leave it out with --exclude-path"
    for layer, joined, mend in (
        ("searching the notes", chance.get("cooccurrence"), list_of_pages),
        ("likeness of wording", chance.get("knn"), "the vault is too small for this measure"),
    ):
        if joined is not None and joined > _HALF:
            yield f"{layer} joins {percent(joined)} of all pairs of pages, so finding a linked one says little; {mend}"


def unfit_arms(result: GraphYield) -> Iterator[str]:
    budget = len(result.edges)
    for name, arm in result.arms.items():
        if len(arm.graph.edges) < budget:
            filled = f"{len(arm.graph.edges):,} of {count(budget, 'edge')}"
            yield f"arm {name} cannot fill the budget: it has {filled}, so its counts do not compare with the others'"
    kept = len(set(result.arms[GRAPH].graph.edges).intersection(result.arms[REWIRED].graph.edges)) / budget
    if kept > _HALF:
        yield f"arm {REWIRED} keeps {percent(kept)} of the edges: with these degrees, few other graphs are possible"
