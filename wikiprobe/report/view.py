"""A report as its three renderings see it."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.output.json_text import Json
from wikiprobe.text.phrases import count

CAVEAT = "These probes measure structure and wording, not truth. One vault's figures are no yardstick for another's."


class Step(NamedTuple):
    title: str
    effect: str
    advice: str
    actions: list[Json]


class View(NamedTuple):
    stamp: list[str]
    warnings: list[str]
    answers: list[Json]
    steps: list[Step]
    probes: dict[str, Json]
    with_names: bool


def view_of(report: Json, stamp: list[str], warnings: list[str], *, numbers_only: bool) -> View:
    """With `numbers_only`, only `probes` still holds a page's name or words."""
    if numbers_only:
        warnings = [f"{count(len(warnings), 'warning')} not shown, as warnings name files"] if warnings else []
    answers = [
        {**answer, "reading": answer["error"]} if answer["error"] and not numbers_only else answer
        for answer in report["answers"]
    ]
    actions = [] if numbers_only else report["actions"]
    steps = [
        Step(step["title"], step["effect"], step["advice"], [a for a in actions if a["kind"] == step["kind"]])
        for step in report["steps"]
    ]
    return View(stamp, warnings, answers, steps, report["probes"], not numbers_only)


def where(place: Json) -> str:
    return f"{place['file']}:{place['line']}" if place.get("line") else str(place["file"])


def where_and_what(place: Json) -> str:
    return f"{where(place)} · {place['text']}" if place["text"] else where(place)
