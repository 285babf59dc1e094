"""Run the rules that have a meaning on a vault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from wikiprobe.probes.lint.baseline import Comparison, Known, compare
from wikiprobe.probes.lint.context import Wiki
from wikiprobe.probes.lint.registry import ON_THE_LINK_SURVEY, RULES
from wikiprobe.probes.lint.rule import SEVERITIES, TIERS, Finding, Rule
from wikiprobe.second_core import MANY_PAGES, on_second_core
from wikiprobe.vault.freshness import unverified
from wikiprobe.vault.model import Vault


class Tally(NamedTuple):
    findings: int
    files: int
    worst_file: str | None
    worst_file_findings: int


@dataclass(frozen=True)
class Lint:
    wiki: Wiki
    findings: list[Finding]  # by file and line
    rules: dict[str, Tally]  # those that ran, most findings first
    not_run: dict[str, str]  # rule -> why
    baseline: Comparison | None

    @property
    def new_findings(self) -> list[Finding]:
        """Without a baseline, all."""
        return [f for f, new in zip(self.findings, self.baseline.is_new) if new] if self.baseline else self.findings

    @property
    def unreadable(self) -> dict[str, str]:
        """The files that could not be read, and so may hide findings, with the causes."""
        return dict(sorted({**self.wiki.vault.skipped, **self.wiki.project.corrupt}.items()))

    @property
    def freshness_unknown(self) -> list[str]:
        """The files on which `stale-page` ran without a hash to go by."""
        wiki = self.wiki
        return unverified(wiki.vault, wiki.pages, wiki.project.state) if "stale-page" in self.rules else []

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        for finding, new in zip(findings, self.baseline.is_new if self.baseline else ()):
            finding["new"] = new
        changes = self.baseline and {
            "new": by_severity(self.new_findings),
            "known": self.baseline.is_new.count(False),
            "fixed": self.baseline.fixed,
        }
        return {
            "pages": len(self.wiki.vault.pages),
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
    counts = Counter([finding.severity for finding in findings])
    return {severity: counts[severity] for severity in SEVERITIES}


def measure_lint(
    vault: Vault, ignore: Collection[str] = (), baseline: Iterable[Known] | None = None, *, two_cores: bool = False
) -> Lint:
    """With `two_cores`, a large vault's links are read while its citations or hashes are checked."""
    wiki = Wiki(vault)
    found: dict[str, list[Finding]] = {}
    not_run = {}

    def run(rules: Iterable[Rule]) -> None:
        for rule in rules:
            if why := "ignored" if rule.id in ignore else rule.scope.why_not(wiki):
                not_run[rule.id] = why
            else:
                found[rule.id] = rule.findings(wiki)

    others_take_long = len(vault.pages) > MANY_PAGES and (wiki.is_llmwiki or wiki.has_content_hashes)
    with on_second_core(lambda: wiki.links, worthwhile=two_cores and others_take_long) as links:
        run(rule for rule in RULES.values() if rule not in ON_THE_LINK_SURVEY)
        wiki.links = links()
    run(ON_THE_LINK_SURVEY)
    findings = sorted(chain.from_iterable(found.values()), key=attrgetter("file", "line"))
    tallies = {name: _tally(found[name]) for name in sorted(found, key=lambda name: (-len(found[name]), name))}
    not_run = {name: not_run[name] for name in RULES if name in not_run}
    return Lint(wiki, findings, tallies, not_run, None if baseline is None else compare(findings, baseline, tallies))


def _tally(findings: list[Finding]) -> Tally:
    files = Counter([finding.file for finding in findings])
    worst = min(files, key=lambda file: (-files[file], file), default=None)
    return Tally(len(findings), len(files), worst, files[worst or ""])
