"""The file that `rate` writes: whole after every mark, and taken up again by the same rater on the same sheet."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.rating.marks import MODEL_LABEL
from wikiprobe.rating.sheet_reader import Sheet, numbered_lines
from wikiprobe.rating.typed_marks import marks_on

_SHEET_LABEL = "# Marks for "
_METHOD_LABEL = "# asked with "
_START_OVER = "choose another --out, or start over with --force"


def header(sheet: Sheet, model: str = "", method: str = "") -> list[str]:
    shown = "\n".join(f"{entry.number} {pair}" for entry in sheet.entries for pair in entry.pairs)
    pairs = f"pairs sha256:{hashlib.sha256(shown.encode('utf-8', 'replace')).hexdigest()[:8]}"
    lines = [_SHEET_LABEL + (f"sheet {sheet.identity}, {pairs}" if sheet.identity else pairs)]
    return [*lines, MODEL_LABEL + " ".join(model.split()), _METHOD_LABEL + method] if model else lines


class MarkFile:
    """Lines that are already there, comments too, stay as they are."""

    def __init__(self, sheet: Sheet, heading: Sequence[str], text: str, name: str, save: Callable[[str], None]) -> None:
        self.marks: dict[int, str] = {}  # in the order in which they were given
        self._save = save
        self._lines: list[tuple[int | None, str]] = []  # the item that a line is about, and the line
        text = text.rstrip() or "\n".join(heading)
        _check_heading(text, heading, name)
        on_sheet = {entry.number for entry in sheet.entries}
        for line in numbered_lines(text):
            found = marks_on(line, sheet.scale)
            if found is None or len(found) > 1 or any(mark.number not in on_sheet for mark in found):
                raise CannotMeasure(f"{name}, line {line.number} is no mark for this sheet: mend it, {_START_OVER}")
            self.marks.update((mark.number, mark.value) for mark in found if mark.value)
            self._lines.append((found[0].number if found and found[0].value else None, line.text))

    def add(self, number: int, mark: str) -> None:
        self._store([*self._lines, (number, f"{number} {mark}")])
        self.marks[number] = mark

    def remove(self, number: int) -> None:
        self._store([line for line in self._lines if line[0] != number])
        del self.marks[number]

    def _store(self, lines: list[tuple[int | None, str]]) -> None:
        self._save("".join(f"{text}\n" for _, text in lines))
        self._lines = lines


def _check_heading(text: str, heading: Sequence[str], name: str) -> None:
    """A file that a person typed has no heading, and a person may go on with it."""

    def labelled(lines: Sequence[str], label: str) -> list[str]:
        return [line.removeprefix(label).strip() for line in lines if line.startswith(label)]

    lines = text.split("\n")
    if labelled(lines, _SHEET_LABEL) not in ([], labelled(heading, _SHEET_LABEL)):
        raise CannotMeasure(f"{name} holds the marks of another sheet: {_START_OVER}")
    if (models := labelled(lines, MODEL_LABEL)) != labelled(heading, MODEL_LABEL):
        raise CannotMeasure(f"{name} holds the marks of {models[0] if models else 'a person'}: {_START_OVER}")
    if labelled(lines, _METHOD_LABEL) != labelled(heading, _METHOD_LABEL):
        raise CannotMeasure(f"{name} was rated with another prompt, vault or --llm-context: {_START_OVER}")
