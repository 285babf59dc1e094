"""llmwiki's pending drafts: which of their claims can be checked against the sources, and with what result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.models.judge import Judge
from wikiprobe.probes.eval.spans import Span, is_cited, spans
from wikiprobe.probes.eval.support import CitedClaim, Judgement, Support, measure_support, pair_hashes
from wikiprobe.stats import count_each
from wikiprobe.vault.compilers.llmwiki.candidates import CANDIDATES_FOLDER, Candidate
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.cited_files import CitedFiles

ELIGIBLE, NOT_SAMPLED, JUDGED, UNJUDGEABLE, JUDGE_ERROR = STATUSES = (
    "eligible",
    "not-sampled",
    "judged",
    "unjudgeable",
    "judge-error",
)
MATCHES, UNRECORDED, CHANGED, UNAVAILABLE = "matches-generation", "unrecorded", "changed", "unavailable"


class Assessment(NamedTuple):
    candidate: str
    line: int  # in the draft's page
    claim: str
    citation: str | None
    evidence: str | None  # whether the source is as it was when the draft was written
    status: str
    reason: str | None
    score: int | None = None
    source_hash: str | None = None  # now
    generation_hash: str | None = None  # when the draft was written
    excerpt: str | None = None  # the cited lines


class DraftSummary(NamedTuple):
    id: str
    file: str
    target: str
    generated_at: str | None
    content_hash: str
    revision: str
    prose_paragraphs: int
    cited_paragraphs: int


@dataclass(frozen=True)
class Drafts:
    candidates: list[DraftSummary]
    corrupt: dict[str, str]  # path -> cause
    assessments: list[Assessment]
    support: Support | None

    @property
    def statuses(self) -> dict[str, int]:
        return count_each(STATUSES, (assessment.status for assessment in self.assessments))

    @property
    def prose_paragraphs(self) -> int:
        return sum(draft.prose_paragraphs for draft in self.candidates)

    @property
    def cited_paragraphs(self) -> int:
        return sum(draft.cited_paragraphs for draft in self.candidates)

    def to_json(self) -> dict[str, Any]:
        return {
            "selection": "candidates",
            "suite": "full" if self.support else "fast",
            "prose_paragraphs": self.prose_paragraphs,
            "cited_paragraphs": self.cited_paragraphs,
            "statuses": self.statuses,
            **(self.support.to_json() if self.support else {"citation_support_mean": None, "citation_support": None}),
            "candidates": [draft._asdict() for draft in self.candidates],
            "skipped_candidates": [{"file": file, "reason": cause} for file, cause in self.corrupt.items()],
            "assessments": [assessment._asdict() for assessment in self.assessments],
        }


def measure_drafts(vault: Vault, judge: Judge | None, sample: int, owner: str) -> Drafts:
    project, cited = vault.compiler, CitedFiles(vault)
    corrupt = {path: cause for path, cause in project.corrupt.items() if path.startswith(CANDIDATES_FOLDER)}
    candidates = []
    found: list[tuple[Assessment, CitedClaim | None]] = []
    for draft in project.candidates:
        try:
            page, revision = draft.page(), draft.revision(vault.root)
        except Unreadable as error:
            corrupt[draft.file] = str(error)
            continue
        paragraphs = [(paragraph, spans(paragraph, cited)) for paragraph in cited.paragraphs(page)]
        for paragraph, its_spans in paragraphs:
            found += _assess(draft, page.line_at(paragraph.start), paragraph.claim, its_spans, cited)
        about = draft.id, draft.file, draft.target, draft.generated_at, draft.content_hash, revision
        candidates.append(DraftSummary(*about, len(paragraphs), sum(is_cited(its) for _, its in paragraphs)))
    if judge is None:
        return Drafts(candidates, corrupt, [assessment for assessment, _ in found], None)
    hashes = pair_hashes((pair for _, pair in found if pair), cited)
    support = measure_support(hashes, cited, judge, sample, owner)
    verdicts = {judgement.hash: judgement for judgement in support.judgements}
    assessments = [_with_verdict(made, verdicts.get(hashes[pair])) if pair else made for made, pair in found]
    return Drafts(candidates, corrupt, assessments, support)


def _assess(
    draft: Candidate, line: int, claim: str, its_spans: list[Span], cited: CitedFiles
) -> Iterator[tuple[Assessment, CitedClaim | None]]:
    if not its_spans:
        yield Assessment(draft.id, line, claim, None, None, UNJUDGEABLE, "uncited"), None
    for span in its_spans:
        source = cited.find(span.name)
        now, then = cited.sha256(source) if source else None, draft.source_hashes.get(span.name.removeprefix("./"))
        evidence = UNAVAILABLE if now is None else UNRECORDED if not then else MATCHES if now == then else CHANGED
        reason = "changed source" if evidence == CHANGED else span.fault
        if not reason and span.source and cited.line_count(span.source) is None:
            reason = "source is not text"
        assessment = Assessment(draft.id, line, claim, span.citation, evidence, ELIGIBLE, None, None, now, then or None)
        if reason or not span.source or not span.lines:
            yield assessment._replace(status=UNJUDGEABLE, reason=reason or "no lines cited"), None
        else:
            pair = CitedClaim(draft.file, line, claim, span.source, span.lines)
            yield assessment._replace(excerpt=pair.excerpt(cited.lines(span.source))), pair


def _with_verdict(assessment: Assessment, judgement: Judgement | None) -> Assessment:
    if judgement is None:
        return assessment._replace(status=NOT_SAMPLED)
    status = JUDGE_ERROR if judgement.score is None else JUDGED
    return assessment._replace(status=status, reason=judgement.reason, score=judgement.score)
