"""Does a line of text give an answer?"""

from __future__ import annotations

import re
from functools import cache
from itertools import repeat

from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.forms import squashed, without_markup
from wikiprobe.text.specifics.model import DATE, NUMBER, Status
from wikiprobe.text.specifics.source import Source
from wikiprobe.text.terms import stem, terms
from wikiprobe.text.urls import without_urls
from wikiprobe.text.words import tokens

_ADDRESS = re.compile(r"://|\w\.[a-z]{2,}")
_CODE = re.compile(r"[/\\_@=]|\w\.\w")  # A path or an identifier is not inflected.
_SPACE_IN_A_NUMBER = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_SIGNS_IN_A_NAME = re.compile(r"\b([CcFf])(?:(\+\+)|#)")
_stem, _squashed = cache(stem), cache(squashed)


class Wording:
    """One way to write an answer. Its figures count by their value and unit, and its words by their stems."""

    def __init__(self, text: str, language: str | None) -> None:
        self._language = language
        self._is_an_address = bool(_ADDRESS.search(text))
        self._is_code = bool(_CODE.search(text))
        figures = [one for one in find_specifics(_SPACE_IN_A_NUMBER.sub("\xa0", text)) if one.kind in (NUMBER, DATE)]
        self.figures = [figure.meaning for figure in figures]
        self.terms = terms(text, language)
        self._other_terms = self.terms - terms(" ".join(figure.text for figure in figures), language)
        self._stems = self._stems_of(text)
        self._letters = squashed(text)
        self._as_written = re.compile(rf"(?<![\w.,]){re.escape(text)}(?![.,]?\d|[a-z])", re.I | re.A)

    def stands_in(self, text: str) -> bool:
        if not self._is_an_address:
            text = without_urls(without_markup(text))
        if not self.figures:
            return self._stems in self._stems_of(text) or self._is_spaced_otherwise(text)
        found = tuple(term for term in terms(text, self._language) if len(term) > 2 or term in self._other_terms)
        if not all(term.startswith(found) for term in self._other_terms):  # A unit may be cut short, as in `64 chars`.
            return False
        statuses = Source(text).look_up(self.figures).values()
        is_more_than_a_number = not self._letters.isdigit()
        return set(statuses) == {Status.HELD} or (is_more_than_a_number and bool(self._as_written.search(text)))

    def _stems_of(self, text: str) -> str:
        """Give the stems in order, with a space on both sides of each. C, C++ and C# stay apart."""
        spelled = _SIGNS_IN_A_NAME.sub(lambda name: name[1] + ("pp " if name[2] else "sharp "), text)
        words = map(_squashed, tokens(spelled))
        if not self._is_code:
            words = map(_stem, words, repeat(self._language))
        return f" {' '.join(words)} "

    def _is_spaced_otherwise(self, text: str) -> bool:
        """Say whether whole words of the text spell it, as `SHA256` does `SHA-256`."""
        if self._letters not in squashed(text).replace("\n", "") or _SIGNS_IN_A_NAME.search(text):
            return False
        return bool(
            re.search(f" {' ?'.join(map(re.escape, self._letters))} ", f" {' '.join(map(squashed, tokens(text)))} ")
        )
