"""Each arm's share of pairs rated y, and which differences between arms the ratings can carry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from wikiprobe import stats
from wikiprobe.rating.keys import in_usual_order
from wikiprobe.rating.raters import Agreement, Rater, agreement_json, agreements
from wikiprobe.rating.scales import NO, UNSURE, YES


class ArmScore(NamedTuple):
    """The numbers of the items behind each count."""

    y: list[int]
    n: list[int]
    unsure: list[int]
    unmarked: list[int]

    @property
    def decided(self) -> int:
        return len(self.y) + len(self.n)

    @property
    def share(self) -> float | None:
        return stats.share(len(self.y), self.decided)

    @property
    def ci(self) -> tuple[float, float] | None:
        return stats.wilson(len(self.y), self.decided)

    def to_json(self) -> dict[str, Any]:
        counts = {name: len(numbers) for name, numbers in self._asdict().items()}
        return {**counts, "share": self.share, "ci": self.ci, "items": self._asdict()}


class Difference(NamedTuple):
    arms: tuple[str, str]
    difference: float | None  # the first arm's share minus the second's
    ci: tuple[float, float] | None

    @property
    def undecided(self) -> bool:
        return self.ci is not None and self.ci[0] <= 0 <= self.ci[1]


class RaterScore(NamedTuple):
    rater: Rater
    arms: dict[str, ArmScore]
    differences: list[Difference]

    @property
    def unmarked(self) -> int:
        return sum(len(arm.unmarked) for arm in self.arms.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.rater.name,
            "model": self.rater.model,
            "unmarked": self.unmarked,
            "arms": {name: arm.to_json() for name, arm in self.arms.items()},
            "differences": [{**gap._asdict(), "undecided": gap.undecided or not gap.ci} for gap in self.differences],
        }


@dataclass(frozen=True)
class BlindScores:
    items: int
    raters: list[RaterScore]
    agreements: list[Agreement]

    def to_json(self) -> dict[str, Any]:
        raters = [rater.to_json() for rater in self.raters]
        return {"items": self.items, **raters[0], "raters": raters, **agreement_json(self.agreements)}


def score_blind(key: Mapping[int, str], raters: Sequence[Rater]) -> BlindScores:
    return BlindScores(len(key), [_score(key, rater) for rater in raters], agreements(raters))


def _score(key: Mapping[int, str], rater: Rater) -> RaterScore:
    arms = {name: ArmScore([], [], [], []) for name in in_usual_order(key.values())}
    for number, name in key.items():
        arms[name][(YES, NO, UNSURE, None).index(rater.marks.get(number))].append(number)
    return RaterScore(rater, arms, [_difference(arms, first, second) for first, second in combinations(arms, 2)])


def _difference(arms: Mapping[str, ArmScore], first: str, second: str) -> Difference:
    a, b = arms[first], arms[second]
    gap = None if a.share is None or b.share is None else a.share - b.share
    return Difference((first, second), gap, stats.newcombe(len(a.y), a.decided, len(b.y), b.decided))
