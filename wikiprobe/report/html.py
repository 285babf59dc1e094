"""The report as one HTML file that loads nothing."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from wikiprobe.framework.evidence import Chart, Table, table
from wikiprobe.output.console import neutralise, without_own_home
from wikiprobe.report.measure import Answered, Step
from wikiprobe.report.view import CAVEAT, View
from wikiprobe.text.phrases import figure


def report_html(view: View) -> str:
    style, script = _asset("report.css"), _asset("report.js")
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters["figure"] = figure
    page = environment.from_string(_asset("report.html")).render(
        view=view,
        steps=[(step, _step_table(step) if step.actions else None) for step in view.steps],
        sections=[(one, _charts(one, view), _tables(one, view)) for one in view.answers],
        caveat=CAVEAT,
        style=style,
        script=script,
        # The page's policy lets only these two run, should vault text ever escape its escaping.
        style_hash=_digest(style),
        script_hash=_digest(script),
    )
    return neutralise(without_own_home(page.lstrip())) + "\n"


def _step_table(step: Step) -> Table:
    rows = ([action.size, action.title, [place.where_and_what for place in action.files]] for action in step.actions)
    title = step.actions[0].title + (", and more" if len(step.actions) > 1 else "")
    return table(title, "actions", ["effect", "what", "where"], rows)


def _charts(answered: Answered, view: View) -> list[Chart]:
    if not (answered.question.charts and answered.answer.is_known):
        return []
    drawn = answered.question.charts(answered.measured.result)
    return [chart for chart in drawn if chart.bars and (view.with_names or chart.is_public)]


def _tables(answered: Answered, view: View) -> list[Table]:
    if not (answered.question.tables and view.with_names) or answered.measured.error:
        return []
    listed = answered.question.tables(answered.measured.result)
    return [one._replace(json_key=f"probes.{answered.probe}.{one.json_key}") for one in listed if one.total]


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
