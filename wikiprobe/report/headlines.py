"""The numbers that two builds are compared by."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

# Name -> its place in a report's `probes`.
HEADLINES = {
    "pages": "rebuild.pages",
    "source_pages": "rebuild.source_pages",
    "notes": "rebuild.notes",
    "ingested": "picker.ingested",
    "links": "rebuild.links",
    "dead_links": "rebuild.dead",
    "dead_prose": "rebuild.dead_prose",
    "dead_related": "rebuild.dead_related",
    "dead_share": "rebuild.dead_share",
    "stub_links": "rebuild.stub_links",
    "ghost_targets": "rebuild.ghost_targets",
    "strays": "rebuild.strays",
    "edges": "indegree.all.edges",
    "cross_source_edges": "indegree.cross_source.edges",
    "no_incoming": "indegree.all.no_incoming",
    "over_cap": "related.over_cap",
    "recorded_share": "coverage.recorded_share",
    "spanning": "designator-span.spanning",
    "within_folder": "designator-span.within_folder",
    "neither_share": "graph-yield.edge_shares.neither",
    "specifics": "claim.specifics",
    "claim_score": "claim.score",
    "verbatim_quotes": "claim.quotes.verbatim",
    "altered_quotes": "claim.quotes.altered",
    "absent_quotes": "claim.quotes.absent",
    "lint_errors": "lint.counts.error",
    "lint_warnings": "lint.counts.warning",
    "health_score": "eval.health_score",
    "mean_page_health": "eval.mean_page_health",
}


def headline_numbers(probes: Mapping[str, Any]) -> dict[str, float | None]:
    """None where a probe could not measure, or an older report lacks the number. `_share` names run from 0 to 1."""
    return {name: _number_at(probes, place) for name, place in HEADLINES.items()}


def _number_at(value: Any, place: str) -> float | None:
    for key in place.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, (int, float)) else None
