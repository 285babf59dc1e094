"""The figures that a sentence states, each with what it measures and the values that it allows."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from wikiprobe.text.names import UNSPACED, is_unspaced
from wikiprobe.text.specifics.extract import find_figures
from wikiprobe.text.specifics.lexicon import ROUGHLY
from wikiprobe.text.specifics.model import Found, Quantity
from wikiprobe.text.specifics.numbers import counted_word, word_before
from wikiprobe.text.terms import each_term, terms

NEAR = 3  # terms on each side of a figure
_BETWEEN = re.compile(r" ?(?:[-–—~～至到]|to|and|bis|до|a) ?")
_AT_LEAST = re.compile(r"(?i:\b(?:over|more than|at least|above|exceed\w*|более|свыше)|[>≥]=?|超过|至少|大于) ?\Z")
_AT_MOST = re.compile(
    r"(?i:\b(?:under|less than|at most|below|up to|within|hasta|até|bis zu|менее|до)|[<≤]=?|不到|不超过|最多) ?\Z"
)
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_SERIAL = ("#", "v", "/", "第", "第 ", "№", "№ ")
_NAME = re.compile(r"(?<=[^:：\s] )[A-ZА-Я][^\W_]*|[A-Za-z]+[A-Z0-9][A-Za-z0-9]*|(?<=`)[^`\s]+")
_ONLY_ZEROS = re.compile(r"(\d+)\.(0+)\b")  # 2.0 is more exact than 2
_MINUS = re.compile(r"(?:\A|[ (])[-−]\Z")
_NOT_BEYOND = re.compile(r"\b(?:no|not) (?:more|less|fewer) than ?\Z")
_ROUGH = 0.15


class Figure(NamedTuple):
    file: str
    line: int
    text: str  # its sentence
    written: str
    unit: str
    measure: str  # its unit, or what it counts; empty for a serial number or a version
    value: float | None  # None for a range or a bound
    low: float
    high: float
    before: tuple[str, ...]  # the terms of its sentence, in order and without numbers
    after: tuple[str, ...]
    names: frozenset[str]  # the terms of the words before it that are written as names

    @property
    def near(self) -> set[str]:
        return {*self.before[-NEAR:], *self.after[:NEAR]}

    def agrees_with(self, other: Figure) -> bool:
        return self.low <= other.high and other.low <= self.high


def figures_in(sentence: str, file: str, line: int, language: str) -> Iterator[Figure]:
    for first, last in _with_ranges(sentence, find_figures(sentence, language)):
        before, after = sentence[: first.start], sentence[last.end :]
        bounds = [_rounded_from(one, sentence) for one in (first, last)]
        if bounds[0] and bounds[1] and isinstance(last.meaning, Quantity):
            low, high = _widened(min(bounds[0][0], bounds[1][0]), max(bounds[0][1], bounds[1][1]), before, after)
            names = frozenset(terms(" ".join(_NAME.findall(before))))
            around = _terms_in_order(before), _terms_in_order(after)
            value = float(last.meaning.values[0]) if first is last and math.isfinite(high - low) else None
            what = sentence[first.start : last.end], last.meaning.unit, _measure(last, before, after), value
            yield Figure(file, line, sentence, *what, low, high, *around, names)


def _terms_in_order(text: str) -> tuple[str, ...]:
    pieces = [text] if text.isascii() else _UNSPACED_RUN.split(text)  # or the spaced words would all come first
    return tuple(term for piece in pieces for term in each_term(piece) if not term.isdigit())


def _with_ranges(sentence: str, found: list[Found]) -> Iterator[tuple[Found, Found]]:
    """Yield each figure's two ends, which are the same unless it is a range."""
    rest = found[::-1]
    while rest:
        first = rest.pop()
        yield first, rest.pop() if rest and _BETWEEN.fullmatch(sentence, first.end, rest[-1].start) else first


def _measure(found: Found, before: str, after: str) -> str:
    """Give a figure's unit, or what it counts. A serial number or a version follows a name, and has neither."""
    assert isinstance(found.meaning, Quantity)
    if found.meaning.unit:
        return found.meaning.unit
    counted, label = counted_word(after), word_before(before, len(before))
    if not counted or (label and not label.islower() and terms(label)) or before.endswith(_SERIAL):
        return ""
    if is_unspaced(counted[0]):
        return counted[:2]
    return "".join(terms(counted))


def _rounded_from(found: Found, sentence: str) -> tuple[float, float] | None:
    """1,200 may be anything from 1,150 to 1,299. None for 1.2.3, and for what can be read in two ways."""
    assert isinstance(found.meaning, Quantity)
    value = found.meaning.values[0]
    whole, _, fraction = value.partition(".")
    if not (whole + fraction).isdecimal() or len(value) > 20 or len(found.meaning.values) > 1:
        return None
    if (exact := _ONLY_ZEROS.match(sentence, found.start, found.end)) and exact[1] == whole:
        fraction = exact[2]
    is_round = not fraction and len(whole) > 2 and whole.endswith("0")
    zeros = len(whole) - len(whole.rstrip("0"))
    step = min(10.0**zeros, 0.2 * float(value)) if is_round else 10.0 ** -len(fraction)
    low, high = float(value) - 0.49 * step, float(value) + (0.99 if is_round else 0.49) * step
    return (-high, -low) if _MINUS.search(sentence[max(0, found.start - 2) : found.start]) else (low, high)


def _widened(low: float, high: float, before: str, after: str) -> tuple[float, float]:
    lead = before[-24:-1] if _MINUS.search(before[-2:]) else before[-24:]
    if turned := _NOT_BEYOND.search(lead):
        return (-math.inf, high) if "more" in turned[0] else (low, math.inf)
    if after.startswith(("以下", "以内", " or less", " or fewer")) or _AT_MOST.search(lead):
        return -math.inf, high
    if after.startswith(("+", "以上", " or more")) or _AT_LEAST.search(lead):
        return low, math.inf
    return (low - _ROUGH * abs(low), high + _ROUGH * abs(high)) if ROUGHLY.search(lead) else (low, high)
