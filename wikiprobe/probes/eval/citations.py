"""How much of the prose cites a source, how many citations hold, and how many sources are used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.probes.eval.spans import is_cited, spans
from wikiprobe.probes.lint.context import NO_NOTES, Wiki
from wikiprobe.stats import share
from wikiprobe.text.phrases import NO_NOTE_REACHED
from wikiprobe.vault.compilers.llmwiki.sources import CONFIG_FILE, list_sources


class Ratio(NamedTuple):
    part: int
    whole: int
    why_not: str | None  # why there is no value

    def value(self, scale: int = 1) -> float | None:
        return None if self.why_not else share(scale * self.part, self.whole)


def _ratio(part: int, whole: int, why_not: str | None, if_empty: str) -> Ratio:
    return Ratio(part, whole, why_not or (None if whole else if_empty))


@dataclass(frozen=True)
class Citations:
    coverage: Ratio
    precision: Ratio
    claim_level: Ratio
    utilization: Ratio
    by_origins: bool  # whether utilization goes by the pages' provenance
    by_page: list[dict[str, Any]]
    invalid: list[dict[str, Any]]
    users: dict[str, list[str]]  # source -> the pages that use it
    source_warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        ratios = {
            "citation_coverage_percent": self.coverage,
            "citation_precision_percent": self.precision,
            "claim_level_citation_rate": self.claim_level,
            "source_utilization_rate": self.utilization,
        }
        unused = [] if self.utilization.why_not else [source for source, pages in self.users.items() if not pages]
        return {
            **{key: ratio.value(100 if key.endswith("_percent") else 1) for key, ratio in ratios.items()},
            "citations_per_paragraph": share(self.precision.whole, self.coverage.whole),
            "source_warnings": len(self.source_warnings),
            "ratios": {key: ratio._asdict() for key, ratio in ratios.items()},
            "utilization_by": "origins" if self.by_origins else "citations",
            "source_warning_list": self.source_warnings,
            "invalid_citations": self.invalid,
            "unused_sources": unused,
            "source_use": [{"file": source, "pages": pages} for source, pages in self.users.items()],
            "citations_by_page": self.by_page,
        }


def measure_citations(wiki: Wiki) -> Citations:
    sources, warnings = _sources(wiki)
    users: dict[str, set[str]] = {source: set() for source in sources}
    by_page: list[dict[str, Any]] = []
    invalid = []
    total = claim_level = 0
    for page in () if wiki.why_no_citations else wiki.pages:
        paragraphs, cited = wiki.paragraphs[page.path], 0
        for paragraph in paragraphs:
            found = spans(paragraph, wiki.cited)
            cited += is_cited(found)
            total += len(found)
            for span in found:
                claim_level += span.is_claim_level
                if span.source in users:
                    users[span.source].add(page.path)
                if span.fault and not wiki.why_citations_go_unchecked:
                    place = {"file": page.path, "line": page.line_at(paragraph.start)}
                    invalid.append({**place, "citation": span.citation, "reason": span.fault})
        by_page.append({"file": page.path, "prose_paragraphs": len(paragraphs), "cited_paragraphs": cited})
    for page in () if wiki.is_llmwiki else wiki.pages:
        for note in wiki.vault.origins.notes_of_page(page.path):
            users[note].add(page.path)
    cited, prose = (sum(page[key] for page in by_page) for key in ("cited_paragraphs", "prose_paragraphs"))
    return Citations(
        coverage=_ratio(cited, prose, wiki.why_no_citations, "no prose paragraphs"),
        precision=_ratio(total - len(invalid), total, wiki.why_citations_go_unchecked, "no citations in prose"),
        claim_level=_ratio(claim_level, total, wiki.why_no_citations, "no citations in prose"),
        utilization=_utilization(wiki, users),
        by_origins=not wiki.is_llmwiki,
        by_page=by_page,
        invalid=invalid,
        users={source: sorted(pages) for source, pages in users.items()},
        source_warnings=warnings,
    )


def _sources(wiki: Wiki) -> tuple[list[str], list[str]]:
    """The sources, and a warning for each that cannot serve as one."""
    vault, links = wiki.vault, list[str]()
    sources = list(vault.notes.paths)
    if wiki.project.selection:
        sources, links = list_sources(vault, wiki.project.selection)
    skipped = vault.skipped
    unreadable = [f"{source}: {skipped[source]}" for source in sources if source in skipped]
    return sources, [*(f"{link}: a symlink, which llmwiki leaves out" for link in links), *unreadable]


def _utilization(wiki: Wiki, users: dict[str, set[str]]) -> Ratio:
    used = sum(map(bool, users.values()))
    if CONFIG_FILE in wiki.project.corrupt:
        return Ratio(used, len(users), f"{CONFIG_FILE} cannot be read")
    if wiki.is_llmwiki:
        return _ratio(used, len(users), None, "no sources")
    return _ratio(used, len(users), NO_NOTE_REACHED if users and not used else None, NO_NOTES)
