"""Run the rules that have a meaning on a vault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from wikiprobe.framework.accepted import Accepted, stale_warnings
from wikiprobe.framework.actions import LEVELS
from wikiprobe.probes.lint.baseline import Baseline, SinceBaseline, compare
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.duplicate_rules import near_duplicate
from wikiprobe.probes.lint.freshness import unverified
from wikiprobe.probes.lint.link_rules import ambiguous_link, broken_wikilink, pending_target
from wikiprobe.probes.lint.registry import DAMAGE, RULES
from wikiprobe.probes.lint.rule import ERROR, SEVERITIES, TIERS, Finding
from wikiprobe.progress import progress
from wikiprobe.stats import count_each
from wikiprobe.text.paths import folder_of, prefix
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.vault.layout.settings import Accept
from wikiprobe.vault.model import Vault

MEND_DAMAGE, MERGE_PAGES, MEND_FINDINGS = "mend-damage", "merge-pages", "mend-findings"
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
    accepted: list[Finding]  # in no other count
    stale_accepts: list[Accept]

    @property
    def warnings(self) -> list[str]:
        return [*self.caveats, *stale_warnings(self.stale_accepts)]

    @property
    def caveats(self) -> list[str]:
        found = [
            f"the [[house]] table for {house.files} matches no page, so it checks nothing"
            for house, paths in self.context.houses
            if not paths
        ]
        if unlisted := self.context.vault.layout.unlisted:
            folders = some(sorted({prefix(folder_of(path)) or path for path in unlisted}), 10)
            found.append(
                f"no rule read {count(len(unlisted), 'file')} in {folders}, which the layout's settings do not list; "
                "list the folder, or set it aside with --exclude-path"
            )
        if self.baseline and self.baseline.other_release and by_severity(self.new_findings)[ERROR]:
            found.append(
                f"wikiprobe {shorten(self.baseline.other_release)} saved the baseline, so an error may be new only "
                "because this version looks further; read them, and save the baseline again with --json"
            )
        return found

    @property
    def damaged_pages(self) -> set[str]:
        """Source pages too."""
        return {finding.file for finding in self.findings if finding.rule in DAMAGE}

    @property
    def new_findings(self) -> list[Finding]:
        """Without a baseline, all."""
        return [f for f, new in zip(self.findings, self.baseline.is_new) if new] if self.baseline else self.findings

    @property
    def freshness_unknown(self) -> list[str]:
        """The files on which `stale-page` ran without a hash to go by."""
        context = self.context
        return (
            unverified(context.vault, context.pages, context.vault.compiler.state) if "stale-page" in self.rules else []
        )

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
            "levels": count_each(LEVELS, [finding.level for finding in self.findings]),
            "tiers": {tier: sum(t.findings for r, t in self.rules.items() if RULES[r].tier == tier) for tier in TIERS},
            "rules": {
                name: {**tally._asdict(), **{key: getattr(RULES[name], key) for key in ("severity", "level", "tier")}}
                for name, tally in self.rules.items()
            },
            "not_run": self.not_run,
            "not_linted": self.context.not_linted,
            "freshness_unknown": self.freshness_unknown,
            "baseline": changes,
            "damaged_pages": len(self.damaged_pages),
            "accepted": len(self.accepted),
            "stale_accepts": [entry._asdict() for entry in self.stale_accepts],
            "accepted_findings": [finding.to_json() for finding in self.accepted],
            "findings": findings,
        }


def by_severity(findings: Iterable[Finding]) -> dict[str, int]:
    return count_each(SEVERITIES, [finding.severity for finding in findings])


def measure_lint(
    vault: Vault,
    ignore: Collection[str] = (),
    baseline: Baseline | None = None,
    only: Container[str] | None = None,
    today: str | None = None,
) -> Lint:
    """With `only`, the findings are exactly those that these files have in a run on all."""
    context, accepted = LintContext(vault, date.fromisoformat(today) if today else None, only), Accepted(vault.settings)
    accepted.require_known("rule", RULES)
    ignore = {name.strip() for names in ([ignore] if isinstance(ignore, str) else ignore) for name in names.split(",")}
    set_aside: list[Finding] = []
    reasons = {name: "ignored" if name in ignore else rule.scope.why_not(context) for name, rule in RULES.items()}
    not_run = {name: why for name, why in reasons.items() if why}
    found: dict[str, list[Finding]] = {}
    for name in progress([name for name in RULES if name not in not_run], "rules"):
        found[name] = []
        for finding in RULES[name].findings(context, only):
            (set_aside if vault.settings and is_accepted(finding, accepted) else found[name]).append(finding)
    # On one line, what concerns the whole page comes before what concerns a link in it.
    findings = sorted(chain.from_iterable(found.values()), key=lambda f: (f.file, f.line, f.rule in _OF_ONE_LINK))
    tallies = {name: _tally(found[name]) for name in sorted(found, key=lambda name: (-len(found[name]), name))}
    since = None if baseline is None else compare(findings, baseline, tallies)
    unreadable = dict(sorted({**context.skipped, **context.vault.compiler.corrupt}.items()))
    return Lint(context, findings, tallies, not_run, since, unreadable, set_aside, accepted.stale(found))


def kind_of_action(rule: str) -> str | None:
    """Name the kind of the report's action that a rule's findings lead to. Dead links have actions of their own."""
    if rule in (broken_wikilink.id, pending_target.id):
        return None
    return MERGE_PAGES if rule == near_duplicate.id else MEND_DAMAGE if rule in DAMAGE else MEND_FINDINGS


def is_accepted(finding: Finding, accepted: Accepted) -> bool:
    """The settings may name its rule or its kind of action, and either page of a pair."""
    about = [(finding.file, finding.subject)] + [(finding.subject, finding.file)] * (finding.rule == near_duplicate.id)
    names = filter(None, (finding.rule, kind_of_action(finding.rule)))
    return any(accepted.covers(name, file, subject) for name in names for file, subject in about)


def _tally(findings: list[Finding]) -> RuleTally:
    files = Counter([finding.file for finding in findings])
    worst = min(files, key=lambda file: (-files[file], file), default=None)
    return RuleTally(len(findings), len(files), worst, files[worst or ""])
