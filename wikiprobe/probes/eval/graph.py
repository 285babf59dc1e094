"""The health of the link graph: who is linked to, what hangs together, and what is wanted but absent."""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.probes.lint.context import Wiki
from wikiprobe.stats import share
from wikiprobe.vault.links import target_name

_HUBS = 5


class Hub(NamedTuple):
    file: str
    indegree: int
    outdegree: int


@dataclass(frozen=True)
class GraphHealth:
    pages: int
    edges: int
    unreferenced: list[str]
    components: list[list[str]]  # the largest first
    hubs: list[Hub]
    dangling: dict[str, list[str]]  # dead name -> the pages that link to it; the most wanted first

    def to_json(self) -> dict[str, Any]:
        return {
            "pages": self.pages,
            "edges": self.edges,
            "unreferenced": len(self.unreferenced),
            "components": len(self.components),
            "largest_component": len(self.components[0]) if self.components else 0,
            "mean_indegree": share(self.edges, self.pages),
            "dangling": len(self.dangling),
            "hubs": [hub._asdict() for hub in self.hubs],
            "unreferenced_pages": self.unreferenced,
            "islands": self.components[1:],
            "dangling_targets": [
                {"name": name, "pages": len(pages), "first": pages[0]} for name, pages in self.dangling.items()
            ],
        }


def measure_graph(wiki: Wiki) -> GraphHealth:
    """An edge is an ordered pair of different pages."""
    incoming: dict[str, list[str]] = {page.path: [] for page in wiki.pages}
    outgoing: dict[str, list[str]] = {}
    for page, reached in wiki.links.reached.items():
        outgoing[page] = [path for path in reached if path in incoming and path != page]
        for path in outgoing[page]:
            incoming[path].append(page)
    hubs = heapq.nlargest(_HUBS, incoming, key=lambda path: len(incoming[path]) + len(outgoing[path]))
    return GraphHealth(
        pages=len(incoming),
        edges=sum(map(len, outgoing.values())),
        unreferenced=[path for path, linkers in incoming.items() if not linkers],
        components=_components(incoming, outgoing),
        hubs=[Hub(path, len(incoming[path]), len(outgoing[path])) for path in hubs if incoming[path] or outgoing[path]],
        dangling=_dangling(wiki),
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


def _dangling(wiki: Wiki) -> dict[str, list[str]]:
    names = {target: target_name(target) for target in {target for _, _, target in wiki.links.dead}}
    pages: dict[str, list[str]] = {}
    for name, page in dict.fromkeys([(names[target], file) for file, _, target in wiki.links.dead]):
        pages.setdefault(name, []).append(page)
    return dict(sorted(pages.items(), key=lambda item: (-len(item[1]), item[0])))
