"""Statistics, on a bare Python. Each gives None where there is nothing to compute it from."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")
Z_95 = 1.959963984540054


def share(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def count_each(kinds: Iterable[T], values: Iterable[object]) -> dict[T, int]:
    """In the order of `kinds`, and with 0 for those that do not occur."""
    counts = Counter(values)
    return {kind: counts[kind] for kind in kinds}


def grouped(pairs: Iterable[tuple[K, T]]) -> dict[K, list[T]]:
    """Collect the values of each key. Keys and values keep the order in which they came."""
    groups: dict[K, list[T]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def mean(values: Sequence[float]) -> float | None:
    return share(sum(values), len(values))


def median(values: Sequence[float]) -> float | None:
    return statistics.median(values) if values else None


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


def newcombe(successes: int, trials: int, other_successes: int, other_trials: int) -> tuple[float, float] | None:
    """The 95 % interval of the first share minus the second (Newcombe 1998, method 10)."""
    bounds, other_bounds = wilson(successes, trials), wilson(other_successes, other_trials)
    if bounds is None or other_bounds is None:
        return None
    first, second = successes / trials, other_successes / other_trials
    return (
        first - second - math.hypot(first - bounds[0], other_bounds[1] - second),
        first - second + math.hypot(bounds[1] - first, second - other_bounds[0]),
    )


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided p of so uneven a split under a fair coin."""
    trials = wins + losses
    return _exact_p(wins, range(trials + 1), lambda k: (trials - k) / (k + 1)) if trials else None


def fisher_exact(a: int, b: int, c: int, d: int) -> float | None:
    """The two-sided p of the table with the rows a, b and c, d."""
    if not (a + b and c + d):
        return None
    outcomes = range(max(0, a - d), a + min(b, c) + 1)
    return _exact_p(a, outcomes, lambda k: (a + b - k) * (a + c - k) / ((k + 1) * (d - a + k + 1)))


def _exact_p(observed: int, outcomes: range, odds_of_next: Callable[[int], float]) -> float:
    """The chance of an outcome no likelier than the observed one. In logarithms, as the weights overflow a float."""
    logs = list(accumulate((math.log(odds_of_next(k)) for k in outcomes[:-1]), initial=0.0))
    peak, limit = max(logs), logs[observed - outcomes.start] + 1e-7  # equal weights differ by rounding
    return math.fsum(math.exp(x - peak) for x in logs if x <= limit) / math.fsum(math.exp(x - peak) for x in logs)


def cohens_kappa(labels: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """From two raters' labels for each item. None too if both only ever gave one and the same label."""
    first, second = Counter(a for a, _ in labels), Counter(b for _, b in labels)
    by_chance = sum(times * second[label] for label, times in first.items())
    agreed = sum(a == b for a, b in labels)
    return share(len(labels) * agreed - by_chance, len(labels) ** 2 - by_chance)
