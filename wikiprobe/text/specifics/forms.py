"""A text with what does not matter taken out: markup, punctuation, accents, case."""

from __future__ import annotations

import html
import re
import string
import unicodedata

from wikiprobe.text.names import CharacterMap, is_unspaced
from wikiprobe.text.urls import blank

# str.translate is slow on a text that is not all ASCII, so patterns deal with the commonest other characters.
_HAN, _PUNCTUATION = "\u4e00-\u9fff", "\u2010-\u2027、。《》「」（），：；？！"
_HAN_OR_PUNCTUATION = re.compile(f"[{_HAN}{_PUNCTUATION}][{_HAN}{_PUNCTUATION}]*")
_RARE = re.compile(f"([^\\x00-\\x7f{_HAN}])")
_RARE_BUT_PUNCTUATION = re.compile(f"[^\\x00-\\x7f{_HAN}{_PUNCTUATION}]")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_TO_SPACES = bytes.maketrans(_NOT_ALPHANUMERIC, b" " * len(_NOT_ALPHANUMERIC))
_TO_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
POINT = "\1"  # stands for a decimal point
_DROPPED = _NOT_ALPHANUMERIC.translate(None, f"\n{POINT}".encode())
_DECIMAL_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9])")
_ODD_CHARACTER = re.compile("[０-９\u00a0\u202f\u2009](?!(?<=[0-9][^０-９])[0-9]{3}(?![0-9]))")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_LINK_TARGET = re.compile(r"\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?: \"[^\"\n]*\")?\)")
_WRAPPED_LINK_TARGET = re.compile(r"\]\(\n *https?://[^\s()]*\)")
_FENCE_LANGUAGE = re.compile(r"```[a-z+#]{1,12}(?=\n)")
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


def name_words(text: str) -> tuple[str, ...]:
    """The words of scripts that are written with spaces, in their own case. C, C++ and C# stay apart."""
    if text.isascii() and text.isalnum():
        return (text,)
    text = text.replace("C++", "Cpp ").replace("c++", "cpp ").replace("C#", "Csharp ")
    if text.isascii() or not _RARE_BUT_PUNCTUATION.search(text):
        return tuple(text.encode("ascii", "replace").translate(_TO_SPACES).decode().split())
    text = _translated(_HAN_OR_PUNCTUATION.sub(" ", text), _SPACED)
    return tuple(text.encode().translate(_TO_SPACES).decode().split())


def lowered(text: str) -> str:
    """Offsets stay as they are: İ is the one letter that lower() makes longer."""
    return text.replace("İ", "I").lower()


def plain_characters(text: str) -> str:
    """Plain digits and spaces, at the same offsets. A fixed space stays where it groups digits."""
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub(blank, text)
    return text if text.isascii() else _ODD_CHARACTER.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]), text)


def squashed(text: str) -> str:
    """Only letters, digits, decimal points and line ends, in lower case."""
    text = text.replace(POINT, "")
    if "." in text:
        text = _DECIMAL_POINT.sub(POINT, text)
    return _translated(text, _SQUASHED).encode().translate(_TO_LOWER, _DROPPED).decode()


def only_letters(text: str) -> bytes:
    """What `squashed` leaves but for digits and line ends, and several times as quick."""
    return _translated(text, _SQUASHED).encode().translate(_TO_LOWER, _NOT_ALPHANUMERIC + b"0123456789")


def _translated(text: str, table: CharacterMap) -> str:
    if text.isascii():
        return text
    pieces = _RARE.split(text)
    pieces[1::2] = map(table.__getitem__, map(ord, pieces[1::2]))
    return "".join(pieces)


def without_markup(text: str) -> str:
    """A link as its label; no HTML tags or entities. Lines stay where they were."""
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
