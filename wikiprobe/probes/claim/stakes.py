"""What is at stake in a specific that the notes lack. Most of them are truly absent, and few matter."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from wikiprobe.probes.claim.text import Claim
from wikiprobe.text.names import LETTER_OR_DIGIT
from wikiprobe.text.specifics.lexicon import ANY_FUNCTION_WORD
from wikiprobe.text.specifics.model import DATE, NAME, QUOTATION
from wikiprobe.text.specifics.numbers import word_before

FIGURE, NAMED, WORDING, TERM = STAKES = ("figure", "name", "wording", "term")  # the highest first
_NUMERAL = re.compile(r"\d[\d.,]*\d")
_BARE = re.compile(r"[\d.,]+")
_OWN_COUNT = re.compile(r"1\d")
_COUNTED = re.compile(r"\+?[ -]?([^\W\d]+)")
_DATE_OF_UPKEEP = re.compile(r"20\d\d-\d\d-\d\d")
_EXAMPLE = re.compile(
    r"(?i:\be\.g\.|\bex[.:]|for instance|such as|\bsuppose\b|\bimagine\b|\bexample\b|\Aif\b|\Ase\b"
    r"|例如|比如|示例|（如|например|exemplo|ejemplo|z\. ?B\.)"
)
_ATTRIBUTED = re.compile(
    r"\b(?:wrote|writes|said|stated|told|announced|argue[sd]|according to|quot\w+|puts? it|in the words)\b"
    r"|(?:[a-z,] |\A)[A-Z][a-z]+ (?:says|states|calls|describes|notes|warns)\b|[\"”»]\W{0,3}[—–] ?[A-ZА-Я]"
    r"|\b(?:author|paper|source|docs|documentation|article|study|book)s? (?:say|state|call|describe|note|warn)"
    r"|写道|指出|表示|认为|原文|сказал|писал|пишет|по словам|цитат|schrieb|sagte|escreveu|afirm|dijo|escribió|disse"
)
_WORD_OF_A_NAME = re.compile(r"[^\W\d_]{3}|[^\x00-\u2fff]")
_FRAGMENT = 10  # characters


class Familiar(NamedTuple):
    """What a page's notes and the rest of the vault say about a specific that was not verified."""

    numerals: Callable[[], set[str]]  # `numerals_in` the notes
    is_everyday: Callable[[str], bool]  # of a word


def numerals_in(text: str) -> set[str]:
    """Also as they would be rounded, and a share as per cent."""
    found = {numeral.replace(",", ".") for numeral in _NUMERAL.findall(text)}
    for value in [float(numeral) for numeral in found if numeral.count(".") == 1 and len(numeral) < 16]:
        found.update([str(int(value)), f"{value:.0f}", f"{value:.1f}", f"{value:.2f}"])
        found.update([f"{100 * value:g}"] if value < 1 else ())
    return found


def stake_of(claim: Claim, sentence: str, known: Familiar) -> str:
    """An example is meant to be made up, and quotation marks without a speaker set off a term or a thought."""
    before, _, after = sentence.partition(claim.text) if claim.text in sentence else ("", "", sentence)
    if _EXAMPLE.search(before):
        return TERM
    if claim.kind == QUOTATION:
        return FIGURE if _ATTRIBUTED.search(before + after) else TERM
    if claim.kind == NAME:
        return NAMED if _is_proper(claim.text, before, known) else TERM
    return _stake_of_figure(claim, before, after, known)


def _is_proper(name: str, before: str, known: Familiar) -> bool:
    """Not an abbreviation or an everyday word, nor the verb of `Prefer HAL`."""
    words = name.split()
    words = words[1:] if len(words) > 1 and not LETTER_OR_DIGIT.search(before) else words
    return any(
        _WORD_OF_A_NAME.search(word) and not word.rstrip("s").isupper() and not known.is_everyday(word)
        for word in words
    )


def _stake_of_figure(claim: Claim, before: str, after: str, known: Familiar) -> str:
    """A figure that a note has with another unit, or with none, is most often the same figure."""
    numeral, is_bare = _NUMERAL.search(claim.text), bool(_BARE.fullmatch(claim.text))
    if not numeral:
        return NAMED if claim.text[0].isdigit() and not is_bare else TERM
    is_quoted = before.count('"') % 2 or before.count("“") > before.count("”")
    if _DATE_OF_UPKEEP.search(claim.text) or is_quoted or numeral[0].replace(",", ".") in known.numerals():
        return TERM
    is_fragment = len(before + after) < _FRAGMENT
    return NAMED if is_fragment or claim.text == "100%" or (is_bare and _is_a_label(claim, before, after)) else FIGURE


def _is_a_label(claim: Claim, before: str, after: str) -> bool:
    """As in `RFC 6238`, `OAuth 2.0` and `returns 503`; or so small that it may be the page's own count."""
    word = word_before(before, len(before))
    is_a_name = word and not word.islower() and word.lower() not in ANY_FUNCTION_WORD
    if is_a_name or word in ("version", "edition", "release") or _OWN_COUNT.fullmatch(claim.text):
        return True
    if claim.kind == DATE or not claim.text.isdigit():
        return claim.text.count(".") > 1
    counted = _COUNTED.match(after)
    return not counted or counted[1] in ANY_FUNCTION_WORD
