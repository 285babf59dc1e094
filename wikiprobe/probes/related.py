"""How do Related lists grow with a page's sources?

An entry is a list item with a link in a Related section (in a section with no list, each link). Pages are
bucketed by their number of origins. Bucket 1 is the control: no merge has touched it. The cap applies to one
section, so the sections over it are counted too. The order check asks whether a list runs from the most
shared origins to the fewest; read it against chance, which is 100 % for a list that is all ties.

It cannot tell which entries a cap should keep.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe import __version__
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import Basis, pages_with_origins
from wikiprobe.framework.evidence import Bar, Chart, Table, table
from wikiprobe.framework.flags import Setting, whole_number
from wikiprobe.framework.probe import Probe
from wikiprobe.output.text import Text
from wikiprobe.stats import mean, median, share
from wikiprobe.text.phrases import count, figure, part_of, percent, some
from wikiprobe.vault.links.reader import Link, related_sections
from wikiprobe.vault.model import Vault

BUCKETS = ("0", "1", "2", "3", "4", "5-7", ">=8")
LENGTHS = ("2", "3", "4", "5-7", ">=8")
_NO_SECTIONS = "no Related section has a link; name their heading with --related"


def bucket_of(number: int) -> str:
    return str(number) if number < 5 else "5-7" if number < 8 else ">=8"


class Order(NamedTuple):
    length: int  # bare entries
    kept: bool  # shared origins never rise down the list
    alphabetical: bool
    chance: float
    all_ties: bool


class RelatedSection(NamedTuple):
    file: str
    line: int  # of its first entry
    entries: int
    order: Order | None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"


class PageEntries(NamedTuple):
    file: str
    origins: int
    entries: int


class Bucket(NamedTuple):
    """The entries a page, among the pages with so many origins."""

    pages: int
    mean: float | None
    median: float | None
    max: int | None
    at_cap_share: float | None
    distribution: dict[str, int]  # entries -> pages


class OrderShares(NamedTuple):
    sections: int
    kept_share: float | None
    alphabetical_share: float | None
    chance_share: float | None
    all_ties: int


@dataclass(frozen=True)
class Related:
    cap: int
    pages: list[PageEntries]
    sections: list[RelatedSection]
    traced: Basis  # the order goes by the origins that two pages share

    @property
    def over_cap(self) -> list[RelatedSection]:
        """The longest section comes first."""
        return sorted((s for s in self.sections if s.entries > self.cap), key=lambda section: -section.entries)

    @property
    def pages_over_cap(self) -> int:
        return len({section.file for section in self.over_cap})

    @property
    def orders(self) -> list[Order]:
        return [section.order for section in self.sections if section.order]

    @property
    def warnings(self) -> list[str]:
        return [] if self.sections else [_NO_SECTIONS]

    def curve(self) -> dict[str, Bucket]:
        grouped: dict[str, list[int]] = {bucket: [] for bucket in BUCKETS}
        for page in self.pages:
            grouped[bucket_of(page.origins)].append(page.entries)
        return {
            bucket: Bucket(
                pages=len(lengths),
                mean=mean(lengths),
                median=median(lengths),
                max=max(lengths, default=None),
                at_cap_share=share(sum(length >= self.cap for length in lengths), len(lengths)),
                distribution={str(length): pages for length, pages in sorted(Counter(lengths).items())},
            )
            for bucket, lengths in grouped.items()
        }

    def order_by_length(self) -> dict[str, OrderShares]:
        grouped: dict[str, list[Order]] = {length: [] for length in LENGTHS}
        for order in self.orders:
            grouped[bucket_of(order.length)].append(order)
        return {
            length: OrderShares(
                sections=len(orders),
                kept_share=self.traced.keep(mean([order.kept for order in orders])),
                alphabetical_share=mean([order.alphabetical for order in orders]),
                chance_share=self.traced.keep(mean([order.chance for order in orders])),
                all_ties=sum(order.all_ties for order in orders),
            )
            for length, orders in grouped.items()
        }

    def to_json(self) -> dict[str, Any]:
        orders = self.orders
        return {
            "version": __version__,
            "cap": self.cap,
            "pages": len(self.pages),
            "sections": len(self.sections),
            "over_cap": len(self.over_cap),
            "pages_over_cap": self.pages_over_cap,
            "order_sections": len(orders),
            "order_kept": self.traced.keep(sum(order.kept for order in orders)),
            "order_chance": self.traced.keep(sum(order.chance for order in orders)),
            "order_all_ties": sum(order.all_ties for order in orders),
            "order_by_length": {length: row._asdict() for length, row in self.order_by_length().items()},
            "curve": {bucket: row._asdict() for bucket, row in self.curve().items()},
            "page_list": [page._asdict() for page in self.pages],
            "section_list": [
                {"file": file, "line": line, "entries": entries, "order_kept": order.kept if order else None}
                for file, line, entries, order in self.sections
            ],
        }


def measure_related(vault: Vault, cap: int) -> Related:
    origins = vault.origins.of_page
    pages, sections = [], []
    for page in vault.pages:
        own, total = origins[page.path], 0
        for entries in related_sections(page, vault.links(page)):
            total += len(entries)
            bare = [link for link, is_bare in entries if is_bare]
            targets = [link.resolution.path for link in bare]
            shared = [1 if path is None else len(own & origins[path]) if path in origins else 0 for path in targets]
            sections.append(RelatedSection(page.path, entries[0].link.line, len(entries), _order(bare, shared)))
        pages.append(PageEntries(page.path, len(own), total))
    return Related(cap, pages, sections, pages_with_origins(vault))


def _order(links: list[Link], shared: list[int]) -> Order | None:
    if len(links) < 2:
        return None
    # The chance is the product of the ties' factorials ÷ n!. It is built up a factor at a time, as n may be thousands.
    ties: dict[int, int] = {}
    chance = 1.0
    for place, value in enumerate(shared, 1):
        ties[value] = tied = ties.get(value, 0) + 1
        chance *= tied / place
    labels = [link.label.casefold() for link in links]
    return Order(len(links), shared == sorted(shared, reverse=True), labels == sorted(labels), chance, len(ties) == 1)


def _show(result: Related, text: Text) -> None:
    sections, orders = len(result.sections), result.traced.keep(result.orders) or []
    no_order = (result.traced.why_not or "") if result.orders else "no section has two bare entries"
    without = sum(not page.origins for page in result.pages)
    untraced = f", though {count(without, 'page')} could not be traced to a source" if without and orders else ""
    text.figures(
        [
            ("sections over the cap", part_of(len(result.over_cap), sections, _NO_SECTIONS)),
            ("pages it would shorten", part_of(result.pages_over_cap, len(result.pages) if sections else 0)),
            ("sections in order", part_of(sum(order.kept for order in orders), len(orders), no_order) + untraced),
            ("  by chance", part_of(sum(order.chance for order in orders), len(orders))),
            ("  all ties", part_of(sum(order.all_ties for order in orders), len(orders))),
        ]
    )
    if sections:
        _show_tables(result, text)


def _show_tables(result: Related, text: Text) -> None:
    def bucket_row(name: str, bucket: Bucket) -> list[object]:
        steps = [f"{entries}:{pages}" for entries, pages in bucket.distribution.items()]
        spread = some(steps, len(steps) if text.verbose else 7)
        averages = figure(bucket.mean), figure(float(bucket.median or 0))
        return [name, bucket.pages, *averages, bucket.max, percent(bucket.at_cap_share), spread]

    buckets = [bucket_row(name, bucket) for name, bucket in result.curve().items() if bucket.pages]
    text.table(["origins", "pages", "mean", "median", "max", "reach cap", "entries:pages"], buckets, "Entries a page")
    orders = [
        [length, row.sections, *map(percent, (row.kept_share, row.chance_share, row.alphabetical_share)), row.all_ties]
        for length, row in result.order_by_length().items()
        if row.sections
    ]
    text.worst("Order", ["length", "sections", "in order", "chance", "alphabetical", "all ties"], orders, list)
    text.worst(
        "Longest sections", ["entries", "where"], result.over_cap, lambda section: [section.entries, section.where]
    )


def _tables(result: Related) -> Iterator[Table]:
    sections = sorted(result.sections, key=lambda section: -section.entries)
    rows = ([section.where, section.entries] for section in sections)
    yield table("Lists, longest first", "section_list", ["where", "entries"], rows)


def _charts(result: Related) -> Iterator[Chart]:
    bars = [
        Bar(f"{bucket} source{'s' * (bucket != '1')}", [row.mean], f"{figure(row.mean)} on {count(row.pages, 'page')}")
        for bucket, row in result.curve().items()
        if row.mean is not None
    ]
    yield Chart("Mean Related entries a page, by its number of sources", [("mean", "blue")], bars, is_public=True)


@question("related", "Do Related lists stay short?", tables=_tables, charts=_charts, rank=90)
def _question(result: Related) -> Answer:
    """Lists tend to grow as a page is merged from more notes. Pages from one note show how long they start out."""
    if not result.sections:
        return Answer.unknown("no page has a Related list")
    reading = f"the longest has {max(section.entries for section in result.sections):,}"
    too_long = f"[has|have] more than {result.cap} entries"
    return Answer.of_share(len(result.over_cap), len(result.sections), "Related list", too_long, reading)


PROBE = Probe(
    measure=measure_related,
    show=_show,
    settings=[Setting("--cap", whole_number(1), 5, "entries a section")],
    questions=[_question],
    headlines={"over_cap": "over_cap"},
)
