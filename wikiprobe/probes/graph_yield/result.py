"""What graph-yield finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.probes.graph_yield.arms import Arm
from wikiprobe.rating.keys import GRAPH
from wikiprobe.stats import share
from wikiprobe.vault.edges import CROSS_SOURCE, SIBLING, UNKNOWN
from wikiprobe.vault.links import Link

TFIDF = "tf-idf"


class FoundEdge(NamedTuple):
    link: Link  # the first that makes this edge
    kind: str
    cooccurrence: bool
    knn: bool


class Tally(NamedTuple):
    """Of so many pairs, how many each layer joins. Whatever needs layer B is None where no note could be read."""

    pairs: int
    cooccurrence: int | None
    knn: int
    both: int | None

    @property
    def neither(self) -> int | None:
        if self.cooccurrence is None or self.both is None:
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
    all_pairs: Tally  # the random baseline, counted and not sampled
    notes: int  # that could be read
    mentioned: int  # pages
    title_only: list[str]  # pages without prose
    isolated: list[str]  # pages without a neighbour in layer C
    arms: dict[str, Arm]
    warnings: list[str]

    def edge_level(self, kind: str | None = None) -> Tally:
        """For all edges, or for one kind."""
        return self._tally([edge for edge in self.edges if kind in (None, edge.kind)])

    @property
    def with_prose(self) -> Tally:
        """For the edges on which layer C has a fair chance: both pages have more than a title."""
        bare = set(self.title_only)
        return self._tally(
            [edge for edge in self.edges if bare.isdisjoint((edge.link.file, edge.link.resolution.path))]
        )

    def _tally(self, edges: list[FoundEdge]) -> Tally:
        return Tally(
            pairs=len(edges),
            cooccurrence=sum(edge.cooccurrence for edge in edges) if self.notes else None,
            knn=sum(edge.knn for edge in edges),
            both=sum(edge.cooccurrence and edge.knn for edge in edges) if self.notes else None,
        )

    @property
    def found_by_neither(self) -> list[FoundEdge]:
        """Those between pages from different notes first."""
        edges = [edge for edge in self.edges if self.notes and not edge.cooccurrence and not edge.knn]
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
            "random_pairs": self.all_pairs.to_json(),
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
                    "cooccurrence": cooccurrence if self.notes else None,
                    "knn": knn,
                }
                for link, kind, cooccurrence, knn in self.edges
            ],
            "compositional_pairs": [[self.files[one], self.files[other]] for one, other in self.arms[GRAPH].pairs()],
        }
