"""Does a source hold a number with its unit, or a date?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from wikiprobe.text.specifics.forms import lowered, plain_characters
from wikiprobe.text.specifics.lexicon import CHINESE_DIGITS, MONTHS, SPELLINGS, language_of
from wikiprobe.text.specifics.model import Date, Meaning, Quantity
from wikiprobe.text.specifics.name_index import NameIndex
from wikiprobe.text.specifics.numbers import chinese_numbers, numerals, scaled, spelled_numbers
from wikiprobe.text.urls import without_urls

_Units = dict[str, set[str]]  # value -> the units that it has
_Day = tuple[int, int, int]
_SIZES = {"kb": 3, "mb": 6}  # 32K and 1M


class FigureIndex:
    """It answers only for the figures that it was made for."""

    def __init__(self, text: str, words: NameIndex, figures: Sequence[Quantity | Date]) -> None:
        self._has_dates = any(isinstance(figure, Date) for figure in figures)
        values = [value for figure in figures if isinstance(figure, Quantity) for value in figure.values]
        self._digits = {value.replace(".", "").strip("0") for value in values}
        self._text = text
        self._words = words

    def holds(self, figure: Quantity | Date) -> bool:
        if isinstance(figure, Date):
            return any(self._holds_day(*reading) for reading in _readings(figure))
        if self._fits(figure, self._in_digits[0]):
            return True
        return len(figure.values[0].strip("0")) <= 4 and self._fits(figure, self._in_words)

    def _matters(self, digits: str) -> bool:
        return digits.strip("0") in self._digits or (self._has_dates and len(digits) in (1, 2, 4))

    @cached_property
    def _in_digits(self) -> tuple[_Units, set[_Day]]:
        text = plain_characters(without_urls(self._text))
        figures = {found.meaning for found in numerals(text, language_of(text), self._matters)}
        dates = {reading for figure in figures if isinstance(figure, Date) for reading in _readings(figure)}
        units = _units_by_value(figures)
        for date in dates:
            for value in filter(None, date):
                units.setdefault(str(value), set()).add("")
        return units, dates | {(year, month, 0) for year, month, _ in dates}

    @cached_property
    def _in_words(self) -> _Units:
        found = [*spelled_numbers(lowered(self._text)), *chinese_numbers(self._text)]
        lone = [Quantity((str(value),), "") for digit, value in CHINESE_DIGITS.items() if digit in self._text]
        return _units_by_value([*lone, *(meaning for *_, meaning in found)])

    @cached_property
    def _days_of_any_year(self) -> set[tuple[int, int]]:
        named = {(month, 0) for name, month in MONTHS.items() if self._words.has_as_written(name.title())}
        return named | {(month, day) for _, month, day in self._in_digits[1]}

    def _fits(self, quantity: Quantity, units_by_value: _Units) -> bool:
        values, unit = quantity
        if unit in _SIZES and "" in units_by_value.get(scaled(values[0], _SIZES[unit]), ()):
            return True
        units = {found for value in values for found in units_by_value.get(value, ())}
        if not units or not unit or unit in units:
            return bool(units)
        # A table, or a setting such as `timeout_ms`, names the unit away from the number.
        return "" in units and unit != "%" and any(self._words.has_word(name) for name in SPELLINGS[unit] if name[1:])

    def _holds_day(self, year: int, month: int, day: int) -> bool:
        if not year:
            return (month, day) in self._days_of_any_year
        units, dates = self._in_digits
        # A report gives the day, and its year only in the date line.
        return (year, month, day) in dates or ((0, month, day) in dates and str(year) in units)


def _readings(date: Date) -> list[_Day]:
    year, month, day, either_order = date
    return [(year, month, day), (year, day, month)] if either_order else [(year, month, day)]


def _units_by_value(figures: Iterable[Meaning]) -> _Units:
    units: _Units = {}
    for figure in figures:
        if isinstance(figure, Quantity):
            for value in figure.values:
                units.setdefault(value, set()).add(figure.unit)
    return units
