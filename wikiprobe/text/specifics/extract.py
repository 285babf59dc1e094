"""The specifics of a text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.text.names import UNSPACED
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.specifics.lexicon import ORDINALS, language_of
from wikiprobe.text.specifics.model import (
    DATE,
    NAME,
    NUMBER,
    QUOTATION,
    Date,
    Found,
    Name,
    Quantity,
    Quotation,
    Specific,
)
from wikiprobe.text.specifics.names import find_names
from wikiprobe.text.specifics.numbers import chinese_numbers, is_year, numerals, spelled_numbers

_INSIDE = r"(?:[^{marks}\n]|\n(?![\s>*+|-])){{1,1000}}"  # a quotation may wrap, but stays in its paragraph
_PAIRS = ('""', "“”", "„“", "«»", "「」", "『』", "《》")
_QUOTED = re.compile("|".join(f"{a}{_INSIDE.format(marks=a + b)}{b}" for a, b in _PAIRS))
_UNSPACED = re.compile(f"[{UNSPACED}]")
_FEWEST_WORDS, _FEWEST_CHARACTERS = 3, 8  # fewer are a term in quotation marks, not something said
_COUNTER = re.compile(r"^[ \t>*#-]*\(?[0-9]{1,3}[.)）、](?![0-9])|\[\^?[0-9]{1,3}\]|[(（][0-9][)）]", re.M)
_NUMBER_WORD = re.compile(r"t(?:wo|hree|en\b|we|hirt)|f(?:our|ive|ift|orty)|s(?:ix|even)|e(?:ight|leven)|nine")
_FULL_WIDTH_DIGITS = re.compile("[０-９]")


def find_specifics(text: str) -> list[Specific]:
    """In order of appearance, and each only once. NUL stands for something that was left out of the text."""
    text = ascii_digits(text)
    language = language_of(text)
    quotations = list(_quotations(text))
    rest = _COUNTER.sub(lambda counter: "." + " " * (len(counter[0]) - 1), _without(text, quotations))
    figures = [found for found in numerals(rest, language) if not _is_part_of_a_word(rest, found)]
    rest = _without(rest, figures)
    names = list(find_names(rest, language))
    found = sorted([*quotations, *figures, *names, *_in_words(_without(rest, names))], key=lambda found: found.start)
    distinct: dict[object, Specific] = {}
    line, position = 1, 0
    for start, end, meaning in found:
        line, position = line + text.count("\n", position, start), start
        key = " ".join(meaning.words).lower() if isinstance(meaning, Name) else meaning
        earlier = distinct.get(key)
        if earlier is None or (isinstance(meaning, Name) and meaning.doubtful < earlier.meaning[1]):  # type: ignore[operator,misc]
            written = " ".join(text[start:end].replace("\0", "…").split())
            kind = _kind(meaning, written)
            distinct[key] = Specific(
                written[1:-1].strip() if isinstance(meaning, Quotation) else written, kind, line, meaning
            )
    return sorted(distinct.values(), key=lambda specific: specific.line)


def ascii_digits(text: str) -> str:
    return text if text.isascii() else _FULL_WIDTH_DIGITS.sub(lambda digit: str(int(digit[0])), text)


def _kind(meaning: object, written: str) -> str:
    if isinstance(meaning, Quantity):
        return DATE if is_year(meaning, written) else NUMBER
    if isinstance(meaning, Date):
        return DATE
    return NAME if isinstance(meaning, Name) or written[0] == "《" else QUOTATION


def _quotations(text: str) -> Iterator[Found]:
    position = 0
    while match := _QUOTED.search(text, position):
        start, inner = match.start(), match[0][1:-1]
        if text[start] == '"' and (
            text[start - 1 : start].isdigit() or (inner[0] == " " and text[start - 1 : start].strip())
        ):
            position = start + 1  # an inch mark, or the end of a quotation whose start is lost
            continue
        position = match.end()
        is_long = len(inner.split()) >= _FEWEST_WORDS or len(_UNSPACED.findall(inner)) >= _FEWEST_CHARACTERS
        if (is_long or text[start] == "《") and squashed(inner).strip():
            yield Found(start, position, Quotation(inner))


def _is_part_of_a_word(text: str, found: Found) -> bool:
    """As in `proto3`, `SHA-256` and `x86_64`, which are names."""
    before = text[max(0, found.start - 2) : found.start]
    if before[-1:] == "_" and before[0].isalnum():
        return True
    if before[-1:] == "-":
        return before[0].isupper()
    return before[-1:].isascii() and before[-1:].isalpha() and (before[-1] != "v" or before[:-1].isalpha())


def _in_words(text: str) -> Iterator[Found]:
    """`one`, `first` and their like are seldom meant as figures; nor is a lone Chinese numeral."""
    lowered = text.replace("İ", "I").lower()
    if _NUMBER_WORD.search(lowered):
        for found in spelled_numbers(lowered):
            word = lowered[found.start : found.end]
            if word not in ("zero", "one") and word.split()[0] not in ORDINALS:
                yield found
    if not text.isascii():
        for found in chinese_numbers(text):
            assert isinstance(found.meaning, Quantity)
            if found.end - found.start > 1 and (
                found.meaning.unit == "%"
                or len(found.meaning.values[0]) > 2
                or (found.meaning.unit and text[found.start] != "一")
            ):
                yield found


def _without(text: str, spans: list[Found]) -> str:
    """Overwritten with a filler that is no letter and no space."""
    pieces, position = [], 0
    for start, end, _ in spans:
        start = max(start, position)
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
