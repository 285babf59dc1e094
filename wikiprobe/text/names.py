"""The ways in which two spellings can be the same name."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import Callable

# Scripts written without spaces, and Korean, whose particles attach to the word. For use inside [...].
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3130-\u318f"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_UNSPACED_RANGES = tuple(zip(UNSPACED[::3], UNSPACED[2::3]))
# The date in `meeting-20260102` tells notes apart, and is no hash.
_HASH_SUFFIX = re.compile(r"(?:_[0-9a-f]{6}|-(?!(?:19|20)\d\d[01]\d[0-3]\d)[0-9a-f]{8})\Z")
_MANY_MARKS = re.compile(r"([^\x00-\x7f\w\s]{100})")
_BETWEEN_DIGITS = re.compile(r"[-_. :/](?<=\d.)[-_. :/]*(?=\d)")


class CharacterMap(dict[int, str]):
    """A str.translate table that asks a function about each character once."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._rule(chr(code))
        return replacement


@cache
def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= character <= high for low, high in _UNSPACED_RANGES)


def is_word_character(character: str) -> bool:
    return character == "_" or unicodedata.category(character)[0] in "LNM"


def nfc(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    # Python sorts a run of combining marks in quadratic time, so a run that no language has is cut up.
    return "".join([unicodedata.normalize("NFC", piece) for piece in _MANY_MARKS.split(text)])


def fold(name: str) -> str:
    """Ignore case, and write each run of spaces, `-` and `_` as one space."""
    return " ".join(name.casefold().replace("-", " ").replace("_", " ").split())


def _skeleton_of(character: str) -> str:
    if "\u4e00" <= character <= "\u9fa5":  # thousands of them in a Chinese wiki, and none has another form
        return character
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(
        part for part in parts if part in "+#\0" or (is_word_character(part) and part != "_" and not is_accent(part))
    )


def is_accent(character: str) -> bool:
    return "\u0300" <= character <= "\u036f"


_SKELETON = CharacterMap(_skeleton_of)


def skeleton(name: str) -> str:
    """Drop case, accents, spacing and punctuation. `C`, `C++` and `C#` stay apart, as do `1.10` and `11.0`."""
    return _BETWEEN_DIGITS.sub("\0", name).translate(_SKELETON)


def without_hash_suffix(stem: str) -> str:
    return _HASH_SUFFIX.sub("", stem)


_PLUGIN_DROPS = "/\\:*?\"<>|,()'!、，。；：！？（）【】《》"
_PLUGIN_SLUG = CharacterMap(lambda c: "" if c < " " or c in _PLUGIN_DROPS else " " if c in ".-\ufeff" else c)
_LLMWIKI_SLUG = CharacterMap(lambda c: " " if c == "-" or c.isspace() else c * (unicodedata.category(c)[0] in "LN"))


def plugin_slug(name: str) -> str:
    """The key by which obsidian-llm-wiki compares names. Empty if nothing is left of the name."""
    return "-".join(name.translate(_PLUGIN_SLUG).lower().split())


def llmwiki_slug(name: str) -> str:
    return "-".join(name.lower().translate(_LLMWIKI_SLUG).split())


def last_segment(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def without_md(path: str) -> str:
    """Take off `.md`, or any other of Markdown's suffixes."""
    return path.rpartition(".")[0] if "." in path and path[-9:].lower().endswith(MARKDOWN_SUFFIXES) else path


def stem_of(path: str) -> str:
    """A file's name without its extension."""
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def utf16_length(text: str) -> int:
    """The length that llmwiki, being JavaScript, gives a text."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def without_lone_surrogates(text: str) -> str:
    """JSON and YAML can spell half a surrogate pair, which cannot be encoded. JavaScript too writes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
