"""One rater's marks, from typed lines, a table or the sheet filled in. What is in doubt is refused, not guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating import scales
from wikiprobe.rating.scales import Scale, UnreadableMark
from wikiprobe.rating.sheet_reader import Entry, Line, Sheet, bad_line, find_sheet, named_sheet, numbered_lines
from wikiprobe.rating.tables import Columns, MarkTable, choose_columns, find_table

MODEL_LABEL = "# model-labelled by "
_MODEL = re.compile(f"^{MODEL_LABEL}(.+)", re.M)
_SHORTEST_SENTENCE = 5  # words


class Mark(NamedTuple):
    number: int
    value: str | None  # None if the item is listed but unmarked
    line: Line


class Marks(NamedTuple):
    by_number: dict[int, Mark]
    sheet: Sheet | None  # if the marks were filled in on it
    identity: str | None  # of the sheet that they are for
    model: str | None
    warnings: list[str]

    @property
    def values(self) -> dict[int, str]:
        return {number: mark.value for number, mark in sorted(self.by_number.items()) if mark.value}


def read_marks(text: str, scale: Scale, source: str) -> Marks:
    """`source` names the file in messages."""
    lines = numbered_lines(text)
    warnings: list[str] = []
    reader = _Reader(scale, source)
    if sheet := find_sheet(text, source):
        if sheet.scale is not scale:
            raise CannotMeasure(f"{source} is {sheet.scale.sheet}, but the key is that of {scale.sheet}")
        marks = reader.filled_in(sheet, lines)
    elif (table := find_table(lines, source)) is None:
        marks = reader.typed(lines)
    else:
        start = table.header.line.number if table.header else 0
        marks = reader.above_header(table.above)
        if reader.needs_columns(table):
            columns = choose_columns(table, scale, source)
            marks += reader.in_columns(table, columns)
            warnings += filter(None, [columns.warning])
        else:
            header = table.header.line.text if table.header else ""
            marks += reader.typed([line for line in lines[start:] if line.text != header], below_header=bool(header))
    model = _MODEL.search(text)
    return Marks(_one_each(marks, source), sheet, named_sheet(text), model[1].strip() if model else None, warnings)


def _one_each(marks: Iterable[Mark], source: str) -> dict[int, Mark]:
    kept: dict[int, Mark] = {}
    for mark in marks:
        earlier = kept.get(mark.number)
        if earlier is None or earlier.value is None:
            kept[mark.number] = mark
        elif mark.value not in (None, earlier.value):
            problem = f"{mark.number} is marked {earlier.value} on line {earlier.line.number}; delete one of the two"
            raise bad_line(source, mark.line, problem)
    return kept


class _Reader:
    def __init__(self, scale: Scale, source: str) -> None:
        self._scale = scale
        self._source = source

    def typed(self, lines: Sequence[Line], *, below_header: bool = False) -> list[Mark]:
        marks: list[Mark] = []
        for line in lines:
            found = self._numbered(line)
            if found is None and (marks or below_header or not self._is_title(line)):
                raise self._unreadable(line, "a number and ")
            marks += found or []
        return marks

    def above_header(self, lines: Sequence[Line]) -> list[Mark]:
        """Titles may stand here, with a date or a count. So may the marks of a first, headless part."""
        marks = []
        for line in lines:
            found = self._numbered(line)
            if found is None and self._resembles_mark(line):
                raise self._unreadable(line, "a number and ")
            marks += [mark for mark in found or [] if mark.value]
        return marks

    def needs_columns(self, table: MarkTable) -> bool:
        """Whether there is more to it than a number and a mark on each line."""
        if table.rows and table.header and len(table.header.filled) > 2:
            return True
        wide = [row.line.text for row in table.rows if len(row.filled) > 2 and row.is_numbered]
        if any(text.startswith('"') or "#" not in text for text in wide):  # a comment may hold delimiters
            return True
        unusual = (row for row in table.rows if row.is_numbered and self._numbered(row.line) is None)
        return any(len(row.cells) > 2 or scales.lone_number(row.cells[0]) is None for row in unusual)

    def in_columns(self, table: MarkTable, columns: Columns) -> list[Mark]:
        marks: list[Mark] = []
        for row in table.rows:
            number = scales.lone_number(row.cell(columns.number))
            if number is not None:
                marks.append(Mark(number, self._lone(row.cell(columns.mark), row.line), row.line))
            elif marks or table.header or len(row.filled) > 1 or not self._is_title(row.line):
                raise bad_line(self._source, row.line, f"no item's number in column {columns.number + 1}")
        return marks

    def filled_in(self, sheet: Sheet, lines: Sequence[Line]) -> list[Mark]:
        first = sheet.entries[0]
        for line in lines[: first.line - 1]:  # instructions stand here; so may an item that was typed over
            number = scales.lone_number("".join(scales.words(line.text)[:1]))
            if number and number < first.number:
                raise bad_line(self._source, line, "expected a numbered item like the others")
        spaced_names = any(" " in entry.pairs[0].first for entry in sheet.entries)
        marks = []
        for entry in sheet.entries:
            line = lines[entry.line - 1]
            tail = entry.tail if sheet.scale is scales.RATINGS else ""
            if tail is None:
                # `… — vitamin n` is a name, or a name and a mark. Only where names hold no spaces is it clear.
                tail = entry.pairs[0].second.partition(" ")[2]
                if spaced_names or not tail:
                    raise bad_line(self._source, line, "put two spaces between the last name and the mark or ___")
            marks.append(Mark(entry.number, self._lone(tail, line), line))
            marks += self._below(entry, is_last=entry is sheet.entries[-1])
        return marks

    def _below(self, entry: Entry, *, is_last: bool) -> Iterator[Mark]:
        for line in entry.below:
            if (found := self._numbered(line)) is not None:
                yield from found
            elif not (is_last and self._is_closing_remark(line)):
                yield Mark(entry.number, self._lone(line.text, line), line)

    def _numbered(self, line: Line) -> list[Mark] | None:
        try:
            return [Mark(number, value, line) for number, value in scales.numbered_marks(line.text, self._scale)]
        except UnreadableMark:
            return None

    def _lone(self, text: str, line: Line) -> str | None:
        try:
            return scales.lone_mark(text, self._scale)
        except UnreadableMark:
            raise self._unreadable(line, "") from None

    def _is_title(self, line: Line) -> bool:
        return not scales.words(line.text)[0].isdecimal() and not self._resembles_mark(line)

    def _is_closing_remark(self, line: Line) -> bool:
        words = scales.words(line.text)
        return len(words) >= _SHORTEST_SENTENCE and not words[0].isdecimal() and words[0] not in self._scale.words

    def _resembles_mark(self, line: Line) -> bool:
        """`y`, `y 1`, `l y` or `1 yes!`, unlike a heading that lists the choices."""
        words = scales.words(line.text)
        marks = [word for word in words if word in self._scale.words and word != "no"]
        if words[0].isdecimal():
            return len(words) == 2 or (len(words) > 1 and words[1] in self._scale.words)
        return len(marks) == 1 and len(words) <= 3 and (marks != [scales.UNSURE] or any(map(str.isdecimal, words)))

    def _unreadable(self, line: Line, before: str) -> CannotMeasure:
        return bad_line(self._source, line, f"expected {before}{self._scale.choices}; a remark goes after #")
