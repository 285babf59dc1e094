"""Dates in figures, or with the name of their month."""

from __future__ import annotations

import re

from wikiprobe.text.specifics.lexicon import MONTHS, WORD
from wikiprobe.text.specifics.model import Date, Found

_YEAR = r"((?:1[0-9]|2[01])[0-9]{2})"
_SMALL = r"([0-9]{1,2})"
_CHINESE_DAY = rf"{_SMALL} ?[月월](?: ?{_SMALL} ?[日号일])?"
_YEAR_FIRST = re.compile(rf"{_YEAR}(?:([-/.]){_SMALL}\2{_SMALL}(?![0-9])| ?[年년] ?{_CHINESE_DAY}|-(0[1-9])(?![-0-9]))")
_YEAR_LAST = re.compile(rf"{_SMALL}([-/.]){_SMALL}\2{_YEAR}(?![0-9])")
_WITHOUT_YEAR = re.compile(_CHINESE_DAY)
_MONTH_AFTER = re.compile(rf"(?:st|nd|rd|th|er|\.)?(?: of| de)?(?: |-)({WORD})")
_MONTH_BEFORE = re.compile(rf" (?:eht |fo |ed |,)?\.?({WORD})")  # matched backwards
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_YEAR_AFTER = re.compile(rf"\.?(?: ?,| de)?(?: |-){_YEAR}(?![0-9]|[.,][0-9])")
looks_like_year = re.compile(_YEAR).fullmatch


def date_at(text: str, start: int, end: int) -> Found | None:
    """The date that this numeral opens, or that a month before it opens."""
    if match := _YEAR_FIRST.match(text, start):
        month, day = match[3] or match[5] or match[7], match[4] or match[6] or 0
        return _if_valid(start, match.end(), Date(int(match[1]), int(month), int(day)))
    if match := _YEAR_LAST.match(text, start):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] == ".":
            return _if_valid(start, match.end(), Date(year, second, first))
        low, high = sorted((first, second))
        return _if_valid(start, match.end(), Date(year, low, high, either_order=high <= 12))
    if end - start > 2 and not looks_like_year(text, start, end):
        return None
    if match := _WITHOUT_YEAR.match(text, start):
        return _if_valid(start, match.end(), Date(0, int(match[1]), int(match[2] or 0)))
    return _with_named_month(text, start, end)


def _with_named_month(text: str, start: int, end: int) -> Found | None:
    number = int(text[start:end])
    if number < 100 and (match := _MONTH_AFTER.match(text, end)) and (month := _month(match[1])):
        end = match.end()
    elif (match := _MONTH_BEFORE.match(text[max(0, start - 20) : start][::-1])) and (month := _month(match[1][::-1])):
        start -= match.end()
        if number >= 100:
            return Found(start, end, Date(number, month, 0))
        end = ending.end() if (ending := _ORDINAL_ENDING.match(text, end)) else end
    else:
        return None
    year = _YEAR_AFTER.match(text, end)
    return _if_valid(start, year.end() if year else end, Date(int(year[1]) if year else 0, month, number))


def _month(word: str) -> int:
    return 0 if word in ("may", "march", "mar") else MONTHS.get(word.lower(), 0)


def _if_valid(start: int, end: int, date: Date) -> Found | None:
    return Found(start, end, date) if 1 <= date.month <= 12 and date.day <= 31 else None
