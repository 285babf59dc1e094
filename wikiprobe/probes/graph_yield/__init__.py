"""Does the graph know anything that cheaper methods do not?

Two pages are joined in three layers:

  A graph      by a live link in a Related section (--edges body: by any link)
  B full text  when one note mentions both literally
  C embedding  when either is among the other's --k nearest, by the cosine of their titles and prose

Edge level: the share of A's edges that B and C find too, beside their share of random pairs. What neither
finds is what the graph adds.

Composition: pairs at distance two that neither B nor C joins, with no hub at either end and a connecting page
that is no hub. They are counted in four arms with the same number of edges: the graph, the pairs with the highest
PMI over notes, the closest pairs, and the graph rewired at random with its degrees kept.

The counts cannot tell whether a pair is worth knowing: unrelated pages inflate them. So the same number of
pairs from each arm goes to a blind list, for rate.py and score-blind.py.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from dataclasses import dataclass
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import MIN_ALIAS, add_vault_flags, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import add_embedding_flags, open_embedder
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.framework.unchecked import rests_on_the_notes
from wikiprobe.output.text import Text
from wikiprobe.parse.markdown.sections import RELATED
from wikiprobe.probes.graph_yield.blind import BlindList, draw_blind_list
from wikiprobe.probes.graph_yield.measure import BODY, measure_graph_yield
from wikiprobe.probes.graph_yield.report import yield_question
from wikiprobe.probes.graph_yield.result import TFIDF, GraphYield, PairCounts, unfit_arms
from wikiprobe.rating.sheet_files import SheetFiles, add_force_flag, as_typed, claim_sheet, command_line, write_sheet
from wikiprobe.rating.sheets import blind_list
from wikiprobe.text.phrases import count, figure, not_available, part_of, percent
from wikiprobe.vault.links.edges import CROSS_SOURCE, SIBLING, UNKNOWN

_DEFAULT_SHEET = "blind-pairs.md"
_KINDS = {SIBLING: "sibling", CROSS_SOURCE: "cross-source", UNKNOWN: "origin unknown"}
_LEXICAL = "TF-IDF compares words, so C is not independent of B; --embed-url takes a model's vectors instead."
_BY_MODEL = "The shares depend on the model: one that does not know the wiki's language flatters the graph."


@dataclass(frozen=True)
class YieldAndList:
    result: GraphYield
    blind: BlindList

    @property
    def warnings(self) -> list[str]:
        return [*self.result.warnings, *unfit_arms(self.result), *self.blind.warnings]

    def to_json(self) -> dict[str, Any]:
        blind = {"pairs": len(self.blind.items), "per_arm": self.blind.per_arm, "arms": self.blind.arms}
        return {**self.result.to_json(), "blind": blind}


def _add_arguments(parser: ArgumentParser) -> None:
    add, number = parser.add_argument, whole_number(1)
    add("--edges", choices=[RELATED, BODY], help="which links are edges (default: related, or body if there are none)")
    add("--k", type=number, default=10, metavar="N", help="a page's nearest neighbours in layer C (default: 10)")
    add("--hub", type=number, default=30, metavar="N", help="the degree from which a page is a hub (default: 30)")
    MIN_ALIAS.add_to(parser)
    add(
        "--blind",
        metavar="FILE",
        help=f"the list, with its key beside it; {os.devnull} for none (default: {_DEFAULT_SHEET})",
    )
    add("--per-arm", type=number, default=30, metavar="N", help="its pairs from each arm (default: 30)")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="for ties, rewiring and the list (default: 0)")
    add_force_flag(parser)
    add_embedding_flags(parser)
    add_vault_flags(parser)


def _run(invocation: Invocation) -> YieldAndList:
    args, vault = invocation.args, invocation.open_vault()
    files = claim_sheet(invocation, "--blind", args.blind, _DEFAULT_SHEET)
    embedder = open_embedder(invocation)
    settings = {"k": args.k, "hub": args.hub, "min_alias": args.min_alias, "seed": args.seed}
    result = measure_graph_yield(vault, embedder, edges=args.edges, **settings)
    blind = draw_blind_list(result.arms, list(vault.short_names(vault.page_at).values()), args.per_arm, args.seed)
    if blind.items:
        try:
            write_sheet(invocation, files, blind_list(blind.items))
        except CannotMeasure as error:
            raise CannotMeasure(f"{error}. For the figures without a list: --blind {os.devnull}") from None
    elif os.path.isfile(files.sheet):
        invocation.warn(f"{os.path.basename(files.sheet)} is from another run, and was left as it is")

    if embedder is None:
        invocation.settings["backend"] = TFIDF
    invocation.settings.update(edges=result.edges_from, **settings, per_arm=args.per_arm)
    invocation.note_unchecked(lambda: PROBE.unchecked(result, vault))
    _show_layers(result, args.k, invocation.text)
    _show_edge_level(result, invocation.text)
    _show_composition(result, invocation.text)
    _show_blind_list(blind, files, invocation.text)
    return YieldAndList(result, blind)


def _show_layers(result: GraphYield, k: int, text: Text) -> None:
    links = "links in Related sections" if result.edges_from == RELATED else "all links"
    search = not_available((result.searched.why_not or "") if result.notes else "no note has text to search")
    assert result.all_pairs  # only the report samples
    if (joined := result.all_pairs.cooccurrence) is not None:
        mentioned = part_of(result.mentioned, len(result.files))
        search = f"{count(joined, 'pair')} in {count(result.notes, 'note')}; pages mentioned: {mentioned}"
        search = result.searched.state(search)
    nearest = f"{count(result.all_pairs.knn or 0, 'pair')} among the {k:,} nearest by {result.backend}"
    if result.isolated:
        nearest += f"; {count(len(result.isolated), 'page')} with nothing to compare"
    edges = f"{count(len(result.edges), 'edge')} from {links}" + (f" ({result.few_edges})" if result.few_edges else "")
    text.figures([("A graph", edges), ("B full text", search), ("C embedding", nearest)])


def _show_edge_level(result: GraphYield, text: Text) -> None:
    def row(label: str, tally: PairCounts) -> list[object]:
        return [label, tally.pairs, *map(percent, tally.shares.values())]

    assert result.all_pairs
    edges = result.edge_level()
    kinds = {kind: result.edge_level(kind) for kind in _KINDS}
    rows: list[list[object]] = [
        row("A's edges", edges),
        ["  in numbers", "", *map(figure, edges.counts.values())],
        *(row(f"  {_KINDS[kind]}", tally) for kind, tally in kinds.items() if tally.pairs or kind != UNKNOWN),
        *([row("  both have prose", result.with_prose)] if result.title_only else []),
        row("random pairs", result.all_pairs),
    ]
    text.table(["", "pairs", "by B", "by C", "by both", "by neither"], rows, "Edge level: what B and C find too")
    text.note(_LEXICAL if result.backend == TFIDF else _BY_MODEL)
    if text.verbose:
        text.worst("Pages without prose", [""], result.title_only, lambda path: [path])
    text.worst(
        "Edges that neither finds",
        ["where", "to", "kind"],
        result.found_by_neither,
        lambda edge: [edge.link.where, edge.link.resolution.path, _KINDS[edge.kind]],
    )


def _show_composition(result: GraphYield, text: Text) -> None:
    text.table(
        ["arm", "edges", "hubs", "two-hop", "compositional"],
        [[name, len(arm.graph.edges), arm.hubs, arm.two_hop, arm.compositional] for name, arm in result.arms.items()],
        "Composition: pairs at distance two, and those of them that need no hub and are new to B and C",
    )
    text.note("Unrelated pages inflate this count, so the rewired arm tends to lead. Only rating separates the arms.")


def _show_blind_list(blind: BlindList, files: SheetFiles, text: Text) -> None:
    if not blind.items:
        text.figures([("blind list", not_available("no arm has a compositional pair"))])
    elif files.sheet != os.devnull:
        sheet, key = os.path.basename(files.sheet), os.path.basename(files.key)
        size = f"{count(len(blind.items), 'pair')}, {blind.per_arm:,} an arm"
        text.figures([("blind list", f"{sheet}: {size}"), ("its key", f"{key}: leave it closed until you have rated")])
        text.note("Next, fill in the list's blanks, or rate it key by key. score-blind then compares the arms.")
        text.line("  " + command_line("rate", as_typed(files.sheet), "--out", "ratings.txt"))


PROBE = Probe(
    measure=measure_graph_yield,
    own_program=Program(_add_arguments, _run),
    unchecked=rests_on_the_notes("edge_shares", "edge_level", "random_pairs", "with_prose", *_KINDS),
    own_settings=["edges", "k", "hub", "min_alias", "seed"],
    questions=[yield_question],
    headlines={"cooccurrence_share": "edge_shares.cooccurrence", "neither_share": "edge_shares.neither"},
    in_a_report={"may_sample": True},
    in_brief={"with_arms": False},
)
