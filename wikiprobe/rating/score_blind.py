"""Which arm's pairs were rated best?

Joins the ratings of a blind list with its key. Ratings are lines like `12 y`, a spreadsheet's export, or
the list itself with its blanks filled in. The marks are y, n and ?, and # starts a comment.

  share       y ÷ (y + n), with its 95 % Wilson interval. A ? or an unmarked item is counted and left out
  floor       the rewired arm: the graph's own degrees, with its links shuffled
  difference  between two shares, with its 95 % Newcombe interval. One that includes 0 is undecided;
              the commands for a round of duels then follow
  kappa       how far two raters agree beyond chance. Raters are never pooled

It cannot tell whether the rater's taste is yours. Each interval stands alone: among six, one may miss by chance.
"""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from wikiprobe import stats
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import GRAPH, REWIRED, Key, in_usual_order, key_path, read_blind_key, sheet_path
from wikiprobe.rating.raters import Agreement, Rater, agreement_json, agreements, read_raters, show_agreement
from wikiprobe.rating.scales import NO, RATINGS, UNSURE, YES
from wikiprobe.rating.sheet_files import as_typed, command_line
from wikiprobe.text.phrases import interval, not_available, percent

_PAIRS_AN_ARM = 90  # So many an arm are enough for 60 duels once the 30 that were rated are left out.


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


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--ratings", metavar="FILE", action="append", required=True, help="one rater's marks (repeatable)")
    add("--key", metavar="FILE", required=True, help="the key that graph-yield wrote beside the blind list")


def _run(invocation: Invocation) -> BlindScores:
    args, text = invocation.args, invocation.text
    key = read_blind_key(invocation.read_text("--key", args.key), os.path.basename(args.key))
    result = score_blind(key.arms, read_raters(invocation, "--ratings", args.ratings, key, RATINGS))
    for score in result.raters:
        _show_arms(score, text)
        _show_differences(score, text)
    show_agreement(result.agreements, text)
    _show_next_round(result, key, args.key, text)
    return result


def _show_arms(score: RaterScore, text: Text) -> None:
    rows = [
        [name, *map(len, arm), percent(arm.share), interval(arm.ci) if arm.ci else not_available("no y or n")]
        for name, arm in score.arms.items()
    ]
    text.table(["arm", "y", "n", "?", "unmarked", "share", "95 % interval"], rows, score.rater.title)
    if text.verbose:
        items = [
            (f"{name}, {mark}", " ".join(map(str, numbers)))
            for name, arm in score.arms.items()
            for mark, numbers in zip(("y", "n", "?", "unmarked"), arm)
            if numbers
        ]
        text.figures(items, "Items")


def _show_differences(score: RaterScore, text: Text) -> None:
    from_floor = [gap for gap in score.differences if REWIRED in gap.arms]
    others = [gap for gap in score.differences if REWIRED not in gap.arms]
    if not from_floor:
        text.figures([("distance from the floor", not_available("no rewired arm, or no other, in the key"))])
    for title, gaps in (("Distance from the rewired floor", from_floor), ("Between the other arms", others)):
        if gaps:
            text.table(["arms", "points", "95 % interval", ""], map(_difference_row, gaps), title)


def _difference_row(gap: Difference) -> list[str]:
    arms = " − ".join(gap.arms)
    if gap.difference is None or gap.ci is None:
        return [arms, "n/a", not_available("an arm has no y or n"), ""]
    points, low, high = (f"{100 * value:+.1f}" for value in (gap.difference, *gap.ci))
    return [arms, points, f"{low} to {high}", "undecided" if gap.undecided else f"{gap.arms[gap.difference < 0]} leads"]


def _show_next_round(result: BlindScores, key: Key[str], key_file: str, text: Text) -> None:
    undecided = [(score, gap) for score in result.raters for gap in score.differences if gap.undecided]
    if not undecided:
        return

    def interest(case: tuple[RaterScore, Difference]) -> tuple[bool, float]:
        """Prefer the graph against its strongest rival, if that is still undecided."""
        score, gap = case
        return GRAPH in gap.arms, sum(score.arms[arm].share or 0 for arm in gap.arms)

    arms = max(undecided, key=interest)[1].arms
    rated = sheet_path(as_typed(key_file))
    fresh = _next_name(os.path.basename(rated))
    seed = 1 + int(key.identity, 16) % 9_999  # the rated list's own seed is not on record
    text.note(
        f"These ratings cannot tell {arms[0]} from {arms[1]}. Duels between them are a sharper test. "
        "Draw new pairs, with the vault and flags that you used before:"
    )
    text.block()
    for command in (
        ["graph-yield", "--vault", "VAULT", "--seed", str(seed), "--per-arm", str(_PAIRS_AN_ARM), "--blind", fresh],
        ["forced-choice", "--blind", fresh, "--key", key_path(fresh), "--arms", *arms, "--exclude", rated],
    ):
        text.line(f"  {command_line(*command)}")


def _next_name(sheet: str) -> str:
    numbered = re.fullmatch(r"(.*)-(\d{1,3})\.md", sheet)
    return f"{numbered[1]}-{int(numbered[2]) + 1}.md" if numbered else sheet.removesuffix(".md") + "-2.md"


PROGRAM = Program(_add_arguments, _run)
