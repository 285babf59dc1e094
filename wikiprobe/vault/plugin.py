"""The hashes that obsidian-llm-wiki keeps. It is written in JavaScript, so they run over UTF-16 code units."""

from __future__ import annotations

import re

_WHITESPACE = re.compile("[\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]+")
_DISPUTED_WHITESPACE = "\x1c\x1d\x1e\x1f\x85\ufeff"  # str.split, which is quicker, differs on these


def _fnv1a(text: str) -> tuple[int, int]:
    units = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]  # native byte order, less the BOM
    value, prime, stream = 0x811C9DC5, 0x01000193, iter(units)
    for a, b, c, d in zip(stream, stream, stream, stream):  # one mask for four steps halves the time
        value = ((((value ^ a) * prime ^ b) * prime ^ c) * prime ^ d) * prime & 0xFFFFFFFF
    for unit in units[len(units) - len(units) % 4 :]:
        value = (value ^ unit) * prime & 0xFFFFFFFF
    return len(units), value


def path_fingerprint(path: str) -> str:
    """The six digits that end the name of a note's source page."""
    return f"{_fnv1a(path)[1]:08x}"[:6]


def content_hash(note: str) -> str:
    """A source page's `contentHash`."""
    if note.startswith("---") and (closing := note.find("\n---", 3)) >= 0:
        note = note[closing + 4 :]
    python_agrees = not any(character in note for character in _DISPUTED_WHITESPACE)
    length, value = _fnv1a(" ".join(note.split()) if python_agrees else _WHITESPACE.sub(" ", note).strip(" "))
    return f"{length:x}-{value:08x}"
