"""Keeps the best few out of far more pairs than fit in memory."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikiprobe.probes.graph_yield.graph import Edge

Column = NDArray[Any]


class BestPairs:
    """Ranks by the first key, highest first, then by the next. Among equals the pair that was offered first wins."""

    def __init__(self, wanted: int) -> None:
        self._wanted = wanted
        self._batches: list[tuple[Column, ...]] = []  # each is: pages, their partners, the keys
        self._held = 0
        self._last_place: list[Any] = []  # its keys, once there are enough pairs

    @property
    def bar(self) -> float:
        """A pair whose first key is below this need not be offered."""
        return float(self._last_place[0]) if self._last_place else -np.inf

    def offer(self, page: int, partners: Column, *keys: Column) -> None:
        if self._last_place and len(partners):
            better = keys[-1] > self._last_place[-1]
            for key, bar in zip(keys[-2::-1], self._last_place[-2::-1]):
                better = (key > bar) | ((key == bar) & better)
            partners, keys = partners[better], tuple(key[better] for key in keys)
        if len(partners):
            self._batches.append((np.full(len(partners), page), partners, *keys))
            self._held += len(partners)
            if self._held >= 2 * self._wanted:
                self._keep_the_best()

    def pairs(self) -> list[Edge]:
        if not self._batches:
            return []
        self._keep_the_best()
        pages, partners, *_ = self._batches[0]
        return list(zip(pages.tolist(), partners.tolist()))

    def _keep_the_best(self) -> None:
        columns = [np.concatenate(column) for column in zip(*self._batches)]
        best = np.lexsort([-key for key in reversed(columns[2:])])[: self._wanted]
        self._batches, self._held = [tuple(column[best] for column in columns)], len(best)
        if len(best) == self._wanted:
            self._last_place = [key[best[-1]] for key in columns[2:]]
