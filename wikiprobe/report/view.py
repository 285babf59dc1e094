"""A report as its three renderings see it."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.report.measure import Answered, Report, Step
from wikiprobe.text.phrases import count

CAVEAT = "These probes measure structure and wording, not truth. One vault's figures are no yardstick for another's."


class View(NamedTuple):
    stamp: list[str]
    warnings: list[str]
    answers: list[Answered]
    steps: list[Step]
    with_names: bool


def view_of(report: Report, stamp: list[str], warnings: list[str], *, numbers_only: bool) -> View:
    """With `numbers_only`, only the probes' own results still hold a page's name or words."""
    if numbers_only:
        hidden = [f"{count(len(warnings), 'warning')} not shown, as warnings name files"] if warnings else []
        return View(stamp, hidden, report.answers, [step._replace(actions=[]) for step in report.steps], False)
    return View(stamp, warnings, list(map(_with_its_error, report.answers)), report.steps, True)


def _with_its_error(answered: Answered) -> Answered:
    """An error may name a file, so the answer itself leaves it out."""
    error = answered.measured.error
    return answered._replace(answer=answered.answer._replace(reading=error)) if error else answered
