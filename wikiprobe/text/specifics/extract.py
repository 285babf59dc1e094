"""The specifics of a text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from operator import itemgetter

from wikiprobe.text.languages import ANY_FUNCTION_WORD, likeliest_language
from wikiprobe.text.specifics.forms import plain_characters
from wikiprobe.text.specifics.lexicon import ORDINALS, SCALES
from wikiprobe.text.specifics.model import DATE, NAME, NUMBER, QUOTATION, Date, Found, Meaning, Name, Quantity, Specific
from wikiprobe.text.specifics.names import chinese_names, find_names
from wikiprobe.text.specifics.numbers import (
    LIST_NUMBER,
    chinese_numbers,
    is_in_a_name,
    is_small,
    is_year,
    numerals,
    spelled_numbers,
    word_before,
)
from wikiprobe.text.specifics.quotations import TITLE_MARK, find_quotations

_ENUMERATOR = re.compile(rf"{LIST_NUMBER.pattern}|\[\^?[0-9]{{1,3}}\]|\([0-9]\)|（[0-9]）")
_COUNTED = re.compile(r" (?:(?:[a-z]+ )?[a-z]{2,}[^isau]s\b|people|of )| ?[个次种条位人家]|[-–:][0-9]")
_DIGIT = re.compile("[0-9]")
_POINTERS = (
    " ch. ",
    "chapter ",
    "section ",
    " step ",
    "figure ",
    "fig. ",
    " table ",
    " p. ",
    " pp. ",
    "§",
    "§ ",
    "步骤",
    "o(",
)


def find_specifics(text: str) -> list[Specific]:
    """List them in order of appearance, each only once. NUL stands for something that was left out of the text."""
    text = "\n" + plain_characters(text)
    distinct: dict[object, Specific] = {}
    line, position = 0, 0
    for start, end, meaning in sorted(_everything(text), key=itemgetter(0)):
        line, position = line + text.count("\n", position, start), start
        key = _identity(meaning)
        if key not in distinct:
            distinct[key] = _specific(" ".join(text[start:end].replace("\0", "…").split()), line, meaning)
        elif isinstance(meaning, Name) and not meaning.doubtful:
            distinct[key] = distinct[key]._replace(meaning=meaning)
    return list(distinct.values())


def find_figures(sentence: str, language: str) -> list[Found]:
    """Find the quantities in digits. Dates are left out, as are numbers that are part of a name or say where."""
    text = "\n" + plain_characters(sentence)
    found = [one for one in numerals(text, language) if _stands_alone(text, one) and not _is_pointer(text, one.start)]
    return [
        Found(start - 1, end - 1, meaning)
        for start, end, meaning in found
        if isinstance(meaning, Quantity) and not is_year(meaning, text[start:end])
    ]


def _identity(meaning: Meaning) -> object:
    if isinstance(meaning, Name):
        return " ".join(meaning.words).lower()
    if isinstance(meaning, Quantity) and meaning.label[:1].islower():
        return meaning._replace(label="")
    return meaning


def _everything(text: str) -> list[Found]:
    """Each kind is looked for in what the earlier ones left."""
    language = likeliest_language(text)
    quotations = list(find_quotations(text))
    rest, figures = _without(text, quotations), []
    if _DIGIT.search(rest):
        rest = _ENUMERATOR.sub(lambda number: ".".ljust(len(number[0])), rest)
        figures = [found for found in numerals(rest, language) if _stands_alone(rest, found)]
        rest = _without(rest, figures)
    names = list(find_names(rest, language))
    figures = [_labelled(text, found) for found in figures if not _is_pointer(text, found.start)]
    return [*quotations, *figures, *names, *chinese_names(rest), *_in_words(_without(rest, names))]


def _specific(written: str, line: int, meaning: Meaning) -> Specific:
    if isinstance(meaning, Quantity):
        return Specific(written, DATE if is_year(meaning, written) else NUMBER, line, meaning)
    if isinstance(meaning, (Date, Name)):
        return Specific(written, DATE if isinstance(meaning, Date) else NAME, line, meaning)
    if written[0].isalpha():
        return Specific(written, NAME, line, meaning)
    return Specific(written[1:-1].strip(), NAME if written[0] == TITLE_MARK else QUOTATION, line, meaning)


def _is_pointer(text: str, start: int) -> bool:
    """Some numbers only say where, as in `ch. 5`, and state nothing."""
    return text[max(0, start - 9) : start].lower().replace("\n", " ").endswith(_POINTERS)


def _stands_alone(text: str, found: Found) -> bool:
    """The 3 of `3x` stands alone. The digits of `proto3` and `0x1F` do not, since those are names."""
    after = text[found.end : found.end + 2].ljust(2)
    if after[0].isascii() and after[0].isalpha() and (after[0] not in "xT" or after[1].isalnum() != (after[0] == "T")):
        return False
    return not is_in_a_name(text, found.start)


def _labelled(text: str, found: Found) -> Found:
    start, end, meaning = found
    if isinstance(meaning, Quantity) and is_small(meaning.values[0]) and not meaning.unit:
        label = word_before(text, start)
        if label and label.lower() not in ANY_FUNCTION_WORD:
            counts = _COUNTED.match(text, end) or label.endswith(("ly", "ed", "ing"))  # gave Smith 3 books
            return Found(start, end, Quantity(meaning.values, "", label.lower() if counts else label))
    return found


def _in_words(text: str) -> Iterator[Found]:
    """`one`, `first` and their like are seldom meant as figures; nor is a small Chinese numeral without a unit."""
    for found in spelled_numbers(text):
        word, *rest = text[found.start : found.end].lower().split()
        is_vague = word in ("zero", "one", "hundred", "thousand") and SCALES.keys().isdisjoint(rest)
        if not is_vague and word not in ORDINALS:
            yield found
    for found in chinese_numbers(text):
        quantity = found.meaning
        assert isinstance(quantity, Quantity)
        is_vague = text[found.start - 1] in "数几上成"
        if not is_vague and (len(quantity.values[0]) > 2 or (quantity.unit and quantity.values[0] != "1")):
            yield found


def _without(text: str, spans: list[Found]) -> str:
    """Overwrite these spans with a filler that is no letter and no space."""
    if not spans:
        return text
    pieces, position = [], 0
    for start, end, _ in spans:
        if start < position:
            start = position
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
