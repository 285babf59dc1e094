"""Numbers with their units, and dates, however they are written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from wikiprobe.text.names import UNSPACED, is_unspaced
from wikiprobe.text.specifics import lexicon
from wikiprobe.text.specifics.lexicon import CARDINALS, CHINESE_DIGITS, MONTHS, ORDINALS, SCALES, UNITS
from wikiprobe.text.specifics.model import Date, Found, Quantity


def _one_of(words: Iterable[str]) -> str:
    """A word of a spaced script must end there."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    spaced = [word for word in ordered if word[-1].isalpha() and not is_unspaced(word[-1])]
    other = [word for word in ordered if word not in spaced]
    return "|".join([rf"(?:{'|'.join(spaced)})(?![^\W{UNSPACED}])", *map(re.escape, other)])


_SPACE = "[ \u00a0\u202f\u2009]"
_WORD = r"[a-zA-Z\u00c0-\u024f\u0400-\u04ff]{1,14}"
_YEAR = r"(?:1[0-9]|2[01])[0-9]{2}"
_ENDS = r"(?![0-9]|[.,][0-9])"
_NUMERAL = re.compile(r"[0-9]+(?:[.,][0-9]+)*(?:[\u00a0\u202f\u2009'’][0-9]{3}(?![0-9]))*")
_SPACED_GROUPS = re.compile(r"[0-9]{1,3}(?: [0-9]{3}){1,6}(?![0-9])")
_GROUPED = {mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+(?:[^{mark}][0-9]+)?") for mark in ",."}
_DECIMAL = {mark: re.compile(rf"[0-9]+(?:[{mark}][0-9]+)?") for mark in ",."}
_NOT_A_DIGIT = re.compile("[^0-9.,]")
_NEXT_WORD = re.compile(
    rf"(?:[*_]{{1,2}})?(?:{_SPACE}|-)?(?:degrees? |° |个(?!月))?(°?{_WORD}(?: cent\b)?|[%％$€£℃℉]|[{UNSPACED}]{{1,3}})"
)
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th|er|º)\b")
_RANGE = re.compile(rf"{_SPACE}?(?:[-–—~～至到]|to|and|or|bis){_SPACE}?[$€£]?[0-9][0-9.,]{{0,15}}")
_YEAR_FIRST = re.compile(
    rf"({_YEAR})(?:([-/.])([0-9]{{1,2}})\2([0-9]{{1,2}})(?![0-9])| ?[年년] ?([0-9]{{1,2}}) ?[月월](?: ?([0-9]{{1,2}}) ?[日号일])?|-(0[1-9])(?![-0-9]))"
)
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2({_YEAR})(?![0-9])")
_CHINESE_DAY = re.compile(r"([0-9]{1,2}) ?[月월](?: ?([0-9]{1,2}) ?[日号일])?")
_MONTH_AFTER = re.compile(rf"(?:st|nd|rd|th|er|\.)?(?: of| de)?(?:{_SPACE}|-)({_WORD})")
_MONTH_BEFORE = re.compile(rf"({_WORD})\.?(?:,| of| de| the)?{_SPACE}\Z")
_YEAR_AFTER = re.compile(rf"(?:st|nd|rd|th|\.)?(?: ?,| de)?(?:{_SPACE}|-)({_YEAR}){_ENDS}")
_IS_YEAR = re.compile(_YEAR).fullmatch
_SPELLED = re.compile(rf"\b({_one_of([*CARDINALS, *ORDINALS])})(?:[- ]({_one_of(list(CARDINALS)[1:10])}))?")
_CHINESE_POWERS = {"十": 10, "百": 100, "千": 1000}
_CHINESE = re.compile(f"[{''.join(CHINESE_DIGITS)}十][{''.join(CHINESE_DIGITS)}十百千万亿]{{0,15}}")
_LONGEST = 40  # digits; what is longer is an identifier


def numerals(text: str, language: str) -> Iterator[Found]:
    """Each run of digits, as part of a date or as a quantity."""
    position = 0
    while match := _NUMERAL.search(text, position):
        found = _date(text, *match.span()) or _quantity(text, match, language)
        yield found
        position = max(found.end, match.end())


def spelled_numbers(lowered: str) -> Iterator[Found]:
    """English number words, in a text in lower case."""
    for match in _SPELLED.finditer(lowered):
        value, end = CARDINALS.get(match[1]) or ORDINALS.get(match[1], 0), match.end(1)
        if match[2] and value >= 20:
            value, end = value + CARDINALS[match[2]], match.end()
        yield _with_unit(lowered, match.start(), end, [str(value)])


def chinese_numbers(text: str) -> Iterator[Found]:
    for match in _CHINESE.finditer(text):
        total = group = digits = 0
        for character in match[0]:
            if character in CHINESE_DIGITS:
                digits = 10 * digits + CHINESE_DIGITS[character]
            elif character in _CHINESE_POWERS:
                group, digits = group + (digits or 1) * _CHINESE_POWERS[character], 0
            else:
                total, group, digits = total + (group + digits) * 10 ** SCALES[character], 0, 0
        yield _with_unit(text, *match.span(), [str(total + group + digits)])


def _date(text: str, start: int, end: int) -> Found | None:
    if match := _YEAR_FIRST.match(text, start):
        month, day = match[3] or match[5] or match[7], match[4] or match[6] or 0
        return _if_valid(start, match.end(), Date(int(match[1]), int(month), int(day)))
    if match := _YEAR_LAST.match(text, start):
        low, high = sorted((int(match[1]), int(match[3])))
        if match[2] == ".":
            return _if_valid(start, match.end(), Date(int(match[4]), int(match[3]), int(match[1])))
        return _if_valid(start, match.end(), Date(int(match[4]), low, high, either_order=high <= 12))
    digits = text[start:end]
    if len(digits) > 2 and not _IS_YEAR(digits):
        return None
    if match := _CHINESE_DAY.match(text, start):
        return _if_valid(start, match.end(), Date(0, int(match[1]), int(match[2] or 0)))
    if len(digits) <= 2 and (match := _MONTH_AFTER.match(text, end)) and (month := _month(match[1])):
        end = match.end()
    elif (match := _month_before(text, start)) and (month := _month(match[1])):
        start = match.start()
        if len(digits) == 4:
            return Found(start, end, Date(int(digits), month, 0))
    else:
        return None
    year = _YEAR_AFTER.match(text, end)
    return _if_valid(start, year.end() if year else end, Date(int(year[1]) if year else 0, month, int(digits)))


def _month_before(text: str, start: int) -> re.Match[str] | None:
    edge = max(0, start - 16)
    if MONTHS.keys().isdisjoint(
        text[edge:start].lower().replace(".", " ").replace(",", " ").replace("(", " ").replace("*", " ").split()
    ):
        return None
    return _MONTH_BEFORE.search(text, edge, start)


def _month(word: str) -> int:
    return 0 if word in ("may", "march", "mar") else MONTHS.get(word.lower(), 0)


def _if_valid(start: int, end: int, date: Date) -> Found | None:
    return Found(start, end, date) if 1 <= date.month <= 12 and date.day <= 31 else None


def _quantity(text: str, match: re.Match[str], language: str) -> Found:
    start, end = match.span()
    if language != "en" and (groups := _SPACED_GROUPS.match(text, start)):
        end = groups.end()
    written = text[start:end]
    values = [written.lstrip("0") or "0"] if written.isdigit() else _readings(_NOT_A_DIGIT.sub("", written), language)
    if ending := _ORDINAL_ENDING.match(text, end):
        return Found(start, ending.end(), Quantity(tuple(values), ""))
    return _with_unit(text, start, end, values)


def _readings(written: str, language: str) -> list[str]:
    """Without grouping and with a decimal point. A version or a list stays as it is."""
    found = []
    for group, point in (",.", ".,"):
        if _GROUPED[group].fullmatch(written) or _DECIMAL[point].fullmatch(written):
            whole, _, fraction = written.replace(group, "").partition(point)
            found.append((whole.lstrip("0") or "0") + (f".{fraction}" if fraction.strip("0") else ""))
    return (found[:1] if language == "en" else found[::-1]) or [written.removesuffix(".0")]


def _with_unit(text: str, start: int, end: int, values: list[str]) -> Found:
    power, unit, after = _scale_and_unit(text, end)
    if after == end and (rest := _RANGE.match(text, end)) and not _IS_YEAR(values[0]):
        power, unit, _ = _scale_and_unit(text, rest.end())  # 3–5 km
    if start and text[start - 1] in "$€£¥":
        start, (power, unit) = start - 1, (6 if unit == "m" else power, text[start - 1])
    elif text.endswith("百分之", 0, start):
        start, unit = start - 3, "%"
    if unit in ("year", "s") and _IS_YEAR(values[0]) and text[end:after].strip() in ("年", "s"):
        unit = ""  # 2024年, the 1930s
    if power or unit:
        values = [_scaled(value, power) for value in values]
    return Found(start, after, Quantity(tuple(dict.fromkeys(values)), unit))


def _scale_and_unit(text: str, end: int) -> tuple[int, str, int]:
    power = 0
    while match := _NEXT_WORD.match(text, end):
        word = match[1].lower().replace(" cent", "cent")
        if is_unspaced(word[0]):
            word = next((word[:size] for size in (3, 2, 1) if word[:size] in UNITS or word[:size] in SCALES), "")
        after = match.end() if word[:1] < "\u0e00" else match.start(1) + len(word)
        if len(word) == 1 and word.isascii() and (text[after : after + 1].isdigit() or text[end] == "-"):
            break  # 1h30, 3-m
        if word in SCALES and power < 12:
            power, end = power + SCALES[word], after
        elif match[1] == "M" and after == end + 1:
            return power + 6, "", after
        elif word in UNITS and match[1] != "US":
            return power, UNITS[word], after
        else:
            break
    return power, "", end


def _scaled(value: str, power: int) -> str:
    whole, _, fraction = value.partition(".")
    if not (whole + fraction).isdigit() or len(value) > _LONGEST:
        return value
    fraction = fraction.ljust(power, "0")
    return f"{(whole + fraction[:power]).lstrip('0') or 0}.{fraction[power:]}".rstrip("0").rstrip(".")


def is_year(quantity: Quantity, written: str) -> bool:
    return not quantity.unit and bool(_IS_YEAR(quantity.values[0])) and written.startswith(quantity.values[0])


def month_named(word: str) -> int:
    return lexicon.ENGLISH_MONTHS.get(word.lower(), 0)
