"""Marks that were typed as lines: `12 y`, `12 y because…` or `1 y, 2 n`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from wikiprobe.rating.scales import DELIMITERS, UNSURE, Scale, is_mark, is_number, lone_number, tokens, words
from wikiprobe.rating.sheet_reader import Line, Mark, unreadable_mark

_BEFORE_A_NUMBER = ("nr", "item", "pair", "duel")
_MARK_AND_REMARK = re.compile(
    r"(?P<marked>\D{0,9}\d{1,9}(?P<gap>[\W_]{0,6}?)(?P<mark>[^\W\d_]+|\?)[*_]*)"
    r"(?:(?P<set_off>[.!]\s|\s?[,;:\t]|\s?(?=[(\[])|\s[-–—]{1,2}\s|\s\s)|\s)(?P<remark>.+)"
)
_ANOTHER_ITEM = re.compile(r"\d\W{0,2}[ynjlr]\b|[,;] ?\d{1,9}\W{0,2}(?:\w{1,6}|\?) ?(?:[,;]|\Z)")
_ALSO_PROSE = ("no", "true", "false", "left", "right", "links", "rechts")  # as in `no idea` and `left out`
_BETWEEN_MARKS = ("or", "and", "not", "oder", "und")
_OPENS_A_CELL = re.compile(f'(?:^|[{DELIMITERS}])"')


def typed_marks(lines: Sequence[Line], scale: Scale, source: str) -> list[Mark]:
    """Titles may stand above the first mark. Any other line that holds no mark is refused."""
    marks: list[Mark] = []
    for line in lines:
        found = None if leaves_a_cell_open(line) else marks_on(line, scale)
        if found is None and (marks or not is_title(line, scale)):
            raise unreadable_mark(source, line, f"a number and {scale.choices}")
        marks += found or []
    return marks


def marks_on(line: Line, scale: Scale) -> list[Mark] | None:
    """Give None if the line cannot be read, and an empty list if it is blank or a comment."""
    found = _bare_marks(line.text, scale)
    if found is None:
        parts = _MARK_AND_REMARK.fullmatch(unicodedata.normalize("NFKC", line.text).casefold().strip())
        found = _bare_marks(parts["marked"], scale) if parts and _is_a_remark(parts, scale) else None
    return None if found is None else [Mark(number, value, line) for number, value in found]


def is_title(line: Line, scale: Scale) -> bool:
    said = words(line.text)
    return bool(said) and not said[0].isdecimal() and not resembles_a_mark(line, scale)


def resembles_a_mark(line: Line, scale: Scale) -> bool:
    """A mistyped mark, such as `l y` or `1 yes!`, must not pass for a title. A title may list the choices."""
    said = words(line.text)
    if is_a_marked_row(line, scale) or any(a.isdecimal() and b in scale.words for a, b in zip(said, said[1:3])):
        return True
    if said and said[0].isdecimal():
        return len(said) == 2
    marks = [word for word in said if word in scale.words and word != "no"]
    return len(marks) == 1 and len(said) <= 3 and (marks != [UNSURE] or any(map(str.isdecimal, said)))


def is_a_marked_row(line: Line, scale: Scale) -> bool:
    cells = re.split(f"[{DELIMITERS}]", line.text)
    return any(is_mark(cell, scale) for cell in cells) and any(lone_number(cell) is not None for cell in cells)


def leaves_a_cell_open(line: Line) -> bool:
    """The lines that follow such a line are the rest of a spreadsheet's cell, whatever they look like."""
    return line.text.count('"') % 2 == 1 and bool(_OPENS_A_CELL.search(line.text.partition(" #")[0]))


def _is_a_remark(parts: re.Match[str], scale: Scale) -> bool:
    """A remark is not more marks, more cells of a row, or the rest of a phrase that only starts like a mark."""
    remark = parts["remark"].strip()
    has_words = any(word.isalpha() and word not in (*scale.words, *_BETWEEN_MARKS) for word in words(remark))
    has_marks = bool(_ANOTHER_ITEM.search(remark)) or (remark[:1].isdecimal() and "-" not in (parts["set_off"] or ""))
    is_a_row = any(sign in parts["gap"] and sign in parts.string[parts.end("mark") :] for sign in DELIMITERS)
    is_a_phrase = parts["set_off"] is None and parts["mark"] in _ALSO_PROSE
    return has_words and not (has_marks or is_a_row or is_a_phrase)


def _bare_marks(text: str, scale: Scale) -> list[tuple[int, str | None]] | None:
    found = tokens(text)
    if len(found) > 1 and found[0] in _BEFORE_A_NUMBER:
        del found[0]
    marks: list[tuple[int, str | None]] = []
    number, delimiters, is_a_row = None, 0, False
    for token in found:
        if token in DELIMITERS:
            delimiters += 1
        elif number is None and is_number(token):
            number, delimiters = int(token), 0
        elif number is not None and token in scale.words and delimiters < 2:  # In `12,,no`, "no" may be a remark.
            is_a_row = is_a_row or delimiters > 0
            marks.append((number, scale.words[token]))
            number = None
        else:
            return None
    if (number is not None and marks) or (is_a_row and len(marks) > 1):
        return None
    return marks if number is None else [(number, None)]
