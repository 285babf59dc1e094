"""An arm: a graph, and the pairs that it brings together through a third page."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Callable

from wikiprobe.probes.graph_yield.graph import Edge, Graph
from wikiprobe.progress import progress


class Arm:
    """A pair is compositional if a page that is no hub connects it, neither end is a hub, and it is not known.

    The pairs are counted, and worked out again when asked for: with a high `hub` they would not fit in memory.
    """

    def __init__(self, graph: Graph, hub: int, unknown: Callable[[int, set[int]], list[int]]) -> None:
        """`unknown` picks those of some later pages that are not known to belong with a page."""
        self.graph = graph
        self._unknown = unknown
        is_hub = [len(near) >= hub for near in graph.neighbours]
        self._without_hubs = [
            [] if is_hub[page] else [other for other in near if not is_hub[other]]
            for page, near in enumerate(graph.neighbours)
        ]
        counts = (len(self._partners(page)) for page in progress(range(graph.size), "composing pairs"))
        self._pairs_before = list(accumulate(counts, initial=0))
        self.hubs = sum(is_hub)
        self.two_hop = graph.count_two_hop_pairs()
        self.compositional = self._pairs_before[-1]

    def pairs(self) -> Iterator[Edge]:
        return ((page, other) for page in range(self.graph.size) for other in sorted(self._partners(page)))

    def pair(self, number: int) -> Edge:
        """Give the pair that stands at this place in pairs()."""
        page = bisect_right(self._pairs_before, number) - 1
        return page, sorted(self._partners(page))[number - self._pairs_before[page]]

    def connecting(self, pair: Edge) -> list[int]:
        """List the pages between the two that are no hubs."""
        return sorted(set(self._without_hubs[pair[0]]).intersection(self._without_hubs[pair[1]]))

    def _partners(self, page: int) -> list[int]:
        near = self._without_hubs[page]
        reached: set[int] = set()
        for between in near:
            beyond = self._without_hubs[between]
            reached.update(beyond[bisect_right(beyond, page) :])
        reached.difference_update(near)
        return self._unknown(page, reached)
