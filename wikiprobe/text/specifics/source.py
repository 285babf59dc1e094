"""Look specifics up in a source. Each index is built when a specific first needs it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.extract import ascii_digits
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import spaced_words
from wikiprobe.text.specifics.lexicon import ANY_FUNCTION_WORD, MONTHS, SPELLINGS, language_of
from wikiprobe.text.specifics.model import Date, Found, Meaning, Name, Quantity, Quotation, Status
from wikiprobe.text.specifics.numbers import chinese_numbers, numerals, spelled_numbers
from wikiprobe.text.specifics.wording import Quoted, Wording
from wikiprobe.text.urls import without_urls

_SCRIPTS = [
    re.compile(f"[{letters}]")
    for letters in (UNSPACED, "\u0400-\u04ff", "\u0370-\u03ff", "\u0590-\u06ff", "\u0900-\u097f")
]
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CYRILLIC_ENDING = re.compile(r"(?<=[а-я]{3})(?:[ыо]м|о[иг]о?|ами|ах|е[ми]|[аеиоуыьюя]{1,2})(?= )")
_SHORT_INITIALS = ("US", "UK", "UN", "EU")
_NEAR = 60  # characters within which the words of a name may stand apart
_PLACES = 40


class Source:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def wording(self) -> Wording:
        return Wording(self._text)

    def look_up(self, meanings: Iterable[Meaning]) -> dict[Meaning, Status]:
        distinct = list(dict.fromkeys(meanings))
        found: dict[Meaning, Status] = {}
        found.update(self._names([meaning for meaning in distinct if isinstance(meaning, Name)]))
        quotations = [meaning for meaning in distinct if isinstance(meaning, Quotation)]
        places = self.wording.places([Quoted(quotation.words) for quotation in quotations]) if quotations else []
        for quotation, place in zip(quotations, places):
            found[quotation] = Status.HELD if place else self._missing(quotation.words)
        for meaning in distinct:
            if isinstance(meaning, Quantity):
                found[meaning] = Status.HELD if self._holds_quantity(meaning) else Status.MISSING
            elif isinstance(meaning, Date):
                found[meaning] = Status.HELD if self._holds_date(meaning) else Status.MISSING
        return found

    def _missing(self, words: str) -> Status:
        foreign = not words.isascii() and any(script.search(words) for script in self._absent_scripts)
        return Status.OTHER_LANGUAGE if foreign else Status.MISSING

    @cached_property
    def _absent_scripts(self) -> list[re.Pattern[str]]:
        sample = self._text[:: len(self._text) // 5000 + 1]
        return [script for script in _SCRIPTS if len(script.findall(sample)) * 100 < len(sample)]

    @cached_property
    def _spaced(self) -> tuple[str, set[str], set[str]]:
        """The words in lower case between spaces; the set of them; and the set of them as written."""
        words = spaced_words(self._text.replace("C++", "Cpp").replace("c++", "cpp").replace("C#", "Csharp"))
        line = _stemmed(f" {' '.join(words)} ".lower())
        written = set(words)
        return line, set(_stemmed(" ".join([*written, ""]).lower()).split()), written

    def _names(self, names: list[Name]) -> Iterator[tuple[Name, Status]]:
        if not names:
            return
        line, known, written = self._spaced
        forms = {name: [form for form in _forms(name) if known.issuperset(form.split())] for name in names}
        phrases = Finder(f" {form} " for found in forms.values() for form in found if " " in form).offsets(line)
        scattered = {}
        for name in names:
            if name.doubtful and len(name.words) == 1 and name.words[0].lower() in written:
                yield name, Status.ORDINARY
            elif any(" " not in form or f" {form} " in phrases for form in forms[name]) or _initials(name) in written:
                yield name, Status.HELD
            elif name.doubtful and all(word.lower() in written for word in name.words):
                yield name, Status.ORDINARY
            else:
                scattered[name] = [
                    word for word in _key(name.words).split() if len(word) > 1 and word not in ANY_FUNCTION_WORD
                ]
        wanted = (f" {word} " for words in scattered.values() if known.issuperset(words) for word in words)
        places = Finder(wanted).offsets(line, _PLACES)
        for name, words in scattered.items():
            if words and known.issuperset(words) and _stand_together(words, places, line):
                yield name, Status.HELD
            elif name.gloss and _SCRIPTS[0] not in self._absent_scripts:
                yield name, Status.OTHER_LANGUAGE
            else:
                yield name, self._missing(" ".join(name.words))

    @cached_property
    def _figures(self) -> tuple[dict[str, set[str]], set[tuple[int, int, int]]]:
        """Value -> its units, and the dates."""
        text = ascii_digits(without_urls(self._text))
        found = list({found.meaning: found for found in numerals(text, language_of(text))}.values())
        dates = {date for *_, meaning in found if isinstance(meaning, Date) for date in _readings(meaning)}
        units = _units_by_value(found)
        for year, _, day in dates:
            for value in filter(None, (year, day)):
                units.setdefault(str(value), set()).add("")
        return units, dates | {(year, month, 0) for year, month, _ in dates}

    @cached_property
    def _spelled(self) -> dict[str, set[str]]:
        return _units_by_value([*spelled_numbers(self._text.lower()), *chinese_numbers(self._text)])

    def _holds_quantity(self, quantity: Quantity) -> bool:
        if self._fits(quantity, self._figures[0]):
            return True
        return len(quantity.values[0].strip("0")) <= 4 and self._fits(quantity, self._spelled)

    def _fits(self, quantity: Quantity, units_by_value: dict[str, set[str]]) -> bool:
        units = {unit for value in quantity.values for unit in units_by_value.get(value, ())}
        if not units or not quantity.unit or quantity.unit in units:
            return bool(units)
        # A table or a setting such as `timeout_ms` names the unit away from the number.
        return "" in units and quantity.unit != "%" and self._names_unit(quantity.unit)

    def _names_unit(self, unit: str) -> bool:
        return any(spelling in self._spaced[1] for spelling in SPELLINGS[unit] if len(spelling) > 1)

    def _holds_date(self, date: Date) -> bool:
        units, dates = self._figures
        for year, month, day in _readings(date):
            if (year, month, day) in dates or (not year and (month, day) in self._days):
                return True
            # A report gives the day, and its year only in the date line.
            if year and (0, month, day) in dates and str(year) in units:
                return True
            if not year and not day and any(MONTHS.get(word.lower()) == month for word in self._months_named):
                return True
        return False

    @cached_property
    def _days(self) -> set[tuple[int, int]]:
        return {(month, day) for _, month, day in self._figures[1]}

    @cached_property
    def _months_named(self) -> set[str]:
        return {month.title() for month in MONTHS} & self._spaced[2]


def _stemmed(line: str) -> str:
    """Russian names change their ending with their role. Each word must have a space after it."""
    return line if line.isascii() else _CYRILLIC_ENDING.sub("", line)


def _key(words: Iterable[str]) -> str:
    return _stemmed(" ".join([*words, ""]).lower())[:-1]


def _forms(name: Name) -> list[str]:
    """As written, run together, taken apart, and with or without a plural ending."""
    written = _key(name.words)
    forms = [
        written,
        written.replace(" ", ""),
        _key(_HUMP.split(" ".join(name.words))),
        written + "s",
        written.removesuffix("s"),
    ]
    if name.doubtful and len(name.words) > 1:
        forms.append(written.partition(" ")[2])
    return [form for form in forms if form]


def _initials(name: Name) -> str:
    initials = "".join(word[0] for word in name.words if word[0].isupper())
    return initials if len(initials) > 2 or initials in _SHORT_INITIALS else ""


def _stand_together(words: list[str], places: dict[str, list[int]], line: str) -> bool:
    rarest = min((places[f" {word} "] for word in words), key=len)
    return any(all(f" {word} " in line[max(0, at - _NEAR) : at + _NEAR] for word in words) for at in rarest)


def _readings(date: Date) -> list[tuple[int, int, int]]:
    year, month, day, either_order = date
    return [(year, month, day), (year, day, month)] if either_order else [(year, month, day)]


def _units_by_value(found: Iterable[Found]) -> dict[str, set[str]]:
    units: dict[str, set[str]] = {}
    for *_, meaning in found:
        if isinstance(meaning, Quantity):
            for value in meaning.values:
                units.setdefault(value, set()).add(meaning.unit)
    return units
