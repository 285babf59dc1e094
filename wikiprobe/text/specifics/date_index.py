"""Does a source hold a date?"""

from __future__ import annotations

from functools import cached_property

from wikiprobe.text.languages import ENGLISH
from wikiprobe.text.specifics.dates import date_at
from wikiprobe.text.specifics.lexicon import MONTHS
from wikiprobe.text.specifics.model import Date, Quantity
from wikiprobe.text.specifics.name_index import NameIndex
from wikiprobe.text.specifics.number_index import NumberIndex
from wikiprobe.text.specifics.numbers import numeral_pattern

_Day = tuple[int, int, int]


class DateIndex:
    def __init__(self, text: str, words: NameIndex, numbers: NumberIndex) -> None:
        self._text = text
        self._words = words
        self._numbers = numbers

    def holds(self, date: Date) -> bool:
        return any(self._holds_day(*reading) for reading in _readings(date))

    def _holds_day(self, year: int, month: int, day: int) -> bool:
        if not year:
            return (month, day) in self._days_of_any_year
        if (year, month, day) in self._dates:
            return True
        # A report gives the day, and its year only in the date line.
        return (0, month, day) in self._dates and self._numbers.holds(Quantity((str(year),), ""))

    @cached_property
    def _dates(self) -> set[_Day]:
        dates, position = set(), 0
        for match in numeral_pattern(ENGLISH).finditer(self._text):
            if match.start() >= position and (found := date_at(self._text, *match.span())):
                assert isinstance(found.meaning, Date)
                dates.update(_readings(found.meaning))
                position = found.end
        return dates | {(year, month, 0) for year, month, _ in dates}

    @cached_property
    def _days_of_any_year(self) -> set[tuple[int, int]]:
        named = {(month, 0) for name, month in MONTHS.items() if self._words.has_as_written(name.title())}
        return named | {(month, day) for _, month, day in self._dates}


def _readings(date: Date) -> list[_Day]:
    year, month, day, either_order = date
    return [(year, month, day), (year, day, month)] if either_order else [(year, month, day)]
