"""Two builds side by side: their headline numbers, and what those hide."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.report.compare.dead_links import FATES, REPAIRED, SAME_PLACE, DeadLink, dead_link_fates
from wikiprobe.report.compare.worse import UNSUPPORTED, WAYS, Worse, find_worse
from wikiprobe.report.conditions import Condition
from wikiprobe.report.losses import KINDS, Loss, find_losses
from wikiprobe.report.page_map import map_pages
from wikiprobe.report.snapshot import Build
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout.settings import SettingsFile

_FROM_THE_NOTES = (
    "claim_score", "verbatim_quotes", "altered_quotes", "absent_quotes", "recorded_share", "neither_share",
    "reached_share", "cooccurrence_share",
)  # fmt: skip


class Side(NamedTuple):
    build: Build
    numbers: Mapping[str, float | None]
    conditions: Sequence[Condition] | None = None
    settings: SettingsFile | None = None  # A saved report has none.


class Metric(NamedTuple):
    old: float | None
    new: float | None

    @property
    def change(self) -> float | None:
        return None if self.old is None or self.new is None else self.new - self.old


class Renamed(NamedTuple):
    old: str
    new: str
    evidence: str


class Removed(NamedTuple):
    file: str
    merged_into: str | None


@dataclass(frozen=True)
class Comparison:
    metrics: dict[str, Metric]
    dead_links: list[DeadLink]
    added: list[str]
    added_stubs: list[str]
    removed: list[Removed]
    renamed: list[Renamed]
    surviving: int  # the renamed pages among them
    losses: list[Loss]
    worse: list[Worse] | None
    warnings: list[str]
    unchecked: list[Unchecked]

    @property
    def fates(self) -> dict[str, int]:
        return count_each(FATES, (link.fate for link in self.dead_links))

    @property
    def retargeted(self) -> int:
        """Count the repairs that nothing but their place ties to the dead link. Any page would have done."""
        return sum((link.fate, link.how) == (REPAIRED, SAME_PLACE) for link in self.dead_links)

    @property
    def lost(self) -> dict[str, int]:
        return count_each(KINDS, (loss.kind for loss in self.losses))

    @property
    def worse_counts(self) -> Mapping[str, int | None]:
        """Count the pages that got worse in any way, and those for each way."""
        if self.worse is None:
            return dict.fromkeys(("pages", *WAYS))
        return {"pages": len({one.file for one in self.worse}), **count_each(WAYS, (one.way for one in self.worse))}

    def to_json(self) -> dict[str, Any]:
        return {
            "metrics": {name: {**metric._asdict(), "change": metric.change} for name, metric in self.metrics.items()},
            "dead_links": self.fates,
            "retargeted": self.retargeted,
            "pages": {
                "added": len(self.added),
                "removed": len(self.removed),
                "renamed": len(self.renamed),
                "surviving": self.surviving,
            },
            "lost": {**self.lost, "cases": [loss._asdict() for loss in self.losses]},
            "worse": {**self.worse_counts, "cases": [one._asdict() for one in self.worse or ()]},
            "dead_link_list": [link._asdict() for link in self.dead_links],
            "added_pages": self.added,
            "added_stubs": self.added_stubs,
            "removed_pages": [page._asdict() for page in self.removed],
            "renamed_pages": [page._asdict() for page in self.renamed],
        }


def compare_builds(before: Side, after: Side) -> Comparison:
    old, new = before.build, after.build
    pages = map_pages(old, new)
    surviving = sum(number in pages.successors for number in range(len(old.pages)))
    warnings = []
    if skipped := sorted(old.skipped | new.skipped):
        warnings.append(f"{count(len(skipped), 'file')} unreadable in one build, so not compared: {some(skipped)}")
    if not surviving:
        warnings.append("the two builds have no page in common: are they of the same wiki?")
    worse = None
    if before.conditions is not None and after.conditions is not None:
        worse = find_worse(before.conditions, after.conditions, (old, new), pages)
    return Comparison(
        metrics={name: Metric(number, after.numbers[name]) for name, number in before.numbers.items()},
        dead_links=dead_link_fates(old, new, pages),
        added=[new.files[number] for number in pages.added],
        added_stubs=[new.files[number] for number in pages.added if number in new.stubs],
        removed=[
            Removed(old.files[number], new.files[pages.merged[number]] if number in pages.merged else None)
            for number in pages.removed
        ],
        renamed=[
            Renamed(old.files[number], new.files[pages.successors[number]], evidence)
            for number, evidence in pages.renamed.items()
        ],
        surviving=surviving,
        losses=find_losses(old, new, pages),
        worse=worse,
        warnings=warnings,
        unchecked=list(_unchecked(before, after, pages.successors)),
    )


def _unchecked(before: Side, after: Side, successors: Mapping[int, int]) -> Iterator[Unchecked]:
    """A page whose sources were not all read may have gained anything."""
    old, new = (
        {number for number, condition in enumerate(side.conditions or ()) if condition.doubts is None}
        for side in (before, after)
    )
    edited = [
        after.build.files[now]
        for then, now in successors.items()
        if before.build.is_page(then) and after.build.is_page(now) and (then in old or now in new)
        if before.build.pages[then].digest != after.build.pages[now].digest
    ]
    if edited:
        what = f"{count(len(edited), 'edited page')} could not be checked against a source: {some(edited, 5)}"
        yield Unchecked(what, ["worse.pages", f"worse.{UNSUPPORTED}"])
    if files := sorted({*(before.build.files[number] for number in old), *(after.build.files[n] for n in new)}):
        what = f"{count(len(files), 'page')} could not be checked against a source: {some(files, 5)}"
        yield Unchecked(what, [f"metrics.{name}" for name in _FROM_THE_NOTES])
