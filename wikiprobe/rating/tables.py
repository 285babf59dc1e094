"""Marks in a spreadsheet's export or a Markdown table."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.scales import DELIMITERS, Scale, is_mark, lone_number, words
from wikiprobe.rating.sheet_reader import Line, Mark, bad_line, lone_mark
from wikiprobe.rating.typed_marks import is_a_marked_row, is_title, leaves_a_cell_open, resembles_a_mark, typed_marks
from wikiprobe.text.phrases import some

_NUMBER_HEADS = ("nr", "no", "num", "number", "nummer", "#")
_ITEM_HEADS = ("id", "item", "duel")  # These head the numbers only where none of the above does.
_MARK_HEADS = ("mark", "rating", "choice", "answer", "verdict", "winner", "label", "score", "bewertung", "wahl")
_REMARK_HEADS = ("note", "comment", "remark", "reason", "why")


class Row(NamedTuple):
    line: Line  # the first, if a cell spans several
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class MarkTable(NamedTuple):
    header: list[str]  # empty if there is none
    rows: list[Row]


def headed_table(lines: Sequence[Line], scale: Scale, source: str) -> MarkTable | None:
    """Find the table below the first line that has a known heading. Only titles may stand above that line."""
    for place, line in enumerate(lines):
        if is_a_marked_row(line, scale) or leaves_a_cell_open(line):
            break
        if signs := [sign for sign in DELIMITERS if _is_a_header(line.text.split(sign))]:
            delimiter = max(signs, key=line.text.count)
            header, *rows = _split_rows(lines[place:], delimiter, source)
            rows = [row for row in rows if row.cells != header.cells]
            if not any(header.cells[2:]) and not any(_has_a_number(row.cells) for row in rows):
                break  # It is the title of typed lines.
            if stray := next((above for above in lines[:place] if resembles_a_mark(above, scale)), None):
                raise bad_line(source, stray, f"a mark above the headings on line {line.number}; move it below them")
            as_wide = [below for below in lines[place:] if below.text.count(delimiter) == line.text.count(delimiter)]
            _refuse_rows_like_comments(as_wide, scale, source)
            return MarkTable(header.cells, rows)
    return None


def headless_table(lines: Sequence[Line], scale: Scale, source: str) -> MarkTable | None:
    """Find a table whose headings are missing or unknown. Give None if the lines can be read as typed ones."""
    others = [line for line in lines if not _is_a_comment(line)]
    rows_by_sign = {sign: sum(_is_a_row(line, sign) for line in others) for sign in DELIMITERS}
    delimiter = max(DELIMITERS, key=rows_by_sign.__getitem__)
    if not rows_by_sign[delimiter]:
        return None
    _refuse_rows_like_comments(lines, scale, source)
    with suppress(CannotMeasure):
        typed = {mark.line for mark in typed_marks(lines, scale, source)}
        if typed and typed.issuperset(line for line in others if is_a_marked_row(line, scale)):
            return None
    rows = _split_rows(lines, delimiter, source)
    titles = list(takewhile(lambda row: _is_a_title(row, scale), rows))
    rows = rows[len(titles) :]
    is_headed = titles and rows and len(titles[-1].cells) == len(rows[0].cells)
    return MarkTable(titles[-1].cells if is_headed else [], rows)


def table_marks(table: MarkTable, scale: Scale, source: str) -> tuple[list[Mark], list[str]]:
    """Give the marks, and a warning if another column than the one that was read may have been meant."""
    if not table.rows:
        return [], []
    number_column, mark_column, warnings = _choose_columns(table, scale, source)
    marks = []
    for row in table.rows:
        number = lone_number(row.cell(number_column))
        if number is None:
            raise bad_line(source, row.line, f"no item's number in column {number_column + 1}")
        marks.append(Mark(number, lone_mark(row.cell(mark_column), scale, source, row.line), row.line))
    return marks, warnings


def _choose_columns(table: MarkTable, scale: Scale, source: str) -> tuple[int, int, list[str]]:
    """A column goes by its heading, or else is the only one that holds such a thing. Its position never decides."""

    def headed(known: Sequence[str]) -> list[int]:
        return [column for column, cell in enumerate(table.header) if _head(cell) in known]

    def names(*columns: int) -> str:
        return some(["".join(table.header[at : at + 1]).strip() or str(at + 1) for at in columns], 6)

    def only(columns: Sequence[int], rows: dict[int, list[Row]], what: str, heading: str) -> int:
        if len(columns) == 1:
            return columns[0]
        problem = f"columns {names(*columns)} could each hold" if columns else "no column holds"
        example = rows.get(max(columns, default=-1), table.rows)[0]
        raise bad_line(source, example.line, f"{problem} the {what}; give the right one the heading `{heading}`")

    numbers = _rows_by_column(table, lambda cell: lone_number(cell) is not None)
    half = max(map(len, numbers.values()), default=0) / 2
    named_numbers = [column for column in headed(_NUMBER_HEADS) or headed(_ITEM_HEADS) if column in numbers]
    with_numbers = [column for column, rows in numbers.items() if len(rows) > half]
    number = only(named_numbers or with_numbers, numbers, "items' numbers", "nr")

    marks = _rows_by_column(table, lambda cell: is_mark(cell, scale))
    with_marks = set(marks) - set(headed(_REMARK_HEADS))
    if not table.header:  # A column of cells like `y because…` is a rival too.
        with_remarks = _rows_by_column(table, lambda cell: cell[1:2] == " " and cell[0].lower() in scale.words)
        with_marks.update(column for column, rows in with_remarks.items() if len(rows) > half)
    mark = only(headed(_MARK_HEADS) or sorted(with_marks), marks, f"marks ({scale.choices})", "mark")
    if others := sorted(with_marks - {mark}):
        return number, mark, [f"{source}: read the marks in column {names(mark)}, not those in {names(*others)}"]
    if headed(_MARK_HEADS) or (table.header and len(numbers) == 1):
        return number, mark, []
    for between in range(min(number, mark) + 1, max(number, mark)):
        if not any(row.cell(between).strip() for row in table.rows):  # These may be blank marks beside remarks.
            only([between, mark], marks, f"marks ({scale.choices})", "mark")
    return number, mark, [f"{source}: no column is headed `mark`, so column {names(mark)} was read"]


def _rows_by_column(table: MarkTable, fits: Callable[[str], bool]) -> dict[int, list[Row]]:
    found: dict[int, list[Row]] = {}
    for row in table.rows:
        for column, cell in enumerate(row.cells):
            if fits(cell):
                found.setdefault(column, []).append(row)
    return dict(sorted(found.items()))


def _split_rows(lines: Sequence[Line], delimiter: str, source: str) -> list[Row]:
    rows: list[Row] = []
    lines_done = 0

    def texts() -> Iterator[str]:
        for place, line in enumerate(lines):
            opens_row = place == lines_done  # Otherwise the line goes on with a quoted cell.
            is_comment = _is_a_comment(line) and not _is_a_header(line.text.split(delimiter))
            yield "\n" if opens_row and is_comment else line.text.replace("\0", "\ufffd") + "\n"

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(words(cell) for cell in cells):
                rows.append(Row(lines[lines_done], cells))
            lines_done = reader.line_num
    except csv.Error:
        raise bad_line(source, lines[lines_done], "a cell's quotation marks do not pair up") from None
    return rows


def _refuse_rows_like_comments(lines: Sequence[Line], scale: Scale, source: str) -> None:
    for line in lines:
        if _is_a_comment(line) and is_a_marked_row(line, scale):
            raise bad_line(source, line, "a comment or a row? Delete it, or put its first cell in quotes")


def _is_a_comment(line: Line) -> bool:
    return line.text.lstrip().startswith("#") and not words(line.text)


def _is_a_title(row: Row, scale: Scale) -> bool:
    """A row that has lost its number but still has its mark is no title."""
    has_a_mark = any(is_mark(cell, scale) for cell in row.cells)
    return is_title(row.line, scale) and not (has_a_mark or _has_a_number(row.cells))


def _is_a_header(cells: Sequence[str]) -> bool:
    heads = [_head(cell) for cell in cells if cell.strip()]
    if len(heads) < 2 or not heads[0] or heads[0][0].isdecimal() or _has_a_number(cells):
        return False
    # After the first cell, "no" is a mark, and "#" opens a comment.
    return not {heads[0], *(set(heads) - {"no", "#"})}.isdisjoint(_NUMBER_HEADS + _ITEM_HEADS + _MARK_HEADS)


def _head(cell: str) -> str:
    """`Rating (y/n)` and `Ratings` are both `rating`."""
    return "#" if cell.strip() == "#" else " ".join(words(cell.partition("(")[0])).removesuffix("s")


def _is_a_row(line: Line, delimiter: str) -> bool:
    """A row has a number in a cell of its own. `12,y` is none, since it reads as a typed line."""
    cells = line.text.split(delimiter)
    return _has_a_number(cells) and (len(cells) > 2 or lone_number(cells[0]) is None)


def _has_a_number(cells: Sequence[str]) -> bool:
    return any(lone_number(cell) is not None for cell in cells)
