"""The charts under each answer, from its probe's JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Callable

from wikiprobe.framework.evidence import Bar, Chart
from wikiprobe.output.json_text import Json
from wikiprobe.text.phrases import count, figure, percent, shorten

_DEGREE_BANDS = ("0", "1", "2–3", "4–7", "8–15", "16–31", "32–63", "64 or more")
_FIFTHS = ("first fifth", "second", "third", "fourth", "last fifth")


def _counts(title: str, counts: Mapping[str, int], colours: tuple[str, ...]) -> Chart:
    total = sum(counts.values())
    bars = [
        Bar(label.replace("_", " "), [number], f"{number:,} ({percent(number / total)})", colour)
        for (label, number), colour in zip(counts.items(), colours)
        if total
    ]
    return Chart(title, [("count", "blue")], bars)


def _links(rebuild: Json) -> Iterator[Chart]:
    statuses = {
        "exact": rebuild["links"] - rebuild["dead"] - rebuild["loose_links"],
        "loose": rebuild["loose_links"],
        "near": rebuild["dead_near"],
        "missing": rebuild["dead_missing"],
    }
    yield _counts("Links by status", statuses, ("teal", "blue", "amber", "red"))
    zones = {"Related sections": (rebuild["dead_related"], rebuild["related_total"])}
    zones["prose"] = (rebuild["dead_prose"], rebuild["links"] - rebuild["related_total"])
    bars = [
        Bar(zone, [total - dead, dead], f"{dead:,} of {total:,} dead") for zone, (dead, total) in zones.items() if total
    ]
    yield Chart("By where they stand", [("live", "teal"), ("dead", "red")], bars, stacked=True)


def _hubs(indegree: Json) -> Iterator[Chart]:
    series = [("all edges", "blue"), ("cross-source edges only", "amber")]
    if indegree["cross_source"]["peak"] is None:
        del series[1]

    def bar(label: str, values: list[int]) -> Bar:
        return Bar(label, values[: len(series)], " → ".join(map(figure, values[: len(series)])))

    ranked = indegree["in_degrees"]
    strongest = [bar(shorten(page, 60), degrees) for page, *degrees in ranked[:8] if degrees[0]]
    yield Chart("In-degree of the strongest pages", series, strongest, names_pages=True)
    last = len(_DEGREE_BANDS) - 1
    every, cross = (Counter(min(row[column].bit_length(), last) for row in ranked) for column in (1, 2))
    bands = [bar(label, [every[band], cross[band]]) for band, label in enumerate(_DEGREE_BANDS[: max(every) + 1])]
    yield Chart("Pages by in-degree", series, bands)


def _yield(graph: Json) -> Iterator[Chart]:
    searched = graph["edge_level"]["neither"] is not None
    groups = {"the graph's edges": {**graph["edge_level"], "pairs": graph["edges"]}, "sibling": graph["sibling"]}
    groups.update({"cross-source": graph["cross_source"], "random pairs": graph["random_pairs"]})
    bars = []
    for label, found in groups.items():
        if pairs := found["pairs"]:
            both, by_text, by_vectors = found["both"] or 0, found["cooccurrence"] or 0, found["knn"]
            values = [by_text - both, both, by_vectors - both, pairs - by_text - by_vectors + both]
            caption = f"{percent(values[-1] / pairs)} of {pairs:,} new"
            bars.append(Bar(label, values if searched else values[2:], caption))
    series = [("full text only", "blue"), ("both", "violet"), ("TF-IDF only", "teal"), ("neither", "amber")]
    series = series if searched else [("TF-IDF", "teal"), ("not found", "amber")]
    yield Chart("Edges by the cheap layer that finds them too", series, bars, stacked=True)


def _specifics(claim: Json) -> Iterator[Chart]:
    scores = {"the page's own notes": claim["score"], "other notes (control)": claim["control_score"]}
    bars = [
        Bar(label, [score, 100 - score], percent(score / 100)) for label, score in scores.items() if score is not None
    ]
    yield Chart("Specifics found", [("found", "teal"), ("not found", "grey")], bars, stacked=True)


def _quotes(claim: Json) -> Iterator[Chart]:
    checked = {verdict: number for verdict, number in claim["quotes"].items() if verdict != "unchecked"}
    yield _counts("Checked quotes by verdict", checked, ("teal", "blue", "amber", "red"))
    yield _counts("Verbatim quotes by position in their note", dict(zip(_FIFTHS, claim["position"])), ("blue",) * 5)


def _related(related: Json) -> Iterator[Chart]:
    bars = [
        Bar(
            f"{bucket} {'origin' if bucket == '1' else 'origins'}",
            [row["mean"]],
            f"{figure(row['mean'])} on {count(row['pages'], 'page')}",
        )
        for bucket, row in related["curve"].items()
        if row["pages"]
    ]
    yield Chart("Mean Related entries a page, by its number of origins", [("mean", "blue")], bars)


def _health(health: Json) -> Iterator[Chart]:
    yield _counts("Pages by health", health["tiers"], ("teal", "blue", "amber", "red"))


CHARTS: dict[str, Callable[[Json], Iterator[Chart]]] = {
    "links": _links,
    "hubs": _hubs,
    "yield": _yield,
    "specifics": _specifics,
    "quotes": _quotes,
    "related": _related,
    "health": _health,
}
