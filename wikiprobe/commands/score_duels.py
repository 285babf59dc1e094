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

from wikiprobe.commands._invocation import Invocation
from wikiprobe.commands._raters import read_raters, show_agreement
from wikiprobe.measures.duel_scores import DuelScore, DuelScores, score_duels
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import read_duel_key
from wikiprobe.rating.scales import CHOICES
from wikiprobe.text.phrases import figure, interval, not_available, part_of

_NO_DUELS = "no duel was decided"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--choices", metavar="FILE", action="append", required=True, help="one rater's marks (repeatable)")
    add("--key", metavar="FILE", required=True, help="the key that forced-choice wrote beside the duel sheet")


def run(invocation: Invocation) -> DuelScores:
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
