"""Take addresses out of text, so that a host name is never read as a word."""

from __future__ import annotations

import re
import string

# Text in a script without spaces belongs to the address only right after a separator (…/wiki/绿茶).
_ASCII_PART = r"[!#-'*-;=?-Z\\^_a-z~\u00c0-\u052f]"
_TAIL = rf"(?:{_ASCII_PART}+|\({_ASCII_PART}*\)|(?<=[/=#_-])[^\W\x00-\x7f]+)*"
# Each pattern opens with a literal, which the regex engine finds many times faster than a class.
_AFTER_SCHEME = re.compile(f"://{_TAIL}")
_BARE_HOST = re.compile(rf"www\.(?<!\wwww\.){_TAIL}")
_LINK_TARGET = re.compile(r"\]\((?:<[^<>\n]*>|[^\s()]*(?:\([^\s()]*\)[^\s()]*)*)(?: +\"[^\"\n]*\")?\)")
_LONGEST_SCHEME = 16


def blank(match: re.Match[str]) -> str:
    return " " * (match.end() - match.start())


def without_urls(text: str) -> str:
    """Turn URLs and Markdown link targets into spaces. Offsets stay as they were."""
    text = _LINK_TARGET.sub(lambda match: "]" + blank(match)[1:], text)
    pieces, position = [], 0
    for match in _AFTER_SCHEME.finditer(text):
        before = text[max(position, match.start() - _LONGEST_SCHEME) : match.start()]
        start = match.start() - len(before) + len(before.rstrip(string.ascii_letters))
        pieces += [text[position:start], " " * (match.end() - start)]
        position = match.end()
    text = "".join([*pieces, text[position:]])
    return _BARE_HOST.sub(blank, text)
