"""The wiki's graph (layer A) against full-text search (B) and nearest neighbours (C)."""

from __future__ import annotations

import os
from collections.abc import Container
from random import Random
from typing import TYPE_CHECKING

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.basis import NAME_THE_NOTES, Basis
from wikiprobe.parse.markdown.sections import RELATED
from wikiprobe.probes.graph_yield.arms import Arm
from wikiprobe.probes.graph_yield.cooccurrence import Cooccurrence, SharedNotes
from wikiprobe.probes.graph_yield.graph import Edge, Graph, edge
from wikiprobe.probes.graph_yield.nearest import Nearest, find_nearest, page_text, text_cosines, which_are_near
from wikiprobe.probes.graph_yield.result import TFIDF, FoundEdge, GraphYield, PairCounts, cautions
from wikiprobe.progress import progress
from wikiprobe.rating.keys import COOCCURRENCE, EMBEDDING, GRAPH, REWIRED
from wikiprobe.text.phrases import count
from wikiprobe.vault.links.edges import edge_kind, origins_by_number, page_edges
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

if TYPE_CHECKING:
    from wikiprobe.models.embedder import Embedder

BODY = "body"
MOST_PAGES_COMPARED, SAMPLED_EDGES = 20_000, 1_000
_FEW_RELATED = 0.1  # of all linked pairs


def measure_graph_yield(
    vault: Vault,
    embedder: Embedder | None = None,
    *,
    edges: str | None = None,
    k: int = 10,
    hub: int = 30,
    seed: int = 0,
    min_alias: int = 3,
    with_arms: bool = True,
    may_sample: bool = False,
) -> GraphYield:
    """`edges` is RELATED or BODY. By default it is RELATED, unless that leaves no edge.

    With `may_sample`, a large vault gets an estimate by TF-IDF, and nothing that takes all pairs of pages.
    """
    size = len(vault.pages)
    edges_from, links, warnings = _graph_links(vault, edges)
    graph = Graph(size, links)
    mentions = vault.mentioned_pages(min_alias)
    cooccurrence = Cooccurrence(size, mentions.values())
    texts = [page_text(page, link_text=edges_from == RELATED) for page in progress(vault.pages, "reading pages")]
    origins, notes = origins_by_number(vault), cooccurrence.notes
    searched = _searched(vault, mentions)
    is_near: dict[Edge, bool]
    all_pairs, isolated, arms = None, None, {}
    if may_sample and size > MOST_PAGES_COMPARED:
        sample = Random(f"sample {seed}").sample(graph.edges, min(SAMPLED_EDGES, len(links)))
        near = which_are_near(texts, k, sample)
        is_near = {pair: pair in near for pair in sample}
    else:
        budget = len(links) if with_arms else 1
        shared = cooccurrence.shared_notes(budget, Random(f"ties {seed}"))
        nearest = find_nearest(text_cosines(texts, embedder), k, budget)
        is_near = {pair: pair in nearest.pairs for pair in graph.edges}
        isolated = [vault.pages[number].path for number in nearest.isolated]
        all_pairs = PairCounts(
            pairs=size * (size - 1) // 2,
            cooccurrence=shared.pairs if notes and searched.holds else None,
            knn=len(nearest.pairs),
            both=sum(cooccurrence.joins(*pair) for pair in nearest.pairs) if notes and searched.holds else None,
        )
        arms = _arms(graph, cooccurrence, shared, nearest, hub, seed) if with_arms else {}
    result = GraphYield(
        files=list(vault.page_at),
        edges_from=edges_from,
        backend=os.path.basename(embedder.model) if embedder else TFIDF,
        edges=[
            FoundEdge(links[a, b], edge_kind(origins[a], origins[b]), cooccurrence.joins(a, b), is_near.get((a, b)))
            for a, b in graph.edges
        ],
        all_pairs=all_pairs,
        notes=notes,
        mentioned=cooccurrence.mentioned,
        title_only=[page.path for page, text in zip(vault.pages, texts) if "\n" not in text],
        isolated=isolated,
        arms=arms,
        warnings=warnings,
        searched=searched,
        few_edges=warnings[0] if warnings and edges_from == RELATED else "",
    )
    warnings += cautions(result, unread_notes=len(vault.notes) - notes)
    return result


def _arms(
    graph: Graph, cooccurrence: Cooccurrence, shared: SharedNotes, nearest: Nearest, hub: int, seed: int
) -> dict[str, Arm]:
    graphs = {
        GRAPH: graph,
        COOCCURRENCE: Graph(graph.size, shared.strongest),
        EMBEDDING: Graph(graph.size, nearest.closest),
        REWIRED: graph.rewired(Random(f"swaps {seed}")),
    }
    near = Graph(graph.size, nearest.pairs).neighbours

    def unknown(page: int, others: set[int]) -> list[int]:
        return cooccurrence.apart_from(page, others.difference(near[page]))

    return {name: Arm(arm, hub, unknown) for name, arm in graphs.items()}


def _searched(vault: Vault, read: Container[str]) -> Basis:
    """A page without origins may have its notes among those that were searched."""
    lacking = sum(bool(own) and not any(name in read for _, name in own) for own in vault.origins.of_page.values())
    size = len(vault.pages)
    if 2 * lacking > size:
        return Basis(
            why_not=f"the notes of {lacking:,} of {count(size, 'page')} could not be searched; {NAME_THE_NOTES}"
        )
    return Basis(f"though the notes of {count(lacking, 'page')} could not be searched" if lacking else "")


def _graph_links(vault: Vault, asked: str | None) -> tuple[str, dict[Edge, Link], list[str]]:
    """Give where the edges come from, each edge with the first link that makes it, and the warnings."""
    every, related = _undirected(page_edges(vault)), _undirected(page_edges(vault, [RELATED]))
    if not every:
        raise CannotMeasure("no live link joins two pages, so there is no graph: rebuild-probe.py shows the dead links")
    if asked == BODY:
        return BODY, every, []
    if not related:
        cause, mend = "no Related section links to another page", "name their heading with --related"
        if asked:
            raise CannotMeasure(f"{cause}: {mend}, or use --edges body")
        return BODY, every, [f"{cause}, so every link counts. If there are such sections, {mend}"]
    if len(related) < _FEW_RELATED * len(every):
        few = f"Related sections join only {len(related):,} of the {count(len(every), 'linked pair')}"
        return RELATED, related, [f"{few}; --edges body takes them all"]
    return RELATED, related, []


def _undirected(directed: dict[tuple[int, int], Link]) -> dict[Edge, Link]:
    edges: dict[Edge, Link] = {}
    for pair, link in directed.items():
        edges.setdefault(edge(*pair), link)
    return edges
