"""Is this wiki any good, and what do I do next?

First come the faults, which are plain from the files. Then come the things to do: the mends of those faults, and after
them the leads, which are only worth a look. The figures that you can act on come last.

  --full                   also the figures of graph shape, coverage and omissions
  --patch fix.patch        the sure link repairs; apply them in the vault's root with `git apply fix.patch`
  --markdown todo.md -v    a work list that a person or an agent can follow without wikiprobe
  --page NAME              all that is known of one page; --html FILE sets it beside its notes

There is no overall grade: the numbers have no common scale, and none of them can tell whether a page is true or useful.
It never edits the vault. Keep the --json of a build, and compare.py shows what the next one changed.
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags, some_of, whole_number
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.framework.probe import Program
from wikiprobe.probes import lint
from wikiprobe.registry import Reads
from wikiprobe.report.headlines import headline_keys, headline_numbers, numbers_table
from wikiprobe.report.markdown import report_markdown
from wikiprobe.report.measure import ONLY_IN_FULL, Report, action_kinds, measure_report, report_probes
from wikiprobe.report.one_page import measure_page, show_page
from wikiprobe.report.patch import Patch, make_patch
from wikiprobe.report.terminal import show_report
from wikiprobe.report.view import view_of
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout.settings import SettingsFile

_OUTPUTS = ("html", "markdown", "patch")
# These keys need a history, a baseline, a model or a sheet, which only the probes' own commands have.
_NOT_IN_A_REPORT = ("delta.", "baseline.", "judge.", "citation_support", "citation_judge", "blind.")
_TOP_KEY = re.compile(r"(?:probes\.)?[\w-]+")


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--html", metavar="FILE", help="also write one self-contained page, with a map and the evidence")
    add("--markdown", metavar="FILE", help="also write Markdown, for an issue; - prints only that")
    add("--patch", metavar="FILE", help="also write the sure link repairs as a unified diff; - prints only that")
    add(
        "--only",
        metavar="KIND,…",
        type=some_of("kind of action", action_kinds()),
        action="extend",
        default=[],
        help=f"give only these actions: {', '.join(action_kinds())}",
    )
    add("--full", action="store_true", help="also the figures of graph shape, coverage and omissions")
    add("--limit", metavar="N", type=whole_number(1), help="give only the first N actions")
    add("--page", metavar="NAME", help="show one page: its sources, faults, doubts, look-alikes and links")
    add("--numbers-only", action="store_true", help="name no page and quote nothing; Markdown becomes one table")
    lint.add_today_flag(parser)
    add_vault_flags(parser)
    parser.set_defaults(gates_of_probes=_gates_of_probes)


def _gates_of_probes(args: Namespace, settings: SettingsFile) -> Iterator[str]:
    """Yield each `require` in the table of a probe that the report runs, with the report's key."""
    for name in report_probes() if args.page is None else ():
        gates = settings.tables.get(name, {}).get("require", [])
        for gate in map(str.strip, [gates] if isinstance(gates, str) else gates):
            if not gate.startswith(_NOT_IN_A_REPORT):
                yield f"probes.{name}.{gate}"


def _run(invocation: Invocation) -> Result:
    args = invocation.args
    named = {f"--{name}": path for name in _OUTPUTS if (path := getattr(args, name)) is not None}
    if [args.json, *named.values()].count("-") > 1:
        raise CannotMeasure("only one of --json, --html, --markdown and --patch can be -")
    if args.page is None:
        return _report(invocation, named)
    if refused := [flag for flag in named if flag != "--html"] + ["--numbers-only"] * args.numbers_only:
        raise CannotMeasure(f"--page gives text, --json or --html, so it does not go with {some(refused)}")
    invocation.reads = Reads.NOTES
    vault = invocation.open_vault()
    page = measure_page(vault, args.page, args.today)
    show_page(page, invocation.text)
    if args.html is not None:
        from wikiprobe.report.page_html import page_html  # jinja2 is slow to import

        invocation.write_or_print("--html", args.html, page_html(page, vault, invocation))
    return page


def _report(invocation: Invocation, named: dict[str, str]) -> Report:
    args = invocation.args
    invocation.may_name_pages = not args.numbers_only
    invocation.settings.update({name: value for name in ("only", "limit") if (value := getattr(args, name))})
    vault = invocation.open_vault()
    locations = {flag: invocation.claim_output(flag, path) for flag, path in named.items() if path != "-"}

    with_evidence = invocation.needs_json or "--html" in named
    with_snapshot = bool(args.json) or "snapshot" in _top_keys(args)
    measured = measure_report(
        vault, _probes_needed(args), with_snapshot=with_snapshot, with_evidence=with_evidence, today=args.today
    )
    if linted := measured.results.of(lint.PROBE):
        lint.stamp_the_day(invocation, linted)
    result = replace(measured, only=args.only, limit=args.limit)
    tables = vault.settings.tables if vault.settings else {}
    allowed = [name for name, table in tables.items() if table.get("allow-unchecked")]
    invocation.accepted.update(result.accepted_shares())
    invocation.note_unchecked(lambda: result.unchecked(but_for=allowed))
    invocation.headlines = {name: f"probes.{key}" for name, key in headline_keys().items()} if args.csv else {}
    if args.require:
        invocation.gate(*vault.compiler.faults)
    stamp, warnings = invocation.stamp().lines(), [*invocation.warnings(), *result.warnings]
    view_with = partial(view_of, result, stamp, warnings, numbers_only=args.numbers_only, verbose=args.verbose)
    view = view_with(full=args.full or args.numbers_only)
    show_report(view, invocation.text)
    rendered = {}
    if "--markdown" in named and args.numbers_only:
        rendered["--markdown"] = _numbers_only(invocation, result, stamp)
    elif "--markdown" in named:
        rendered["--markdown"] = report_markdown(view, as_work_list=args.verbose)
    if "--html" in named:
        from wikiprobe.report.html import report_html  # jinja2 is slow to import

        rendered["--html"] = report_html(view_with(full=True), result.results)
    if "--patch" in named:
        rendered["--patch"] = _patch(invocation, result).text
    invocation.write({location: rendered.pop(flag) for flag, location in locations.items()})
    invocation.instead_of_text = next(iter(rendered.values()), None)
    if args.numbers_only and args.json:
        invocation.text.note("--numbers-only does not apply to --json, which names pages and holds quotes.")
    return result


def _numbers_only(invocation: Invocation, report: Report, stamp: list[str]) -> str:
    numbers, keys = headline_numbers({name: one.to_json() for name, one in report.measured.items()}), headline_keys()
    unchecked = list(report.unchecked(but_for=()))
    return numbers_table(
        stamp, {"Value": numbers}, lambda name: any(one.bears_on(f"probes.{keys[name]}") for one in unchecked)
    )


def _top_keys(args: Namespace) -> set[str]:
    """Give what --get and --require name: a probe as `probes.NAME`, and all else by its first key."""
    keys = (_TOP_KEY.match(key.strip()) for key in (*(args.get or ()), *args.require))
    return {key[0] for key in keys if key}


def _probes_needed(args: Namespace) -> set[str]:
    """What is not shown is not computed."""
    keys, every = _top_keys(args), set(report_probes())
    shows_all = args.full or args.json or args.html or args.numbers_only or (args.csv and not args.get)
    if shows_all or keys & {"answers", "probes", "snapshot"}:
        return every
    named = {name for name in every if f"probes.{name}" in keys}
    is_all_that_is_shown = args.get and len(named) == len(keys) and not (args.markdown or args.patch)
    if any(key.startswith("probes.") for key in keys - {f"probes.{name}" for name in named}):
        return every  # The message about a key that is not there lists them all.
    return named if is_all_that_is_shown else named | every.difference(ONLY_IN_FULL)


def _patch(invocation: Invocation, report: Report) -> Patch:
    """A guess is in it only if --only names its kind."""
    steps = [step for step in report.steps if step.kind.is_sure or step.kind.id in report.only]
    patch = make_patch(
        report.results.vault, (place for step in steps for action in step.actions for place in action.files)
    )
    if patch.left_out:
        files = some([f"{path} ({why})" for path, why in patch.left_out.items()], 10)
        invocation.warn(f"the patch leaves out {count(len(patch.left_out), 'file')}, to be repaired by hand: {files}")
    if patch.links:
        invocation.text.note(
            f"The patch changes {count(patch.links, 'link')} in {count(patch.files, 'file')}. "
            "In the vault's root, give it to `git apply`, or to `patch -p1 -i`."
        )
    else:
        invocation.text.note("The patch is empty: there is no sure repair to make.")
    return patch


PROGRAM = Program(_add_arguments, _run)
