"""What is broken?

Runs every rule that has a meaning on this vault's layout; -v names those that do not.
Findings print as `file:line: severity rule: message`, with the mend where it is known. Any error is exit 1.
Faults come first: they are plain from the files. Leads follow, and are worth a look.

  deterministic       follows from the files alone
  provider-judgement  repeats what the compiling model said of its own page
  derived-view        something that can be rebuilt is behind its sources

To adopt lint on a wiki with old errors, save a run with --json and give it to --baseline: only new errors then fail.

It cannot tell whether a page is true, or whether a citation supports its sentence (see claim, and eval --suite full).
"""

from __future__ import annotations

import textwrap
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from datetime import date

from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.annotations import Annotation, annotate
from wikiprobe.framework.flags import add_vault_flags, some_of
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.output.text import Text
from wikiprobe.probes.lint import report
from wikiprobe.probes.lint.baseline import parse_baseline
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.measure import Lint, by_severity, measure_lint
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import ERROR, INFO, SEVERITIES, TIERS, WARNING, Finding, by_cause
from wikiprobe.probes.lint.suggestions import Suggestions, suggest_rules
from wikiprobe.probes.lint.unchecked import unchecked_rules
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, inflected, some

_SHOWN_OF_A_RULE = 20
_LISTED_OF_A_CAUSE = 3
_GITHUB_LEVELS = {ERROR: "error", WARNING: "warning", INFO: "notice"}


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
    add_today_flag(parser)
    add("--suggest-rules", action="store_true", help="print the [[house]] tables that the wiki already keeps")
    add("--tiered", action="store_true", help="group the findings by tier")
    add("--format", choices=["text", "github"], default="text", help="github: annotations for GitHub Actions")


def add_today_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--today", metavar="DATE", type=_day, help="the day from which ages count, as in 2026-03-31")


def stamp_the_day(invocation: Invocation, result: Lint) -> None:
    if invocation.args.today or any(house.max_age_days is not None for house, _ in result.context.houses):
        invocation.settings["today"] = result.context.today.isoformat()


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ArgumentTypeError(f"{text} is no date; write it as 2026-03-31") from None


def _suggest(invocation: Invocation) -> Suggestions:
    suggestions, text = suggest_rules(LintContext(invocation.open_vault())), invocation.text
    text.block()
    found = "Copy those that you want into wikiprobe.toml" if suggestions.tables else "There are none"
    text.line(f"# Rules that nine in ten of the pages keep. {found}.")
    for table in suggestions.tables:
        text.block()
        text.lines += table.lines()
    return suggestions


def _run(invocation: Invocation) -> Lint | Suggestions:
    args, text = invocation.args, invocation.text
    if args.suggest_rules:
        return _suggest(invocation)
    baseline = None
    if args.baseline is not None:
        baseline = parse_baseline(invocation.read_text("--baseline", args.baseline), f"--baseline {args.baseline}")
    invocation.settings["ignore"] = sorted(set(args.ignore))
    vault = invocation.open_vault()
    result = measure_lint(vault, args.ignore, baseline, today=args.today)
    stamp_the_day(invocation, result)

    findings = [finding for finding in result.new_findings if text.verbose or not finding.is_minor]
    if args.format == "github":
        _annotate(findings, args.vault, text)
    elif args.tiered:
        for tier in TIERS:
            in_tier = [finding for finding in findings if RULES[finding.rule].tier == tier]
            text.block(f"{tier}: {count(len(in_tier), 'finding')}")
            _list_findings(in_tier, text)
    else:
        for level, title in ((FAULT, ""), (LEAD, "Leads, which are worth a look")):
            if at_level := [finding for finding in findings if finding.level == level]:
                text.block(title)
                _list_findings(at_level, text)
    _show_summary(result, text)
    failed = [finding for finding in findings if finding.severity == ERROR]
    if failed and args.quiet and args.format == "github":
        _annotate(failed, args.vault, invocation.what_failed)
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
    """List them rule by rule, so that one that fires a thousand times does not bury the rest."""
    of_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        of_rule.setdefault(finding.rule, []).append(finding)
    for rule in sorted(of_rule, key=lambda rule: (SEVERITIES.index(RULES[rule].severity), rule)):
        causes = [] if text.verbose else [one for one in by_cause(of_rule[rule]) if len(one) > _LISTED_OF_A_CAUSE]
        grouped = {id(finding) for cause in causes for finding in cause}
        alone = [[finding] for finding in of_rule[rule] if id(finding) not in grouped]
        groups = [*sorted(causes, key=len, reverse=True), *alone]
        shown = groups if text.verbose else groups[:_SHOWN_OF_A_RULE]
        for first, *others in shown:
            message = first.message
            if others:
                files = len({first.file, *(other.file for other in others)})
                places = (
                    count(files, "file")
                    if files > len(others)
                    else f"{len(others) + 1:,} places in {count(files, 'file')}"
                )
                message = f"{first.cause or message} ({places}; -v lists them)"
            text.line(f"{first.file}:{first.line}: {first.severity} {rule}: {message}")
        if more := sum(map(len, groups[len(shown) :])):
            text.line(f"  … and {more:,} more of {rule} (-v shows all)")


def _annotate(findings: Sequence[Finding], vault: str, text: Text) -> None:
    """Errors come first, as GitHub shows only so many annotations."""
    worst_first = sorted(findings, key=lambda one: SEVERITIES.index(one.severity))
    annotations = [
        Annotation(_GITHUB_LEVELS[one.severity], one.file, one.line, one.rule, one.message) for one in worst_first
    ]
    annotate(annotations, vault, text)


def _show_not_run(result: Lint, text: Text) -> None:
    skipped = index_by((why, name) for name, why in result.not_run.items())
    if unknown := result.freshness_unknown:
        skipped[f"on {count(len(unknown), 'file')} without a hash to check ({some(unknown, 2)})"] = ["stale-page"]
    if skipped:
        text.block("Not run")
    for why, names in skipped.items():
        line = f"{why}: {', '.join(names)}"
        text.lines += textwrap.wrap(line, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


def _show_summary(result: Lint, text: Text) -> None:
    shown = {finding.rule for finding in result.findings if text.verbose or not finding.is_minor}
    rows = [
        [name, RULES[name].severity, tally.findings, tally.files, f"{tally.worst_file} ({tally.worst_file_findings:,})"]
        for name, tally in result.rules.items()
        if name in shown
    ]
    if rows:
        text.table(["rule", "severity", "findings", "files", "worst file"], rows)
    if text.verbose:
        _show_not_run(result, text)
    text.block()
    pages = count(len(result.context.vault.pages), "page")
    text.line(f"{_counts(result.findings)} from {count(len(result.rules), 'rule')} on {pages}")
    if not text.verbose and (minor := sum(finding.is_minor for finding in result.findings)):
        text.line(f"{minor:,} of them {inflected('[is|are]', minor)} minor, and listed only with -v")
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
    own_settings=["ignore", "today"],
    questions=[report.damage_question, report.findings_question],
    actions=report.actions,
    kinds=report.KINDS,
    headlines={"lint_errors": "counts.error", "lint_warnings": "counts.warning", "damaged_pages": "damaged_pages"},
)
