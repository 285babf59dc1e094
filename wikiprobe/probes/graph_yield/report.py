"""graph-yield's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import Basis
from wikiprobe.framework.evidence import Bar, Chart, Table, table
from wikiprobe.parse.markdown.sections import RELATED
from wikiprobe.probes.graph_yield.result import GraphYield
from wikiprobe.text.phrases import interval, percent
from wikiprobe.vault.links.edges import CROSS_SOURCE, SIBLING


def _tables(result: GraphYield) -> Iterator[Table]:
    edges = sorted(
        (edge for edge in result.edges if edge.knn is not None), key=lambda edge: edge.cooccurrence + bool(edge.knn)
    )
    rows = (
        [link.where, link.resolution.path, kind, cooccurrence if result.was_searched else None, knn]
        for link, kind, cooccurrence, knn in edges
    )
    yield table(
        "Linked pairs, first those that no search finds",
        "edge_list",
        ["where", "to", "kind", "in one note", "alike in wording"],
        rows,
    )


def _charts(result: GraphYield) -> Iterator[Chart]:
    groups = {
        "all linked pairs": result.edge_level(),
        "from the same note": result.edge_level(SIBLING),
        "from different notes": result.edge_level(CROSS_SOURCE),
        "any two pages": result.all_pairs,
    }
    bars = []
    for label, found in groups.items():
        if found and found.knn is not None and (pairs := found.pairs):
            both, by_text, by_vectors = found.both or 0, found.cooccurrence or 0, found.knn
            values = [by_text - both, both, by_vectors - both, pairs - by_text - by_vectors + both]
            caption = f"{percent(values[-1] / pairs)} of {pairs:,} not found"
            bars.append(Bar(label, values if result.was_searched else values[2:], caption))
    series = [("in one note", "blue"), ("both", "violet"), ("alike in wording", "pale"), ("not found", "grey")]
    series = series if result.was_searched else [("alike in wording", "blue"), ("not found", "grey")]
    yield Chart("Pairs of pages, by the search that finds them", series, bars, stacked=True, is_public=True)


@question("yield", "Do links show what a search would miss?", tables=_tables, charts=_charts, rank=40)
def yield_question(result: GraphYield) -> Answer:
    """A search finds a pair if one note mentions both pages, or if one is among the other's nearest by wording
    (TF-IDF). A pair that no search finds need not be a useful one: only blind rating can tell.
    """
    found = result.edge_level()
    joiner = "a Related list" if result.edges_from == RELATED else "a link"
    pair, pairs = (f"{noun} of pages joined by {joiner}" for noun in ("pair", "pairs"))
    if found.neither is None:
        alike = found.knn or 0
        reading = f"a search for similar pages would miss the other {found.pairs - alike:,}"
        answer = Answer.of_share(alike, found.pairs, pair, "[is|are] alike in wording", reading, pairs)
        return answer.resting_on(_sample(result, "knn"))
    reading = "for the others, one note mentions both pages, or their wording is alike"
    answer = Answer.of_share(found.neither, found.pairs, pair, "would be missed by a search", reading, pairs)
    answer = answer.resting_on(_sample(result, "neither")).resting_on(result.searched)
    return answer.resting_on(Basis(result.few_edges and f"but {result.few_edges}"))


def _sample(result: GraphYield, layer: str) -> Basis:
    bounds = interval(result.interval_of(layer))
    return Basis(f"estimated from {result.sampled:,} of them (95 % interval {bounds})" if result.sampled else "")
