"""What is at stake in a specific that the notes lack. Most of them are truly absent, and few matter."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from wikiprobe.probes.claim.text import Claim
from wikiprobe.text.languages import ANY_FUNCTION_WORD
from wikiprobe.text.names import LETTER_OR_DIGIT
from wikiprobe.text.specifics.lexicon import ROUGHLY, UNITS
from wikiprobe.text.specifics.model import DATE, NAME, QUOTATION
from wikiprobe.text.specifics.names import looks_ordinary
from wikiprobe.text.specifics.numbers import counted_word, word_before
from wikiprobe.text.terms import size_in_words, terms

FIGURE, NAMED, WORDING, LESSER, TERM = STAKES = ("figure", "name", "wording", "number", "term")  # the highest first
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
_POINTER = re.compile(r"(?:See|Prior work|Source|Reference)s?\b")
_OF_ITS_NOTE = re.compile(r"\b(?:lists|catalogu?e?s|covers|contains|enumerates)\b|包含|列出|涵盖")
_CITED = re.compile(r"(?:et al\.,? \(?|\([A-Z][\w &-]{1,40}, |[A-Za-z]:)\Z")
_SPELLED_IN_RUSSIAN = re.compile("тысяч|двадцат|девятьсот|девяност")
_WORD_OF_A_NAME = re.compile(r"[^\W\d_]{3}|[^\x00-\u2fff]")
_REACH = 300  # characters
_FRAGMENT = 5  # words


class Context(NamedTuple):
    """What a page and its notes say about a specific that was not verified."""

    numerals: Callable[[], set[str]]  # `numerals_in` the notes
    has_spelled_numbers: bool  # in one of the notes
    is_kept_up: bool  # the page has a dated remark: its keeper adds to it, from sources of their own


def numerals_in(text: str) -> set[str]:
    """Give each numeral with its unit, as written and as it would be rounded. A share is also given in per cent."""
    found: set[str] = set()
    for written, word in set(_NUMERAL.findall(text)):
        numeral = written.replace(",", ".")
        forms = [numeral]
        if numeral.count(".") == 1 and len(numeral) < 16:  # also 188,807, which a page may give as 188.8k
            value = float(numeral)
            forms += [str(int(value)), f"{value:.0f}", f"{value:.1f}", f"{value:.2f}", f"{100 * value:g}" * (value < 1)]
        elif numeral.isdecimal() and len(numeral) > 5:
            forms.append(numeral[:-4])  # in 万
        found.update(form + UNITS.get(word.lower(), "") for form in forms)
    return found


def spells_numbers(text: str) -> bool:
    """Russian number words are not read, so a text with several may hold a figure that was not found."""
    return len(_SPELLED_IN_RUSSIAN.findall(text)) > 1


def announces_examples(heading: str) -> bool:
    return bool(_EXAMPLE.search(heading.lower().replace("examples", "example")))


def is_a_dated_remark(sentence: str) -> bool:
    return bool(_ISO_DATE.search(sentence)) and size_in_words(terms(_ISO_DATE.sub("", sentence))) >= _FRAGMENT


def stake_of(claim: Claim, sentence: str, known: Context) -> str:
    """An example is meant to be made up, and quotation marks without a speaker set off a term or a thought."""
    at = sentence.find(claim.text)
    before = sentence[max(0, at - _REACH) : max(0, at)]
    after = sentence[at + len(claim.text) :][:_REACH] if at >= 0 else sentence[:_REACH]
    if _EXAMPLE.search(before):
        return TERM
    if claim.kind == QUOTATION:
        stake = FIGURE if _ATTRIBUTED.search(before + after) else TERM
    elif claim.kind == NAME:
        stake = NAMED if _is_proper(claim.text, before) else TERM
    else:
        stake = _stake_of_figure(claim, before, after, known)
    is_a_fragment = not after.endswith((".", "。", "!", '"')) and size_in_words(terms(before + after)) < _FRAGMENT
    if stake in (FIGURE, NAMED) and (is_a_fragment or known.is_kept_up):
        return TERM if claim.kind == NAME else LESSER
    return stake


def _is_proper(name: str, before: str) -> bool:
    """An abbreviation is no proper name, nor is an everyday word or the verb of `Prefer HAL`."""
    words = name.split()
    words = words[1:] if len(words) > 1 and not LETTER_OR_DIGIT.search(before) else words
    return any(
        _WORD_OF_A_NAME.search(word) and not word.rstrip("s").isupper() and not looks_ordinary(word) for word in words
    )


def _stake_of_figure(claim: Claim, before: str, after: str, known: Context) -> str:
    """A figure that a note has without its unit, or more exactly, is most often the same figure."""
    numeral, is_bare = _NUMERAL.search(claim.text), bool(_BARE.fullmatch(claim.text))
    if not numeral:
        is_in_words = not claim.text[0].isdigit() and claim.kind != DATE
        if is_in_words and " " in claim.text:
            return FIGURE
        return TERM if is_in_words or claim.kind == DATE or (is_bare and not _counts_things(after)) else LESSER
    is_quoted = before.count('"') % 2 or before.count("“") > before.count("”")
    digits, unit = numeral[1].replace(",", "."), UNITS.get((numeral[2] or "").lower(), "")
    if is_quoted or (claim.kind != DATE and not known.numerals().isdisjoint([digits, digits + unit])):
        return TERM
    if _ISO_DATE.search(claim.text):  # most often the date of the page's own upkeep
        return TERM if before.rstrip().endswith((":", "|", "(")) else LESSER
    is_lesser = (
        claim.text == "100%"
        or _POINTER.match(before)
        or _SUPPOSED.match(before)
        or known.has_spelled_numbers
        or (is_bare and (_is_a_label(claim, before, after) or _is_its_own_count(claim, before, after)))
    )
    return LESSER if is_lesser else FIGURE


def _is_its_own_count(claim: Claim, before: str, after: str) -> bool:
    is_rough = after.startswith("+") or ROUGHLY.search(before)
    return claim.kind != DATE and bool(is_rough or _OF_ITS_NOTE.search(before) or _OWN_COUNT.fullmatch(claim.text))


def _is_a_label(claim: Claim, before: str, after: str) -> bool:
    """The numbers in `RFC 6238`, `OAuth 2.0`, `Smith et al. (2020)` and `returns 503` are labels."""
    word = word_before(before, len(before))
    is_a_name = word and not word.islower() and word.lower() not in ANY_FUNCTION_WORD
    if is_a_name or word in ("version", "edition", "release", "stable") or _CITED.search(before):
        return True
    if claim.kind == DATE or not claim.text.isdigit():
        return claim.text.count(".") > 1
    return not _counts_things(after)


def _counts_things(after: str) -> bool:
    counted = counted_word(after)
    return bool(counted) and counted not in ANY_FUNCTION_WORD
