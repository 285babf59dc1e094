"""An undirected graph on the numbers 0 to size - 1."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

import numpy as np

Edge = tuple[int, int]  # the smaller number first
SWAPS_AN_EDGE = 10


def edge(one: int, other: int) -> Edge:
    return (one, other) if one < other else (other, one)


class Graph:
    def __init__(self, size: int, edges: Iterable[Edge]) -> None:
        self.size = size
        self.edges = sorted(edges)
        self.neighbours: list[list[int]] = [[] for _ in range(size)]  # each in ascending order
        for one, other in self.edges:
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)

    def count_two_hop_pairs(self) -> int:
        """Pairs at distance two. A hub of 10,000 links makes 50 million of them, so they are never listed."""
        arrays = [np.array(near, dtype=np.intp) for near in self.neighbours]
        total = 0
        for node, near in enumerate(self.neighbours):
            if near:
                reached = np.zeros(self.size, dtype=bool)
                reached[np.concatenate([arrays[neighbour] for neighbour in near])] = True
                reached[arrays[node]] = False
                total += int(np.count_nonzero(reached[node + 1 :]))
        return total

    def rewired(self, random: Random) -> Graph:
        """Every degree kept, the rest left to chance: a–b and c–d become a–c and b–d, unless one of those exists."""
        edges, present = list(self.edges), set(self.edges)
        draw, number = random.random, len(edges)
        for _ in range(SWAPS_AN_EDGE * number):
            first = int(draw() * number)
            second, turned = divmod(int(draw() * number * 2), 2)
            a, b = edges[first]
            c, d = edges[second][::-1] if turned else edges[second]
            one, other = edge(a, c), edge(b, d)
            if a != c and b != d and one not in present and other not in present:
                present.remove(edges[first])
                present.remove(edges[second])
                present.add(one)
                present.add(other)
                edges[first], edges[second] = one, other
        return Graph(self.size, edges)
