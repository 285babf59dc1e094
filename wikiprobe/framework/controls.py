"""The notes that stand in for others in a control."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence


class Controls:
    def __init__(self, lengths: Mapping[str, int]) -> None:
        self._lengths = lengths
        self._ordered = sorted((length, path) for path, length in lengths.items())

    def instead_of(self, origins: Sequence[str]) -> list[str]:
        """Choose for each origin the other note of the nearest length, or none at all if there are too few others."""
        if 2 * len(origins) > len(self._ordered):
            return []
        own = set(origins)
        reach = 2 * len(origins)
        places = {bisect_left(self._ordered, (self._lengths.get(origin, 0), origin)) for origin in origins}
        near, covered = [], 0
        for place in sorted(places):
            near += self._ordered[max(covered, place - reach) : place + reach]
            covered = place + reach
        free = [entry for entry in near if entry[1] not in own]
        chosen = []
        for origin in origins:
            length = self._lengths.get(origin, 0)
            at = bisect_left(free, (length, ""))
            neighbours = [index for index in (at - 1, at) if 0 <= index < len(free)]
            chosen.append(free.pop(min(neighbours, key=lambda index: abs(free[index][0] - length)))[1])
        return chosen
