"""Is this wiki any good, and what do I do next?

Reads the vault once and runs every probe that needs no model, each with its defaults. Every question gets its number
and a plain reading; a probe that cannot measure is shown with its reason. Then come the things to do, the cheapest and
surest kind first, and within a kind by effect. `wikiprobe COMMAND --help` explains each probe.

There is no overall grade: the numbers have no common scale, and none of them can tell whether a page is true or useful.
It writes no sheet and no history. Keep the --json of a build, and compare.py shows what the next one changed.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.probes import lint
from wikiprobe.report.markdown import report_markdown
from wikiprobe.report.measure import Report, measure_report
from wikiprobe.report.terminal import show_report
from wikiprobe.report.view import View, view_of


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--html", metavar="FILE", help="also write one self-contained page, with charts and the evidence")
    add("--markdown", metavar="FILE", help="also write Markdown, for an issue; - prints only that")
    add("--numbers-only", action="store_true", help="no page name and no quote in the text, Markdown or HTML")
    add_vault_flags(parser)


def _run(invocation: Invocation) -> Report:
    args = invocation.args
    named = {flag: path for flag, path in (("--html", args.html), ("--markdown", args.markdown)) if path is not None}
    if [args.json, *named.values()].count("-") > 1:
        raise CannotMeasure("only one of --json, --html and --markdown can be -")
    invocation.may_name_pages = not args.numbers_only
    vault = invocation.open_vault()
    locations = {flag: invocation.claim_output(flag, path) for flag, path in named.items() if path != "-"}

    result = measure_report(vault, with_snapshot=invocation.needs_json)
    if args.require and (linted := result.results.of(lint.PROBE)):
        invocation.gate(*(f"{path}: {why}" for path, why in linted.unreadable.items() if path not in vault.skipped))
    stamp, warnings = invocation.stamp().lines(), [*invocation.warnings(), *result.warnings]
    view = view_of(result, stamp, warnings, numbers_only=args.numbers_only)
    show_report(view, invocation.text)
    rendered = {flag: _render(flag, view) for flag in named}
    invocation.write({location: rendered.pop(flag) for flag, location in locations.items()})
    invocation.instead_of_text = next(iter(rendered.values()), None)
    if args.numbers_only and args.json:
        invocation.warn("--numbers-only does not apply to --json, which names pages and holds quotes")
    return result


def _render(flag: str, view: View) -> str:
    if flag == "--markdown":
        return report_markdown(view)
    from wikiprobe.report.html import report_html  # jinja2 is slow to import

    return report_html(view)


PROGRAM = Program(_add_arguments, _run)
