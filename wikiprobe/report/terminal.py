"""The report as text."""

from __future__ import annotations

from itertools import groupby

from wikiprobe.framework.actions import Action, Location
from wikiprobe.output.text import Text
from wikiprobe.report.measure import Answered
from wikiprobe.report.view import View
from wikiprobe.text.names import last_segment, without_md
from wikiprobe.text.phrases import shorten

_FIRST_STEPS = 3  # they show two actions each, and the others one


def show_report(view: View, text: Text) -> None:
    text.block()
    text.wrapped(view.summary)
    for topic, answers in view.topics.items():
        text.block(topic)
        _show_answers(answers, text)
    text.block("What to do next")
    for rank, step in enumerate(view.steps, 1):
        text.wrapped(f"{step.kind.title}: {step.effect}. {step.kind.advice}", f"  {rank}. ")
        for action in step.actions if view.is_complete else step.actions[: 2 if rank <= _FIRST_STEPS else 1]:
            _show_action(action, text)
    if view.after_the_steps:
        text.wrapped(view.after_the_steps, "  ")
    if view.vault and view.steps and not text.verbose:
        text.block()
        text.wrapped(
            "`-v` lists every item, `--markdown FILE -v` writes a work list, and `--html FILE` adds the evidence."
        )


def _show_answers(answers: list[Answered], text: Text) -> None:
    """Questions that go unanswered for one reason share a line."""
    known = [one for one in answers if one.answer.is_known]
    for _, question, _, answer in known:
        text.wrapped(f"{question.text} {answer.in_words}", f"  {answer.verdict or 'info':<5}")
    unknown = sorted((one for one in answers if not one.answer.is_known), key=lambda one: one.answer.in_words)
    for why_not, alike in groupby(unknown, key=lambda one: one.answer.in_words):
        text.wrapped(" ".join([*(one.question.text for one in alike), why_not]), f"  {'n/a':<5}")


def _show_action(action: Action, text: Text) -> None:
    first, line = action.files[0], f"     - {action.title} ({action.effect})"
    if text.verbose:
        text.line(line)
        for place in action.files:
            text.line(f"         {place.where_and_what}")
    elif first.sentence or (first.text and without_md(last_segment(first.text)) not in action.title):
        text.line(line)
        text.wrapped(f"For example {first.where}: {_said_at(first)}", " " * 7)
    else:
        text.line(line + ("" if first.file in action.title else f"; see {first.where}"))


def _said_at(place: Location) -> str:
    what = shorten(place.text or "", 200)
    return f'{what}, in "{shorten(place.sentence, 200)}"' if place.sentence else what
