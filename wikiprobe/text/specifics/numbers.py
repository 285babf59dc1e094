"""Numbers with their units, however they are written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from wikiprobe.text.languages import ENGLISH
from wikiprobe.text.names import UNSPACED, is_unspaced
from wikiprobe.text.specifics.dates import date_at, looks_like_year
from wikiprobe.text.specifics.lexicon import SCALES, UNITS, WORD
from wikiprobe.text.specifics.model import Date, Found, Quantity
from wikiprobe.text.specifics.number_words import chinese_runs, english_runs

_NUMERAL = re.compile(r"[0-9][0-9]*(?:[.,][0-9]+)*(?:[\u00a0\u202f\u2009'’][0-9]{3}(?![0-9]))*")
_SPACED_GROUPS = re.compile(r"[0-9]{1,3}(?: [0-9]{3}){1,6}(?![0-9])(?:,[0-9]+)?")
_SPACED_OR_PLAIN = re.compile(f"{_SPACED_GROUPS.pattern}|{_NUMERAL.pattern}")
LIST_NUMBER = re.compile(r"\n[ \t>*#-]{0,24}\(?([0-9]{1,3})[.)）、](?![0-9])")
_WORD_BEFORE = re.compile(r"[ /_-]{0,2}([A-Za-z]+)")  # matched backwards
_GROUPED = {mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+(?:[^{mark}][0-9]+)?") for mark in ",."}
_DECIMAL = {mark: re.compile(rf"[0-9]+(?:[{mark}][0-9]+)?") for mark in ",."}
_LIST_ITEM = re.compile("[0-9][^,]*")
_NOT_A_DIGIT = re.compile("[^0-9.,]")
_NEXT_WORD = re.compile(
    rf"[*_]{{0,2}}(?: |-)?(?:degrees? (?=[CcFf])|个(?=[小字]))?"
    rf"(°? ?[CF]\b(?![+#])|{WORD}(?: cent\b)?|[%％$€£℃℉]|(?![百千]分)[{UNSPACED}]{{1,3}})"
)
_BARE_POINT = re.compile(r"[\s(~≈<>=]\.")  # as in .5 kg
_COUNTED = re.compile(r"\+?[ -]?([^\W\d_]+)")
_GOES_ON = re.compile(r"[\d+#]")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th|er|º)\b")
_RANGE = re.compile(r" ?(?:[-–—~～至到]|to|and|or|bis) ?[$€£]?[0-9][0-9.,]{0,15}")
_EXPONENT = re.compile(r"\^\{?([-−]?[0-9]{1,3})\}?|(⁻?[⁰¹²³⁴-⁹]{1,3})")
_CURRENCIES = "$€£¥"
_CURRENCY_CODES = ("USD ", "EUR ", "GBP ")


def numeral_pattern(language: str) -> re.Pattern[str]:
    return _NUMERAL if language == ENGLISH else _SPACED_OR_PLAIN


def numerals(text: str, language: str) -> Iterator[Found]:
    """Read each run of digits as part of a date, or else as a quantity."""
    position = 0
    while match := _NUMERAL.search(text, position):
        date = None if "," in match[0] else date_at(text, *match.span())
        found = [date] if date else quantities_at(text, match.start(), language)
        yield from found
        position = max(found[-1].end, match.end())


def quantities_at(text: str, start: int, language: str) -> list[Found]:
    """A list such as 1,2,3 gives several quantities, and a date such as 5.3.2024 gives its year."""
    match = _NUMERAL.match(text, start)
    assert match
    written, end = match[0], match.end()
    if "," in written and not _is_one_number(written):
        return [_quantity(text, *item.span(), ENGLISH) for item in _LIST_ITEM.finditer(text, start, end)]
    if written.count(".") == 2 and (date := date_at(text, start, end)) and isinstance(date.meaning, Date):
        return [Found(start, end, Quantity((str(date.meaning.year),), ""))]
    return [_quantity(text, start, end, language)]


def is_small(value: str) -> bool:
    return len(value) < 3


def is_in_a_name(text: str, start: int) -> bool:
    """The digits of `proto3`, `SHA-256` and `x86_64` are in a name, and those of `v1.5` and `top-5` are not."""
    before = text[max(0, start - 2) : start].rjust(2)
    if before[1] == "-":
        return before[0].isupper()
    if before[1] in "_v":
        return before[0].isascii() and before[0].isalnum()
    return before[1].isascii() and before[1].isalpha() and text[start] not in _CURRENCIES


def word_before(text: str, start: int) -> str:
    match = _WORD_BEFORE.match(text[max(0, start - 20) : start][::-1])
    return match[1][::-1] if match else ""


def counted_word(after: str) -> str:
    """The word that opens the text after a number."""
    match = _COUNTED.match(after)
    return match[1] if match else ""


def spelled_numbers(text: str) -> Iterator[Found]:
    """Find the numbers that are written in English words."""
    return _with_units(text, english_runs(text))


def chinese_numbers(text: str) -> Iterator[Found]:
    """Find the Chinese numerals that have several characters or a unit."""
    return _with_units(text, chinese_runs(text))


def _with_units(text: str, runs: Iterable[tuple[int, int, str]]) -> Iterator[Found]:
    """The `second` of `ten second` is the unit, and no further number."""
    position = 0
    for start, end, value in runs:
        if start >= position:
            yield (found := _with_unit(text, start, end, [value]))
            position = found.end


def is_year(quantity: Quantity, written: str) -> bool:
    """This only decides what the specific is called, since a year is looked up as any number is."""
    value = quantity.values[0]
    is_round = value.endswith("00") and written == value
    return not quantity.unit and bool(looks_like_year(value)) and written.startswith(value) and not is_round


def scaled(value: str, power: int) -> str:
    """Multiply by ten to this power, and drop the zeros that end a fraction."""
    whole, _, fraction = value.partition(".")
    if not (whole + fraction).isdigit():
        return value
    fraction = fraction.ljust(power, "0")
    return f"{(whole + fraction[:power]).lstrip('0') or 0}.{fraction[power:]}".rstrip("0").rstrip(".")


def _is_one_number(written: str) -> bool:
    forms = (_GROUPED[","], _GROUPED["."], _DECIMAL[","])
    return any(form.fullmatch(written) for form in forms)


def _quantity(text: str, start: int, end: int, language: str) -> Found:
    if language != ENGLISH and (groups := _SPACED_GROUPS.match(text, start)):
        end = groups.end()
    written = text[start:end]
    if written in ("2", "10") and (raised := _EXPONENT.match(text, end)):  # after other numbers it marks a footnote
        power = int(unicodedata.normalize("NFKC", raised[1] or raised[2]).replace("−", "-"))
        value = scaled("1", power) if written == "10" and power >= 0 else f"{written}^{power}"
        return _with_unit(text, start, raised.end(), [value])
    if written.isdigit() and _BARE_POINT.match(text, max(0, start - 2), start):
        return _with_unit(text, start - 1, end, [scaled(f"0.{written}", 0)])
    values = [written.lstrip("0") or "0"] if written.isdigit() else _readings(_NOT_A_DIGIT.sub("", written), language)
    if ending := _ORDINAL_ENDING.match(text, end):
        return Found(start, ending.end(), Quantity(tuple(values), ""))
    return _with_unit(text, start, end, values)


def _readings(written: str, language: str) -> list[str]:
    """Write each reading without grouping and with a decimal point. Zeros stay, so version 1.10 is not 1.1."""
    found = []
    for group, point in ((",", "."), (".", ",")):
        if _GROUPED[group].fullmatch(written) or _DECIMAL[point].fullmatch(written):
            whole, _, fraction = written.replace(group, "").partition(point)
            found.append((whole.lstrip("0") or "0") + (f".{fraction}" if fraction.strip("0") else ""))
    return (found[:1] if language == ENGLISH else found[::-1]) or [written.removesuffix(".0")]


def _with_unit(text: str, start: int, end: int, values: list[str]) -> Found:
    power, unit, after = _scale_and_unit(text, end)
    if after == end and (rest := _RANGE.match(text, end)) and not looks_like_year(values[0]):
        power, unit, _ = _scale_and_unit(text, rest.end())  # 3–5 km
    if start and text[start - 1] in _CURRENCIES:
        start, power, unit = start - 1, 6 if unit == "m" else power, text[start - 1]
    elif text.endswith(_CURRENCY_CODES, 0, start):
        start, unit = start - 4, UNITS[text[start - 4 : start - 1].lower()]
    elif text.endswith("百分之", 0, start):
        start, unit = start - 3, "%"
    if unit and text[end:after].strip() in ("年", "s") and looks_like_year(values[0]):
        unit = ""  # 2024年, the 1930s
    if power or unit:
        values = [scaled(value, power) for value in values]
    return Found(start, after, Quantity(tuple(dict.fromkeys(values)), unit))


def _scale_and_unit(text: str, end: int) -> tuple[int, str, int]:
    """The power of ten and the unit that follow a number, and where they end."""
    power = 0
    while match := _NEXT_WORD.match(text, end):
        word, after = match[1].lower().replace(" ", ""), match.end()
        if is_unspaced(word[0]):
            word = next((word[:size] for size in (3, 2, 1) if word[:size] in UNITS or word[:size] in SCALES), "")
            after = match.start(1) + len(word)
            if "가" <= word <= "힣" and match.start(1) > end:
                break  # A Korean scale stands right after its number; after a space it opens another word.
        elif len(word) == 1 and word.isalpha() and (_GOES_ON.match(text, after) or text[end] == "-"):
            break  # 1h30, 1 C++, 3-m
        if word in SCALES and power < 12:
            power, end = power + SCALES[word], after
        elif match[1] == "M" and after == end + 1:
            return power + 6, "", after
        elif word in UNITS and match[1] != "US":
            return power, UNITS[word], after
        else:
            break
    return power, "", end
