"""Numbers in words. A pattern finds where one may start, and a library reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from text_to_num.transforms import alpha2digit

from wikiprobe.text.languages import ANY_FUNCTION_WORD, Language
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.specifics.lexicon import CARDINALS, CHINESE_DIGITS, ORDINALS, SCALES, UNITS

_CODES = {"German": "de", "Spanish": "es", "French": "fr", "Portuguese": "pt"}  # of those that the library reads
_SHORT, _LONG = 200, 2000  # characters
_BY_FIRST_LETTER = "|".join(  # several times as quick as the plain list
    f"{letter}(?:{'|'.join(word[1:] for word in words)})"
    for letter, words in groupby(sorted(CARDINALS | ORDINALS | {"hundred", "thousand"}), lambda word: word[0])
)
_WORD = f"(?:{_BY_FIRST_LETTER})(?![a-z])"
_HALF_OF_A_SCALE = " half a"
_ENGLISH_RUN = re.compile(
    rf" (?:{_WORD}(?: (?:and |point )?(?:{_WORD}|[mb]illion(?![a-z]))){{0,12}}|half a(?= (?:[mb]|tr)illion))"
)
_LOWER_AND_SPACED = bytes.maketrans(b'\n-("*', b"     ").lower()
_BRITISH_AND = re.compile("(hundred|thousand|illion) and")
_FRACTIONS = {"a half": ".5", "one half": ".5", "a quarter": ".25", "three quarters": ".75"}
_AND_A_FRACTION = re.compile(f" and ({'|'.join(_FRACTIONS)})(?![a-z])")
_ONE_NUMERAL = re.compile(r"([0-9.]+)(?:st|nd|rd|th)?")
_FIRST_NUMERALS = f"{CHINESE_DIGITS}十"
_CHINESE_UNITS = "|".join(unit for unit in UNITS if is_unspaced(unit[0]))
_CHINESE_SCALES = "|".join(scale for scale in SCALES if is_unspaced(scale[0]) and scale[0] != "十")
_CHINESE_WHOLE = f"[{_FIRST_NUMERALS}][{_FIRST_NUMERALS}百千]{{0,8}}"
# 点 is also "o'clock" and "a little", so one decimal counts only before a scale or a unit, or in a percentage.
_CHINESE_DECIMAL = (
    f"(?<=分之){_CHINESE_WHOLE}点[{CHINESE_DIGITS}]{{1,8}}"
    f"|{_CHINESE_WHOLE}点[{CHINESE_DIGITS}](?:[{CHINESE_DIGITS}]{{1,8}}(?!分)|(?=个?(?:{_CHINESE_UNITS}|{_CHINESE_SCALES})))"
)
_CHINESE_RUN = re.compile(
    f"(?=[{_FIRST_NUMERALS}])(?:{_CHINESE_DECIMAL}"
    f"|.(?:[{_FIRST_NUMERALS}百千万亿]{{1,15}}|(?=个?(?:{_CHINESE_UNITS}))|(?<=分之.)))"
)


def english_runs(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the value of each number in English words."""
    # A pattern that opens with a plain space is found several times faster than with \b, and faster still in ASCII.
    spaced = " " + text.encode("ascii", "replace").translate(_LOWER_AND_SPACED).decode()
    position = 0
    while match := _ENGLISH_RUN.search(spaced, position):
        length, value = (len(match[0]) - 1, "0.5") if match[0] == _HALF_OF_A_SCALE else _longest_number(match[0][1:])
        position = match.start() + 1 + length
        if value.isdigit() and not value.endswith("00") and (fraction := _AND_A_FRACTION.match(spaced, position)):
            value, position = value + _FRACTIONS[fraction[1]], fraction.end()
        if value:
            yield match.start(), position - 1, value


@lru_cache(maxsize=4096)
def _longest_number(run: str) -> tuple[int, str]:
    """The length and value of the one that opens the run: not all of `two hundred and six hundred`, or `ten second`."""
    words = run.split()
    for length in range(len(words), 0, -1):
        opening, following = " ".join(words[:length]), words[length : length + 1]
        is_cut_wrongly = (
            opening.endswith((" second", " and"))
            or (" and " in opening and following == ["hundred"])
            or (" point " in opening and opening.endswith("illion"))  # that is read as a scale
        )
        digits = _read(_BRITISH_AND.sub(r"\1", opening), "en")
        if not is_cut_wrongly and (numeral := _ONE_NUMERAL.fullmatch(digits)):
            return len(opening), numeral[1]
    return 0, ""


def chinese_runs(text: str) -> Iterator[tuple[int, int, str]]:
    for match in () if text.isascii() else _CHINESE_RUN.finditer(text):
        if value := chinese_value(match[0]):
            yield *match.span(), value


@lru_cache(maxsize=4096)
def chinese_value(numeral: str) -> str:
    """A rough figure such as 五六十 has no value, and gives an empty text."""
    from cn2an import cn2an  # slow to import

    with suppress(ValueError, KeyError):
        whole, point, decimals = numeral.partition("点")
        value = str(int(cn2an(whole, "normal")))
        return f"{value}.{''.join(map(chinese_value, decimals))}" if point else value
    return ""


def in_digits(text: str, language: str) -> str | None:
    """A text in another language than English, with its number words as digits. None if they cannot be read."""
    if language in _CODES and (len(text) < _LONG or Language.of(text).name):  # Reading them is slow.
        return _read(text, _CODES[language])
    shows_no_language = len(text) < _SHORT and ANY_FUNCTION_WORD.isdisjoint(text.lower().split())
    return "\n".join(_read(text, code) for code in _CODES.values()) if shows_no_language else None


def _read(text: str, language: str) -> str:
    return alpha2digit(text, language, signed=False, ordinal_threshold=0)
