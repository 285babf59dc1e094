"""A report as its three renderings see it."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.registry import PURPOSES
from wikiprobe.report.measure import ONLY_IN_FULL, Answered, Report, Step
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
    is_full: bool  # It has the figures of graph shape, coverage and omissions too.
    vault: Vault | None  # None if no page may be named


def view_of(
    report: Report, stamp: list[str], warnings: list[str], *, numbers_only: bool, verbose: bool, full: bool
) -> View:
    """With `numbers_only`, only the probes' own results still hold a page's name or words."""
    answers = [one if numbers_only else _with_its_error(one) for one in report.answers if full or _is_actionable(one)]
    topics = {topic: listed for topic in PURPOSES if (listed := [one for one in answers if one.topic == topic])}
    is_complete = verbose or report.limit is not None
    steps = [step for step in report.steps if verbose or report.only or not step.kind.is_minor]
    remarks = _remarks(report, steps)
    view = View(report.summary, stamp, warnings, topics, steps, remarks, is_complete, full, report.results.vault)
    if not numbers_only:
        return view
    hidden = [f"{count(len(warnings), 'warning')} not shown, as warnings name files"] if warnings else []
    return view._replace(warnings=hidden, steps=[step._replace(actions=[]) for step in steps], vault=None)


def _is_actionable(answered: Answered) -> bool:
    """The opening tells of dead links and lint's faults already, and most wikis have no quotes to ask about."""
    name, is_known = answered.question.id, answered.answer.is_known
    is_left_out = name in ("links", "strays", "damage", "findings") or (name == "quotes" and not is_known)
    return answered.probe not in ONLY_IN_FULL and not is_left_out


def _with_its_error(answered: Answered) -> Answered:
    """An error may name a file, so the answer itself leaves it out."""
    error = answered.measured.error
    return answered._replace(answer=answered.answer._replace(reading=error)) if error else answered


def _remarks(report: Report, steps: list[Step]) -> str:
    remarks = []
    if not steps:
        remarks.append("There is nothing of that kind to do." if report.only else "We found nothing to do.")
    if accepted := report.accepted_actions:
        remarks.append(f"The settings accept {count(accepted, 'further item')}.")
    return " ".join(remarks)
