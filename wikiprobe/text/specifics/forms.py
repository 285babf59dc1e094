"""A text with what does not matter taken out: markup, punctuation, accents, case."""

from __future__ import annotations

import html
import re
import string
import unicodedata

from wikiprobe.text.names import CharacterMap, is_unspaced

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_TO_SPACES = bytes.maketrans(_NOT_ALPHANUMERIC, b" " * len(_NOT_ALPHANUMERIC))
_TO_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_DROPPED = _NOT_ALPHANUMERIC.replace(b"\n", b"")
_DECIMAL_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9])")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_LINK_TARGET = re.compile(r"\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?: \"[^\"\n]*\")?\)")
_TAG = re.compile(r"</?(?:a|b|br|code|div|em|i|img|kbd|li|mark|p|span|strong|sub|sup|td|th|tr|u|ul)(?: [^<>\n]*)?/?>")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#[0-9]{2,5});")


def _letters_of(character: str) -> str:
    """Full-width forms as plain ones, and Latin letters without accents. Nothing for what is no letter or digit."""
    if unicodedata.category(character)[0] not in "LNM" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if is_unspaced(character):
        return character
    return "".join(part for part in unicodedata.normalize("NFKD", character) if not "\u0300" <= part <= "\u036f")


_SPACED = CharacterMap(lambda c: " " if is_unspaced(c) else _letters_of(c) or " ")
_SQUASHED = CharacterMap(lambda c: _letters_of(c).casefold())


def spaced_words(text: str) -> list[str]:
    """The words of scripts that are written with spaces, in their own case."""
    return _translated(text, _SPACED).translate(_TO_SPACES).decode().split()


def squashed(text: str) -> str:
    """Only letters, digits, decimal points and line ends, in lower case."""
    marked = _translated(_DECIMAL_POINT.sub("\u02d1", text), _SQUASHED)  # a modifier letter, so it survives
    return marked.translate(_TO_LOWER, _DROPPED).decode()


def _translated(text: str, table: CharacterMap) -> bytes:
    """str.translate is slow on a text that is not all ASCII, so only those parts go through it."""
    return (text if text.isascii() else _NOT_ASCII.sub(lambda run: run[0].translate(table), text)).encode()


def without_markup(text: str) -> str:
    """A link as its label; no HTML tags or entities. Lines stay where they were."""
    if "]" in text:
        text = _LINK_TARGET.sub("]", _WIKILINK.sub(r"\1", text))
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    return text.replace("\\n", " ")
