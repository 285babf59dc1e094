"""Split text into words: runs of letters, digits and marks. Scripts written without spaces have their own units."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from operator import add
from typing import Callable

from wikiprobe.text.names import UNSPACED, CharacterMap, is_accent, is_unspaced, is_word_character

# The unspaced scripts' blocks hold a little punctuation too: Thai, Myanmar and Khmer stops, the katakana dot.
_STOP = re.compile("[\u0e3f\u0e4f\u0e5a\u0e5b\u104a-\u104f\u17d4-\u17d6\u17d8-\u17db\u30a0\u30fb]")
# What is left without these is mostly ASCII, which str.translate takes several times as fast.
_NO_WORD = "[\u2010-\u2027\u2190-\u21ff\u3000-\u3020\u4e00-\u9fff\uff01-\uff0f\uff1a-\uff1f]"
_COMMONLY_NO_WORD = re.compile(f"{_NO_WORD}{_NO_WORD}*")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}][{UNSPACED}]*")  # found several times faster than with +


def is_in_words(character: str) -> bool:
    """An emoji's variation selector is not, though Unicode counts it as a letter's mark."""
    return character != "_" and is_word_character(character) and not "\ufe00" <= character <= "\ufe0f"


def without_accents(character: str) -> str:
    """Take the accents off a letter. A full-width form becomes the plain one."""
    return "".join(part for part in unicodedata.normalize("NFKD", character) if not is_accent(part))


def _splitter(spell: Callable[[str], str], *, with_unspaced: bool = False) -> Callable[[str], list[str]]:
    """The tokeniser. Its uses differ in how they spell a letter, and in whether unspaced characters are words."""

    def written(character: str) -> str:
        if not is_in_words(character):
            return " "
        if is_unspaced(character):
            return f" {character} " if with_unspaced else " "
        return spell(character) or " "

    table = CharacterMap(written)
    if with_unspaced:
        return lambda text: text.translate(table).split()
    return lambda text: (text if text.isascii() else _COMMONLY_NO_WORD.sub(" ", text)).translate(table).split()


spaced_words = _splitter(lambda character: unicodedata.normalize("NFKC", character).casefold())
_cased_words = _splitter(without_accents)
tokens = _splitter(str, with_unspaced=True)  # in order and as written; each unspaced character is one


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for token in tokens(text):
        start = text.index(token, end)
        end = start + len(token)
        yield start, end


def words(text: str) -> list[str]:
    """A bag of words, with repeats: the case-folded words, then the character pairs.

    Scripts written without spaces give their overlapping character pairs; a lone character stands for itself.
    """
    found = spaced_words(text)
    for run in unspaced_runs(text):
        found += map(add, run, run[1:]) if len(run) > 1 else run
    return found


def unspaced_runs(text: str) -> list[str]:
    return [] if text.isascii() else _STOP.sub(" ", " ".join(_UNSPACED_RUN.findall(text))).split()


def name_words(text: str) -> tuple[str, ...]:
    """The words of scripts that are written with spaces, in their own case. C, C++ and C# stay apart."""
    return tuple(_cased_words(text.replace("C++", "Cpp ").replace("c++", "cpp ").replace("C#", "Csharp ")))
