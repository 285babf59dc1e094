"""The report as text."""

from __future__ import annotations

from wikiprobe.framework.actions import FAULT, LEAD, Action, Location
from wikiprobe.output.text import Text
from wikiprobe.report.measure import Answered
from wikiprobe.report.view import View
from wikiprobe.stats import grouped
from wikiprobe.text.names import last_segment, without_md
from wikiprobe.text.phrases import shorten

_MOST_LINES = 69  # with the stamp
_HEADINGS = {FAULT: "What to do", LEAD: "Worth a look"}


def show_report(view: View, text: Text) -> None:
    """Each step shows two actions. Where that is too long, the last steps show fewer."""
    shown = [len(step.actions) if view.is_complete else 2 for step in view.steps]
    fewer = [(number, most) for most in (1, 0) for number in reversed(range(len(shown)))]
    lines = _lines(view, shown, text.verbose)
    for number, most in () if view.is_complete or view.is_full else fewer:
        if len(view.stamp) + len(lines) > _MOST_LINES:
            shown[number] = most
            lines = _lines(view, shown, text.verbose)
    text.lines += lines


def _lines(view: View, shown: list[int], verbose: bool) -> list[str]:
    text = Text(verbose=verbose)
    text.block()
    text.wrapped(view.summary)
    for number, step in enumerate(view.steps):
        if not number or step.kind.level != view.steps[number - 1].kind.level:
            text.block(_HEADINGS[step.kind.level])
        text.wrapped(f"{step.kind.title}: {step.effect}. {step.kind.advice}", f"  {number + 1}. ")
        for action in step.actions[: shown[number]]:
            _show_action(action, text)
    if view.after_the_steps:
        text.note(view.after_the_steps)
    if view.is_full:
        for topic, answers in view.topics.items():
            text.block(topic)
            _show_answers(answers, text)
    else:
        text.block("Figures")
        _show_answers([one for answers in view.topics.values() for one in answers], text)
    if view.vault and not verbose:
        more = "" if view.is_full else "`--full` adds figures, "
        text.note(f"`-v` lists every item, {more}and `--html FILE` adds a map and the evidence.")
    return text.lines


def _show_answers(answers: list[Answered], text: Text) -> None:
    """Questions that go unanswered for one reason share a line."""
    known = [one for one in answers if one.answer.is_known]
    for _, question, _, answer in known:
        text.wrapped(f"{question.text} {answer.in_words}", f"  {answer.verdict or 'info':<5}")
    unknown = grouped((one.answer.in_words, one.question.text) for one in answers if not one.answer.is_known)
    for why_not, questions in sorted(unknown.items()):
        text.wrapped(" ".join([*questions, why_not]), f"  {'n/a':<5}")


def _show_action(action: Action, text: Text) -> None:
    first, line = action.files[0], f"     - {action.title} ({action.effect})"
    if text.verbose:
        text.line(line)
        for place in action.files:
            text.line(f"         {place.where_and_what}")
    elif first.sentence or (first.text and without_md(last_segment(first.text)) not in action.title):
        text.line(line)
        text.wrapped(f"{first.where}: {_said_at(first)}", " " * 7)
    else:
        text.line(line + ("" if first.file in action.title else f"; see {first.where}"))


def _said_at(place: Location) -> str:
    what = shorten(place.text or "", 200)
    return f'{what}, in "{shorten(place.sentence, 200)}"' if place.sentence else what
