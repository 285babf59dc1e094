"""What is at stake in a specific that the notes lack. Most of them are truly absent, and few matter."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from wikiprobe.probes.claim.text import Claim
from wikiprobe.text.names import LETTER_OR_DIGIT
from wikiprobe.text.specifics.lexicon import ANY_FUNCTION_WORD, UNITS
from wikiprobe.text.specifics.model import DATE, NAME, QUOTATION
from wikiprobe.text.specifics.numbers import counted_word, word_before

FIGURE, NAMED, WORDING, TERM = STAKES = ("figure", "name", "wording", "term")  # the highest first
_NUMERAL = re.compile(r"(\d[\d.,]*\d)(?: ?(%|°[CF]|[^\W\d]+))?")
_BARE = re.compile(r"[\d.,]+")
_OWN_COUNT = re.compile(r"1\d")
_ISO_DATE = re.compile(r"20\d\d-\d\d-\d\d")
_EXAMPLE = re.compile(
    r"(?i:\be\.g\.|\bex[.:]|for instance|\bsuppose\b|\bimagine\b|\bexample\b|例如|比如|示例|（如|например|exemplo"
    r"|ejemplo|z\. ?B\.|such as(?=.{0,20}\Z))"
)
_SUPPOSED = re.compile(r"(?:If|Se|Si|Если)\b[^,]*\Z")
_ATTRIBUTED = re.compile(
    r"\b(?:wrote|writes|said|stated|told|announced|argue[sd]|according to|quot\w+|puts? it|in the words)\b"
    r"|(?:[a-z,] |\A)[A-Z][a-z]+ (?:says|states|calls|describes|notes|warns)\b|[\"”»]\W{0,3}[—–] ?[A-ZА-Я]"
    r"|\b(?:author|paper|source|docs|documentation|article|study|book)s? (?:say|state|call|describe|note|warn)"
    r"|写道|指出|表示|认为|原文|сказал|писал|пишет|по словам|цитат|schrieb|sagte|escreveu|afirm|dijo|escribió|disse"
)
_WORD_OF_A_NAME = re.compile(r"[^\W\d_]{3}|[^\x00-\u2fff]")
_FRAGMENT, _REACH = 10, 300  # characters


class Familiar(NamedTuple):
    """What a page's notes and the rest of the vault say about a specific that was not verified."""

    numerals: Callable[[], set[str]]  # `numerals_in` the notes
    is_everyday: Callable[[str], bool]  # of a word


def numerals_in(text: str) -> set[str]:
    """Each with its unit, if it has one. Also as it would be rounded, and a share as per cent."""
    found: set[str] = set()
    for written, word in set(_NUMERAL.findall(text)):
        numeral = written.replace(",", ".")
        forms = [numeral]
        if numeral.count(".") == 1 and len(numeral) < 16:
            value = float(numeral)
            forms += [str(int(value)), f"{value:.0f}", f"{value:.1f}", f"{value:.2f}", f"{100 * value:g}" * (value < 1)]
        found.update(form + UNITS.get(word.lower(), "") for form in forms)
    return found


def stake_of(claim: Claim, sentence: str, known: Familiar) -> str:
    """An example is meant to be made up, and quotation marks without a speaker set off a term or a thought."""
    at = sentence.find(claim.text)
    before = sentence[max(0, at - _REACH) : max(0, at)]
    after = sentence[at + len(claim.text) :][:_REACH] if at >= 0 else sentence[:_REACH]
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
    """A figure that a note has without its unit, or more exactly, is most often the same figure."""
    numeral, is_bare = _NUMERAL.search(claim.text), bool(_BARE.fullmatch(claim.text))
    if not numeral:
        is_in_words = not claim.text[0].isdigit() and claim.kind != DATE
        if is_in_words and " " in claim.text:
            return FIGURE
        return TERM if is_in_words or claim.kind == DATE or (is_bare and not _counts_things(after)) else NAMED
    is_quoted = before.count('"') % 2 or before.count("“") > before.count("”")
    digits, unit = numeral[1].replace(",", "."), UNITS.get((numeral[2] or "").lower(), "")
    if is_quoted or (claim.kind != DATE and not known.numerals().isdisjoint([digits, digits + unit])):
        return TERM
    if _ISO_DATE.search(claim.text):  # most often the date of the page's own upkeep
        return TERM if before.rstrip().endswith((":", "|", "(")) else NAMED
    is_minor = len(before + after) < _FRAGMENT or claim.text == "100%" or _SUPPOSED.match(before)
    return NAMED if is_minor or (is_bare and _is_a_label(claim, before, after)) else FIGURE


def _is_a_label(claim: Claim, before: str, after: str) -> bool:
    """As in `RFC 6238`, `OAuth 2.0` and `returns 503`; or so small that it may be the page's own count."""
    word = word_before(before, len(before))
    is_a_name = word and not word.islower() and word.lower() not in ANY_FUNCTION_WORD
    if is_a_name or word in ("version", "edition", "release") or _OWN_COUNT.fullmatch(claim.text):
        return True
    if claim.kind == DATE or not claim.text.isdigit():
        return claim.text.count(".") > 1
    return not _counts_things(after)


def _counts_things(after: str) -> bool:
    counted = counted_word(after)
    return bool(counted) and counted not in ANY_FUNCTION_WORD
