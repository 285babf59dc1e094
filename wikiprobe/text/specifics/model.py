"""A specific, and what a source can say about it."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple, Union

NAME, NUMBER, DATE, QUOTATION = "name", "number", "date", "quotation"


class Name(NamedTuple):
    words: tuple[str, ...]  # as written, without accents and punctuation
    doubtful: bool = False  # its capitals may only open a sentence or mark a title
    gloss: bool = False  # in brackets after a term in another script, so perhaps its translation


class Quantity(NamedTuple):
    values: tuple[str, ...]  # each way to read it: `1.000` in German is 1000, but may be 1
    unit: str
    label: str = ""  # the word before a small number. With a capital, the two name something: HTTP/2, Apollo 11


class Date(NamedTuple):
    """Zero stands for a part that is not given."""

    year: int
    month: int
    day: int
    either_order: bool = False  # as in 3/4/2024


class Quotation(NamedTuple):
    words: str


Meaning = Union[Name, Quantity, Date, Quotation]


class Found(NamedTuple):
    start: int
    end: int
    meaning: Meaning


class Specific(NamedTuple):
    text: str
    kind: str
    line: int
    meaning: Meaning


class Status(IntEnum):
    """Of several sources, the highest answer counts."""

    OTHER_SCRIPT = 0  # it would stand there in translation, so the look-up says nothing
    MISSING = 1
    GLOSS = 2  # it may be the translation of a term of this source
    HELD = 3
    ORDINARY = 4  # no name after all: the source has the word in lower case
