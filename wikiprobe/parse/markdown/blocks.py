"""The block structure of Markdown, as far as it decides what is code: one pass over the lines, after CommonMark."""

from __future__ import annotations

import re

Span = tuple[int, int]
_QUOTE = 0  # A container is a block quote, or a list item with the width of its marker.
_MAX_NESTING = 32

_MARKER = re.compile(r"(?:[-+*]|(\d{1,9})[.)])(?= |$)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?: |$)")
_RULE = re.compile(r"(?:(?:\* *){3,}|(?:- *){3,}|(?:_ *){3,})$")
_UNDERLINE = re.compile(r"(?:=+|-+) *$")
_SPACES = re.compile(" *")
_PLAIN_ITEM = re.compile(r"- (?:\*\*)?[^-\s>+*_=#`~<$|\d]")
_BLOCK_STARTS = frozenset(" \t>-+*_=#`~<$|0123456789")


class Blocks:
    """After construction: `hidden` code, maths and comments; `inline` runs of text; `underlined` headings; and where
    the `open_fence` starts, if the text ends inside one.
    """

    def __init__(self, text: str) -> None:
        self.hidden: list[Span] = []
        self.inline: list[Span] = []
        self.underlined: list[tuple[int, int, int, str]] = []  # Each has a start, an end, a level and a title.
        self._text = text
        self._last_maths = text.rfind("$$")
        self._containers: list[int] = []
        self._empty_item = False  # The last line opened a list item and put nothing in it.
        self._paragraph = -1  # The open paragraph starts here.
        self._closer = ""  # This ends the open fence, comment or maths block.
        self._hidden_from = 0
        start = 0
        for line in text.split("\n"):
            end = start + len(line)
            # The commonest lines first, without the general rules.
            if self._closer:
                if self._containers or self._closer in line:
                    self._read_line(line, start, end)
            elif line[:3] == "## ":
                self._end_paragraph(start)
                self._containers, self._empty_item = [], False
                self.inline.append((start, end))
            elif _PLAIN_ITEM.match(line):
                self._end_paragraph(start)
                self._containers, self._empty_item, self._paragraph = [2], False, start
            elif not (line or self._empty_item or _QUOTE in self._containers):
                self._end_paragraph(start)
            elif self._containers or line[0] in _BLOCK_STARTS:
                self._read_line(line, start, end)
            elif self._paragraph < 0:
                self._paragraph = start
            start = end + 1
        self._end_paragraph(len(text) + 1)
        self.open_fence = self._hidden_from if self._closer.startswith(("`", "~")) else None
        self._end_hidden(len(text))

    def _read_line(self, line: str, start: int, end: int) -> None:
        line = line.expandtabs(4).rstrip(" ")
        column, matched = self._continue_containers(line)
        self._empty_item = False
        if self._closer:
            if matched == len(self._containers):
                self._read_hidden_line(line, column, _indent(line, column), start, end)
                return
            self._end_hidden(start - 1)
        column, matched = self._open_containers(line, column, matched, start)
        indent = _indent(line, column)
        position = column + indent
        if position < len(line) and self._paragraph >= 0:
            if indent < 4 and matched == len(self._containers) and _UNDERLINE.match(line, position):
                self._end_underlined_heading(1 if line[position] == "=" else 2, start, end)
                return
            if indent >= 4 or not self._interrupts(line, position, end):
                return
        self._end_paragraph(start)
        del self._containers[matched:]
        if position < len(line):
            self._open_leaf(line, position, indent, start, end)

    def _continue_containers(self, line: str) -> tuple[int, int]:
        column = 0
        for matched, width in enumerate(self._containers):
            indent = _indent(line, column)
            if width == _QUOTE:
                if indent > 3 or not line.startswith(">", column + indent):
                    return column, matched
                column += indent + (2 if line.startswith("> ", column + indent) else 1)
            elif column + indent >= len(line):
                if self._empty_item and matched == len(self._containers) - 1:
                    return column, matched
            elif indent >= width:
                column += width
            else:
                return column, matched
        return column, len(self._containers)

    def _open_containers(self, line: str, column: int, matched: int, start: int) -> tuple[int, int]:
        while matched < _MAX_NESTING and (indent := _indent(line, column)) < 4:
            position = column + indent
            if line.startswith(">", position):
                width, column = _QUOTE, position + (2 if line.startswith("> ", position) else 1)
            elif (marker := _MARKER.match(line, position)) and not _RULE.match(line, position):
                empty = marker.end() == len(line)
                in_paragraph = self._paragraph >= 0 and matched == len(self._containers)
                if in_paragraph and (empty or int(marker[1] or 1) != 1):
                    break
                gap = _indent(line, marker.end())
                width = marker.end() + (gap if 1 <= gap <= 4 else 1) - column
                column = min(column + width, len(line))
                self._empty_item = empty
            else:
                break
            self._end_paragraph(start)
            self._containers[matched:] = [width]
            matched += 1
        return column, matched

    def _interrupts(self, line: str, position: int, end: int) -> bool:
        return bool(
            line.startswith(("<!--", "|"), position)
            or self._opens_maths(line, position, end)
            or _FENCE.match(line, position)
            or _HEADING.match(line, position)
            or _RULE.match(line, position)
        )

    def _opens_maths(self, line: str, position: int, end: int) -> bool:
        return line.startswith("$$", position) and line.count("$$") == 1 and self._last_maths >= end

    def _open_leaf(self, line: str, position: int, indent: int, start: int, end: int) -> None:
        self._hidden_from = start
        if indent >= 4:
            self.hidden.append((start, end))
        elif fence := _FENCE.match(line, position):
            self._closer = fence[0]
        elif line.startswith("<!--", position):
            self._closer = "-->"
            self._read_hidden_line(line, position, 0, start, end)
        elif self._opens_maths(line, position, end):
            self._closer = "$$"
        elif line[position] == "|" or _HEADING.match(line, position):
            self.inline.append((start, end))
        elif not _RULE.match(line, position):
            self._paragraph = start

    def _read_hidden_line(self, line: str, column: int, indent: int, start: int, end: int) -> None:
        if self._closer in ("-->", "$$"):
            closer = self._text.find(self._closer, start, end)
            if closer >= 0:
                self.inline.append((closer + len(self._closer), end))
                self._end_hidden(closer + len(self._closer))
        elif indent < 4 and (rest := line[column + indent :]).startswith(self._closer) and not rest.strip(rest[0]):
            self._end_hidden(end)

    def _end_hidden(self, end: int) -> None:
        if self._closer:
            self.hidden.append((self._hidden_from, end))
            self._closer = ""

    def _end_paragraph(self, next_line: int) -> None:
        if self._paragraph >= 0:
            self.inline.append((self._paragraph, next_line - 1))
            self._paragraph = -1

    def _end_underlined_heading(self, level: int, start: int, end: int) -> None:
        if not self._containers:
            self.underlined.append((self._paragraph, end, level, " ".join(self._text[self._paragraph : start].split())))
        self._end_paragraph(start)


def _indent(line: str, column: int) -> int:
    if not line.startswith(" ", column):
        return 0
    spaces = _SPACES.match(line, column)
    return spaces.end() - column if spaces else 0
