"""A wiki's health, citation metrics, graph and size. All of it without a model; support.py adds the judge."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.probes.eval.citations import Citations, measure_citations
from wikiprobe.probes.eval.graph import GraphHealth, measure_graph
from wikiprobe.probes.eval.scores import FULL_HEALTH, LOWEST_OF_TIER, PageHealth, deductions, page_health
from wikiprobe.probes.lint.context import Wiki
from wikiprobe.probes.lint.measure import Lint, by_severity, measure_lint
from wikiprobe.probes.lint.page_rules import utf16_length
from wikiprobe.stats import mean, share
from wikiprobe.vault.compilers.llmwiki.embeddings import STORE_FILE, count_embeddings
from wikiprobe.vault.model import Vault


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
    lint: Lint
    deductions: dict[str, int]
    pages: list[PageHealth]  # the lowest first
    citations: Citations
    graph: GraphHealth
    corpus: Corpus
    warnings: list[str]

    @property
    def health_score(self) -> int:
        return max(0, FULL_HEALTH - sum(self.deductions.values()))

    @property
    def mean_page_health(self) -> float | None:
        return mean([page.score for page in self.pages])

    @property
    def tiers(self) -> dict[str, int]:
        counts = Counter(page.tier for page in self.pages)
        return {tier: counts[tier] for tier in LOWEST_OF_TIER}

    def to_json(self) -> dict[str, Any]:
        return {
            "health_score": self.health_score,
            "mean_page_health": self.mean_page_health,
            "tiers": self.tiers,
            "counts": by_severity(self.lint.findings),
            "deductions": {
                rule: {"findings": self.lint.rules[rule].findings, "points": points}
                for rule, points in self.deductions.items()
            },
            "rules_not_run": self.lint.not_run,
            "unreadable": self.lint.unreadable,
            "corpus": self.corpus._asdict(),
            **self.citations.to_json(),
            "graph": self.graph.to_json(),
            "page_health": [page._asdict() for page in self.pages],
        }


def measure_health(vault: Vault, lint: Lint | None = None) -> Health:
    """`lint` is this vault's lint result, where one is at hand."""
    lint = lint or measure_lint(vault, two_cores=True)
    citations = measure_citations(lint.wiki)
    warnings: list[str] = []
    corpus = _corpus(lint.wiki, len(citations.users), warnings)
    return Health(lint, deductions(lint), page_health(lint), citations, measure_graph(lint.wiki), corpus, warnings)


def _corpus(wiki: Wiki, sources: int, warnings: list[str]) -> Corpus:
    characters = sum([utf16_length(page.body) for page in wiki.pages])
    try:
        embeddings = count_embeddings(wiki.vault.store) if wiki.is_llmwiki else None
    except Unreadable as error:
        embeddings = None
        warnings.append(f"{STORE_FILE}: {error}; its embeddings were not counted")
    return Corpus(
        pages=len(wiki.pages),
        typed_pages=len(wiki.project.typed_pages),
        source_pages=len(wiki.vault.source_pages),
        sources=sources,
        characters=characters,
        mean_page_characters=share(characters, len(wiki.pages)),
        pending_reviews=len(wiki.project.candidates),
        embeddings=embeddings[0] if embeddings else None,
        chunk_embeddings=embeddings[1] if embeddings else None,
    )
