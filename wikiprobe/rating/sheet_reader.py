"""Reads a blind list or a duel sheet, fresh or filled in, also after an editor or a spreadsheet has had it."""

from __future__ import annotations

import re
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.scales import CHOICES, RATINGS, Scale, words
from wikiprobe.rating.sheets import Pair
from wikiprobe.text.phrases import shorten

_OPENS = re.compile(r"\s[—–-]{1,3}\[")
_CLOSES = re.compile(r"\][—–-]{1,3}\s")
_NUMBER = re.compile(r"(?:[-*+]\s)?(\d{1,9})[.)]\s+")
_MARK_THEN_NUMBER = re.compile(r"(?:\w{1,5}|\?)\s+\d+[.)]\s")
_SIDE = re.compile(r"([LR]):\s+")
_GAP = re.compile(r"\s\s|\t")
_BLANK = re.compile(r"\s_|___")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_FIRST_CELL = re.compile(r'"((?:[^"]|"")*)"(?=[\t;,]|$)')
_SHEET_ID = re.compile(r"^\W{0,4}(?:Blind pairs,|Duels,|Marks for) sheet ([0-9a-f]{8})\b", re.M)


class Line(NamedTuple):
    number: int
    text: str


class Mark(NamedTuple):
    number: int
    value: str | None  # None if the item is listed but unmarked
    line: Line


class PairLine(NamedTuple):
    number: int | None
    side: str  # L or R in a duel
    pair: Pair
    tail: str | None  # the blank or the mark; None if nothing sets it off from the last name


class Entry(NamedTuple):
    number: int
    line: int
    pairs: list[Pair]  # one, or a duel's left and right
    tail: str | None
    below: list[Line]  # the lines up to the next entry


class Sheet(NamedTuple):
    scale: Scale
    identity: str | None
    entries: list[Entry]


def numbered_lines(text: str) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)]


def named_sheet(text: str) -> str | None:
    """Find the id in a sheet's title, or at the head of the marks that were saved for it."""
    match = _SHEET_ID.search(text)
    return match[1] if match else None


def bad_line(source: str, line: Line, problem: str) -> CannotMeasure:
    return CannotMeasure(f'{source}, line {line.number}: "{shorten(line.text, 80)}": {problem}')


def unreadable_mark(source: str, line: Line, expected: str) -> CannotMeasure:
    return bad_line(source, line, f"expected {expected}; a remark goes after #")


def lone_mark(text: str, scale: Scale, source: str, line: Line) -> str | None:
    """Read a cell or a blank of this line, which must hold one mark or nothing."""
    said = " ".join(words(text))
    if said and said not in scale.words:
        raise unreadable_mark(source, line, scale.choices)
    return scale.words.get(said)


def pair_line(text: str) -> PairLine | None:
    if "[" not in text:
        return None
    if cell := _FIRST_CELL.match(text):
        text = cell[1].replace('""', '"') + "\t" + text[cell.end() :]
    has_escaped_hash = "\\#" in text
    text = _ESCAPE.sub(r"\1", text).lstrip()
    number = _NUMBER.match(text)
    side = _SIDE.match(text, number.end() if number else 0)
    text = text[side.end() if side else number.end() if number else 0 :]
    opens = _OPENS.search(text)
    closes = opens and _CLOSES.search(text, opens.end())
    if not (opens and closes):
        return None
    first, rest = text[: opens.start()].strip(), text[closes.end() :].lstrip()
    commented_out = ("# " in first and "#" in first.split()) or (first.startswith("#") and not (number or side))
    if (commented_out and not has_escaped_hash) or not (first and rest):
        return None
    end = _GAP.search(rest.rstrip(), 1) or (None if side else _BLANK.search(rest, 1)) or _GAP.search(rest)
    second, tail = (rest[: end.start()], rest[end.start() :]) if end else (rest, None)
    if tail is not None and second.endswith("___"):
        second = second.rstrip("_")
    pair = Pair(first, text[opens.end() : closes.start()], second.rstrip(" ,;"))
    return PairLine(int(number[1]) if number else None, side[1] if side else "", pair, tail)


def find_sheet(text: str, source: str) -> Sheet | None:
    """Give None if the text has no numbered pair."""
    lines = [(line, pair_line(line.text)) for line in numbered_lines(text)]
    first = next((found for _, found in lines if found and found.number is not None), None)
    if first is None:
        return None
    sides = ["L", "R"] if first.side else [""]
    entries: dict[int, Entry] = {}
    last = None
    for line, found in lines:
        awaits_right = last is not None and len(last.pairs) < len(sides)
        if found is None:
            if last:
                last.below.append(line)
        elif found.side and words(found.tail or ""):
            raise bad_line(source, line, "a duel's mark goes in place of the ___ under its two pairs")
        elif last and awaits_right and found.side == "R" and found.number is None:
            last.pairs.append(found.pair)
        elif found.number is not None and found.side == sides[0] and not awaits_right:
            if found.number in entries:
                raise bad_line(source, line, f"number {found.number} is on line {entries[found.number].line} too")
            last = entries[found.number] = Entry(found.number, line.number, [found.pair], found.tail, [])
        elif last or _MARK_THEN_NUMBER.match(found.pair.first):
            expected = (
                f"the R: line of duel {last.number}" if last and awaits_right else "a numbered item like the others"
            )
            raise bad_line(source, line, f"expected {expected}")
    if last and len(last.pairs) < len(sides):
        raise CannotMeasure(f"{source}, line {last.line}: duel {last.number} has no R: line")
    return Sheet(CHOICES if first.side else RATINGS, named_sheet(text), list(entries.values())) if entries else None


def read_sheet(text: str, source: str) -> Sheet:
    sheet = find_sheet(text, source)
    if sheet is None:
        raise CannotMeasure(
            f"{source} has no line like `1. a —[b]— c`: name a sheet that graph-yield or forced-choice wrote"
        )
    return sheet
