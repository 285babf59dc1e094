"""Each rater's marks, once they are known to belong to the key; and how far two raters agree."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import Key
from wikiprobe.rating.marks import Marks, read_marks
from wikiprobe.rating.scales import UNSURE, Scale
from wikiprobe.rating.sheet_reader import Sheet, bad_line, pair_line
from wikiprobe.stats import cohens_kappa
from wikiprobe.text.phrases import figure, part_of


class Rater(NamedTuple):
    name: str
    model: str | None
    marks: Mapping[int, str]

    @property
    def title(self) -> str:
        return self.name + (f", model-labelled by {self.model}" if self.model else "")


class Agreement(NamedTuple):
    raters: tuple[str, str]
    items: int  # that both decided
    agreed: int
    kappa: float | None


def agreements(raters: Sequence[Rater]) -> list[Agreement]:
    found = []
    for first, second in combinations(raters, 2):
        both = [(mark, second.marks.get(number, UNSURE)) for number, mark in first.marks.items()]
        decided = [marks for marks in both if UNSURE not in marks]
        agreed = sum(a == b for a, b in decided)
        found.append(Agreement((first.name, second.name), len(decided), agreed, cohens_kappa(decided)))
    return found


def agreement_json(found: Sequence[Agreement]) -> dict[str, Any]:
    """`kappa` is one number, so that a gate can hold it. Of three raters or more, the two who agree least give it."""
    kappas = [agreement.kappa for agreement in found if agreement.kappa is not None]
    lowest = min(kappas) if found and len(kappas) == len(found) else None
    return {"kappa": lowest, "agreements": [agreement._asdict() for agreement in found]}


def check_marks(marks: Marks, key: Key[Any], source: str) -> list[str]:
    """Refuse marks that are not for this key, and give the warnings."""
    _check_identity(marks.identity, key, source)
    for number, mark in marks.by_number.items():
        if number not in key.arms:
            numbers = f"{min(key.arms)} to {max(key.arms)}"
            raise bad_line(source, mark.line, f"{number} is not in the key, whose numbers run from {numbers}")
    warnings = check_sheet(marks.sheet, key, source) if marks.sheet else []
    if not marks.values:
        raise CannotMeasure(f"{source} holds no mark: fill in the sheet's blanks, or use the rate command")
    return marks.warnings + warnings


def check_sheet(sheet: Sheet, key: Key[Any], source: str) -> list[str]:
    """Refuse a sheet that is not this key's, and give the warnings."""
    _check_identity(sheet.identity, key, source)
    for entry in sheet.entries:
        where = f"{source}, line {entry.line}"
        if entry.number not in key.arms:
            raise CannotMeasure(f"{where}: {entry.number} is not in the key; name this sheet's own with --key")
        recorded = filter(None, map(pair_line, key.pairs.get(entry.number, ())))
        if any(in_key.pair.first.split() != pair.first.split() for in_key, pair in zip(recorded, entry.pairs)):
            raise CannotMeasure(f"{where}: the key has other pairs in duel {entry.number}; name its own with --key")
    listed = len(sheet.entries)
    if listed < len(key.arms) and listed == sheet.entries[-1].number and not key.pairs:
        # Markdown editors close the gap when a line is deleted from a numbered list.
        problem = f"{source} has {listed:,} items and its key {len(key.arms):,}"
        if sheet.identity:
            raise CannotMeasure(
                f"{problem}. If an editor renumbered the list, the numbers no longer lead to their arms: restore the "
                "deleted lines. If only its end is cut off, delete its title line"
            )
        return [f"{problem}: if lines were deleted and the rest renumbered, the result is wrong"]
    return []


def _check_identity(identity: str | None, key: Key[Any], source: str) -> None:
    if identity not in (None, key.identity):
        raise CannotMeasure(
            f"{source} is from sheet {identity}, but the key belongs to sheet {key.identity}: name its own with --key. "
            f"If you edited the key on purpose, delete the line that says `sheet {identity}`"
        )


def read_raters(invocation: Invocation, flag: str, paths: Sequence[str], key: Key[Any], scale: Scale) -> list[Rater]:
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise CannotMeasure(f"{flag} names one file twice: give one file for each rater")
    raters = []
    for path, name in zip(paths, _distinct_names(paths)):
        marks = read_marks(invocation.read_text(flag, path), scale, name)
        invocation.warn(*check_marks(marks, key, name))
        raters.append(Rater(name, marks.model, marks.values))
    return raters


def show_agreement(agreements: Sequence[Agreement], text: Text) -> None:
    rows = [
        [
            " and ".join(agreement.raters),
            part_of(agreement.agreed, agreement.items, "no item that both decided"),
            figure(agreement.kappa, 2, "both gave only one mark" if agreement.items else ""),
        ]
        for agreement in agreements
    ]
    if rows:
        text.table(["raters", "agree", "Cohen's kappa"], rows, "Agreement, without the ?")


def _distinct_names(paths: Sequence[str]) -> list[str]:
    """A whole path is never shown, since it may hold a user's name."""
    names = ["standard input" if path == "-" else Path(path).name for path in paths]
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
