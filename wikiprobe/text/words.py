"""Split text into the units by which two texts are compared."""

from __future__ import annotations

import re
import unicodedata
from operator import add

from wikiprobe.text.names import UNSPACED, CharacterMap, is_unspaced, is_word_character

# The unspaced scripts' blocks hold a little punctuation too: Thai, Myanmar and Khmer stops, the katakana dot.
_PUNCTUATION = "\u0e3f\u0e4f\u0e5a\u0e5b\u104a-\u104f\u17d4-\u17d6\u17d8-\u17db\u30a0\u30fb"
_STOP = re.compile(f"[{_PUNCTUATION}]")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


def _in_spaced_word(character: str) -> str:
    if "\ufe00" <= character <= "\ufe0f":  # an emoji's variation selector counts as a letter's mark in Unicode
        return " "
    if character == "_" or is_unspaced(character) or not is_word_character(character):
        return " "
    return unicodedata.normalize("NFKC", character).casefold()


_SPACED = CharacterMap(_in_spaced_word)


def words(text: str) -> list[str]:
    """A bag of words, with repeats: case-folded runs of letters and digits, then the character pairs.

    Scripts written without spaces give their overlapping character pairs; a lone character stands for itself.
    """
    found = text.translate(_SPACED).split()
    if not text.isascii():
        for run in _UNSPACED_RUN.findall(_STOP.sub(" ", text)):
            found += map(add, run, run[1:]) if len(run) > 1 else run
    return found
