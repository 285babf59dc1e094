"""What the two scorers share: reading each rater's file, and showing how far the raters agree."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.output.text import Text
from wikiprobe.rating.keys import Key
from wikiprobe.rating.marks import read_marks
from wikiprobe.rating.raters import Agreement, Rater, check_marks
from wikiprobe.rating.scales import Scale
from wikiprobe.text.phrases import figure, part_of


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
    """Never a whole path, which may hold a user's name."""
    names = ["standard input" if path == "-" else Path(path).name for path in paths]
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
