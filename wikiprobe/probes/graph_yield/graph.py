"""An undirected graph on the numbers 0 to size - 1."""

from __future__ import annotations

from collections.abc import Iterable
from math import floor
from random import Random

import numpy as np

from wikiprobe.progress import progress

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
        """A hub of 10,000 links makes 50 million pairs at distance two, so they are counted and never listed."""
        arrays = [np.array(near, dtype=np.intp) for near in self.neighbours]
        total = 0
        for node, near in enumerate(progress(self.neighbours, "counting two-hop pairs")):
            if near:
                reached = np.zeros(self.size, dtype=bool)
                reached[np.concatenate([arrays[neighbour] for neighbour in near])] = True
                reached[arrays[node]] = False
                total += int(np.count_nonzero(reached[node + 1 :]))
        return total

    def rewired(self, random: Random) -> Graph:
        """Shuffle the edges but keep every degree: a–b and c–d become a–c and b–d, unless one of those exists."""
        size, draw = self.size, random.random
        # Edge i joins ends[2i] and ends[2i + 1]. An edge as one number is looked up twice as fast as a tuple.
        ends = [node for pair in self.edges for node in pair]
        present = {one * size + other for one, other in self.edges}
        choices = float(len(ends))
        for _ in progress(range(SWAPS_AN_EDGE * len(self.edges)), "rewiring"):
            first, second = floor(draw() * choices), floor(draw() * choices)
            a, b, c, d = ends[first], ends[first ^ 1], ends[second], ends[second ^ 1]
            one = a * size + c if a < c else c * size + a
            other = b * size + d if b < d else d * size + b
            if a != c and b != d and one not in present and other not in present:
                present.remove(a * size + b if a < b else b * size + a)
                present.remove(c * size + d if c < d else d * size + c)
                present.add(one)
                present.add(other)
                ends[first ^ 1], ends[second] = c, b
        return Graph(size, (divmod(code, size) for code in present))
