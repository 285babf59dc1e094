"""The report on about one screen."""

from __future__ import annotations

import textwrap

from wikiprobe.framework.actions import Action
from wikiprobe.output.text import Text
from wikiprobe.report.view import View

_ACTIONS_A_STEP = 2
_ANSWER_WIDTH = 88


def show_report(view: View, text: Text) -> None:
    rows = []
    for _, question, _, answer in view.answers:
        first, *more = textwrap.wrap(f"{answer.figure}: {answer.reading}".replace(" %", "\xa0%"), _ANSWER_WIDTH)
        rows += [(question.text, first), *(("", line) for line in more)]
    text.figures((question, line.replace("\xa0", " ")) for question, line in rows)
    text.block("What to do next" if view.steps else "The probes that could measure found nothing to mend.")
    for rank, step in enumerate(view.steps, 1):
        text.line(f"{rank}. {step.kind.title}: {step.effect}")
        for action in step.actions if text.verbose else step.actions[:_ACTIONS_A_STEP]:
            _show_action(action, text)
    if view.with_names and view.steps and not text.verbose:
        text.note("-v lists every item with its files. --html FILE adds the charts and the evidence.")


def _show_action(action: Action, text: Text) -> None:
    first = action.files[0]
    at = "" if text.verbose or first.file in action.title else f", from {first.where}"
    text.line(f"   {action.title}  ({action.effect}{at})")
    if text.verbose:
        for place in action.files:
            text.line(f"       {place.where_and_what}")
