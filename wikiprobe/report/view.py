"""A report as its three renderings see it."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.registry import PURPOSES
from wikiprobe.report.measure import Answered, Report, Step
from wikiprobe.text.phrases import count
from wikiprobe.vault.model import Vault

CAVEAT = "These probes measure structure and wording, not truth. One vault's figures are no yardstick for another's."


class View(NamedTuple):
    summary: str
    stamp: list[str]
    warnings: list[str]
    topics: dict[str, list[Answered]]
    steps: list[Step]
    after_the_steps: str  # why there are none, and what was set aside
    is_complete: bool  # every action is to be listed, not the first few
    vault: Vault | None  # None if no page may be named


def view_of(report: Report, stamp: list[str], warnings: list[str], *, numbers_only: bool, verbose: bool) -> View:
    """With `numbers_only`, only the probes' own results still hold a page's name or words."""
    answers = [one if numbers_only else _with_its_error(one) for one in report.answers]
    topics = {topic: listed for topic in PURPOSES if (listed := [one for one in answers if one.topic == topic])}
    is_complete = verbose or report.limit is not None
    view = View(
        report.summary, stamp, warnings, topics, report.steps, _remarks(report), is_complete, report.results.vault
    )
    if not numbers_only:
        return view
    hidden = [f"{count(len(warnings), 'warning')} not shown, as warnings name files"] if warnings else []
    return view._replace(warnings=hidden, steps=[step._replace(actions=[]) for step in report.steps], vault=None)


def _with_its_error(answered: Answered) -> Answered:
    """An error may name a file, so the answer itself leaves it out."""
    error = answered.measured.error
    return answered._replace(answer=answered.answer._replace(reading=error)) if error else answered


def _remarks(report: Report) -> str:
    remarks = []
    if not report.steps:
        remarks.append("There is nothing of that kind to do." if report.only else "We found nothing to do.")
    if accepted := report.accepted_actions:
        remarks.append(f"The settings accept {count(accepted, 'further item')}.")
    return " ".join(remarks)
