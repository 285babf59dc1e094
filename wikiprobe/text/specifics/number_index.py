"""Does a source hold a number with its unit?

Small numbers stand in any long text, so it matters how: the 3 of `proto3`, of a list or of a date counts no things.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from wikiprobe.text.languages import likeliest_language
from wikiprobe.text.specifics.lexicon import CHINESE_DIGITS, LOOSE_NUMBERS, SPELLINGS
from wikiprobe.text.specifics.model import Found, Quantity
from wikiprobe.text.specifics.name_index import NameIndex
from wikiprobe.text.specifics.number_words import chinese_value, in_digits
from wikiprobe.text.specifics.numbers import (
    LIST_NUMBER,
    chinese_numbers,
    is_in_a_name,
    is_small,
    numeral_pattern,
    quantities_at,
    scaled,
    spelled_numbers,
    word_before,
)
from wikiprobe.text.terms import stem
from wikiprobe.text.words import name_words

_ByValue = dict[str, list[tuple[Found, str]]]  # each place with its unit
_SIZES = {"kb": 3, "mb": 6}  # 32K and 1M
_MARK = re.compile("[^0-9]")
_DATE_OR_HASH = re.compile(r"[0-9]{4}-[01][0-9]-[0-3][0-9]|(?:[0-9]+[a-f]+){2}[0-9a-f]{4,}")
_CELL_BORDER = re.compile(r"[|\t]|  [0-9]+(?:  |\n)|</?td|[,;]\S")
_UNIT_BEFORE, _UNIT_AFTER = 200, 40  # characters within which a unit may be named
_LABEL_REACH = 30
_IN_A_LIST = "#"
_SMALL_ALONE = re.compile(r"[0-9]{1,2}(?![0-9])")


class NumberIndex:
    """A numeral is read only if it may be a number that is asked for, and no earlier one was."""

    def __init__(self, text: str, words: NameIndex) -> None:
        self._text = text
        self._words = words
        self._read: dict[int, _ByValue] = {}
        self._stated: dict[tuple[str, str], bool] = {}
        self._labels: dict[str, set[str]] = {}

    def holds(self, quantity: Quantity) -> bool:
        values, unit, label = quantity
        # A source that has Apollo 11, and a 13 of something else, does not hold Apollo 13.
        needs_label = label[:1].isupper() and label.lower() in self._numbered
        if not needs_label and any(self._states(value, unit) for value in values):
            return True
        return bool(label) and self._has_labelled(values[0], label)

    def _states(self, value: str, unit: str) -> bool:
        if (value, unit) not in self._stated:
            self._stated[value, unit] = self._search(value, unit) or bool(
                self._in_digits and self._in_digits._search(value, unit)
            )
        return self._stated[value, unit]

    def _search(self, value: str, unit: str) -> bool:
        for found, written_unit in self._places(value):
            fits = written_unit == unit or not unit or (not written_unit and self._has_unit_apart(found, value, unit))
            if fits and (written_unit or not is_small(value) or self._counts(found.start, value)):
                return True
        if not unit:
            digits = (digit for digit in CHINESE_DIGITS if len(value) == 1 and digit in self._text)
            return value in map(chinese_value, digits) or self._words.has_word(LOOSE_NUMBERS.get(value, ""))
        if value == "1" and re.search(rf" an? (?:{_any_name(unit)})\b", self._text):
            return True
        if (value, unit) == ("50", "%"):
            return self._words.has_word("half") or "一半" in self._text
        return unit in _SIZES and any(not other for _, other in self._places(scaled(value, _SIZES[unit])))

    def _places(self, value: str) -> Iterator[tuple[Found, str]]:
        """Yield each place where the value stands, with its unit. Those in digits come before those in words."""
        key = _key(value)
        for start in self._numerals.get(key, ()):
            if start not in self._read:
                self._read[start] = _by_value(quantities_at(self._text, start, self._language))
            yield from self._read[start].get(value, ())
        if len(key) <= 4:
            yield from self._in_words.get(value, ())

    @cached_property
    def _language(self) -> str:
        return likeliest_language(self._text)

    @cached_property
    def _in_digits(self) -> NumberIndex | None:
        text = in_digits(self._text, self._language)
        return NumberIndex(text, self._words) if text else None

    @cached_property
    def _numerals(self) -> dict[str, list[int]]:
        """List where the numerals start, under the key of each number that they may turn out to be."""
        starts: dict[str, list[int]] = {}
        for match in numeral_pattern(self._language).finditer(self._text):
            if (written := match[0]).isdigit():
                starts.setdefault(written.strip("0"), []).append(match.start())
            else:
                for key in {*map(_key, [written, *written.split(","), *written.split(".")])}:
                    starts.setdefault(key, []).append(match.start())
        return starts

    @cached_property
    def _in_words(self) -> _ByValue:
        return _by_value([*spelled_numbers(self._text), *chinese_numbers(self._text)])

    def _counts(self, start: int, value: str) -> bool:
        """The last number of a list says how long it is, and `uint32` how many bits."""
        if start in self._list_numbers:
            return self._list_numbers[start]
        near = max(0, start - 12)
        if any(match.start() <= start < match.end() for match in _DATE_OR_HASH.finditer(self._text, near, start + 12)):
            return False
        return len(value) > 1 or not is_in_a_name(self._text, start)

    @cached_property
    def _list_numbers(self) -> dict[int, bool]:
        """Map the start of each list number to whether it is the last of several."""
        found = [(match.start(1), int(match[1])) for match in LIST_NUMBER.finditer(self._text)]
        following = [*(number for _, number in found[1:]), 0]
        return {start: number > 1 and after != number + 1 for (start, number), after in zip(found, following)}

    def _has_labelled(self, value: str, label: str) -> bool:
        """`HTTP/2` stands in `http2` and `h2`, and `Rule 2` in `rules 1 and 2` or in a list of rules."""
        if value not in self._labels:
            self._labels[value] = {near for found, _ in self._places(value) for near in self._stems_near(found)}
        word, known = label.lower(), self._labels[value]
        if stem(word) in known or word[0] in known:
            return True
        return _IN_A_LIST in known and label.istitle() and any(map(self._words.has_word, (word, word + "s")))

    def _stems_near(self, found: Found) -> list[str]:
        start, end, _ = found
        if start in self._list_numbers:
            return [_IN_A_LIST]
        if not is_in_a_name(self._text, start):
            before, after = self._text[max(0, start - _LABEL_REACH) : start], self._text[end : end + _LABEL_REACH]
            words = (word_before(self._text, start), *name_words(before), *name_words(after)[:1])
            return [stem(word.lower()) for word in words if word not in ("a", "I")]
        return [stem(word_before(self._text, start).lower())]

    @cached_property
    def _numbered(self) -> set[str]:
        """The words that a small number follows."""
        starts = [start for key, starts in self._numerals.items() if is_small(key) for start in starts]
        return {word_before(self._text, start).lower() for start in starts if _SMALL_ALONE.match(self._text, start)}

    def _has_unit_apart(self, found: Found, value: str, unit: str) -> bool:
        """A setting such as `timeout_ms` names it near the number, and a table anywhere."""
        if unit == "%":
            return False
        start, end, _ = found
        if _unit_pattern(unit).search(self._text[max(0, start - _UNIT_BEFORE) : end + _UNIT_AFTER].replace("_", " ")):
            return True
        is_cell = _CELL_BORDER.search(self._text, max(0, start - 4), end + 3)
        return bool(is_cell or not is_small(value)) and any(self._words.has_word(name) for name in _names(unit))


def _key(value: str) -> str:
    """A number has the same key however it is grouped or scaled."""
    return (value if value.isdigit() else _MARK.sub("", value.partition("^")[0])).strip("0")


def _by_value(numbers: list[Found]) -> _ByValue:
    places: _ByValue = {}
    for found in numbers:
        assert isinstance(found.meaning, Quantity)
        for value in found.meaning.values:
            places.setdefault(value, []).append((found, found.meaning.unit))
    return places


def _names(unit: str) -> list[str]:
    return [name for name in SPELLINGS[unit] if len(name) > 1]


def _any_name(unit: str) -> str:
    return "|".join(map(re.escape, _names(unit) or [unit]))


def _unit_pattern(unit: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{_any_name(unit)})(?![a-z])")
