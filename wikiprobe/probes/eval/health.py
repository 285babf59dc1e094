"""A wiki's health, which is 100 less the cost of each finding, with its citation metrics, graph and size."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.output.json_text import Json
from wikiprobe.probes.eval.citations import Citations, measure_citations
from wikiprobe.probes.eval.graph import GraphHealth, measure_graph
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.measure import Lint, by_severity, measure_lint
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import Finding
from wikiprobe.stats import count_each, mean, share
from wikiprobe.text.names import utf16_length
from wikiprobe.vault.model import Vault

FULL_HEALTH = 100
LOWEST_OF_TIER = {"healthy": 90, "adequate": 70, "needs_work": 50, "broken": 0}
_TOP_ISSUES = 3


class PageHealth(NamedTuple):
    file: str
    score: int
    tier: str
    top_issues: list[str]


def deductions(lint: Lint) -> dict[str, int]:
    """Give the points that each rule takes from the whole wiki, the most first."""
    taken = dict.fromkeys(lint.rules, 0)
    for finding in lint.findings:
        taken[finding.rule] += finding.cost
    return {rule: taken[rule] for rule in sorted(taken, key=lambda rule: -taken[rule]) if taken[rule]}


def page_health(lint: Lint) -> list[PageHealth]:
    """Score each page, and put the lowest first."""
    found: dict[str, list[Finding]] = {page.path: [] for page in lint.context.pages}
    for finding in lint.findings:
        if finding.file in found:
            found[finding.file].append(finding)
    return sorted((_rated(file, its) for file, its in found.items()), key=attrgetter("score", "file"))


def _rated(file: str, findings: list[Finding]) -> PageHealth:
    score = max(0, FULL_HEALTH - sum(finding.cost for finding in findings))
    rules = [finding.rule for finding in findings]
    tier = next(tier for tier, lowest in LOWEST_OF_TIER.items() if score >= lowest)
    commonest = sorted(Counter(rules).items(), key=lambda item: (-item[1], -RULES[item[0]].cost, item[0]))
    issues = [rule if times == 1 else f"{rule} x{times}" for rule, times in commonest[:_TOP_ISSUES]]
    return PageHealth(file, score, tier, issues)


class Corpus(NamedTuple):
    pages: int
    typed_pages: int
    source_pages: int
    sources: int
    characters: int  # of the pages' bodies, in UTF-16 units
    mean_page_characters: float | None
    pending_reviews: int
    embeddings: int | None
    chunk_embeddings: int | None


@dataclass(frozen=True)
class Health:
    counts: dict[str, int]  # of findings, by severity
    deductions: dict[str, int]  # rule -> points
    findings: dict[str, int]  # of the same rules
    rules_not_run: dict[str, str]
    unreadable: dict[str, str]
    mean_page_health: float | None
    tiers: dict[str, int]
    pages: list[PageHealth]  # the lowest first
    citations: Citations
    graph: GraphHealth
    corpus: Corpus
    warnings: list[str]

    @property
    def health_score(self) -> int:
        return max(0, FULL_HEALTH - sum(self.deductions.values()))

    def to_json(self) -> Json:
        return {
            "health_score": self.health_score,
            "mean_page_health": self.mean_page_health,
            "tiers": self.tiers,
            "counts": self.counts,
            "deductions": {
                rule: {"findings": self.findings[rule], "points": points} for rule, points in self.deductions.items()
            },
            "rules_not_run": self.rules_not_run,
            "unreadable": self.unreadable,
            "corpus": self.corpus._asdict(),
            **self.citations.to_json(),
            "graph": self.graph.to_json(),
            "page_health": [page._asdict() for page in self.pages],
        }

    @classmethod
    def from_json(cls, data: Json) -> Health:
        return cls(
            counts=data["counts"],
            deductions={rule: taken["points"] for rule, taken in data["deductions"].items()},
            findings={rule: taken["findings"] for rule, taken in data["deductions"].items()},
            rules_not_run=data["rules_not_run"],
            unreadable=data["unreadable"],
            mean_page_health=data["mean_page_health"],
            tiers=data["tiers"],
            pages=[PageHealth(**page) for page in data["page_health"]],
            citations=Citations.from_json(data),
            graph=GraphHealth.from_json(data["graph"]),
            corpus=Corpus(**data["corpus"]),
            warnings=[],
        )


def measure_health(vault: Vault, lint: Lint | None = None) -> Health:
    """`lint` is this vault's lint result, where one is at hand."""
    lint = lint or measure_lint(vault)
    citations, pages, taken = measure_citations(lint.context), page_health(lint), deductions(lint)
    warnings: list[str] = []
    return Health(
        counts=by_severity(lint.findings),
        deductions=taken,
        findings=count_each(taken, [finding.rule for finding in lint.findings if finding.cost]),
        rules_not_run=lint.not_run,
        unreadable=lint.unreadable,
        mean_page_health=mean([page.score for page in pages]),
        tiers=count_each(LOWEST_OF_TIER, (page.tier for page in pages)),
        pages=pages,
        citations=citations,
        graph=measure_graph(lint.context),
        corpus=_corpus(lint.context, len(citations.users), warnings),
        warnings=warnings,
    )


def _corpus(context: LintContext, sources: int, warnings: list[str]) -> Corpus:
    characters = sum([utf16_length(page.body) for page in context.pages])
    try:
        embeddings = context.vault.compiler.embeddings()
    except Unreadable as error:
        embeddings = None
        warnings.append(f"{error}; its embeddings were not counted")
    return Corpus(
        pages=len(context.pages),
        typed_pages=len(context.vault.compiler.typed_pages),
        source_pages=len(context.vault.source_pages),
        sources=sources,
        characters=characters,
        mean_page_characters=share(characters, len(context.pages)),
        pending_reviews=len(context.vault.compiler.candidates),
        embeddings=embeddings[0] if embeddings else None,
        chunk_embeddings=embeddings[1] if embeddings else None,
    )
