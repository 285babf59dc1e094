"""Health: 100, less the cost of each finding."""

from __future__ import annotations

from collections import Counter
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from wikiprobe.probes.lint.measure import Lint
from wikiprobe.probes.lint.registry import RULES

FULL_HEALTH = 100
LOWEST_OF_TIER = {"healthy": 90, "adequate": 70, "needs_work": 50, "broken": 0}
_TOP_ISSUES = 3


class PageHealth(NamedTuple):
    file: str
    score: int
    tier: str
    top_issues: list[str]


def deductions(lint: Lint) -> dict[str, int]:
    """Rule -> the points that it takes from the whole wiki, the most first."""
    taken = {rule: RULES[rule].cost * tally.findings for rule, tally in lint.rules.items()}
    return {rule: taken[rule] for rule in sorted(taken, key=lambda rule: -taken[rule]) if taken[rule]}


def page_health(lint: Lint) -> list[PageHealth]:
    """The lowest first."""
    rules: dict[str, list[str]] = {page.path: [] for page in lint.wiki.pages}
    for finding in lint.findings:
        if finding.file in rules:
            rules[finding.file].append(finding.rule)
    rate = cache(_rating)  # most pages have the same few findings
    return sorted((PageHealth(file, *rate(*its)) for file, its in rules.items()), key=attrgetter("score", "file"))


def _rating(*rules: str) -> tuple[int, str, list[str]]:
    score = max(0, FULL_HEALTH - sum([RULES[rule].cost for rule in rules]))
    tier = next(tier for tier, lowest in LOWEST_OF_TIER.items() if score >= lowest)
    commonest = sorted(Counter(rules).items(), key=lambda item: (-item[1], -RULES[item[0]].cost, item[0]))
    return score, tier, [rule if times == 1 else f"{rule} x{times}" for rule, times in commonest[:_TOP_ISSUES]]
