"""The report as one HTML file that loads nothing."""

from __future__ import annotations

import base64
import hashlib
import os
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FunctionLoader, StrictUndefined

from wikiprobe.framework.evidence import FILE_AT_START, Chart, Table, table
from wikiprobe.framework.probe import Results
from wikiprobe.output.console import neutralise, without_own_home
from wikiprobe.probes import indegree
from wikiprobe.report.measure import Answered, Step
from wikiprobe.report.view import CAVEAT, View
from wikiprobe.report.wiki_map import draw_map
from wikiprobe.text.phrases import count, figure, inflected, percent, shorten
from wikiprobe.vault.model import Vault


def report_html(view: View, results: Results) -> str:
    name = _folder_name(view.vault) if view.vault else None
    graph = results.of(indegree.PROBE)
    return render(
        "report.html",
        view.vault,
        title=f"{name} · wikiprobe report" if name else "wikiprobe report",
        summary=view.summary,
        stamp=view.stamp,
        warnings=view.warnings,
        view=view,
        name=name,
        steps=[(step, _step_table(step) if step.actions else None) for step in view.steps],
        map=draw_map(results.vault, graph) if graph else None,
        sections=[(one, _charts(one, view), _tables(one, view)) for answers in view.topics.values() for one in answers],
    )


def render(template: str, vault: Vault | None, **values: object) -> str:
    """Fill a template that extends frame.html, which takes `title`, `summary`, `stamp` and `warnings`."""
    style, script = _asset("report.css"), _asset("report.js")
    environment = Environment(
        loader=FunctionLoader(_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.filters.update(count=count, figure=figure, inflected=inflected, percent=percent, shorten=shorten)
    page = environment.get_template(template).render(
        values,
        address_of=partial(_obsidian_address, vault),
        caveat=CAVEAT,
        style=style,
        script=script,
        # The page's policy lets only these two run, should vault text ever escape its escaping.
        style_hash=_digest(style),
        script_hash=_digest(script),
    )
    return neutralise(without_own_home(page.lstrip())) + "\n"


def _folder_name(vault: Vault) -> str:
    """Obsidian knows a vault by the name of its folder."""
    return os.path.basename(os.path.abspath(vault.root))


def _obsidian_address(vault: Vault | None, text: str) -> tuple[str, str, str]:
    """Give the address of the file that a text opens with, its name, and the rest. The first two may be empty."""
    named = FILE_AT_START.match(text)
    if not (vault and named and named["file"] in vault.files) or named["file"].startswith("../"):
        return "", "", text
    query = urlencode({"vault": _folder_name(vault), "file": named["file"]}, quote_via=quote, errors="replace")
    return f"obsidian://open?{query}", named[0], text[named.end() :]


def _step_table(step: Step) -> Table:
    rows = ([action.title, action.effect, [place.where_and_what for place in action.files]] for action in step.actions)
    return table("The list", "actions", ["what", "how much", "where"], rows)


def _charts(answered: Answered, view: View) -> list[Chart]:
    if not (answered.question.charts and answered.answer.is_known):
        return []
    drawn = answered.question.charts(answered.measured.result)
    return [chart for chart in drawn if chart.bars and (view.vault or chart.is_public)]


def _tables(answered: Answered, view: View) -> list[Table]:
    if not (answered.question.tables and view.vault) or answered.measured.error:
        return []
    listed = answered.question.tables(answered.measured.result)
    return [one._replace(json_key=f"probes.{answered.probe}.{one.json_key}") for one in listed if one.total]


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
