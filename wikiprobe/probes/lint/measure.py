"""Run the rules that have a meaning on a vault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from wikiprobe.probes.lint.baseline import Known, SinceBaseline, compare
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.link_rules import ambiguous_link, broken_wikilink, pending_target
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import SEVERITIES, TIERS, Finding
from wikiprobe.stats import count_each
from wikiprobe.vault.freshness import unverified
from wikiprobe.vault.model import Vault

_OF_ONE_LINK = {rule.id for rule in (broken_wikilink, pending_target, ambiguous_link)}


class RuleTally(NamedTuple):
    findings: int
    files: int
    worst_file: str | None
    worst_file_findings: int


@dataclass(frozen=True)
class Lint:
    context: LintContext
    findings: list[Finding]  # by file and line
    rules: dict[str, RuleTally]  # those that ran, most findings first
    not_run: dict[str, str]  # rule -> why
    baseline: SinceBaseline | None
    unreadable: dict[str, str]  # the files that may hide findings, with the causes

    @property
    def new_findings(self) -> list[Finding]:
        """Without a baseline, all."""
        return [f for f, new in zip(self.findings, self.baseline.is_new) if new] if self.baseline else self.findings

    @property
    def freshness_unknown(self) -> list[str]:
        """The files on which `stale-page` ran without a hash to go by."""
        context = self.context
        return unverified(context.vault, context.pages, context.project.state) if "stale-page" in self.rules else []

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        if self.baseline:
            for finding, new in zip(findings, self.baseline.is_new):
                finding["new"] = new
        changes = self.baseline and {
            "new": by_severity(self.new_findings),
            "known": self.baseline.is_new.count(False),
            "fixed": self.baseline.fixed,
        }
        return {
            "pages": len(self.context.vault.pages),
            "counts": by_severity(self.findings),
            "tiers": {tier: sum(t.findings for r, t in self.rules.items() if RULES[r].tier == tier) for tier in TIERS},
            "rules": {
                name: {**tally._asdict(), "severity": RULES[name].severity, "tier": RULES[name].tier}
                for name, tally in self.rules.items()
            },
            "not_run": self.not_run,
            "freshness_unknown": self.freshness_unknown,
            "baseline": changes,
            "findings": findings,
        }


def by_severity(findings: Iterable[Finding]) -> dict[str, int]:
    return count_each(SEVERITIES, [finding.severity for finding in findings])


def measure_lint(vault: Vault, ignore: Collection[str] = (), baseline: Iterable[Known] | None = None) -> Lint:
    context = LintContext(vault)
    found: dict[str, list[Finding]] = {}
    not_run = {}
    for rule in RULES.values():
        if why := "ignored" if rule.id in ignore else rule.scope.why_not(context):
            not_run[rule.id] = why
        else:
            found[rule.id] = rule.findings(context)
    # On one line, what concerns the whole page comes before what concerns a link in it.
    findings = sorted(chain.from_iterable(found.values()), key=lambda f: (f.file, f.line, f.rule in _OF_ONE_LINK))
    tallies = {name: _tally(found[name]) for name in sorted(found, key=lambda name: (-len(found[name]), name))}
    since = None if baseline is None else compare(findings, baseline, tallies)
    unreadable = dict(sorted({**context.skipped, **context.project.corrupt}.items()))
    return Lint(context, findings, tallies, not_run, since, unreadable)


def _tally(findings: list[Finding]) -> RuleTally:
    files = Counter([finding.file for finding in findings])
    worst = min(files, key=lambda file: (-files[file], file), default=None)
    return RuleTally(len(findings), len(files), worst, files[worst or ""])
