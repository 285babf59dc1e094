"""How much of the prose cites a source, how many citations hold, and how many sources are used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from wikiprobe.output.json_text import Json
from wikiprobe.probes.eval.spans import is_cited, spans
from wikiprobe.probes.lint.context import NO_NOTES, LintContext
from wikiprobe.stats import share
from wikiprobe.text.phrases import NO_NOTE_REACHED
from wikiprobe.vault.compilers.llmwiki.sources import CONFIG_FILE

COVERAGE, PRECISION = "citation_coverage_percent", "citation_precision_percent"
CLAIM_LEVEL, UTILIZATION = "claim_level_citation_rate", "source_utilization_rate"


class Ratio(NamedTuple):
    part: int
    whole: int
    why_not: str | None  # why there is no value

    def value(self, scale: int = 1) -> float | None:
        return None if self.why_not else share(scale * self.part, self.whole)


def _ratio(part: int, whole: int, why_not: str | None, if_empty: str) -> Ratio:
    return Ratio(part, whole, why_not or (None if whole else if_empty))


class InvalidCitation(NamedTuple):
    file: str
    line: int  # of its paragraph
    citation: str
    reason: str


class PageCitations(NamedTuple):
    file: str
    prose_paragraphs: int
    cited_paragraphs: int


@dataclass(frozen=True)
class Citations:
    coverage: Ratio
    precision: Ratio
    claim_level: Ratio
    utilization: Ratio
    utilization_by: str  # citations, or the pages' origins
    by_page: list[PageCitations]
    invalid: list[InvalidCitation]
    users: dict[str, list[str]]  # source -> the pages that use it
    unused_sources: list[str]
    source_warnings: int
    source_warning_list: list[str]

    @property
    def ratios(self) -> dict[str, Ratio]:
        """The keys are those of the JSON and of a file of thresholds."""
        return {
            COVERAGE: self.coverage,
            PRECISION: self.precision,
            CLAIM_LEVEL: self.claim_level,
            UTILIZATION: self.utilization,
        }

    @property
    def figures(self) -> dict[str, float | None]:
        return {key: ratio.value(100 if key.endswith("_percent") else 1) for key, ratio in self.ratios.items()}

    def to_json(self) -> Json:
        return {
            **self.figures,
            "citations_per_paragraph": share(self.precision.whole, self.coverage.whole),
            "source_warnings": self.source_warnings,
            "ratios": {key: ratio._asdict() for key, ratio in self.ratios.items()},
            "utilization_by": self.utilization_by,
            "source_warning_list": self.source_warning_list,
            "invalid_citations": [citation._asdict() for citation in self.invalid],
            "unused_sources": self.unused_sources,
            "source_use": [{"file": source, "pages": pages} for source, pages in self.users.items()],
            "citations_by_page": [page._asdict() for page in self.by_page],
        }

    @classmethod
    def from_json(cls, data: Json) -> Citations:
        """A history does not keep the lists of all pages and all sources."""
        ratios = {key: Ratio(**ratio) for key, ratio in data["ratios"].items()}
        return cls(
            coverage=ratios[COVERAGE],
            precision=ratios[PRECISION],
            claim_level=ratios[CLAIM_LEVEL],
            utilization=ratios[UTILIZATION],
            utilization_by=data["utilization_by"],
            by_page=[],
            invalid=[InvalidCitation(**citation) for citation in data["invalid_citations"]],
            users={},
            unused_sources=data["unused_sources"],
            source_warnings=data["source_warnings"],
            source_warning_list=data["source_warning_list"],
        )


def measure_citations(context: LintContext) -> Citations:
    sources, warnings = _sources(context)
    users: dict[str, set[str]] = {source: set() for source in sources}
    by_page, invalid = [], []
    total = claim_level = 0
    for page in context.citing_pages:
        paragraphs, cited = context.paragraphs(page), 0
        for paragraph in paragraphs:
            found = spans(paragraph, context.cited)
            cited += is_cited(found)
            total += len(found)
            for span in found:
                claim_level += span.is_claim_level
                if span.source in users:
                    users[span.source].add(page.path)
                if span.fault and not context.why_citations_go_unchecked:
                    invalid.append(InvalidCitation(page.path, page.line_at(paragraph.start), span.citation, span.fault))
        by_page.append(PageCitations(page.path, len(paragraphs), cited))
    if not context.vault.compiler.cites_by_markers:
        for page in context.pages:
            for note in context.vault.origins.notes_of_page(page.path):
                users[note].add(page.path)
    cited, prose = sum(page.cited_paragraphs for page in by_page), sum(page.prose_paragraphs for page in by_page)
    utilization = _utilization(context, users)
    return Citations(
        coverage=_ratio(cited, prose, context.why_no_citations, "no prose paragraphs"),
        precision=_ratio(total - len(invalid), total, context.why_citations_go_unchecked, "no citations in prose"),
        claim_level=_ratio(claim_level, total, context.why_no_citations, "no citations in prose"),
        utilization=utilization,
        utilization_by="citations" if context.vault.compiler.cites_by_markers else "origins",
        by_page=by_page,
        invalid=invalid,
        users={source: sorted(pages) for source, pages in users.items()},
        unused_sources=[] if utilization.why_not else [source for source, pages in users.items() if not pages],
        source_warnings=len(warnings),
        source_warning_list=warnings,
    )


def _sources(context: LintContext) -> tuple[list[str], list[str]]:
    """List the sources, and a warning for each that cannot serve as one."""
    vault = context.vault
    sources, links = vault.compiler.sources_among(vault.notes.paths, vault.layout.note_folders)
    skipped = context.skipped
    unreadable = [f"{source}: {skipped[source]}" for source in sources if source in skipped]
    return sources, [*(f"{link}: a symlink, which llmwiki leaves out" for link in links), *unreadable]


def _utilization(context: LintContext, users: dict[str, set[str]]) -> Ratio:
    used = sum(map(bool, users.values()))
    if CONFIG_FILE in context.vault.compiler.corrupt:
        return Ratio(used, len(users), f"{CONFIG_FILE} cannot be read")
    if context.vault.compiler.cites_by_markers:
        return _ratio(used, len(users), None, "no sources")
    return _ratio(used, len(users), NO_NOTE_REACHED if users and not used else None, NO_NOTES)
