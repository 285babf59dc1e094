"""From a blind list to duels: leave out what the rater has seen, and set one arm's pairs against the other's."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating import scales
from wikiprobe.rating.sheet_reader import bad_line, find_sheet, numbered_lines, pair_line
from wikiprobe.rating.sheets import Item, Pair
from wikiprobe.text.names import fold, last_segment, without_md

Ends = frozenset[str]  # a pair's two outer pages, in either order
_BETWEEN_NAMES = (re.compile(r"\t"), re.compile(r" (?:[—–]|--?) "), re.compile(";"), re.compile(","))
_DECORATION = re.compile(r"^\d{1,9}[.)] |\[\[|\]\]")
_HOW = "name a blind list, a duel sheet, or lines like `a —[b]— c` or `a, c`"


class Pool(NamedTuple):
    """One arm's pairs."""

    arm: str
    fresh: list[Pair]
    excluded: list[Pair]
    repeated: list[Pair]  # listed before in this arm, or also in the other


def seen_pairs(text: str, source: str) -> set[Ends]:
    if sheet := find_sheet(text, source):
        named = [(pair.first, pair.second) for entry in sheet.entries for pair in entry.pairs]
    elif text.lstrip().startswith("[") and '"nr"' in text:
        raise CannotMeasure(f"{source} is a key: {_HOW}")
    else:
        named = []
        for line in numbered_lines(text):
            if line.text.strip() and not line.text.lstrip().startswith("#"):
                names = _two_names(line.text)
                if names is None:
                    raise bad_line(source, line, f"not a pair of pages; {_HOW}")
                named.append(names)
    # Where a mark follows the last name after a single space, both readings count as seen.
    return {_ends(first, name) for first, second in named for name in (second, _without_mark(second))}


def pools(items: Sequence[Item], arms: Sequence[str], seen: set[Ends]) -> list[Pool]:
    arms_of: dict[Ends, set[str]] = {}
    for arm, pair in items:
        if arm in arms:
            arms_of.setdefault(_ends(pair.first, pair.second), set()).add(arm)
    found = {arm: Pool(arm, [], [], []) for arm in arms}
    for arm, pair in items:
        if arm not in found:
            continue
        if not seen.isdisjoint(_spellings(pair)):
            found[arm].excluded.append(pair)
        elif arms_of.pop(_ends(pair.first, pair.second), None) == {arm}:
            found[arm].fresh.append(pair)
        else:
            found[arm].repeated.append(pair)
    return list(found.values())


def deal(both: Sequence[Pool], most: int, seed: int) -> list[tuple[Item, Item]]:
    """Use each pair once, and let a coin decide the sides."""
    # With the bare seed, a blind list that was shuffled by the same one would have drawn the same numbers.
    chance = random.Random(f"duels {seed}")
    size = min(most, *(len(pool.fresh) for pool in both))
    hands = [[Item(pool.arm, pair) for pair in chance.sample(pool.fresh, size)] for pool in both]
    return [(a, b) if chance.random() < 0.5 else (b, a) for a, b in zip(*hands)]


def _two_names(text: str) -> tuple[str, str] | None:
    if found := pair_line(text):
        return found.pair.first, found.pair.second
    plain = _DECORATION.sub("", text.partition(" #")[0].strip())
    for separator in _BETWEEN_NAMES:
        names = [without_md(name.strip(' "')) for name in separator.split(plain)]
        if len(names) == 2 and all(names):
            is_mark = scales.lone_number(names[0]) is not None and _is_mark(names[1])
            return None if is_mark else (names[0], names[1])
    return None


def _is_mark(text: str) -> bool:
    return text.lower() in scales.RATINGS.words or text.lower() in scales.CHOICES.words


def _without_mark(name: str) -> str:
    rest, _, last = name.rpartition(" ")
    return rest if rest and _is_mark(last) else name


def _ends(*names: str) -> Ends:
    return frozenset(map(fold, names))


def _spellings(pair: Pair) -> Iterable[Ends]:
    """A page gains its folder in print once a second page has its stem."""
    return (_ends(*names) for names in product(*((name, last_segment(name)) for name in (pair.first, pair.second))))
