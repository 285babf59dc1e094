"""Concepts as text: how one is spelled, the runs of capitalised words that make one, and where one occurs."""

from __future__ import annotations

import re
from collections.abc import Iterable

from wikiprobe.stats import grouped
from wikiprobe.text.matching import NameMatcher
from wikiprobe.text.names import UNSPACED, fold
from wikiprobe.text.sentences import unwrapped

_ARTICLES = ("The", "A", "An")
_CAPITALS = "".join(letter for letter in map(chr, range(0x10000)) if letter.istitle() and letter.isalpha())
_IN_WORD = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f])"
_WORD_REST = rf"{_IN_WORD}*(?:[-_'’]{_IN_WORD}+)*[+#]{{0,2}}"
# One word matches too. If it did not, the search would start again inside it, which takes quadratic time.
_RUN = re.compile(rf"[{_CAPITALS}](?<!{_IN_WORD}.){_WORD_REST}(?:[ \xa0]+[{_CAPITALS}]{_WORD_REST})*")
_SPACE_AT_UNSPACED = re.compile(f" (?:(?=[{UNSPACED}])|(?<=[{UNSPACED}] ))")


def concept(name: str) -> str:
    """Spell a name in lower case, with each run of spaces, `-` and `_` as one space."""
    return " ".join(name.lower().replace("-", " ").replace("_", " ").replace("’", "'").split())


def capitalised_runs(text: str) -> set[str]:
    """Each run of two or more capitalised words, not counting a leading article and without a closing `'s`."""
    found = set()
    for run in set(_RUN.findall(unwrapped(text))):
        words = run.split()
        if words[0] in _ARTICLES:
            del words[0]
        if len(words) > 1:
            found.add(concept(" ".join(words)).removesuffix("'s"))
    return found


class PhraseFinder:
    """Finds whole words and phrases in any case and spacing."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = grouped((_searchable(phrase), phrase) for phrase in phrases)
        self._matcher = NameMatcher(self._phrases)

    def found_in(self, text: str) -> set[str]:
        return {phrase for key in self._matcher.found_in(_searchable(text)) for phrase in self._phrases[key]}


def _searchable(text: str) -> str:
    """`JSON 映射` and `JSON映射` are the same phrase."""
    folded = fold(text.replace("’", "'"))
    return folded if folded.isascii() else _SPACE_AT_UNSPACED.sub("", folded)
