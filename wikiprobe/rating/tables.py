"""Marks in a spreadsheet's export or a Markdown table: which column holds the numbers, and which the marks."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.scales import DELIMITERS, Scale, lone_number, words
from wikiprobe.rating.sheet_reader import Line
from wikiprobe.text.phrases import some

# In order of preference: beside a column `nr`, a column `id` or `item` is something else.
_NUMBER_HEADS = (("nr", "no", "num", "number", "nummer", "#"), ("id", "item", "duel"))
_MARK_HEADS = (("mark", "rating", "choice", "answer", "verdict", "winner", "label", "score", "bewertung", "wahl"),)
_REMARK_HEADS = ("note", "comment", "remark", "reason", "why")
_LINES_SAMPLED = 500


class Row(NamedTuple):
    line: Line  # its first
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def is_numbered(self) -> bool:
        return any(lone_number(cell) is not None for cell in self.cells)


class Table(NamedTuple):
    header: Row | None
    rows: list[Row]  # below the header


class Columns(NamedTuple):
    number: int
    mark: int
    warning: str = ""


def find_table(lines: Sequence[Line], source: str) -> Table | None:
    """None if no delimiter sets a number apart."""
    sample = [line.text.partition(" #")[0] for line in lines if not line.text.startswith("#")][:_LINES_SAMPLED]
    scores = {delimiter: sum(_sets_number_apart(delimiter, text) for text in sample) for delimiter in DELIMITERS}
    delimiter = max(scores, key=scores.__getitem__)
    if not scores[delimiter]:
        return None
    rows = _rows(lines, delimiter, source)
    place = _header_place(rows)
    if place is None:
        return Table(None, rows)
    return Table(rows[place], [row for row in rows[place + 1 :] if row.cells != rows[place].cells])


def choose_columns(table: Table, scale: Scale, source: str) -> Columns:
    """By its heading, or else as the only column that holds such a thing. Never by its position."""
    heads = list(map(_head, table.header.cells)) if table.header else []
    numbers: Counter[int] = Counter()
    marks: Counter[int] = Counter()
    for row in table.rows:
        numbers.update(column for column, cell in enumerate(row.cells) if lone_number(cell) is not None)
        marks.update(column for column, cell in enumerate(row.cells) if " ".join(words(cell)) in scale.words)
    remarks = {column for column, head in enumerate(heads) if head in _REMARK_HEADS}
    with_marks = sorted(marks.keys() - remarks)
    with_numbers = sorted(column for column in numbers if 2 * numbers[column] > max(numbers.values()))

    def names(columns: Sequence[int]) -> str:
        header = table.header
        return some([(header and header.cell(column).strip()) or str(column + 1) for column in columns], 6)

    def only(columns: Sequence[int], what: str, heading: str) -> int:
        if len(columns) != 1:
            problem = f"columns {names(columns)} could each hold" if columns else "no column holds"
            raise CannotMeasure(f"{source}: {problem} the {what}; put the heading `{heading}` over the one that counts")
        return columns[0]

    named_numbers = [column for column in _headed(heads, _NUMBER_HEADS) if column in numbers]
    number = only(named_numbers or with_numbers, "items' numbers", "nr")
    named = _headed(heads, _MARK_HEADS)
    mark = only(named or with_marks, f"marks ({scale.choices})", "mark")
    others = [column for column in with_marks if column != mark]
    if others:
        return Columns(
            number, mark, f"{source}: read the marks in column {names([mark])}, not those in {names(others)}"
        )
    if not named and len(numbers) > 1:
        return Columns(number, mark, f"{source}: took column {names([mark])} for the marks")
    return Columns(number, mark)


def _sets_number_apart(delimiter: str, text: str) -> bool:
    return delimiter in text and any(lone_number(cell) is not None for cell in text.split(delimiter))


def _rows(lines: Sequence[Line], delimiter: str, source: str) -> list[Row]:
    def is_comment(text: str) -> bool:
        return text.lstrip().startswith("#") and text.partition(delimiter)[0].strip() != "#"

    texts = ("" if is_comment(line.text) else line.text.replace("\0", "\ufffd") + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, done = [], 0
    try:
        for cells in reader:
            if any(words(cell) for cell in cells):
                rows.append(Row(lines[done], cells))
            done = reader.line_num
    except csv.Error:
        raise CannotMeasure(f"{source}, line {lines[done].number}: a cell's quotation marks do not pair up") from None
    return rows


def _header_place(rows: Sequence[Row]) -> int | None:
    """The first row with a known heading, unless numbered rows come first; else the last before the numbers."""
    for place, row in enumerate(rows):
        heads = list(map(_head, row.cells))
        if not row.is_numbered and len(row.filled) > 1 and _headed(heads, _NUMBER_HEADS + _MARK_HEADS):
            return place
    first = next((place for place, row in enumerate(rows) if row.is_numbered), 0)
    return first - 1 if first and len(rows[first - 1].filled) > 1 else None


def _head(cell: str) -> str:
    """`Rating (y/n)` and `Ratings` are both `rating`."""
    return "#" if cell.strip() == "#" else " ".join(words(cell.partition("(")[0])).removesuffix("s")


def _headed(heads: Sequence[str], known: Sequence[Sequence[str]]) -> list[int]:
    found = ([column for column, head in enumerate(heads) if head in names] for names in known)
    return next(filter(None, found), [])
