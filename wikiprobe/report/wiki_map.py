"""The map of a wiki: its pages in circles, one for each main source, and the links between them."""

from __future__ import annotations

import math
import re
from collections import Counter
from typing import NamedTuple
from unicodedata import east_asian_width

from wikiprobe.probes.indegree import Indegree
from wikiprobe.report.packing import Point, pack, sunflower
from wikiprobe.text.names import last_segment, without_md
from wikiprobe.text.paths import folder_of
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.links.edges import CROSS_SOURCE, SIBLING, UNKNOWN, origins_by_number
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.origins import UNRESOLVED

# Beyond either limit the map shows sources instead of pages, which keeps it legible and the file small.
_MOST_PAGES, _MOST_LINKS = 2_000, 20_000
_MOST_GROUPS, _MOST_TIES = 150, 300
_MOST_WIDTH, _MOST_HEIGHT, _MARGIN = 1040, 680, 20 + 20j
_LARGEST_SCALE = 26  # It stops a wiki of three pages from filling the screen.
_RIM, _GAP = 0.45, 0.5  # A page has a disc of radius 1 to itself.
_SMALLEST_NAMED, _LETTER_WIDTH = 36, 6.5  # pixels
_NAMELESS = re.compile(r"/(?:readme|index)(?:\.\w+)?$|/$", re.I)  # Its folder says more.
_OPENING_DATE = re.compile(r"^[\d_ -]{8,}")
_Edge = tuple[int, int, str]


class Group(NamedTuple):
    name: str
    has_source: bool  # The pages without a source are grouped by their folder.
    pages: list[int]

    @property
    def title(self) -> str:
        return self.name if self.has_source else f"no known source, in {self.name or '.'}/"


class Circle(NamedTuple):
    group: Group
    at: Point
    radius: float
    links: Counter[str]  # Those that start in it, by their kind.

    @property
    def label(self) -> str:
        """Give as much of its name as fits above it. A small circle has none."""
        if self.radius < _SMALLEST_NAMED:
            return ""
        path = _NAMELESS.sub("", self.group.name) if self.group.has_source else "no known source"
        name = without_md(last_segment(path))
        name = _OPENING_DATE.sub("", name) or name
        letter_width = 2 * _LETTER_WIDTH if "W" in map(east_asian_width, name) else _LETTER_WIDTH
        return shorten(name, round(2.4 * self.radius / letter_width))


class Dot(NamedTuple):
    page: str
    at: Point
    radius: float
    links_in: int
    links_out: int


class Line(NamedTuple):
    kind: str
    ends: tuple[int, int]  # These are numbers of dots, or of circles where there are no dots.
    path: str
    links: int


class WikiMap(NamedTuple):
    size: Point
    circles: list[Circle]
    dots: list[Dot]  # There are none in a summary.
    lines: list[Line]
    links: dict[str, int]  # By their kind. These and the figures below are of the whole wiki, also in a summary.
    why_not: str | None  # It says why no link has a kind.
    pages: int
    no_links_in: int
    no_links_out: int


def draw_map(vault: Vault, graph: Indegree) -> WikiMap:
    names = [vault.page_id(page.path) for page in vault.pages]
    number_of, is_known = {name: number for number, name in enumerate(names)}, graph.origins_known
    edges = [(number_of[a], number_of[b], kind if is_known else UNKNOWN) for a, b, kind in graph.edge_list]
    is_summary = len(names) > _MOST_PAGES or len(edges) > _MOST_LINKS
    groups = _groups(vault)[: _MOST_GROUPS if is_summary else None]
    group_of = {page: number for number, group in enumerate(groups) for page in group.pages}
    between = [(group_of[a], group_of[b], kind) for a, b, kind in edges if a in group_of and b in group_of]
    between = [(a, b, kind) for a, b, kind in between if a != b]
    starting: list[Counter[str]] = [Counter() for _ in groups]
    for a, _, kind in edges:
        if a in group_of:
            starting[group_of[a]][kind] += 1

    radii = [math.sqrt(len(group.pages)) + _RIM * (len(group.pages) > 1) for group in groups]
    centres, scale, size = _fit(pack([radius + _GAP for radius in radii], [(a, b) for a, b, _ in between]), radii)
    circles = list(map(Circle, groups, centres, [radius * scale for radius in radii], starting))
    if is_summary:
        dots, lines = [], _lines([edge for edge in between if edge[2] == CROSS_SOURCE], centres)[:_MOST_TIES]
    else:
        dots = _dots(names, edges, circles, scale)
        lines = _lines(edges, [dot.at for dot in dots])
    kinds = Counter(kind for _, _, kind in edges)
    return WikiMap(
        size=size,
        circles=circles,
        dots=dots,
        lines=lines,
        links={kind: kinds[kind] for kind in (SIBLING, CROSS_SOURCE, UNKNOWN)},
        why_not=graph.basis.why_not,
        pages=len(names),
        no_links_in=len(graph.all.no_incoming),
        no_links_out=len(names) - len({a for a, _, _ in edges}),
    )


def _groups(vault: Vault) -> list[Group]:
    """List the largest group first. A page's main source is the one that it shares with most other pages."""
    origins = origins_by_number(vault)
    shared = Counter(origin for own in origins for origin in own)
    members: dict[tuple[str, bool], list[int]] = {}
    for number, (page, own) in enumerate(zip(vault.pages, origins)):
        main = min(own, key=lambda origin: (-shared[origin], origin.kind == UNRESOLVED, origin), default=None)
        members.setdefault((main.name, True) if main else (folder_of(page.path), False), []).append(number)
    return sorted((Group(*key, pages) for key, pages in members.items()), key=lambda group: -len(group.pages))


def _fit(centres: list[Point], radii: list[float]) -> tuple[list[Point], float, Point]:
    """Give the centres in pixels, the pixels to a unit, and the picture's size."""
    across = [at.real + side * radius for at, radius in zip(centres, radii) for side in (-1, 1)]
    down = [at.imag + side * radius for at, radius in zip(centres, radii) for side in (-1, 1)]
    corner = complex(min(across), min(down))
    size = complex(max(across), max(down)) - corner
    scale = min(_MOST_WIDTH / size.real, _MOST_HEIGHT / size.imag, _LARGEST_SCALE)
    return [(at - corner) * scale + _MARGIN for at in centres], scale, size * scale + 2 * _MARGIN


def _dots(names: list[str], edges: list[_Edge], circles: list[Circle], scale: float) -> list[Dot]:
    """The most linked pages of a circle stand in its middle."""
    links_in, links_out = Counter(b for _, b, _ in edges), Counter(a for a, _, _ in edges)
    most, dots = max(links_in.values(), default=1), {}
    for circle in circles:
        pages = sorted(circle.group.pages, key=lambda page: -links_in[page])
        for page, point in zip(pages, sunflower(len(pages))):
            radius = min(0.42 * scale, 5) * (1 + math.sqrt(links_in[page] / most))
            dots[page] = Dot(names[page], circle.at + scale * point, radius, links_in[page], links_out[page])
    return [dots[page] for page in range(len(names))]


def _lines(edges: list[_Edge], points: list[Point]) -> list[Line]:
    """Give one line for both directions, the strongest first. It bends, so as not to seem to end at dots on its way."""
    lines = []
    for (a, b, kind), links in Counter((min(a, b), max(a, b), kind) for a, b, kind in edges).most_common():
        bend = (points[a] + points[b]) / 2 + (points[b] - points[a]) * 0.12j
        start, middle, end = (f"{point.real:.0f} {point.imag:.0f}" for point in (points[a], bend, points[b]))
        lines.append(Line(kind, (a, b), f"M{start}Q{middle} {end}", links))
    return lines
