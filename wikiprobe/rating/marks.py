"""One rater's marks, from typed lines, a table or the sheet filled in. What is in doubt is refused, not guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.scales import RATINGS, Scale, lone_number, words
from wikiprobe.rating.sheet_reader import (
    Line,
    Mark,
    Sheet,
    bad_line,
    find_sheet,
    lone_mark,
    named_sheet,
    numbered_lines,
)
from wikiprobe.rating.tables import headed_table, headless_table, table_marks
from wikiprobe.rating.typed_marks import marks_on, typed_marks
from wikiprobe.text.phrases import some

MODEL_LABEL = "# model-labelled by "
_MODEL = re.compile(f"^{MODEL_LABEL}(.+)", re.M)
_WORDS_OF_A_SENTENCE = 5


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
    lines, sheet = numbered_lines(text), find_sheet(text, source)
    if sheet and sheet.scale is not scale:
        raise CannotMeasure(f"{source} is {sheet.scale.sheet}, but the key is that of {scale.sheet}")
    table = None if sheet else headed_table(lines, scale, source) or headless_table(lines, scale, source)
    warnings: list[str] = []
    if sheet:
        marks = list(_filled_in(sheet, lines, source))
    elif table:
        marks, warnings = table_marks(table, scale, source)
    else:
        marks = typed_marks(lines, scale, source)
    kept, changed = _latest(marks)
    if changed and (sheet or table):
        # Here a second mark may be another rater's, or that of an item that lost its number.
        raise bad_line(source, changed[0].line, f"{changed[0].number} has another mark above; delete one")
    if changed:
        items = [f"{mark.number} (line {mark.line.number})" for mark in changed]
        warnings.append(f"{source}: a later mark replaced an earlier one for {some(items, 10)}")
    model = _MODEL.search(text)
    return Marks(kept, sheet, named_sheet(text), model[1].strip() if model else None, warnings)


def _latest(marks: Iterable[Mark]) -> tuple[dict[int, Mark], list[Mark]]:
    """Give each item's last mark, and the marks that differ from an earlier one."""
    kept: dict[int, Mark] = {}
    changed = []
    for mark in marks:
        earlier = kept.setdefault(mark.number, mark)
        if mark.value not in (None, earlier.value):
            kept[mark.number] = mark
            changed += [mark] if earlier.value else []
    return kept, changed


def _filled_in(sheet: Sheet, lines: Sequence[Line], source: str) -> Iterator[Mark]:
    scale, first = sheet.scale, sheet.entries[0]
    for line in lines[: first.line - 1]:  # The instructions stand here, and so may an item that was typed over.
        number = lone_number("".join(words(line.text)[:1]))
        if number and number < first.number:
            raise bad_line(source, line, "expected a numbered item like the others")

    def mark_in(text: str, line: Line) -> str | None:
        """A single letter may be followed by a remark, as on a typed line."""
        is_a_letter = len("".join(words(text)[:1])) == 1
        found = marks_on(line._replace(text=f"0 {text.strip('_ ')}"), scale) if is_a_letter else None
        return found[0].value if found and len(found) == 1 else lone_mark(text, scale, source, line)

    names_have_spaces = any(" " in entry.pairs[0].first for entry in sheet.entries)
    for entry in sheet.entries:
        line = lines[entry.line - 1]
        if entry.tail is not None or scale is not RATINGS:
            yield Mark(entry.number, mark_in(entry.tail or "", line), line)
        elif (tail := entry.pairs[0].second.partition(" ")[2]) and not names_have_spaces:
            yield Mark(entry.number, lone_mark(tail, scale, source, line), line)
        else:  # `vitamin n` may be a name, or a name and a mark.
            raise bad_line(source, line, "put two spaces between the last name and the mark or ___")
        for line in entry.below:
            if (found := marks_on(line, scale)) is not None:
                yield from found
            elif not (entry is sheet.entries[-1] and _is_a_sentence(line, scale)):
                yield Mark(entry.number, mark_in(line.text, line), line)


def _is_a_sentence(line: Line, scale: Scale) -> bool:
    said = words(line.text)
    return len(said) >= _WORDS_OF_A_SENTENCE and not said[0].isdecimal() and said[0] not in scale.words
