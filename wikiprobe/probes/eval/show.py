"""eval's text. It is made from the JSON, so a run from the history reads like a new one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from wikiprobe.output.text import Text
from wikiprobe.probes.eval.drafts import JUDGE_ERROR, UNJUDGEABLE, Drafts
from wikiprobe.probes.eval.scores import LOWEST_OF_TIER
from wikiprobe.text.phrases import count, figure, not_available, part_of, percent, shorten, some

Report = Mapping[str, Any]
_RATIOS = {
    "citation_coverage_percent": "prose paragraphs cited",
    "citation_precision_percent": "citations valid",
    "claim_level_citation_rate": "citations with lines",
    "source_utilization_rate": "sources used",
}


def when(time: str) -> str:
    return time[:16].replace("T", " ")


def mean_health(score: float | None, why_not: str = "") -> str:
    """Never rounds to a flawless 100 what is not."""
    return not_available(why_not) if score is None else percent(score / 100).removesuffix(" %")


def show_report(report: Report, text: Text, *, has_history: bool) -> None:
    _show_health(report, text)
    _show_citations(report, text)
    _show_graph_and_corpus(report, text)
    _show_cases(report, text)
    if report["thresholds"]:
        _show_thresholds(report["thresholds"], text)
    if last := report["compared_with"]:
        other_code = "" if last["same_code"] else ", which another version of wikiprobe measured"
        text.note(f"Changes are from the run of {when(last['time'])}{other_code}.")
    elif has_history:
        text.note("The history has no earlier run with these settings.")


def _change(report: Report, key: str, digits: int = 1) -> str:
    """Shares change by percentage points."""
    delta = (report["delta"] or {}).get(key)
    if delta is None:
        return ""
    if key.endswith("_rate"):
        delta *= 100
    if not delta:
        return "  unchanged"
    size = f"{abs(delta):,.{digits}f}" if round(delta, digits) else f"less than {10**-digits}"
    return f"  {'up' if delta > 0 else 'down'} {size}" + " points" * (key in _RATIOS)


def _show_health(report: Report, text: Text) -> None:
    unread, pages = list(report["unreadable"]), report["corpus"]["pages"]
    doubt = f", without what {some(unread)} may hide" if unread else ""
    by_page = mean_health(report["mean_page_health"], "only typed pages")
    rows = [
        ("health score", f"{report['health_score']} of 100{doubt}{_change(report, 'health_score', 0)}"),
        ("mean page health", by_page + _change(report, "mean_page_health")),
    ]
    for tier, lowest in LOWEST_OF_TIER.items() if pages else ():
        rows.append((f"  {tier.replace('_', ' ')} (from {lowest})", part_of(report["tiers"][tier], pages)))
    text.figures(rows)


def _show_citations(report: Report, text: Text) -> None:
    rows = []
    for key, label in _RATIOS.items():
        ratio = report["ratios"][key]
        if key == "source_utilization_rate":
            label += f", by {report['utilization_by']}"
        value = not_available(ratio["why_not"]) if ratio["why_not"] else part_of(ratio["part"], ratio["whole"])
        rows.append((label, value + _change(report, key)))
    if report["source_warnings"]:
        rows.append(("source warnings", figure(report["source_warnings"])))
    text.figures([*rows, *_support_rows(report, _change(report, "citation_support_mean", 2))], "Citations")


def _support_rows(report: Report, change: str = "") -> list[tuple[str, str]]:
    support = report["citation_support"]
    if support is None:
        return []
    if not support["judged"]:
        why = "no pair was judged" if support["sampled"] else "no citation names lines that exist"
        return [("mean support", not_available(why))]
    low, high = support["interval"]
    rows = [
        ("mean support", f"{report['citation_support_mean']:.2f} of 2 (95 % interval {low:.2f} to {high:.2f}){change}"),
        ("  pairs sampled", part_of(support["sampled"], support["pairs"])),
    ]
    for key in ("fully_supported", "partly_supported", "unsupported"):
        rows.append((f"  {key.replace('_', ' ')}", part_of(support[key], support["judged"])))
    weakened = {"  judge errors": report["citation_judge_errors"], "  cut to fit the model": support["shortened"]}
    return rows + [(label, part_of(number, support["sampled"])) for label, number in weakened.items() if number]


def _show_graph_and_corpus(report: Report, text: Text) -> None:
    graph, corpus = report["graph"], report["corpus"]
    if graph["pages"]:
        rows = [
            ("unreferenced pages", part_of(graph["unreferenced"], graph["pages"])),
            ("components", f"{graph['components']:,}, the largest with {count(graph['largest_component'], 'page')}"),
            ("mean in-degree", f"{graph['mean_indegree']:.2f} ({count(graph['edges'], 'edge')})"),
            ("dangling targets", figure(graph["dangling"])),
        ]
        text.figures(rows, "Graph")
    rows = [
        ("pages", figure(corpus["pages"])),
        ("characters", f"{corpus['characters']:,} ({figure(corpus['mean_page_characters'], 0)} a page)"),
        ("sources", figure(corpus["sources"])),
    ]
    where_present = ("source_pages", "typed_pages", "pending_reviews", "embeddings", "chunk_embeddings")
    text.figures(
        rows + [(key.replace("_", " "), figure(corpus[key])) for key in where_present if corpus[key]], "Corpus"
    )


def _show_cases(report: Report, text: Text) -> None:
    graph = report["graph"]
    if deductions := report["deductions"]:
        rows = [[taken["points"], taken["findings"], rule] for rule, taken in deductions.items()]
        text.table(["points", "findings", "rule"], rows, "Health lost (lint lists the findings)")
    text.worst(
        "Lowest scores",
        ["score", "page", "findings"],
        [page for page in report["page_health"] if page["score"] < 100],
        lambda page: [page["score"], page["file"], ", ".join(page["top_issues"])],
    )
    text.worst(
        "Invalid citations",
        ["paragraph", "citation", "why"],
        report["invalid_citations"],
        lambda span: [f"{span['file']}:{span['line']}", shorten(span["citation"], 48), span["reason"]],
    )
    text.worst("Unused sources", [""], report["unused_sources"], lambda path: [path])
    text.worst("Source warnings", [""], report["source_warning_list"], lambda warning: [warning])
    text.worst("Hubs", ["in", "out", "page"], graph["hubs"], lambda h: [h["indegree"], h["outdegree"], h["file"]])
    text.worst("Unreferenced pages", [""], graph["unreferenced_pages"], lambda path: [path])
    text.worst(
        "Dangling targets",
        ["pages", "name", "first in"],
        graph["dangling_targets"],
        lambda target: [target["pages"], target["name"], target["first"]],
    )
    _show_weak_pairs(report, text)


def _show_weak_pairs(report: Report, text: Text) -> None:
    judgements = report["citation_support"]["judgements"] if report["citation_support"] else []
    weak = [judgement for judgement in judgements if judgement["score"] != 2]
    title = "Not fully supported" + ", or not judged" * bool(report["citation_judge_errors"])
    text.worst(title, ["score", "paragraph", "cites", "why"], weak, _judgement_row)


def _judgement_row(judgement: Report) -> list[object]:
    first, last = judgement["lines"]
    places = [f"{judgement['file']}:{judgement['line']}", f"{judgement['source']}:{first}-{last}"]
    return [figure(judgement["score"]), *places, shorten(judgement["reason"])]


def _show_thresholds(thresholds: Report, text: Text) -> None:
    rows = []
    for key, bound in thresholds["bounds"].items():
        why_not = thresholds["not_evaluated"].get(key)
        verdict = "violated" if key in thresholds["violations"] else f"not evaluated ({why_not})" if why_not else "met"
        rows.append([key, f"{bound:g}", verdict])
    text.table(["", "", ""], rows, "Thresholds")


def show_judgements(judgements: Sequence[Report], text: Text, title: str) -> None:
    text.block(title)
    for judgement in judgements:
        score, paragraph, cited, reason = _judgement_row(judgement)
        text.block()
        text.line(f"{paragraph}: score {score} against {cited}, by {judgement['model']}")
        text.line(f"  claim   {judgement['claim'] if text.verbose else shorten(judgement['claim'])}")
        text.line(f"  reason  {judgement['reason'] if text.verbose else reason}")


def show_drafts(drafts: Drafts, text: Text) -> None:
    report, total = drafts.to_json(), len(drafts.assessments)
    rows = [
        ("pending drafts", figure(len(drafts.candidates))),
        *([("  corrupt, and not assessed", figure(len(drafts.corrupt)))] if drafts.corrupt else []),
        ("prose paragraphs cited", part_of(report["cited_paragraphs"], report["prose_paragraphs"], "no prose")),
        ("claim–span pairs", figure(total)),
        *((f"  {status}", part_of(number, total)) for status, number in drafts.statuses.items() if number),
    ]
    text.figures([*rows, *_support_rows(report)])
    if drafts.candidates:
        named = [[c["id"], c["target"], c["revision"][:12], c["content_hash"][:12]] for c in drafts.candidates]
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
