"""The report as one HTML file that loads nothing."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from wikiprobe.output.console import neutralise, without_home_folders
from wikiprobe.report.charts import CHARTS
from wikiprobe.report.tables import TABLES, step_table
from wikiprobe.report.view import CAVEAT, View
from wikiprobe.text.phrases import figure


def report_html(view: View) -> str:
    style, script = _asset("report.css"), _asset("report.js")
    charts, tables = {}, {}
    for answer in view.answers:
        name, probe = answer["id"], view.probes[answer["probe"]]
        drawn = CHARTS[name](probe) if name in CHARTS and answer["headline"] != "n/a" else ()
        listed = TABLES[name](probe) if view.with_names and not answer["error"] else ()
        charts[name] = [chart for chart in drawn if chart.bars and (view.with_names or not chart.names_pages)]
        tables[name] = [table for table in listed if table.total]
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters["figure"] = figure
    page = environment.from_string(_asset("report.html")).render(
        view=view,
        steps=[(step, step_table(step) if step.actions else None) for step in view.steps],
        charts=charts,
        tables=tables,
        caveat=CAVEAT,
        style=style,
        script=script,
        # The page's policy lets only these two run, should vault text ever escape its escaping.
        style_hash=_digest(style),
        script_hash=_digest(script),
    )
    return neutralise(without_home_folders(page.lstrip())) + "\n"


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
