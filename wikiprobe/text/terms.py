"""The terms by which two texts are compared: the stems of their content words, in any language.

Texts that are compared must be given the same `language`. Without one, Latin letters are stemmed as English.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

import Stemmer

from wikiprobe.text.languages import ANY_FUNCTION_WORD, ENGLISH, FUNCTION_WORDS, SCRIPTS
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.words import spaced_words, unspaced_runs

_CHINESE_FUNCTION_WORD = re.compile("[的了是在和与或及等也都这那其被把从而但则为将个之于以]")
_PAIR = re.compile("(?=([^ ][^ ]))")
_STEMMER_OF_SCRIPT = {"Cyrillic": "russian", "Greek": "greek", "Arabic": "arabic", "Hindi": "hindi"}
_FEWEST_TERMS = 4  # A shorter sentence shares half of its terms with another by chance.


def stem(word: str, language: str | None = None) -> str:
    """Give the Snowball stem of a word in lower case."""
    return str(_stemmer(word[:1], language).stemWord(word))


@cache
def _stemmer(first_letter: str, language: str | None) -> Stemmer.Stemmer:
    of_script = (name for script, name in _STEMMER_OF_SCRIPT.items() if SCRIPTS[script].match(first_letter))
    return Stemmer.Stemmer(next(of_script, None) or stemmed_as(language).lower(), 0)


@cache
def stemmed_as(language: str | None) -> str:
    """Name the language as which Latin letters are stemmed in a text of this language."""
    for_latin_letters = set(Stemmer.algorithms()).difference(_STEMMER_OF_SCRIPT.values())
    return language if language and language.lower() in for_latin_letters else ENGLISH


class _Terms(dict[str, str]):
    """Maps each word to its stem, and a function word to nothing."""

    def __init__(self, language: str | None) -> None:
        self._language = language
        self._left_out = ANY_FUNCTION_WORD.union(FUNCTION_WORDS.get(language or "", ()))

    def __missing__(self, word: str) -> str:
        is_left_out = word in self._left_out or (len(word) < 2 and not word.isdigit())
        self[word] = term = "" if is_left_out else stem(word, self._language)
        return term


_terms_of = cache(_Terms)


def each_term(text: str, language: str | None = None) -> list[str]:
    """List the stems with their repeats, and then the character pairs of scripts that are written without spaces."""
    found = list(filter(None, map(_terms_of(language).__getitem__, spaced_words(text.replace("°", " deg")))))
    if runs := unspaced_runs(text):
        found += _PAIR.findall(_CHINESE_FUNCTION_WORD.sub(" ", " ".join(runs)))
    return found


def terms(text: str, language: str | None = None) -> set[str]:
    return set(each_term(text, language))


def is_reworded(sentence: str, earlier: str) -> bool:
    """Say whether a sentence has kept most words of an earlier one, so that an old doubt about it is no new one."""
    words = terms(earlier)
    return sentence == earlier or (len(words) >= _FEWEST_TERMS and 2 * len(words & terms(sentence)) > len(words))


def absent_terms(wanted: set[str], not_found: set[str]) -> set[str]:
    """Where characters are paired, a pair that touches one that was found lies across two words, and is not missed."""
    touched = {character for term in wanted - not_found if term >= "\u0e00" for character in term}
    return {term for term in not_found if touched.isdisjoint(term)} if touched else not_found


def size_in_words(found: Iterable[str]) -> float:
    """Pairs of characters overlap, so that there are about two for a word."""
    return sum(0.5 if is_unspaced(term[0]) else 1 for term in found)


def rarity(holders: int, size: int) -> float:
    """Weigh a term that so many of `size` texts hold. The fewer they are, the more it weighs."""
    return math.log(1 + (size + 1) / (holders + 1))


class Rarity(dict[str, float]):
    """The weight of each term among some texts, which are given as their distinct terms."""

    def __init__(self, texts: Iterable[Iterable[str]]) -> None:
        self.holders: Counter[str] = Counter()
        self.size = 0
        for text in texts:
            self.holders.update(text)
            self.size += 1

    def __missing__(self, term: str) -> float:
        self[term] = weight = rarity(self.holders[term], self.size)
        return weight

    def total(self, found: Iterable[str]) -> float:
        """The sum is the same in whatever order a set gives the terms."""
        return math.fsum(map(self.__getitem__, found))
