"""The hashes that obsidian-llm-wiki keeps. It is written in JavaScript, so they run over UTF-16 code units."""

from __future__ import annotations

import re

FNV_START, FNV_PRIME = 0x811C9DC5, 0x01000193
WHITESPACE = "\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_BLANKS = re.compile(f"[{WHITESPACE}]+")


def _fnv1a(text: str) -> tuple[int, int]:
    units = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]  # native byte order, less the BOM
    value, prime, stream = FNV_START, FNV_PRIME, iter(units)
    for a, b, c, d in zip(stream, stream, stream, stream):  # One mask for four steps saves a second in 10 MB of notes.
        value = ((((value ^ a) * prime ^ b) * prime ^ c) * prime ^ d) * prime & 0xFFFFFFFF
    for unit in units[len(units) - len(units) % 4 :]:
        value = (value ^ unit) * prime & 0xFFFFFFFF
    return len(units), value


def path_fingerprint(path: str) -> str:
    """Give the six digits that end the name of a note's source page."""
    return f"{_fnv1a(path)[1]:08x}"[:6]


def content_hash(note: str) -> str:
    """Work out the `contentHash` that a source page records for this note."""
    if note.startswith("---") and (closing := note.find("\n---", 3)) >= 0:
        note = note[closing + 4 :]
    length, value = _fnv1a(_BLANKS.sub(" ", note.strip(WHITESPACE)))
    return f"{length:x}-{value:08x}"
