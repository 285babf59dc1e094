"""eval's text."""

from __future__ import annotations

from wikiprobe.output.text import Text
from wikiprobe.probes.eval.citations import CLAIM_LEVEL, COVERAGE, PRECISION, UTILIZATION
from wikiprobe.probes.eval.drafts import JUDGE_ERROR, UNJUDGEABLE, Drafts
from wikiprobe.probes.eval.health import LOWEST_OF_TIER, Health
from wikiprobe.probes.eval.runs import Change, Evaluation
from wikiprobe.probes.eval.support import SCORES, Judgement, Support
from wikiprobe.probes.eval.thresholds import ThresholdCheck
from wikiprobe.text.phrases import count, figure, not_available, out_of_100, part_of, shorten, some

_FAR_APART = 20  # points
_RATIOS = {
    COVERAGE: "prose paragraphs cited",
    PRECISION: "citations valid",
    CLAIM_LEVEL: "citations with lines",
    UTILIZATION: "sources used",
}


def when(time: str) -> str:
    return time[:16].replace("T", " ")


def show_evaluation(evaluation: Evaluation, text: Text, *, has_history: bool) -> None:
    change = evaluation.change
    _show_health(evaluation.health, change, text)
    _show_citations(evaluation, text)
    _show_graph_and_corpus(evaluation.health, text)
    _show_cases(evaluation.health, text)
    if evaluation.support:
        _show_weak_pairs(evaluation.support, text)
    if evaluation.thresholds:
        _show_thresholds(evaluation.thresholds, text)
    if change:
        other_code = "" if change.same_code else ", which another version of wikiprobe measured"
        text.note(f"Changes are from the run of {when(change.time)}{other_code}.")
    elif has_history:
        text.note("The history has no earlier run with these settings.")


def _changed(change: Change | None, key: str, digits: int = 1) -> str:
    """Shares change by percentage points."""
    delta = change.delta.get(key) if change else None
    if delta is None:
        return ""
    if key.endswith("_rate"):
        delta *= 100
    if not delta:
        return "  unchanged"
    size = f"{abs(delta):,.{digits}f}" if round(delta, digits) else f"less than {10**-digits}"
    return f"  {'up' if delta > 0 else 'down'} {size}" + " points" * (key in _RATIOS)


def _show_health(health: Health, change: Change | None, text: Text) -> None:
    doubt = f", without what {some(list(health.unreadable))} may hide" if health.unreadable else ""
    by_page = out_of_100(health.mean_page_health, "only typed pages")
    rows = [
        ("health score", f"{health.health_score} of 100{doubt}{_changed(change, 'health_score', 0)}"),
        ("mean page health", by_page + _changed(change, "mean_page_health")),
    ]
    if pages := health.corpus.pages:
        for tier, lowest in LOWEST_OF_TIER.items():
            rows.append((f"  {tier.replace('_', ' ')} (from {lowest})", part_of(health.tiers[tier], pages)))
    text.figures(rows)
    lost = sum(health.deductions.values())
    if health.mean_page_health is not None and health.mean_page_health - health.health_score >= _FAR_APART:
        text.wrapped(
            f"The health score takes all {lost:,} lost points from one 100, so it falls as a wiki grows. "
            "Page health gives each page its own 100, and is the figure to watch."
        )


def _show_citations(evaluation: Evaluation, text: Text) -> None:
    citations, change, rows = evaluation.health.citations, evaluation.change, []
    for key, ratio in citations.ratios.items():
        label = _RATIOS[key] + (f", by {citations.utilization_by}" if key == UTILIZATION else "")
        value = not_available(ratio.why_not) if ratio.why_not else part_of(ratio.part, ratio.whole)
        rows.append((label, value + _changed(change, key)))
    if citations.source_warnings:
        rows.append(("source warnings", figure(citations.source_warnings)))
    text.figures([*rows, *_support_rows(evaluation.support, _changed(change, "citation_support_mean", 2))], "Citations")


def _support_rows(support: Support | None, change: str = "") -> list[tuple[str, str]]:
    if support is None:
        return []
    scores, sampled = support.scores, len(support.judgements)
    if support.interval is None:
        return [
            ("mean support", not_available("no pair was judged" if sampled else "no citation names lines that exist"))
        ]
    low, high = support.interval
    rows = [
        ("mean support", f"{support.mean:.2f} of 2 (95 % interval {low:.2f} to {high:.2f}){change}"),
        ("  pairs sampled", part_of(sampled, support.pairs)),
        *((f"  {name.replace('_', ' ')}", part_of(scores.count(score), len(scores))) for score, name in SCORES.items()),
    ]
    weakened = {"  judge errors": support.errors, "  cut to fit the model": support.shortened}
    return rows + [(label, part_of(number, sampled)) for label, number in weakened.items() if number]


def _show_graph_and_corpus(health: Health, text: Text) -> None:
    graph, corpus = health.graph, health.corpus
    if graph.pages:
        rows = [
            ("unlinked pages", part_of(graph.unreferenced, graph.pages)),
            ("components", f"{graph.components:,}, the largest with {count(graph.largest_component, 'page')}"),
            ("mean in-degree", f"{graph.mean_indegree:.2f} ({count(graph.edges, 'edge')})"),
            ("targets of dead links", figure(graph.dangling)),
        ]
        text.figures(rows, "Graph")
    rows = [
        ("pages", figure(corpus.pages)),
        ("characters", f"{corpus.characters:,} ({figure(corpus.mean_page_characters, 0)} a page)"),
        ("sources", figure(corpus.sources)),
    ]
    where_present = {
        "source pages": corpus.source_pages,
        "typed pages": corpus.typed_pages,
        "pending reviews": corpus.pending_reviews,
        "embeddings": corpus.embeddings,
        "chunk embeddings": corpus.chunk_embeddings,
    }
    text.figures(rows + [(label, figure(number)) for label, number in where_present.items() if number], "Corpus")


def _show_cases(health: Health, text: Text) -> None:
    graph, citations = health.graph, health.citations
    if health.deductions:
        rows = [[points, health.findings[rule], rule] for rule, points in health.deductions.items()]
        text.table(["points", "findings", "rule"], rows, "Health lost (lint lists the findings)")
    text.worst(
        "Lowest scores",
        ["score", "page", "findings"],
        [page for page in health.pages if page.score < 100],
        lambda page: [page.score, page.file, ", ".join(page.top_issues)],
    )
    text.worst(
        "Invalid citations",
        ["paragraph", "citation", "why"],
        citations.invalid,
        lambda span: [f"{span.file}:{span.line}", shorten(span.citation, 48), span.reason],
    )
    text.worst(
        "Unused sources (where pages cite with ^[…], listing one is no use of it)",
        [""],
        citations.unused_sources,
        lambda path: [path],
    )
    text.worst("Source warnings", [""], citations.source_warning_list, lambda warning: [warning])
    text.worst("Hubs", ["in", "out", "page"], graph.hubs, lambda hub: [hub.indegree, hub.outdegree, hub.file])
    text.worst("Unlinked pages", [""], graph.unreferenced_pages, lambda path: [path])
    text.worst(
        "Targets of dead links",
        ["pages", "name", "first in"],
        graph.dangling_targets,
        lambda target: [target.pages, target.name, target.first],
    )


def _show_weak_pairs(support: Support, text: Text) -> None:
    weak = [judgement for judgement in support.worst_first if judgement.score != 2]
    title = "Not fully supported" + ", or not judged" * bool(support.errors)
    text.worst(title, ["score", "paragraph", "cites", "why"], weak, _judgement_row)


def _judgement_row(judgement: Judgement) -> list[str]:
    file, line, _, source, (first, last) = judgement.pair
    return [figure(judgement.score), f"{file}:{line}", f"{source}:{first}-{last}", shorten(judgement.reason)]


def _show_thresholds(thresholds: ThresholdCheck, text: Text) -> None:
    rows = []
    for key, bound in thresholds.bounds.items():
        why_not = thresholds.not_evaluated.get(key)
        verdict = "violated" if key in thresholds.violations else f"not evaluated ({why_not})" if why_not else "met"
        rows.append([key, f"{bound:g}", verdict])
    text.table(["", "", ""], rows, "Thresholds")


def show_judgement(judgement: Judgement, model: str, text: Text) -> None:
    score, paragraph, cited, reason = _judgement_row(judgement)
    text.block()
    text.line(f"{paragraph}: score {score} against {cited}, by {model}")
    text.line(f"  claim   {judgement.pair.claim if text.verbose else shorten(judgement.pair.claim)}")
    text.line(f"  reason  {judgement.reason if text.verbose else reason}")


def show_drafts(drafts: Drafts, text: Text) -> None:
    total = len(drafts.assessments)
    rows = [
        ("pending drafts", figure(len(drafts.candidates))),
        *([("  corrupt, and not assessed", figure(len(drafts.corrupt)))] if drafts.corrupt else []),
        ("prose paragraphs cited", part_of(drafts.cited_paragraphs, drafts.prose_paragraphs, "no prose")),
        ("claim–span pairs", figure(total)),
        *((f"  {status}", part_of(number, total)) for status, number in drafts.statuses.items() if number),
    ]
    text.figures([*rows, *_support_rows(drafts.support)])
    if drafts.candidates:
        named = [[d.id, d.target, d.revision[:12], d.content_hash[:12]] for d in drafts.candidates]
        text.table(["draft", "for", "revision", "content hash"], named, "Drafts")
    doubtful = [a for a in drafts.assessments if a.status in (UNJUDGEABLE, JUDGE_ERROR) or a.score in (0, 1)]
    text.worst(
        "Pairs" if text.verbose else "To look at",
        ["paragraph", "cites", "status", "why"],
        drafts.assessments if text.verbose else doubtful,
        lambda a: [
            f"{a.candidate}:{a.line}",
            shorten(a.citation or "", 48),
            a.status if a.score is None else f"{a.status}: {a.score}",
            shorten(a.reason or ""),
        ],
        most=20,
    )
