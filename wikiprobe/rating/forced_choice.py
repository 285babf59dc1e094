"""Deal duels between two arms of a blind list.

Choosing between two pairs is a sharper test than rating each alone. Every duel sets a pair from one arm
against a pair from the other. Each pair is used once, and a coin decides the sides. The key is written
beside the sheet, as <stem>-key.json.

A rater who has scored a list knows its arms. So deal from a new list (graph-yield with another --seed),
and name the rated one with --exclude: pairs are matched by their two outer pages, in either order.

It measures nothing itself: rate the sheet, then run score-duels.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.output.text import Text
from wikiprobe.rating.dealing import Pool, deal, pools, seen_pairs
from wikiprobe.rating.keys import in_usual_order, read_blind_key
from wikiprobe.rating.raters import check_sheet
from wikiprobe.rating.scales import RATINGS
from wikiprobe.rating.sheet_files import add_force_flag, claim_sheet, write_sheet
from wikiprobe.rating.sheet_reader import read_sheet
from wikiprobe.rating.sheets import Item, duel_sheet
from wikiprobe.text.phrases import count, figure

_MORE_PAIRS = "draw a new list with graph-yield (another --seed, a higher --per-arm; if it runs short, a lower --k)"


@dataclass(frozen=True)
class Dealt:
    duels: int
    pools: list[Pool]
    sheet: str
    key: str

    @property
    def excluded(self) -> int:
        return sum(len(pool.excluded) for pool in self.pools)

    def to_json(self) -> dict[str, Any]:
        """Give only counts, since lists of pairs by arm would be a second key."""
        arms = {
            pool.arm: {"available": len(pool.fresh), "excluded": len(pool.excluded), "repeated": len(pool.repeated)}
            for pool in self.pools
        }
        return {"duels": self.duels, "excluded": self.excluded, "arms": arms, "sheet": self.sheet, "key": self.key}


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--blind", metavar="FILE", required=True, help="the blind list to deal from")
    add("--key", metavar="FILE", required=True, help="its key")
    add("--arms", metavar=("A", "B"), nargs=2, required=True, help="two arms, as 'A graph', A or graph")
    add("--exclude", metavar="FILE", action="append", default=[], help="a sheet or list of pairs seen (repeatable)")
    add("--duels", type=whole_number(1), default=60, metavar="N", help="how many to deal (default: 60)")
    add("--seed", type=int, default=0, metavar="N", help="for the draw and the sides (default: 0)")
    add("--out", metavar="FILE", help="the duel sheet (default: duels.md)")
    add_force_flag(parser)


def _run(invocation: Invocation) -> Dealt:
    args = invocation.args
    items = _read_items(invocation)
    arms = _chosen_arms(args.arms, in_usual_order(item.arm for item in items))
    seen = [seen_pairs(invocation.read_text("--exclude", path), os.path.basename(path)) for path in args.exclude]
    files = claim_sheet(invocation, "--out", args.out, "duels.md")
    invocation.settings.update(arms=arms, duels=args.duels, seed=args.seed)

    both = pools(items, arms, set().union(*seen))
    duels = deal(both, args.duels, args.seed)
    shortest = min(both, key=lambda pool: len(pool.fresh))
    if not duels:
        cause = "--exclude leaves" if shortest.excluded else "without the pairs that both arms list, there is"
        raise CannotMeasure(f"{cause} no pair in {shortest.arm}: {_MORE_PAIRS}")
    if len(duels) < args.duels:
        invocation.warn(f"only {len(duels):,} of {args.duels:,} duels, as {shortest.arm} has no more: {_MORE_PAIRS}")
    write_sheet(invocation, files, duel_sheet(duels))
    result = Dealt(len(duels), both, os.path.basename(files.sheet), os.path.basename(files.key))
    _show(result, invocation.text)
    return result


def _read_items(invocation: Invocation) -> list[Item]:
    args, name = invocation.args, os.path.basename(invocation.args.blind)
    sheet = read_sheet(invocation.read_text("--blind", args.blind), name)
    if sheet.scale is not RATINGS:
        raise CannotMeasure(f"--blind {name} is a duel sheet: name a list that graph-yield wrote")
    key = read_blind_key(invocation.read_text("--key", args.key), os.path.basename(args.key))
    invocation.warn(*check_sheet(sheet, key, name))
    if missing := len(key.arms) - len(sheet.entries):
        invocation.warn(f"{name} lacks {count(missing, 'pair')} of its key's {len(key.arms):,}")
    return [Item(key.arms[entry.number], entry.pairs[0]) for entry in sheet.entries]


def _chosen_arms(typed: Sequence[str], known: Sequence[str]) -> list[str]:
    chosen = []
    for name in typed:
        fitting = [arm for arm in known if name.casefold() in (arm.casefold(), *arm.casefold().split())]
        if name not in known and len(fitting) != 1:
            raise CannotMeasure(f"--arms {name}: the list's arms are {', '.join(map(repr, known))}")
        chosen.append(name if name in known else fitting[0])
    if chosen[0] == chosen[1]:
        raise CannotMeasure(f"--arms names {chosen[0]} twice: a duel takes two different arms")
    return in_usual_order(chosen)


def _show(result: Dealt, text: Text) -> None:
    rows = [
        [arm, len(fresh + excluded + repeated), len(excluded), len(repeated), len(fresh)]
        for arm, fresh, excluded, repeated in result.pools
    ]
    text.table(["arm", "pairs", "excluded", "repeated", "available"], rows)
    text.figures(
        [
            ("pairs excluded", figure(result.excluded)),
            ("duels", figure(result.duels)),
            ("sheet", result.sheet),
            ("key", f"{result.key} (leave it closed until the sheet is rated)"),
        ]
    )


PROGRAM = Program(_add_arguments, _run)
