"""What weakens graph-yield's figures in this vault."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.probes.graph_yield.result import GraphYield
from wikiprobe.rating.keys import GRAPH, REWIRED
from wikiprobe.text.phrases import count, percent, some

_MOST = 0.5


def cautions(result: GraphYield, unread_notes: int) -> Iterator[str]:
    yield from _blind_spots(result, unread_notes)
    yield from _saturated_layers(result)
    yield from _unfit_arms(result)


def _blind_spots(result: GraphYield, unread_notes: int) -> Iterator[str]:
    pages = count(len(result.files), "page")
    if not result.notes:
        yield "no note has text to search, so layer B is n/a and only C rules out compositional pairs: check --notes"
    elif result.mentioned < _MOST * len(result.files):
        yield f"the notes mention only {result.mentioned:,} of {pages} by name, so layer B finds too little"
    if unread_notes and result.notes:
        yield f"layer B lacks {count(unread_notes, 'note')} whose text could not be read, so it finds too little"
    if bare := result.title_only:
        yield f"no prose on {len(bare):,} of {pages}, so layer C sees only the title and finds too little: {some(bare)}"


def _saturated_layers(result: GraphYield) -> Iterator[str]:
    chance = result.all_pairs.shares
    for layer, joined, mend in (
        ("B", chance["cooccurrence"], "if a note merely lists the pages, leave it out with --exclude-path"),
        ("C", chance["knn"], "the vault is too small for this --k"),
    ):
        if joined is not None and joined > _MOST:
            yield f"layer {layer} joins {percent(joined)} of all pairs, so finding an edge says little; {mend}"


def _unfit_arms(result: GraphYield) -> Iterator[str]:
    budget = len(result.edges)
    for name, arm in result.arms.items():
        if len(arm.graph.edges) < budget:
            filled = f"{len(arm.graph.edges):,} of {count(budget, 'edge')}"
            yield f"arm {name} cannot fill the budget: it has {filled}, so its counts do not compare with the others'"
    kept = len(set(result.arms[GRAPH].graph.edges).intersection(result.arms[REWIRED].graph.edges)) / budget
    if kept > _MOST:
        yield f"arm {REWIRED} keeps {percent(kept)} of the edges: with these degrees, few other graphs are possible"
