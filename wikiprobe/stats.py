"""Statistics, on a bare Python. Each gives None where there is nothing to compute it from."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

Z_95 = 1.959963984540054


def share(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def mean(values: Sequence[float]) -> float | None:
    return share(sum(values), len(values))


def median(values: Iterable[float]) -> float | None:
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2 if ordered else None


def gini(values: Iterable[int]) -> float | None:
    """Without a small-sample correction."""
    ordered = sorted(values)
    size = len(ordered)
    return share(sum((2 * rank - size - 1) * value for rank, value in enumerate(ordered, 1)), size * sum(ordered))


def wilson(successes: float, trials: int) -> tuple[float, float] | None:
    """The 95 % Wilson score interval of a share."""
    if not trials:
        return None
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    spread = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return 0.0 if successes == 0 else centre - spread, 1.0 if successes == trials else centre + spread
