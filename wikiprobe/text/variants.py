"""Names that differ only by a plural, an ending, a spelling or an abbreviation."""

from __future__ import annotations

import re
from functools import lru_cache

from wikiprobe.text.names import skeleton

_BETWEEN_WORDS = re.compile(r"[-_\s/:,()]+")
_GLOSS = re.compile(r"(.{1,200}\S) ?[(（]([^()（）]{1,60})[)）]\Z")
_LITTLE_WORDS = ("a", "an", "the", "of", "and")
_SPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=...i)s(?=e$|ed$|ers?$|es$|ing$|ations?$)", "z"),
        (r"(?<=...)our", "or"),
        (r"(?<=..[tb])re(?=s?$)", "er"),
        (r"(?<=...)ll(?=ing$|ed$|er$)", "l"),
        (r"(?<=...)ogue", "og"),
    )
]
_MAY_BE_BRITISH = re.compile("is|our|[tb]re|ll|ogue")
_PLURAL = re.compile(r"(?<=..[ye]s)[ie]s$|(?<=..)(?:ies|y)$|(?<=..[^su])s$|(?<=..(?:ss|sh|ch))es$|(?<=..x)es$")
_ENDING = re.compile(r"(?<=.{4})(?:ing|e)$")
_NUMBER = re.compile(r"\d+")


def name_parts(name: str) -> list[str]:
    return list(filter(None, map(_part, _BETWEEN_WORDS.split(name))))


@lru_cache(maxsize=1 << 16)
def _part(word: str) -> str:
    return "" if (part := skeleton(word)) in _LITTLE_WORDS else part


@lru_cache(maxsize=1 << 16)
def _root(written: str) -> str:
    word = _part(written)
    if not word.isascii():
        return word
    for british, american in _SPELLINGS if _MAY_BE_BRITISH.search(word) else ():
        word = british.sub(american, word)
    return _ENDING.sub("", _PLURAL.sub("", word))


def root_of(name: str) -> str:
    """`Tea blends`, `tea-blend` and `The Tea Blending` all have the same root."""
    return "".join(map(_root, _BETWEEN_WORDS.split(name)))


def roots_in(name: str) -> set[str]:
    return set(map(_root, _BETWEEN_WORDS.split(name))) - {""}


def without_gloss(title: str) -> list[str]:
    """`Green tea (GT)` is also called `Green tea`, and `GT`."""
    match = _GLOSS.match(title)
    if not match:
        return []
    name, gloss = match.groups()
    return [name, gloss] if abbreviates(gloss, name) or abbreviates(name, gloss) else [name]


def initials(name: str) -> str:
    parts = name_parts(name)
    return "".join(part[0] for part in parts) if len(parts) > 1 else ""


def abbreviates(short: str, long: str) -> bool:
    return bool(letters := initials(long)) and skeleton(short) in (letters, letters + "s")


def numbers_in(name: str) -> list[str]:
    return _NUMBER.findall(name)
