"""Where sentences end."""

from __future__ import annotations

import re
from collections.abc import Iterator

# A full stop after an initial or an abbreviation ends none, nor does a line end before a small letter.
_ABBREVIATED = (
    r"(?<!\b(?<!°)[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\n\d\.)(?<!\bet al\.)(?<!\b(?:e\.g|i\.e)\.)(?<!\b(?:vs|cf|см)\.)"
    r"(?<!\bMrs\.)(?<!\bProf\.)"
)
_BEFORE_A_NUMBER = r"(?!(?:(?<=\bp\.)|(?<=\b(?:pp|[Nn]o|ch|ca)\.)|(?<=\b(?:[Vv]ol|[Ff]ig|[Aa]rt|[Ss]ec)\.)) \d)"
_SENTENCE_END = re.compile(
    rf"[.!?。！？\n](?:(?<=[.!?])(?:{_ABBREVIATED}{_BEFORE_A_NUMBER}|[\"”])\s(?![a-zа-я])"
    r"|(?<=[。！？])|(?<=\n)(?![a-zа-я]))"
)
_LEAD = re.compile(r"^[\s>*+#|-]*(?:\d{1,3}[.)] )?")
_WRAPPED_LINE = 60  # a line break after so many characters is taken for the editor's, not the author's
_LINE_ENDS = ("  ", ".", "!", "?", "。")
_BLOCK_START = re.compile(r"[-*+] |[>|#]|\d+[.)]|$")


def sentences(text: str) -> Iterator[tuple[str, int]]:
    """Yield each sentence without its list marker, and with the number of its line."""
    line, start = 1, 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        piece, start = text[start:end], end
        if not piece.isspace() and piece:
            plain = _LEAD.sub("", piece.strip()).rstrip("| ").replace("**", "").replace("\0", "…")
            yield " ".join(plain.split()), line + piece.count("\n", 0, len(piece) - len(piece.lstrip()))
        line += piece.count("\n")


def last_sentence_end(text: str, start: int, end: int) -> int:
    """Give the offset after the last sentence that ends within these offsets, or 0 if none does."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text, start, end + 1)]
    return max((at for at in ends if start < at <= end), default=0)


def unwrapped(text: str) -> str:
    """Join hard-wrapped lines to the line on which they start. The other lines keep their numbers."""
    groups: list[list[str]] = []
    may_continue = False
    for line in text.split("\n"):
        if may_continue and not _BLOCK_START.match(line.lstrip()):
            groups[-1].append(line.lstrip())
        else:
            groups.append([line])
        may_continue = len(line) >= _WRAPPED_LINE and not line.endswith(_LINE_ENDS)
    return "".join([" ".join(group) + "\n" * len(group) for group in groups])
