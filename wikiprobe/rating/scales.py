"""The marks that each kind of sheet takes, and the ways in which people type them."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

YES, NO, UNSURE, LEFT, RIGHT = "y", "n", "?", "L", "R"
DELIMITERS = "\t;,|"

# A spreadsheet may turn 12 into 12.0, or into 12,0 between semicolons. Elsewhere `12,0` is item 12 marked 0.
_TOKEN = re.compile(r"""(\d+)(?:\.00?(?!\d)|,00?(?=[;\t"]))?|([-=]>|[^\W\d_]+|[^ ])""")
_COMMENT = re.compile(r"#(?!n/a|ref!|value!|div/0!|name\?|num!)")  # A spreadsheet's errors are no comments.
_FILLER = {*".:=_-–—*•·`'\"“”„‘’()[]{}\\→、。\u200b\u200e\u200f\ufe0f\ufeff", "->", "=>"}
_MOST_DIGITS = 9


class Scale(NamedTuple):
    sheet: str
    choices: str  # for messages
    words: dict[str, str]  # as typed, in lower case -> the mark


def _words(spellings: dict[str, str]) -> dict[str, str]:
    return {word: mark for mark, words in {**spellings, UNSURE: "? unsure"}.items() for word in words.split()}


RATINGS = Scale("a blind list", "y, n or ?", _words({YES: "y yes j ja true 是", NO: "n no nein false 否"}))
CHOICES = Scale("a duel sheet", "L, R or ?", _words({LEFT: "l left links 左", RIGHT: "r right rechts 右"}))


def tokens(text: str) -> list[str]:
    """Split text into numbers, words, delimiters and unknown signs. Comments and mere punctuation are dropped."""
    plain = _COMMENT.split(unicodedata.normalize("NFKC", text).casefold(), maxsplit=1)[0]
    found = (number or other for number, other in _TOKEN.findall(plain))
    return [token for token in found if token not in _FILLER]


def words(text: str) -> list[str]:
    return [token for token in tokens(text) if token not in DELIMITERS]


def is_number(token: str) -> bool:
    return token.isdecimal() and len(token) <= _MOST_DIGITS


def is_mark(text: str, scale: Scale) -> bool:
    return " ".join(words(text)) in scale.words


def lone_number(text: str) -> int | None:
    found = words(text.replace(",", ".") if text.rstrip().endswith((",0", ",00")) else text)
    return int(found[0]) if len(found) == 1 and is_number(found[0]) else None
