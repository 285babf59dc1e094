"""A text with what does not matter taken out: markup, punctuation, accents, case."""

from __future__ import annotations

import html
import re
import string
import unicodedata

from wikiprobe.text.names import CharacterMap, is_unspaced
from wikiprobe.text.urls import blank
from wikiprobe.text.words import is_in_words, without_accents

# str.translate is slow on a text that is not all ASCII, so it is spared the commonest other characters.
_RARE = re.compile("([^\\x00-\\x7f\u4e00-\u9fff])")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_TO_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
POINT = "\1"  # stands for a decimal point
_RAISED = "\2"  # stands between a number and its exponent or fraction
_DROPPED = _NOT_ALPHANUMERIC.translate(None, f"\n{POINT}{_RAISED}".encode())
_BEFORE_RAISED = re.compile(r"[\^⁰¹²³⁴-⁹¼½¾⅐-⅞](?<=[0-9].)(?<!\^(?![0-9]))")
_DECIMAL_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9])")
_ODD_CHARACTER = re.compile("[０-９\u00a0\u202f\u2009](?!(?<=[0-9][^０-９])[0-9]{3}(?![0-9]))")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_LINK_TARGET = re.compile(r"\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?: \"[^\"\n]*\")?\)")
_WRAPPED_LINK_TARGET = re.compile(r"\]\(\n *https?://[^\s()]*\)")
_FENCE_LANGUAGE = re.compile(r"```[a-z+#]{1,12}(?=\n)")
_TAG = re.compile(r"</?(?:a|b|br|code|div|em|i|img|kbd|li|mark|p|span|strong|sub|sup|td|th|tr|u|ul)(?: [^<>\n]*)?/?>")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#[0-9]{2,5});")


def _squashed_letter(character: str) -> str:
    if not is_in_words(character):
        return ""
    return character if is_unspaced(character) else without_accents(character).casefold()


_SQUASHED = CharacterMap(_squashed_letter)


def lowered(text: str) -> str:
    """Offsets stay as they are: İ is the one letter that lower() makes longer."""
    return text.replace("İ", "I").lower()


def plain_characters(text: str) -> str:
    """Make digits and spaces plain, and keep the offsets. A fixed space stays where it groups digits."""
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub(blank, text)
    return text if text.isascii() else _ODD_CHARACTER.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]), text)


def squashed(text: str) -> str:
    """Keep only letters, digits, decimal points and line ends, in lower case. 10^6 stays apart from 106."""
    text = _BEFORE_RAISED.sub(lambda raised: _RAISED + raised[0], text.replace(POINT, "").replace(_RAISED, ""))
    if "." in text:
        text = _DECIMAL_POINT.sub(POINT, text)
    return _plain_letters(text).encode().translate(_TO_LOWER, _DROPPED).decode()


def only_letters(text: str) -> bytes:
    """This is `squashed` without digits and line ends, and is several times as quick."""
    return _plain_letters(text).encode().translate(_TO_LOWER, _NOT_ALPHANUMERIC + b"0123456789")


def _plain_letters(text: str) -> str:
    if text.isascii():
        return text
    pieces = _RARE.split(text)
    pieces[1::2] = map(_SQUASHED.__getitem__, map(ord, pieces[1::2]))
    return "".join(pieces)


def without_markup(text: str) -> str:
    """Write each link as its label, and take out HTML tags and entities. Lines stay where they were."""
    if "]" in text:
        text = _LINK_TARGET.sub("]", "".join(_WIKILINK.split(text)))
        text = _WRAPPED_LINK_TARGET.sub("]\n", text) if "](\n" in text else text
    if "`" in text:
        text = _FENCE_LANGUAGE.sub("", text)
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    return text.replace("\\n", " ") if "\\" in text else text
