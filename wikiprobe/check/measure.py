"""Run every check on a change."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from wikiprobe.check.broken import new_lint_findings
from wikiprobe.check.change import Change
from wikiprobe.check.claims import Claims, dropped_from_new_notes
from wikiprobe.check.finding import Finding
from wikiprobe.check.links import closed_in_obsidian
from wikiprobe.check.records import changed_notes, rewritten_logs
from wikiprobe.check.removed import lost_fields, removed_text
from wikiprobe.framework.accepted import Accepted
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.review.outcome import Outcome
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout.model import NAVIGATION, PAGE, SOURCE_PAGE
from wikiprobe.vault.sides import Sides


@dataclass(frozen=True)
class Check:
    change: Change
    findings: list[Finding]  # The faults come first.
    accepted: int
    unchecked: list[Unchecked]  # Each bears on `leads`, and on `faults` too if it could hide one.
    warnings: list[str]
    review: Outcome | None = None
    minor: int = 0  # So many minor findings are left out.

    def count(self, level: str) -> int:
        return sum(finding.level == level for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {
            "changed": self.change.to_json(),
            "faults": self.count(FAULT),
            "leads": self.count(LEAD),
            "findings": [finding.to_json() for finding in self.findings],
            "accepted": self.accepted,
            "minor": self.minor,
            "unchecked": [one.what for one in self.unchecked],
            "review": self.review and self.review.to_json(),
        }


def measure_change(sides: Sides, ignore: Collection[str] = ()) -> Check:
    change, settings = Change(sides.before, sides.after), sides.after.settings
    immutable = settings.immutable if settings else ()
    claims = Claims(change)
    findings = [
        *claims.findings(),
        *dropped_from_new_notes(change),
        *new_lint_findings(change, ignore),
        *closed_in_obsidian(change),
        *changed_notes(change, immutable),
        *rewritten_logs(change, immutable),
        *removed_text(change, claims.unfounded),
        *lost_fields(change),
    ]
    unchecked = [*_out_of_sight(sides), *claims.unchecked()]
    return with_findings(Check(change, [], 0, unchecked, list(_layout_changes(sides))), findings, ignore)


def with_findings(result: Check, findings: list[Finding], ignore: Collection[str]) -> Check:
    """Add these to a result, less those that the owner ignores or has accepted."""
    accepted = Accepted(result.change.after.settings)
    wanted = [one for one in findings if one.kind not in ignore]
    kept = [one for one in wanted if not accepted.covers(one.kind, one.file, one.subject)]
    ordered = sorted(result.findings + kept, key=lambda one: (one.level != FAULT, one.file, one.line))
    return replace(result, findings=ordered, accepted=result.accepted + len(wanted) - len(kept))


def _out_of_sight(sides: Sides) -> Iterator[Unchecked]:
    if paths := list(sides.unversioned):
        yield Unchecked(f"git does not keep {count(len(paths), 'page')}, so no change shows there: {some(paths)}")
    written = (PAGE, SOURCE_PAGE)
    if paths := [
        path for path, (old, new) in sides.recast.items() if old in written and new not in (*written, NAVIGATION)
    ]:
        yield Unchecked(f"{count(len(paths), 'page')} would no longer be read as part of the wiki: {some(paths)}")


def _layout_changes(sides: Sides) -> Iterator[str]:
    by_roles = index_by((f"from {old} to {new}", path) for path, (old, new) in sides.recast.items())
    if moves := [f"{count(len(paths), 'file')} {roles} ({some(paths, 2)})" for roles, paths in by_roles.items()]:
        yield (
            f"this change alters the layout: {'; '.join(moves)}. Both sides were read with the new one, "
            "which `wikiprobe layout` shows and can pin"
        )
