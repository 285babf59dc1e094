"""graph-yield's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import Basis
from wikiprobe.framework.evidence import Bar, Chart, Table, table
from wikiprobe.probes.graph_yield.result import GraphYield
from wikiprobe.text.phrases import percent
from wikiprobe.vault.edges import CROSS_SOURCE, SIBLING


def _tables(result: GraphYield) -> Iterator[Table]:
    edges = sorted(result.edges, key=lambda edge: edge.cooccurrence + edge.knn)
    rows = (
        [link.where, link.resolution.path, kind, cooccurrence if result.was_searched else None, knn]
        for link, kind, cooccurrence, knn in edges
    )
    yield table("Edges, the new ones first", "edge_list", ["where", "to", "kind", "full text", "TF-IDF"], rows)


def _charts(result: GraphYield) -> Iterator[Chart]:
    groups = {
        "the graph's edges": result.edge_level(),
        "sibling": result.edge_level(SIBLING),
        "cross-source": result.edge_level(CROSS_SOURCE),
        "random pairs": result.all_pairs,
    }
    bars = []
    for label, found in groups.items():
        if pairs := found.pairs:
            both, by_text, by_vectors = found.both or 0, found.cooccurrence or 0, found.knn
            values = [by_text - both, both, by_vectors - both, pairs - by_text - by_vectors + both]
            caption = f"{percent(values[-1] / pairs)} of {pairs:,} new"
            bars.append(Bar(label, values if result.was_searched else values[2:], caption))
    series = [("full text only", "blue"), ("both", "violet"), ("TF-IDF only", "teal"), ("neither", "amber")]
    series = series if result.was_searched else [("TF-IDF", "teal"), ("not found", "amber")]
    yield Chart("Edges by the cheap layer that finds them too", series, bars, stacked=True, is_public=True)


@question("yield", "Does the graph beat search?", tables=_tables, charts=_charts, rank=40)
def yield_question(result: GraphYield) -> Answer:
    """An edge is new if no note mentions both pages and neither is among the other's nearest by TF-IDF. New need not
    mean useful: only blind rating can tell.
    """
    found = result.edge_level()
    if found.neither is None:
        why_not = result.searched.why_not if result.notes else None
        return Answer.of_share(
            found.knn, found.pairs, "edge", "found by TF-IDF", why_not or "no notes for full-text search"
        )
    reading = f"search or TF-IDF finds the rest; chance gives {percent(result.all_pairs.shares['neither'])}"
    answer = Answer.of_share(found.neither, found.pairs, "edge", "new", reading)
    return answer.resting_on(result.searched).resting_on(Basis(result.few_edges and f"but {result.few_edges}"))
