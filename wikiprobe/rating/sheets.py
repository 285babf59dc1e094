"""What blind lists and duel sheets look like."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.rating.keys import Sides, key_text, sheet_id

BLANK = "___"
BLIND_QUESTION = "Do the two outer pages have something to do with each other that is worth knowing?"
DUEL_QUESTION = "Which pair of outer pages has the connection that is more worth knowing?"
# A sign is escaped only where CommonMark or Obsidian would take it for markup, as a sheet is also read as plain text.
_MARKUP = re.compile(r"[\\`*\[\]<~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|=(?==)|%(?=%)|^[-+>]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


class Pair(NamedTuple):
    """Two pages and the one between them, by the names that a rater sees."""

    first: str
    via: str
    second: str

    def __str__(self) -> str:
        first, via, second = (" ".join(name.split()) for name in self)
        return f"{first} —[{via}]— {second}"

    @property
    def as_markdown(self) -> str:
        return str(Pair(*(_LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", name)) for name in self)))


class Item(NamedTuple):
    arm: str
    pair: Pair


class SheetAndKey(NamedTuple):
    sheet: str
    key: str


def blind_list(items: Sequence[Item]) -> SheetAndKey:
    """The items are numbered in the order given, so shuffle them first."""
    numbered = dict(enumerate(items, 1))
    key = {number: item.arm for number, item in numbered.items()}
    how = "Replace each blank with y, n or ? (cannot tell)."
    lines = _heading("Blind pairs", sheet_id(key), BLIND_QUESTION, how)
    lines += [f"{number}. {item.pair.as_markdown}   {BLANK}" for number, item in numbered.items()]
    return SheetAndKey("\n".join(lines) + "\n", key_text([{"nr": number, "arm": arm} for number, arm in key.items()]))


def duel_sheet(duels: Sequence[tuple[Item, Item]]) -> SheetAndKey:
    """Each duel is its left and its right side."""
    numbered = dict(enumerate(duels, 1))
    key = {number: Sides(left.arm, right.arm) for number, (left, right) in numbered.items()}
    lines = _heading("Duels", sheet_id(key), DUEL_QUESTION, "Replace each blank with L or R.")
    entries = []
    for number, (left, right) in numbered.items():
        first, second = left.pair.as_markdown, right.pair.as_markdown
        lines += [f"{number:3}.  L: {first}", f"      R: {second}", f"      {BLANK}", ""]
        entries.append({"nr": number, "L": left.arm, "R": right.arm, "left_pair": first, "right_pair": second})
    return SheetAndKey("\n".join(lines), key_text(entries))


def _heading(title: str, identity: str, question: str, how: str) -> list[str]:
    text = f"{question} The page in brackets connects them. {how} Leave the key closed until you are done."
    return [f"# {title}, sheet {identity}", "", *textwrap.wrap(text, 100), ""]
