"""Where sentences end."""

from __future__ import annotations

import re
from collections.abc import Iterator

# A full stop after an initial or after Dr, Mr or St ends none, nor does a line end before a small letter.
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])(?<!\b(?<!°)[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\n\d\.)|(?<=[.!?][\"”]))\s(?![a-z])"
    r"|(?<=[。！？])|\n(?![a-z])"
)
_LEAD = re.compile(r"^[\s>*+#|-]*(?:\d{1,3}[.)] )?")
_WRAPPED_LINE = 60  # a line break after so many characters is taken for the editor's, not the author's
_LINE_ENDS = ("  ", ".", "!", "?", "。")
_BLOCK_START = re.compile(r"[-*+] |[>|#]|\d+[.)]|$")


def sentences(text: str) -> Iterator[tuple[str, int]]:
    """Each without its list marker, and with its line."""
    line, position = 1, 0
    for piece in filter(None, map(str.strip, _SENTENCE_END.split(text))):
        start = text.index(piece, position)
        line += text.count("\n", position, start)
        yield " ".join(_LEAD.sub("", piece).rstrip("| ").replace("**", "").replace("\0", "…").split()), line
        line, position = line + piece.count("\n"), start + len(piece)


def last_sentence_end(text: str, start: int, end: int) -> int:
    """Where the last sentence that ends within these offsets gives way to the next; 0 if none does."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text, start, end + 1)]
    return max((at for at in ends if start < at <= end), default=0)


def unwrapped(text: str) -> str:
    """Hard-wrapped lines joined to the line on which they start. The other lines keep their numbers."""
    groups: list[list[str]] = []
    may_continue = False
    for line in text.split("\n"):
        if may_continue and not _BLOCK_START.match(line.lstrip()):
            groups[-1].append(line.lstrip())
        else:
            groups.append([line])
        may_continue = len(line) >= _WRAPPED_LINE and not line.endswith(_LINE_ENDS)
    return "".join([" ".join(group) + "\n" * len(group) for group in groups])
