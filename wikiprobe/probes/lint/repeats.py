"""The longest stretch of a page that stands in it twice."""

from __future__ import annotations

import re
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import HIDDEN

_LISTED_LINK = re.compile(r"[-*+] \[.*[\])]")
_PADDING = re.compile(r"[ -]{3,}")  # The padded head of two tables is long, but says little.
_LONG_PASSAGE = 300  # characters
_SHORTEST_BODY = 60
_PART_OF_A_LONG_PAGE = 0.01  # a book may say a thing twice
_PART_OF_THE_BODY = 0.4  # a body that stands twice, with a title that does not
_PROBE = 60  # characters of a long line that are looked for in the rest of it


class Repeat(NamedTuple):
    first: int
    again: int
    size: int


def find_repeat(document: Document) -> Repeat | None:
    """Code may well repeat itself, and a Mentions list may credit one quote to two notes."""
    filled = [line for line in document.visible.split("\n") if len(line) > 20]
    if len(set(filled)) < len(filled) and (repeat := _among_lines(document)):
        return repeat
    for line in filled:
        if len(line) >= 2 * _LONG_PASSAGE and (size := _within_line(line)):
            start = document.visible.index(line)
            return Repeat(start, start, size)
    return None


def _among_lines(document: Document) -> Repeat | None:
    """One list of links may well stand under two headings, so links alone make no repeat."""
    seen: dict[str, int] = {}
    longest = run = Repeat(0, 0, 0)
    offset, has_text = 0, False
    for line in document.without_mentions.split("\n"):
        written = _PADDING.sub(" ", document.body[offset : offset + len(line)].strip())
        if line.strip(HIDDEN + " \t"):
            if (first := seen.setdefault(written, offset)) == offset:
                run, has_text = Repeat(0, 0, 0), False
            else:
                run = run._replace(size=run.size + len(written)) if run.size else Repeat(first, offset, len(written))
                has_text = has_text or not _LISTED_LINK.fullmatch(written)
                if has_text and run.size > longest.size:
                    longest = run
        offset += len(line) + 1
    whole = sum(map(len, seen)) + longest.size
    enough = max(min(_LONG_PASSAGE, _PART_OF_THE_BODY * whole), _SHORTEST_BODY, _PART_OF_A_LONG_PAGE * whole)
    return longest if longest.size >= enough else None


def _within_line(line: str) -> int:
    """A model that falls into a loop writes no line ends. The loop runs to the end of the line."""
    period = len(line) - _PROBE - line.rfind(line[-_PROBE:], 0, -1)
    size = max(period, _LONG_PASSAGE)
    is_a_loop = HIDDEN not in line[-_PROBE:] and len(set(line[-_PROBE:])) > 3 and size + period <= len(line)
    return size if is_a_loop and line[-size:] == line[-size - period : -period] else 0
