"""What became of each dead link: repaired, only given a stub, removed, or still dead. And which ones are new."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Callable, NamedTuple

from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.report.page_map import PageMap
from wikiprobe.report.snapshot import Build, LinkRow
from wikiprobe.text.names import skeleton, stem_of
from wikiprobe.vault.links.reader import target_name

REPAIRED, STUBBED, REMOVED, UNCHANGED, NEW = FATES = ("repaired", "stubbed", "removed", "unchanged", "new")
SAME_PLACE = "same place"
_CLOSE_SPELLING = 0.8
_MOST_SPELLINGS = 30  # on a page that gained more links than this, a close spelling is as likely chance

_Keys = Callable[[int], Iterable[Hashable]]


class DeadLink(NamedTuple):
    fate: str
    file: str  # in the old build for a removed link, else in the new
    line: int
    target: str  # as it was written while dead
    opens: str | None
    how: str


def dead_link_fates(old: Build, new: Build, pages: PageMap) -> list[DeadLink]:
    found: list[DeadLink] = []
    for before in range(len(old.pages)):
        if before in pages.successors:
            found += _PageLinks(old, new, before, pages.successors).fates()
    for build, numbers, fate, how in (
        (old, pages.removed, REMOVED, "page removed"),
        (new, pages.added, NEW, "new page"),
    ):
        for number in numbers:
            dead = [link for link in _counted(build, number) if link.opens < 0]
            found += [DeadLink(fate, build.files[number], link.line, link.target, None, how) for link in dead]
    return sorted(found, key=lambda link: (FATES.index(link.fate), link.file, link.line, link.target))


def _counted(build: Build, number: int) -> list[LinkRow]:
    return [link for link in build.pages[number].links if link.zone != MENTIONS]


class _PageLinks:
    """Pairs the links of one page before and after, one to one.

    The links that the page had anyway are paired first. So only a live link that it gained can repair a dead one,
    and deleting `[[entities/tea]]` from beside `[[concepts/tea]]` repairs nothing.
    """

    def __init__(self, old: Build, new: Build, number: int, successors: dict[int, int]) -> None:
        self._new, self._successors = new, successors
        self._files = old.files[number], new.files[successors[number]]
        self._same_text = old.pages[number].digest == new.pages[successors[number]].digest
        self._before, self._after = _counted(old, number), _counted(new, successors[number])
        self._pairs: dict[int, tuple[int, str]] = {}  # old link -> new link, and how they were paired
        self._free = dict.fromkeys(range(len(self._after)))

    def fates(self) -> Iterator[DeadLink]:
        if all(link.opens >= 0 for link in (*self._before, *self._after)):
            return
        self._pair_the_unchanged()
        if self._free and self._unpaired_dead():
            self._pair_the_rewritten()
        old_file, file = self._files
        for number, link in enumerate(self._before):
            if number in self._pairs:
                after, how = self._after[self._pairs[number][0]], self._pairs[number][1]
                if after.opens < 0:
                    fate, how = (UNCHANGED, "") if link.opens < 0 else (NEW, "was live")
                    yield DeadLink(fate, file, after.line, after.target, None, how)
                elif link.opens < 0:
                    fate = STUBBED if after.opens in self._new.stubs else REPAIRED
                    yield DeadLink(fate, file, after.line, link.target, self._new.files[after.opens], how)
            elif link.opens < 0:
                yield DeadLink(REMOVED, old_file, link.line, link.target, None, "link removed")
        for link in (self._after[number] for number in self._free):
            if link.opens < 0:
                yield DeadLink(NEW, file, link.line, link.target, None, "new link")

    def _pair_the_unchanged(self) -> None:
        before, after, every = self._before, self._after, range(len(self._before))
        self._pair("target exists", every, lambda n: [before[n].target], lambda n: [after[n].target])
        live = [number for number in every if before[number].opens >= 0]
        self._pair("", live, lambda n: [self._successors.get(before[n].opens)], lambda n: [after[n].opens])

    def _pair_the_rewritten(self) -> None:
        before, after, dead = self._before, self._after, self._unpaired_dead()
        self._pair(
            "points to its candidate",
            dead,
            lambda n: [self._successors.get(candidate) for candidate in before[n].candidates],
            lambda n: [after[n].opens],
        )
        self._pair(
            "same name", dead, lambda n: [target_name(before[n].target)], lambda n: [target_name(after[n].target)]
        )
        names = {number: self._names_of_live(after[number]) for number in self._free}
        self._pair("same name", dead, lambda n: _names(before[n]), names.__getitem__)
        gained = {_names(after[number])[0]: None for number in self._free if after[number].opens >= 0}
        if len(gained) <= _MOST_SPELLINGS:
            self._pair("close spelling", dead, lambda n: _close_spellings(before[n], list(gained)), names.__getitem__)
        self._pair_by_place()

    def _pair(self, how: str, numbers: Sequence[int], old_keys: _Keys, new_keys: _Keys) -> None:
        """Among links that share a key, those in the same surroundings are paired first, then in the same zone."""
        for fields in (("zone", "place"), ("zone",), ()):
            waiting = [number for number in numbers if number not in self._pairs]
            if not waiting or not self._free:
                return
            offers: dict[Hashable, list[int]] = {}
            for number in reversed(self._free):
                where = [getattr(self._after[number], field) for field in fields]
                for key in new_keys(number):
                    offers.setdefault((key, *where), []).append(number)
            for number in waiting:
                where = [getattr(self._before[number], field) for field in fields]
                for key in old_keys(number):
                    offered = offers.get((key, *where), [])
                    while offered and offered[-1] not in self._free:
                        offered.pop()
                    if offered:
                        self._join(number, offered.pop(), how)
                        break

    def _pair_by_place(self) -> None:
        """Pair links amid the same words and between the same two links. Several in a row need an unedited page."""
        olds = _slots(self._before, {number: after for number, (after, _) in self._pairs.items()})
        news = _slots(self._after, {after: after for after, _ in self._pairs.values()})
        for slot, numbers in olds.items():
            offered = news.get(slot, [])
            if len(numbers) == len(offered) and (len(numbers) == 1 or self._same_text):
                for before, after in zip(numbers, offered):
                    if self._before[before].opens < 0 <= self._after[after].opens:
                        self._join(before, after, SAME_PLACE)

    def _join(self, before: int, after: int, how: str) -> None:
        self._pairs[before] = after, how
        del self._free[after]

    def _unpaired_dead(self) -> list[int]:
        return [number for number, link in enumerate(self._before) if link.opens < 0 and number not in self._pairs]

    def _names_of_live(self, link: LinkRow) -> list[str]:
        if link.opens < 0:
            return []
        names = [stem_of(self._new.files[link.opens])]
        if self._new.is_page(link.opens):
            page = self._new.pages[link.opens]
            names += [page.title, *islice(page.aliases, _MOST_SPELLINGS)]
        return [*_names(link), *filter(None, map(skeleton, names))]


def _names(link: LinkRow) -> list[str]:
    name = target_name(link.target)
    return [skeleton(name) or name, *filter(None, [skeleton(link.label)])]


def _close_spellings(link: LinkRow, names: list[str]) -> list[str]:
    """`proto2` is no misspelling of `proto3`."""
    name = _names(link)[0]
    digits = list(filter(str.isdigit, name))
    alike = [other for other in names if len(other) < 100 and list(filter(str.isdigit, other)) == digits]
    return get_close_matches(name, alike, cutoff=_CLOSE_SPELLING)


def _slots(links: Sequence[LinkRow], anchors: dict[int, int]) -> dict[Hashable, list[int]]:
    """Group the links that are not anchors by the anchors on both sides and their surroundings."""
    slots: dict[Hashable, list[int]] = {}
    previous, run = -1, list[int]()
    for number in range(len(links) + 1):
        if number < len(links) and number not in anchors:
            run.append(number)
            continue
        following = anchors.get(number, -1)
        for member in run:
            slots.setdefault((previous, following, links[member].zone, links[member].place), []).append(member)
        previous, run = following, []
    return slots
