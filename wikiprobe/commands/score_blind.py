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

from wikiprobe.commands._invocation import Invocation
from wikiprobe.commands._raters import read_raters, show_agreement
from wikiprobe.commands._sheets import as_typed, command_line
from wikiprobe.measures.blind_scores import BlindScores, Difference, RaterScore, score_blind
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import GRAPH, REWIRED, Key, key_path, read_blind_key, sheet_path
from wikiprobe.rating.scales import RATINGS
from wikiprobe.text.phrases import interval, not_available, percent

_PAIRS_FOR_DUELS = 90  # an arm: enough for 60 duels after the 30 that were rated are left out


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--ratings", metavar="FILE", action="append", required=True, help="one rater's marks (repeatable)")
    add("--key", metavar="FILE", required=True, help="the key that graph-yield wrote beside the blind list")


def run(invocation: Invocation) -> BlindScores:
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
        """The graph against its strongest rival, if that is still open."""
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
        ["graph-yield", "--vault", "VAULT", "--seed", str(seed), "--per-arm", str(_PAIRS_FOR_DUELS), "--blind", fresh],
        ["forced-choice", "--blind", fresh, "--key", key_path(fresh), "--arms", *arms, "--exclude", rated],
    ):
        text.line(f"  {command_line(*command)}")


def _next_name(sheet: str) -> str:
    numbered = re.fullmatch(r"(.*)-(\d{1,3})\.md", sheet)
    return f"{numbered[1]}-{int(numbered[2]) + 1}.md" if numbered else sheet.removesuffix(".md") + "-2.md"
