"""The report for pasting into an issue. Whatever comes from the vault stands in code, where nothing is markup."""

from __future__ import annotations

import re

from wikiprobe.output.console import neutralise, without_own_home
from wikiprobe.report.view import CAVEAT, View
from wikiprobe.text.phrases import shorten

_ACTIONS_A_STEP, _FILES_AN_ACTION = 5, 3
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@#]")


def report_markdown(view: View) -> str:
    lines = ["## wikiprobe report", "", *(f"    {line}".replace("\n", " ") for line in view.stamp), ""]
    lines += ["| Question | Figure | Reading |", "|---|---|---|"]
    for _, question, measured, answer in view.answers:
        is_error = answer.reading == measured.error
        reading = _code(answer.reading).replace("|", "\\|") if is_error else _plain(answer.reading)
        lines.append(f"| {question.text} | {_plain(answer.figure)} | {reading} |")
    lines += ["", "### What to do next", ""]
    for rank, step in enumerate(view.steps, 1):
        lines.append(f"{rank}. **{step.kind.title}**: {step.effect}. {step.kind.advice}")
        for action in step.actions[:_ACTIONS_A_STEP]:
            places = list(dict.fromkeys(place.where for place in action.files))
            files = ", ".join(map(_code, places[:_FILES_AN_ACTION])) + _more(len(places) - _FILES_AN_ACTION, " and ")
            lines.append(f"   - {_code(action.title)} {action.effect}: {files}")
        if len(step.actions) > _ACTIONS_A_STEP:
            lines.append(_more(len(step.actions) - _ACTIONS_A_STEP, "   - … and "))
    if not view.steps:
        lines.append("The probes that could measure found nothing to mend.")
    if view.warnings:
        lines += ["", "### Warnings", "", *(f"- {_code(warning)}" for warning in view.warnings)]
    return neutralise(without_own_home("\n".join([*lines, "", CAVEAT, ""])))


def _more(number: int, lead: str) -> str:
    return f"{lead}{number:,} more" if number > 0 else ""


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    text = shorten(text, 400)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
