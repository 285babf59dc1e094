"""The health of the link graph: who is linked to, what hangs together, and what is wanted but absent."""

from __future__ import annotations

import heapq
from typing import NamedTuple

from wikiprobe.output.json_text import Json
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.stats import share
from wikiprobe.text.paths import index_by
from wikiprobe.vault.links.edges import page_edges

_HUBS = 5


class Hub(NamedTuple):
    file: str
    indegree: int
    outdegree: int


class DeadName(NamedTuple):
    name: str
    pages: int  # that link to it
    first: str


class GraphHealth(NamedTuple):
    """A history keeps only the head of each list, so the counts stand beside them."""

    pages: int
    edges: int
    unreferenced: int
    components: int
    largest_component: int
    mean_indegree: float | None
    dangling: int
    hubs: list[Hub]
    unreferenced_pages: list[str]
    islands: list[list[str]]  # the components but the largest
    dangling_targets: list[DeadName]  # the most wanted first

    def to_json(self) -> Json:
        hubs, targets = [hub._asdict() for hub in self.hubs], [target._asdict() for target in self.dangling_targets]
        return {**self._asdict(), "hubs": hubs, "dangling_targets": targets}

    @classmethod
    def from_json(cls, data: Json) -> GraphHealth:
        hubs, targets = [Hub(**hub) for hub in data["hubs"]], [DeadName(**one) for one in data["dangling_targets"]]
        return cls(**{**data, "hubs": hubs, "dangling_targets": targets})


def measure_graph(context: LintContext) -> GraphHealth:
    """An edge is an ordered pair of different pages."""
    incoming: dict[str, list[str]] = {page.path: [] for page in context.pages}
    outgoing: dict[str, list[str]] = {path: [] for path in incoming}
    paths = list(context.vault.page_at)
    for source, target in ((paths[one], paths[other]) for one, other in page_edges(context.vault)):
        if source in incoming and target in incoming:
            outgoing[source].append(target)
            incoming[target].append(source)
    edges = sum(map(len, outgoing.values()))
    hubs = heapq.nlargest(_HUBS, incoming, key=lambda path: len(incoming[path]) + len(outgoing[path]))
    linked = set() if context.vault.compiler.has_project else context.linked_pages  # llmwiki counts only pages' links.
    unreferenced = [path for path, linkers in incoming.items() if not linkers and path not in linked]
    components, dead_names = _components(incoming, outgoing), _dead_names(context)
    return GraphHealth(
        pages=len(incoming),
        edges=edges,
        unreferenced=len(unreferenced),
        components=len(components),
        largest_component=len(components[0]) if components else 0,
        mean_indegree=share(edges, len(incoming)),
        dangling=len(dead_names),
        hubs=[Hub(path, len(incoming[path]), len(outgoing[path])) for path in hubs if incoming[path] or outgoing[path]],
        unreferenced_pages=unreferenced,
        islands=components[1:],
        dangling_targets=dead_names,
    )


def _components(incoming: dict[str, list[str]], outgoing: dict[str, list[str]]) -> list[list[str]]:
    unseen, components = set(incoming), []
    for start in incoming:
        if start in unseen:
            unseen.remove(start)
            component = [start]
            for path in component:
                neighbours = unseen.intersection(incoming[path] + outgoing[path])
                unseen -= neighbours
                component += neighbours
            components.append(sorted(component))
    return sorted(components, key=lambda component: -len(component))


def _dead_names(context: LintContext) -> list[DeadName]:
    linkers = index_by((link.name, link.file) for page in context.pages for link in context.dead_links(page))
    found = [DeadName(name, len(pages), pages[0]) for name, pages in linkers.items()]
    return sorted(found, key=lambda target: (-target.pages, target.name))
