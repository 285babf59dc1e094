"""What is broken?

Runs every rule that has a meaning on this vault's layout, and names those that do not.
Findings print as `file:line: severity rule: message`, with the mend where it is known. Any error is exit 1.

  deterministic       follows from the files alone
  provider-judgement  repeats what the compiling model said of its own page
  derived-view        something that can be rebuilt is behind its sources

To adopt lint on a wiki with old errors, save a run with --json and give it to --baseline: only new errors then fail.

It cannot tell whether a page is true, or whether a citation supports its sentence (see claim, and eval --suite full).
"""

from __future__ import annotations

import os
import textwrap
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence

from wikiprobe.framework.flags import add_vault_flags, some_of
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.output.text import Text
from wikiprobe.probes.lint import report
from wikiprobe.probes.lint.baseline import parse_baseline
from wikiprobe.probes.lint.measure import Lint, by_severity, measure_lint
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import ERROR, INFO, SEVERITIES, TIERS, WARNING, Finding
from wikiprobe.probes.lint.unchecked import unchecked_rules
from wikiprobe.text.phrases import count, some

_SHOWN_OF_A_RULE = 20
_GITHUB_SHOWS = 10  # in one step
_GITHUB_LEVELS = {ERROR: "error", WARNING: "warning", INFO: "notice"}
_GITHUB_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = {**_GITHUB_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def _add_arguments(parser: ArgumentParser) -> None:
    add_vault_flags(parser)
    listed = textwrap.fill(", ".join(RULES), 110, break_on_hyphens=False)
    add = parser.add_argument_group("rules", listed).add_argument
    add(
        "--ignore",
        metavar="RULE",
        type=some_of("rule", list(RULES)),
        action="extend",
        default=[],
        help="do not run this rule (repeatable)",
    )
    add("--baseline", metavar="FILE", help="an earlier run's JSON: show and fail on new findings only")
    add("--tiered", action="store_true", help="group the findings by tier")
    add("--format", choices=["text", "github"], default="text", help="github: annotations for GitHub Actions")


def _run(invocation: Invocation) -> Lint:
    args, text = invocation.args, invocation.text
    baseline = None
    if args.baseline is not None:
        baseline = parse_baseline(invocation.read_text("--baseline", args.baseline), f"--baseline {args.baseline}")
    invocation.settings["ignore"] = sorted(set(args.ignore))
    vault = invocation.open_vault()
    result = measure_lint(vault, args.ignore, baseline)

    findings = result.new_findings
    if args.format == "github":
        _annotate(findings, _vault_in_workspace(args.vault), text)
    elif args.tiered:
        for tier in TIERS:
            in_tier = [finding for finding in findings if RULES[finding.rule].tier == tier]
            text.block(f"{tier}: {count(len(in_tier), 'finding')}")
            _list_findings(in_tier, text)
    elif findings:
        text.block()
        _list_findings(findings, text)
    _show_summary(result, text)
    failed = [finding for finding in findings if finding.severity == ERROR]
    if failed and args.quiet and args.format == "github":
        _annotate(failed, _vault_in_workspace(args.vault), invocation.what_failed)
    elif args.quiet:
        _list_findings(failed, invocation.what_failed)

    errors = len(failed)
    invocation.gate(*([count(errors, "new error" if result.baseline else "error")] if errors else []))
    unchecked = list(unchecked_rules(result, vault))
    hiding_errors = [one.what for one in unchecked if one.bears_on(f"counts.{ERROR}")]
    invocation.gate(*result.context.vault.compiler.faults, unchecked=hiding_errors)
    invocation.note_unchecked(lambda: unchecked)
    invocation.minds_the_layout = False
    invocation.caveat(*result.caveats)
    return result


def _list_findings(findings: Sequence[Finding], text: Text) -> None:
    """Rule by rule, so that one that fires a thousand times does not bury the rest."""
    of_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        of_rule.setdefault(finding.rule, []).append(finding)
    for rule in sorted(of_rule, key=lambda rule: (SEVERITIES.index(RULES[rule].severity), rule)):
        shown = of_rule[rule] if text.verbose else of_rule[rule][:_SHOWN_OF_A_RULE]
        for finding in shown:
            text.line(f"{finding.file}:{finding.line}: {finding.severity} {rule}: {finding.message}")
        if more := len(of_rule[rule]) - len(shown):
            text.line(f"  … and {more:,} more of {rule} (-v shows all)")


def _vault_in_workspace(vault: str) -> str:
    """GitHub places an annotation by its path from the repository's root."""
    root = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.curdir)
    location = os.path.realpath(os.path.expanduser(vault))
    return location[len(root) + 1 :].replace(os.sep, "/") + "/" if location.startswith(root + os.sep) else ""


def _annotate(findings: Sequence[Finding], folder: str, text: Text) -> None:
    """Errors come first, as GitHub shows only so many annotations."""
    text.block()
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        place = f"file={(folder + finding.file).translate(_GITHUB_PROPERTY)},line={finding.line},title={finding.rule}"
        text.line(f"::{_GITHUB_LEVELS[finding.severity]} {place}::{finding.message.translate(_GITHUB_DATA)}")
    if any(number > _GITHUB_SHOWS for number in Counter(finding.severity for finding in findings).values()):
        text.note(f"GitHub shows only the first {_GITHUB_SHOWS} annotations of each level; --format text lists all.")


def _show_summary(result: Lint, text: Text) -> None:
    rows = [
        [name, RULES[name].severity, tally.findings, tally.files, f"{tally.worst_file} ({tally.worst_file_findings:,})"]
        for name, tally in result.rules.items()
        if tally.findings
    ]
    if rows:
        text.table(["rule", "severity", "findings", "files", "worst file"], rows)
    skipped: dict[str, list[str]] = {}
    for name, why in result.not_run.items():
        skipped.setdefault(why, []).append(name)
    if unknown := result.freshness_unknown:
        skipped[f"on {count(len(unknown), 'file')} without a hash to check ({some(unknown, 2)})"] = ["stale-page"]
    if skipped:
        text.block("Not run")
    for why, names in skipped.items():
        line = f"{why}: {', '.join(names)}"
        text.lines += textwrap.wrap(line, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
    text.block()
    pages = count(len(result.context.vault.pages), "page")
    text.line(f"{_counts(result.findings)} from {count(len(result.rules), 'rule')} on {pages}")
    if others := result.context.not_linted:
        text.wrapped(f"not checked as pages: {some(others, len(others) if text.verbose else 3)}")
    if result.accepted:
        text.line(f"{count(len(result.accepted), 'more finding')} accepted in the settings")
    if result.baseline:
        known = result.baseline.is_new.count(False)
        text.line(
            f"new since the baseline: {_counts(result.new_findings)}; {known:,} known, {result.baseline.fixed:,} fixed"
        )


def _counts(findings: Sequence[Finding]) -> str:
    counts = by_severity(findings)
    return f"{count(counts[ERROR], 'error')}, {count(counts[WARNING], 'warning')}, {counts[INFO]:,} info"


PROBE = Probe(
    measure=measure_lint,
    own_program=Program(_add_arguments, _run),
    unchecked=unchecked_rules,
    own_settings=["ignore"],
    questions=[report.damage_question, report.findings_question],
    actions=report.actions,
    kinds=report.KINDS,
    headlines={"lint_errors": "counts.error", "lint_warnings": "counts.warning", "damaged_pages": "damaged_pages"},
)
