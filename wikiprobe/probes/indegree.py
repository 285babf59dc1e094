"""Where do links pile up, and why?

An edge is an ordered pair of pages joined by a live link. The figures are given for all edges, then for
cross-source edges alone: those whose two pages both have origins and share none. A compiler interlinks the
pages of each note by rule, and these sibling edges make hubs look several times as strong as they are.
An edge with an end that has no origin is unknown. Gini runs from 0 (all pages equal) toward 1 (one hub).

It cannot tell whether sibling links are useless: readers do follow them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import NAME_THE_FIELD, Basis
from wikiprobe.framework.evidence import Bar, Chart, Table, table
from wikiprobe.framework.flags import Setting, whole_number
from wikiprobe.framework.probe import Probe
from wikiprobe.output.text import Text
from wikiprobe.stats import gini, share
from wikiprobe.text.phrases import count, figure, part_of, percent, shorten
from wikiprobe.vault.links.edges import CROSS_SOURCE, SIBLING, UNKNOWN, edge_kind, origins_by_number, page_edges
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.origins import UNRESOLVED

_DEGREE_BANDS = ("0", "1", "2–3", "4–7", "8–15", "16–31", "32–63", "64 or more")


@dataclass(frozen=True)
class Degrees:
    ranked: list[tuple[str, int]]  # every page, strongest first

    @property
    def edges(self) -> int:
        return sum(degree for _, degree in self.ranked)

    @property
    def linked(self) -> list[tuple[str, int]]:
        return [(page, degree) for page, degree in self.ranked if degree]

    @property
    def peak(self) -> int:
        return self.ranked[0][1]

    @property
    def no_incoming(self) -> list[str]:
        return [page for page, degree in self.ranked if not degree]

    @property
    def gini(self) -> float | None:
        return gini([degree for _, degree in self.ranked])

    def share_of_top(self, pages: int) -> float | None:
        return share(sum(degree for _, degree in self.ranked[:pages]), self.edges)

    def to_json(self, top: int) -> dict[str, Any]:
        return {
            "edges": self.edges,
            "peak": self.peak,
            "no_incoming": len(self.no_incoming),
            "gini": self.gini,
            "top5_share": self.share_of_top(5),
            "top10_share": self.share_of_top(10),
            "top": [list(row) for row in self.linked[:top]],
        }


@dataclass(frozen=True)
class Indegree:
    top: int
    all: Degrees
    cross_source: Degrees
    sibling_edges: int
    unknown_edges: int
    unresolved_edges: int  # cross-source edges that a resolved origin might turn into siblings
    pages_without_origin: list[str]
    edge_list: list[tuple[str, str, str]]

    @property
    def classed(self) -> int:
        return self.all.edges - self.unknown_edges

    @property
    def basis(self) -> Basis:
        basis = Basis.of(
            self.classed, self.all.edges, "edge", "could be traced to sources at both ends", NAME_THE_FIELD
        )
        return basis.in_other_words(f"leaving out {count(self.unknown_edges, 'edge')} of unknown origin")

    @property
    def origins_known(self) -> bool:
        """If most edges cannot be classed, the cross-source figures would be false zeros."""
        return self.basis.holds

    @property
    def in_degrees(self) -> list[tuple[str, int, int]]:
        """List each page with its in-degree by all edges, and by cross-source edges."""
        crossing = dict(self.cross_source.ranked)
        return [(page, degree, crossing[page]) for page, degree in self.all.ranked]

    def to_json(self) -> dict[str, Any]:
        cross = self.cross_source.to_json(self.top)
        if not self.origins_known:
            cross = {**dict.fromkeys(cross), "top": []}
        return {
            "pages": len(self.all.ranked),
            "sibling_edges": self.basis.keep(self.sibling_edges),
            "unknown_edges": self.unknown_edges,
            "unresolved_cross_source_edges": self.unresolved_edges,
            "all": self.all.to_json(self.top),
            "cross_source": cross,
            "pages_without_origin": self.pages_without_origin,
            "in_degrees": self.in_degrees,
            "edge_list": self.edge_list,
        }


def measure_indegree(vault: Vault, top: int) -> Indegree:
    ids = [vault.page_id(page.path) for page in vault.pages]
    origins = origins_by_number(vault)
    edges = [
        (source, target, edge_kind(origins[source], origins[target])) for source, target in sorted(page_edges(vault))
    ]
    kinds = Counter(kind for _, _, kind in edges)
    crossing = [(source, target) for source, target, kind in edges if kind == CROSS_SOURCE]
    is_unresolved = [any(origin.kind == UNRESOLVED for origin in page) for page in origins]

    def degrees(targets: list[int]) -> Degrees:
        counts = Counter(targets)
        return Degrees(sorted(((page, counts[n]) for n, page in enumerate(ids)), key=lambda row: (-row[1], row[0])))

    return Indegree(
        top=top,
        all=degrees([target for _, target, _ in edges]),
        cross_source=degrees([target for _, target in crossing]),
        sibling_edges=kinds[SIBLING],
        unknown_edges=kinds[UNKNOWN],
        unresolved_edges=sum(is_unresolved[source] or is_unresolved[target] for source, target in crossing),
        pages_without_origin=[page for page, found in zip(ids, origins) if not found],
        edge_list=[(ids[source], ids[target], kind) for source, target, kind in edges],
    )


def _show(result: Indegree, text: Text) -> None:
    edges, crossing = result.all.edges, result.cross_source.edges
    basis = result.basis

    def of_classed(number: int) -> str:
        return part_of(basis.keep(number), result.classed, basis.why_not or "no edges")

    text.figures(
        [
            ("edges", figure(edges)),
            ("  sibling", basis.state(of_classed(result.sibling_edges))),
            ("  cross-source", basis.state(of_classed(crossing))),
            (
                "    on an unresolved origin",
                part_of(basis.keep(result.unresolved_edges), crossing, "no cross-source edges" * basis.holds),
            ),
            ("  unknown", part_of(result.unknown_edges, edges, "no edges")),
        ]
    )
    labels = ["peak in-degree", "top-5 share", "top-10 share", "no incoming edge", "Gini"]
    cross = _column(result.cross_source) if result.origins_known else ["n/a"] * len(labels)
    text.table(["", "all edges", "cross-source"], zip(labels, _column(result.all), cross))
    lists = [("Strongest, all edges", result.all), ("Strongest, cross-source", result.cross_source)]
    for title, degrees in lists[: 1 + basis.holds]:
        text.worst(title, ["in", "page"], degrees.linked, lambda row: [row[1], row[0]], result.top)
    if text.verbose:
        text.worst("No incoming edge", [""], result.all.no_incoming, lambda page: [page])
        text.worst("No origin", [""], result.pages_without_origin, lambda page: [page])


def _column(degrees: Degrees) -> list[str]:
    shares = [percent(degrees.share_of_top(5)), percent(degrees.share_of_top(10))]
    return [
        figure(degrees.peak),
        *shares,
        part_of(len(degrees.no_incoming), len(degrees.ranked)),
        figure(degrees.gini, 3),
    ]


def _tables(result: Indegree) -> Iterator[Table]:
    known = result.origins_known
    rows = ([page, every, cross if known else None] for page, every, cross in result.in_degrees)
    yield table("Pages, the most linked first", "in_degrees", ["page", "linked from", "from other notes' pages"], rows)


def _charts(result: Indegree) -> Iterator[Chart]:
    series = [("from any page", "blue")]
    if result.origins_known:
        series.append(("from pages of other notes", "pale"))

    def bar(label: str, values: list[int]) -> Bar:
        return Bar(label, values[: len(series)], " → ".join(map(figure, values[: len(series)])))

    def by_band(degrees: Degrees) -> Counter[int]:
        return Counter(min(degree.bit_length(), len(_DEGREE_BANDS) - 1) for _, degree in degrees.ranked)

    strongest = [bar(shorten(page, 60), [every, cross]) for page, every, cross in result.in_degrees[:8] if every]
    yield Chart("Links to the most linked pages", series, strongest)
    every, cross = by_band(result.all), by_band(result.cross_source)
    bands = [bar(label, [every[band], cross[band]]) for band, label in enumerate(_DEGREE_BANDS[: max(every) + 1])]
    yield Chart("Pages, by how many pages link to them", series, bands, is_public=True)


@question("hubs", "Do links reach beyond one source?", tables=_tables, charts=_charts, rank=30)
def _question(result: Indegree) -> Answer:
    """Several links from one page to another count once. Compilers link the pages of one note by rule, which makes
    a page look more central than it is.
    """
    if not result.all.edges:
        return Answer.unknown("no page links to another")
    most = f"the most linked page is linked from {count(result.all.peak, 'page')}"
    if not result.origins_known:
        why_not = f"how many links stay within one source is not known: {result.basis.why_not}"
        return Answer(figure(result.all.peak), "pages", "link to the most linked page", most, why_not)
    reading = most
    if 0 < result.cross_source.peak < result.all.peak:
        reading += f"; counting only pages with other sources, the most is {result.cross_source.peak:,}"
    is_doubtful = 2 * result.unresolved_edges > result.cross_source.edges
    doubt = Basis(f"and perhaps {result.unresolved_edges:,} more whose sources lead to no note" if is_doubtful else "")
    one, several = "distinct link between pages", "distinct links between pages"
    claim = "stay[s|] among pages from the same source"
    answer = Answer.of_share(result.sibling_edges, result.classed, one, claim, reading, several)
    left_out = result.basis.in_other_words(f"leaving out {result.unknown_edges:,} whose sources are not known")
    return answer.resting_on(doubt).resting_on(left_out)


PROBE = Probe(
    measure=measure_indegree,
    show=_show,
    settings=[Setting("--top", whole_number(0), 10, "pages to list", changes_a_number=False)],
    questions=[_question],
    headlines={"edges": "all.edges", "cross_source_edges": "cross_source.edges", "no_incoming": "all.no_incoming"},
)
