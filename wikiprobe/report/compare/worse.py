"""The surviving pages that lost much of their text, gained damage, or gained sentences that their notes do not back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikiprobe.probes.lint.damage_rules import fenced_page, repeated_text, stray_frontmatter
from wikiprobe.probes.lint.leftover_rules import leaked_reasoning, placeholder_text
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.report.conditions import Condition, Lines
from wikiprobe.report.page_map import PageMap
from wikiprobe.report.snapshot import Build
from wikiprobe.text.phrases import count, inflected, percent, shorten, some
from wikiprobe.text.terms import is_reworded

SHRUNK, DAMAGED, UNSUPPORTED = WAYS = ("shrunk", "damaged", "unsupported")
_MENDED_BY_DELETING = {rule.id for rule in (repeated_text, stray_frontmatter, leaked_reasoning, placeholder_text)}
_MUCH = 0.3
_FEWEST_CHARACTERS = 50


class Worse(NamedTuple):
    way: str
    file: str  # and line: in the new build
    line: int
    what: str


def find_worse(
    old: Sequence[Condition], new: Sequence[Condition], builds: tuple[Build, Build], pages: PageMap
) -> list[Worse]:
    found = []
    for number, before in enumerate(old):
        if (heir := pages.successors.get(number)) is not None:
            then, now = builds[0].pages[number], builds[1].pages[heir]
            # A page with its old text and sources has gained nothing, even if a note or our own code has changed.
            if then.digest == now.digest and [one.entry for one in then.origins] == [one.entry for one in now.origins]:
                before = before._replace(doubts=None)
            found += [Worse(way, builds[1].files[heir], line, what) for way, line, what in _changes(before, new[heir])]
    return sorted(found, key=lambda worse: WAYS.index(worse.way))


def _changes(before: Condition, after: Condition) -> Iterator[tuple[str, int, str]]:
    """Mending damage deletes text, or brings text to light that was there before."""
    lost = before.size - after.size
    mended = {rule for _, rule in _gained(after.damage, before.damage)}
    if lost >= max(_MUCH * before.size, _FEWEST_CHARACTERS) and mended.isdisjoint(_MENDED_BY_DELETING):
        yield (
            SHRUNK,
            1,
            f"lost {percent(lost / before.size)} of its text: {after.size:,} characters of {before.size:,} are left",
        )
    if damage := _gained(before.damage, after.damage):
        rules = dict.fromkeys(rule for _, rule in damage)
        kinds = [inflected(RULES[rule].label, 2) if rule in RULES else rule for rule in rules]
        yield DAMAGED, damage[0][0], f"is now among the {some(kinds)}"
    if fenced_page.id not in mended and (doubts := _gained(before.doubts, after.doubts)):
        lines, examples = {line for line, _ in doubts}, some([f'"{shorten(text, 40)}"' for _, text in doubts])
        yield UNSUPPORTED, min(lines), f"gained what its notes do not hold, on {count(len(lines), 'line')}: {examples}"


def _gained(before: Lines | None, after: Lines | None) -> Lines:
    if before is None or after is None:
        return []
    known = {text for _, text in before}
    gone = known.difference(text for _, text in after)
    return [(line, text) for line, text in after if not (text in known or any(is_reworded(text, old) for old in gone))]
