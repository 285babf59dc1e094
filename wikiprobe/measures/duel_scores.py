"""Which of two arms won its duels, and whether the rater leaned to one side of the sheet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe import stats
from wikiprobe.rating.keys import Sides
from wikiprobe.rating.raters import Agreement, Rater, agreement_json, agreements
from wikiprobe.rating.scales import LEFT, RIGHT, UNSURE

SIGNIFICANT = 0.05


class DuelScore(NamedTuple):
    rater: Rater
    won: dict[str, list[int]]  # arm -> the numbers of its duels; the two arms by name
    unsure: list[int]
    unmarked: list[int]
    left_wins: int
    side_p: float | None

    @property
    def wins(self) -> dict[str, int]:
        return {arm: len(numbers) for arm, numbers in self.won.items()}

    @property
    def duels(self) -> int:
        return sum(self.wins.values())

    @property
    def p(self) -> float | None:
        return stats.sign_test(*self.wins.values())

    @property
    def winner(self) -> str | None:
        return max(self.wins, key=self.wins.__getitem__) if self.p is not None and self.p < SIGNIFICANT else None

    @property
    def side_bias(self) -> bool | None:
        return None if self.side_p is None else self.side_p < SIGNIFICANT

    def ci(self, arm: str) -> tuple[float, float] | None:
        return stats.wilson(self.wins[arm], self.duels)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.rater.name,
            "model": self.rater.model,
            "duels": self.duels,
            "unsure": len(self.unsure),
            "unmarked": len(self.unmarked),
            "wins": self.wins,
            "ci": self.ci(min(self.won)),
            "p": self.p,
            "winner": self.winner,
            "left_wins": self.left_wins,
            "left_share": stats.share(self.left_wins, self.duels),
            "side_p": self.side_p,
            "side_bias": self.side_bias,
            "items": {"won": self.won, "unsure": self.unsure, "unmarked": self.unmarked},
        }


@dataclass(frozen=True)
class DuelScores:
    dealt: int
    raters: list[DuelScore]
    agreements: list[Agreement]

    def to_json(self) -> dict[str, Any]:
        raters = [rater.to_json() for rater in self.raters]
        return {"dealt": self.dealt, **raters[0], "raters": raters, **agreement_json(self.agreements)}


def score_duels(key: Mapping[int, Sides], raters: Sequence[Rater]) -> DuelScores:
    return DuelScores(len(key), [_score(key, rater) for rater in raters], agreements(raters))


def _score(key: Mapping[int, Sides], rater: Rater) -> DuelScore:
    first, second = sorted(next(iter(key.values())))
    won: dict[str, list[int]] = {first: [], second: []}
    table: Counter[tuple[bool, str]] = Counter()  # (the first arm stood left, the winner)
    for number, sides in key.items():
        if (mark := rater.marks.get(number)) in (LEFT, RIGHT):
            winner = sides.left if mark == LEFT else sides.right
            won[winner].append(number)
            table[sides.left == first, winner] += 1
    return DuelScore(
        rater,
        won,
        unsure=[number for number in key if rater.marks.get(number) == UNSURE],
        unmarked=[number for number in key if number not in rater.marks],
        left_wins=table[True, first] + table[False, second],
        side_p=stats.fisher_exact(table[True, first], table[True, second], table[False, first], table[False, second]),
    )
