"""The evidence under each answer, from its probe's JSON, worst first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Callable

from wikiprobe.framework.evidence import Table, table
from wikiprobe.output.json_text import Json
from wikiprobe.report.view import Step, where, where_and_what

_WORST_VERDICT_FIRST = ("absent", "altered", "elsewhere", "unchecked", "verbatim")
_WORST_SEVERITY_FIRST = ("error", "warning", "info")


def step_table(step: Step) -> Table:
    rows = ([action["count"], action["title"], list(map(where_and_what, action["files"]))] for action in step.actions)
    title = step.actions[0]["title"] + (", and more" if len(step.actions) > 1 else "")
    return table(title, "actions", ["effect", "what", "where"], rows)


def _links(rebuild: Json) -> Iterator[Table]:
    dead = ([where(link), link["target"], link["status"], link["candidates"]] for link in rebuild["dead_links"])
    yield table("Dead links", "probes.rebuild.dead_links", ["where", "target", "status", "may mean"], dead)
    for title, key in (("Links that Obsidian would not open", "loose_link_list"), ("Links to stubs", "stub_link_list")):
        rows = ([where(link), link["target"], link["opens"]] for link in rebuild[key])
        yield table(title, f"probes.rebuild.{key}", ["where", "target", "leads to"], rows)


def _strays(rebuild: Json) -> Iterator[Table]:
    yield table("Strays", "probes.rebuild.stray_pages", ["page"], ([page] for page in rebuild["stray_pages"]))


def _hubs(indegree: Json) -> Iterator[Table]:
    known = indegree["cross_source"]["peak"] is not None
    rows = ([page, every, cross if known else None] for page, every, cross in indegree["in_degrees"])
    yield table("Pages by in-degree", "probes.indegree.in_degrees", ["page", "all", "cross-source"], rows)


def _yield(graph: Json) -> Iterator[Table]:
    edges = sorted(graph["edge_list"], key=lambda edge: bool(edge["cooccurrence"]) + edge["knn"])
    rows = ([where(edge), edge["to"], edge["kind"], edge["cooccurrence"], edge["knn"]] for edge in edges)
    yield table(
        "Edges, the new ones first",
        "probes.graph-yield.edge_list",
        ["where", "to", "kind", "full text", "TF-IDF"],
        rows,
    )


def _specifics(claim: Json) -> Iterator[Table]:
    rows = (
        [
            page["file"],
            page["score"],
            page["specifics"],
            [f"{s['text']} (line {s['line']})" for s in page["unverified"]],
            page["origins"],
        ]
        for page in claim["pages"]
    )
    yield table("Pages, worst first", "probes.claim.pages", ["page", "score", "specifics", "unverified", "notes"], rows)
    yield table("Pages not checked", "probes.claim.not_checked", ["page"], ([page] for page in claim["not_checked"]))


def _quotes(claim: Json) -> Iterator[Table]:
    quotes = sorted(claim["quote_list"], key=lambda quote: _WORST_VERDICT_FIRST.index(quote["verdict"]))
    rows = (
        [
            where(q),
            q["verdict"],
            q["text"],
            q["passage"] or "",
            where({"file": q["note"] or "", "line": q["note_line"]}),
        ]
        for q in quotes
    )
    yield table(
        "Quotes, worst first", "probes.claim.quote_list", ["where", "verdict", "quote", "the note says", "note"], rows
    )
    yield table("Notes possibly cut short", "probes.claim.cut_short", ["note"], ([note] for note in claim["cut_short"]))


def _coverage(coverage: Json) -> Iterator[Table]:
    gaps = [(page, sorted(set(page["mentions"]) - set(page["sources"]))) for page in coverage["pages"].values()]
    gaps.sort(key=lambda pair: -len(pair[1]))
    rows = ([page["file"], len(page["mentions"]), len(page["sources"]), len(gap), gap] for page, gap in gaps)
    header = ["page", "mentions", "sources", "not recorded", "in these notes"]
    yield table("Pages, largest gap first", "probes.coverage.pages", header, rows)


def _picker(picker: Json) -> Iterator[Table]:
    ingested = set(picker["ingested_notes"])
    notes = sorted(picker["references"].items(), key=lambda item: -item[1])
    rows = ([note, references, note in ingested if ingested else None] for note, references in notes)
    yield table("Notes, most cited first", "probes.picker.references", ["note", "references", "ingested"], rows)


def _related(related: Json) -> Iterator[Table]:
    sections = sorted(related["section_list"], key=lambda section: -section["entries"])
    rows = ([where(section), section["entries"]] for section in sections)
    yield table("Lists, longest first", "probes.related.section_list", ["where", "entries"], rows)


def _names(span: Json) -> Iterator[Table]:
    for title, key in (("Across folders", "designators"), ("Within one folder", "within_folder_designators")):
        rows = (
            [name["name"], len(name["pages"]), [f"{p['file']} ({p['by']})" for p in name["pages"]]]
            for name in span[key]
        )
        yield table(title, f"probes.designator-span.{key}", ["name", "pages", "claimed by"], rows)


def _findings(lint: Json) -> Iterator[Table]:
    rules = (
        [rule, row["severity"], row["findings"], row["files"], row["worst_file"] or ""]
        for rule, row in lint["rules"].items()
    )
    yield table("Rules that ran", "probes.lint.rules", ["rule", "severity", "findings", "files", "worst file"], rules)
    others = [finding for finding in lint["findings"] if finding["rule"] != "broken-wikilink"]
    others.sort(key=lambda finding: _WORST_SEVERITY_FIRST.index(finding["severity"]))
    rows = ([where(finding), finding["severity"], finding["rule"], finding["message"]] for finding in others)
    yield table(
        "Findings besides the dead links", "probes.lint.findings", ["where", "severity", "rule", "message"], rows
    )


def _health(health: Json) -> Iterator[Table]:
    pages = sorted(health["page_health"], key=lambda page: page["score"])
    rows = (
        [page["file"], page["score"], page["tier"].replace("_", " "), ", ".join(page["top_issues"])] for page in pages
    )
    yield table(
        "Pages, lowest first", "probes.eval.page_health", ["page", "health", "tier", "commonest findings"], rows
    )


TABLES: dict[str, Callable[[Json], Iterator[Table]]] = {
    "links": _links,
    "strays": _strays,
    "hubs": _hubs,
    "yield": _yield,
    "specifics": _specifics,
    "quotes": _quotes,
    "coverage": _coverage,
    "picker": _picker,
    "related": _related,
    "names": _names,
    "findings": _findings,
    "health": _health,
}
