"""Which page of the new build is which page of the old."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Callable, NamedTuple

from wikiprobe.report.snapshot import SKETCH_SIZE, Build
from wikiprobe.stats import grouped
from wikiprobe.text.names import fold, skeleton, stem_of
from wikiprobe.vault.links.reader import target_name

_LEAST_OVERLAP = 0.5
_FEWEST_CLAUSES = 2
_BOILERPLATE = 20  # a clause on more pages than this identifies none

_Keys = Callable[[Build, int], Iterable[Hashable]]


class PageMap(NamedTuple):
    """Each file is given by its number in its build."""

    successors: dict[int, int]  # old file -> new file, for pages and all else that links lead to
    renamed: dict[int, str]  # old page -> the evidence
    removed: list[int]
    merged: dict[int, int]  # removed page -> the surviving page that took its name as an alias
    added: list[int]
    unreadable: frozenset[str]  # the ids of files that one side had to skip; they are in no count


def map_pages(old: Build, new: Build) -> PageMap:
    unreadable = frozenset(build.id_of(path) for build in (old, new) for path in build.skipped)
    by_id = {new.id_of(path): number for number, path in reversed(list(enumerate(new.files)))}
    by_path = {path: number for number, path in enumerate(new.files)}
    successors = {}
    for number, path in enumerate(old.files):
        found = by_path.get(path, by_id.get(old.id_of(path)))
        if found is not None and (new.is_page(found) or not old.is_page(number)):
            successors[number] = found
    survivors = {successors[number] for number in range(len(old.pages)) if number in successors}
    gone = [n for n in range(len(old.pages)) if n not in successors and old.id_of(old.files[n]) not in unreadable]
    come = [n for n in range(len(new.pages)) if n not in survivors and new.id_of(new.files[n]) not in unreadable]
    renames = _Renames(old, new, gone, come)
    successors.update(renames.successors)
    merged = _merged(old, new, renames.gone, successors)
    return PageMap(successors, dict(sorted(renames.evidence.items())), renames.gone, merged, renames.come, unreadable)


class _Renames:
    """Pairs the pages that went with those that came, on the strongest evidence first, and never on a toss-up."""

    def __init__(self, old: Build, new: Build, gone: list[int], come: list[int]) -> None:
        self.gone, self.come = gone, come
        self.successors: dict[int, int] = {}
        self.evidence: dict[int, str] = {}
        self._old, self._new = old, new
        self._accept("same text", self._by_key(_text_and_stem) + self._by_key(_text))
        self._accept("similar text", self._by_overlap())
        self._accept("same name", self._by_name(_stem, _stem))
        self._accept("same title", self._by_name(_title, _title))
        self._accept("old name is an alias", self._by_name(_own_names, _aliases))
        self._accept("new name was an alias", self._by_name(_aliases, _own_names))

    def _accept(self, evidence: str, pairs: Iterable[tuple[int, int]]) -> None:
        taken = set()
        for before, after in pairs:
            if before not in self.successors and after not in taken:
                self.successors[before], self.evidence[before] = after, evidence
                taken.add(after)
        self.gone = [number for number in self.gone if number not in self.successors]
        self.come = [number for number in self.come if number not in taken]

    def _by_key(self, old_keys: _Keys, new_keys: _Keys | None = None) -> list[tuple[int, int]]:
        before, after = _index(self._old, self.gone, old_keys), _index(self._new, self.come, new_keys or old_keys)
        pairs = {(before[k][0], after[k][0]) for k in before if k in after and len(before[k]) == len(after[k]) == 1}
        olds, news = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
        return sorted(pair for pair in pairs if olds[pair[0]] == news[pair[1]] == 1)

    def _by_name(self, old_keys: _Keys, new_keys: _Keys) -> list[tuple[int, int]]:
        return [pair for pair in self._by_key(old_keys, new_keys) if not self._only_namesakes(*pair)]

    def _only_namesakes(self, before: int, after: int) -> bool:
        """A stub in a page's place, or a page drawn from other notes, is not that page under a new name."""
        if after in self._new.stubs and before not in self._old.stubs:
            return True
        one, other = (
            {name for origin in page.origins if origin.name for name in (origin.entry, origin.name)}
            for page in (self._old.pages[before], self._new.pages[after])
        )
        return bool(one and other) and one.isdisjoint(other)

    def _by_overlap(self) -> list[tuple[int, int]]:
        holders = _index(self._new, self.come, _clauses)
        scored = []
        for before in self.gone:
            lists = [holders.get(clause, []) for clause in _clauses(self._old, before)]
            shared = Counter(after for pages in lists if len(pages) <= _BOILERPLATE for after in pages)
            for after in (after for after, clauses in shared.items() if clauses >= _FEWEST_CLAUSES):
                overlap = _overlap(self._old.pages[before].sketch, self._new.pages[after].sketch)
                if overlap >= _LEAST_OVERLAP:
                    scored.append((-overlap, _stem(self._old, before) != _stem(self._new, after), before, after))
        return [(before, after) for *_, before, after in sorted(scored)]


def _overlap(one: Sequence[int], other: Sequence[int]) -> float:
    """The Jaccard index of two texts' clauses, estimated from the lowest digests of both together."""
    lowest = sorted({*one, *other})[:SKETCH_SIZE]
    return len(set(lowest).intersection(one, other)) / len(lowest)


def _index(build: Build, numbers: Iterable[int], keys: _Keys) -> dict[Hashable, list[int]]:
    return grouped((key, number) for number in numbers for key in dict.fromkeys(keys(build, number)) if key)


def _text_and_stem(build: Build, number: int) -> list[Hashable]:
    return [(build.pages[number].digest, *_stem(build, number))]


def _text(build: Build, number: int) -> list[Hashable]:
    """Stubs all say the same. A page with no words of its own goes by what its links say."""
    page = build.pages[number]
    if number in build.stubs:
        return []
    labels = () if page.sketch or page.quotes else [fold(link.label) or target_name(link.target) for link in page.links]
    return [(page.digest, *labels)]


def _clauses(build: Build, number: int) -> list[int]:
    return [] if number in build.stubs else build.pages[number].sketch


def _stem(build: Build, number: int) -> list[str]:
    return [skeleton(stem_of(build.files[number]))]


def _title(build: Build, number: int) -> list[str]:
    return [skeleton(build.pages[number].title)]


def _own_names(build: Build, number: int) -> list[str]:
    return _stem(build, number) + _title(build, number)


def _aliases(build: Build, number: int) -> list[str]:
    return [skeleton(alias) for alias in build.pages[number].aliases]


def _merged(old: Build, new: Build, removed: list[int], successors: dict[int, int]) -> dict[int, int]:
    if not removed:
        return {}
    had = {after: _aliases(old, before) for before, after in successors.items() if old.is_page(before)}
    gained = _index(new, had, lambda build, number: set(_aliases(build, number)).difference(had[number]))
    heirs = {page: {heir for name in _own_names(old, page) for heir in gained.get(name, [])[:2]} for page in removed}
    return {page: found.pop() for page, found in heirs.items() if len(found) == 1}
