"""The hashes that obsidian-llm-wiki keeps. It is written in JavaScript, so they run over UTF-16 code units."""

from __future__ import annotations

import re

FNV_START, FNV_PRIME = 0x811C9DC5, 0x01000193
WHITESPACE = "\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_DISPUTED_WHITESPACE = "\x1c\x1d\x1e\x1f\x85\ufeff"  # str.split, which is quicker, differs on these
_SHORTEST_FOR_NUMPY = 3000


def _fnv1a(text: str) -> tuple[int, int]:
    units = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]  # native byte order, less the BOM
    value, prime, stream = FNV_START, FNV_PRIME, iter(units)
    for a, b, c, d in zip(stream, stream, stream, stream):  # one mask for four steps halves the time
        value = ((((value ^ a) * prime ^ b) * prime ^ c) * prime ^ d) * prime & 0xFFFFFFFF
    for unit in units[len(units) - len(units) % 4 :]:
        value = (value ^ unit) * prime & 0xFFFFFFFF
    return len(units), value


def path_fingerprint(path: str) -> str:
    """The six digits that end the name of a note's source page."""
    return f"{_fnv1a(path)[1]:08x}"[:6]


def content_hash(note: str, *, bulk: bool = False) -> str:
    """A source page's `contentHash`. `bulk` says that enough text is to be hashed to pay for importing numpy."""
    if note.startswith("---") and (closing := note.find("\n---", 3)) >= 0:
        note = note[closing + 4 :]
    note = note.strip(WHITESPACE)
    if bulk and len(note) >= _SHORTEST_FOR_NUMPY:
        from wikiprobe.vault.compilers.plugin_bulk import length_and_hash

        length, value = length_and_hash(note)
    elif any(character in note for character in _DISPUTED_WHITESPACE):
        length, value = _fnv1a(re.sub(f"[{WHITESPACE}]+", " ", note))
    else:
        length, value = _fnv1a(" ".join(note.split()))
    return f"{length:x}-{value:08x}"
