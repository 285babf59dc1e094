"""Which arm won the duels?

Joins the choices on a duel sheet with its key. Choices are lines like `3 L`, a spreadsheet's export, or
the sheet itself with its blanks filled in. A ? or an unmarked duel is counted and left out.

  wins       each arm's share of the decided duels, with its 95 % Wilson interval
  sign test  exact and two-sided: how often a coin would give so uneven a split. Below 0.05, an arm has won
  side bias  the share won by the left. Flagged if an arm's luck depends on its side (Fisher's exact test, p < 0.05)
  kappa      how far two raters' L and R agree beyond chance. Raters are never pooled

It cannot tell whether either arm is any good: that is what the blind list's floor is for. Fix the number of
duels beforehand; adding more until p falls below 0.05 finds winners that are not there.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe import stats
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import Sides, read_duel_key
from wikiprobe.rating.raters import Agreement, Rater, agreement_json, agreements, read_raters, show_agreement
from wikiprobe.rating.scales import CHOICES, LEFT, RIGHT, UNSURE
from wikiprobe.text.phrases import figure, interval, not_available, part_of

SIGNIFICANT = 0.05
_NO_DUELS = "no duel was decided"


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


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--choices", metavar="FILE", action="append", required=True, help="one rater's marks (repeatable)")
    add("--key", metavar="FILE", required=True, help="the key that forced-choice wrote beside the duel sheet")


def _run(invocation: Invocation) -> DuelScores:
    args = invocation.args
    key = read_duel_key(invocation.read_text("--key", args.key), os.path.basename(args.key))
    result = score_duels(key.arms, read_raters(invocation, "--choices", args.choices, key, CHOICES))
    for score in result.raters:
        _show_figures(score, result.dealt, invocation.text)
        _show_verdict(score, invocation.text)
    show_agreement(result.agreements, invocation.text)
    return result


def _show_figures(score: DuelScore, dealt: int, text: Text) -> None:
    rows = [[arm, part_of(wins, score.duels), interval(score.ci(arm))] for arm, wins in score.wins.items()]
    text.table(["arm", "wins", "95 % interval"], rows, score.rater.title)
    tested = score.side_p is not None
    side_test = _p_value(score.side_p, "each arm kept to one side" if score.duels else _NO_DUELS)
    text.figures(
        [
            ("decided", part_of(score.duels, dealt)),
            ("  marked ?", figure(len(score.unsure))),
            ("  unmarked", figure(len(score.unmarked))),
            ("sign test", _p_value(score.p, _NO_DUELS)),
            ("won by the left", part_of(score.left_wins, score.duels, _NO_DUELS)),
            ("side bias", f"{'yes' if score.side_bias else 'none found'}, {side_test}" if tested else side_test),
        ]
    )
    if text.verbose:
        lists = {**{f"won by {arm}": won for arm, won in score.won.items()}, "?": score.unsure}
        text.figures([(name, " ".join(map(str, numbers))) for name, numbers in lists.items() if numbers], "Duels")


def _show_verdict(score: DuelScore, text: Text) -> None:
    verdict = f"{score.winner} wins."
    if not score.winner:
        verdict = "Undecided, which is not a draw: telling 60:40 from a coin takes about 200 duels."
    if score.side_bias:
        side = "left" if 2 * score.left_wins > score.duels else "right"
        verdict += f" The rater leans to the {side}, whichever arm stands there; that blurs the difference."
    text.note(verdict)


def _p_value(p: float | None, why_not: str) -> str:
    if p is None:
        return not_available(why_not)
    digits = 4 if 0.0495 <= p < 0.0505 else 3  # show on which side of 0.05 it falls
    return "p < 0.001" if p < 0.001 else f"p = {p:.{digits}f}"


PROGRAM = Program(_add_arguments, _run)
