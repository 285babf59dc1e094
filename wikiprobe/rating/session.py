"""Rating at a terminal: one key an item. Every mark is on disk before the next item shows."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from wikiprobe.rating.mark_file import MarkFile
from wikiprobe.rating.previews import Previews
from wikiprobe.rating.scales import LEFT, NO, RATINGS, RIGHT, UNSURE, YES
from wikiprobe.rating.screen import item_screen
from wikiprobe.rating.sheet_reader import Entry, Sheet
from wikiprobe.rating.sheets import BLIND_QUESTION, DUEL_QUESTION
from wikiprobe.rating.terminal import BACKSPACE, BOLD, FAINT, LEFT_ARROW, PLAIN, REDRAW, RIGHT_ARROW, Terminal

_QUIT = ("q", "\x03", "\x04")
_UNDO = ("u", BACKSPACE)
_SKIP = "s"
_BAR = 20


class _Form(NamedTuple):
    question: str
    marks: dict[str, str]  # key -> mark
    legend: str


_BLIND = _Form(BLIND_QUESTION, {"y": YES, "j": YES, "n": NO, "?": UNSURE}, "y yes   n no")
_DUEL = _Form(
    DUEL_QUESTION, {"l": LEFT, LEFT_ARROW: LEFT, "r": RIGHT, RIGHT_ARROW: RIGHT, "?": UNSURE}, "l ← left   r → right"
)


class Session:
    def __init__(self, sheet: Sheet, file: MarkFile, previews: Previews) -> None:
        self._form = _BLIND if sheet.scale is RATINGS else _DUEL
        self._entries = {entry.number: entry for entry in sheet.entries}
        self._file = file
        self._previews = previews
        self._waiting = [entry for entry in reversed(sheet.entries) if entry.number not in file.marks]  # next is last
        self._passed = list(file.marks)  # marked or skipped, in that order
        self._status = "Going on from where you stopped." if file.marks else "Each mark is saved at once."
        if not self._waiting:
            self._status = "Every item has its mark. u takes back the last one."

    def run(self, terminal: Terminal) -> None:
        """Take keys until the last item is passed or the rater quits."""
        self._draw(terminal)
        for pressed in terminal.keys:
            key = unicodedata.normalize("NFKC", pressed).lower()
            if key in _QUIT:
                return
            if key in _UNDO:
                self._undo()
            elif self._waiting and (key == _SKIP or key in self._form.marks):
                self._pass(self._waiting.pop(), self._form.marks.get(key))
                if not self._waiting:
                    return
            elif key != REDRAW:
                self._status = "That key does nothing here."
            self._draw(terminal)

    def _pass(self, entry: Entry, mark: str | None) -> None:
        if mark:
            self._file.add(entry.number, mark)
        self._passed.append(entry.number)
        self._status = f"Saved {entry.number} {mark}" if mark else f"Skipped {entry.number}; it comes up next time."
        if len(self._waiting) == 1:
            self._status += "   This is the last one."

    def _undo(self) -> None:
        if not self._passed:
            self._status = "Nothing to undo."
            return
        number = self._passed.pop()
        mark = self._file.marks.get(number)
        if mark:
            self._file.remove(number)
        self._waiting.append(self._entries[number])
        self._status = f"Took back {number} {mark}" if mark else f"Back at {number}"

    def _draw(self, terminal: Terminal) -> None:
        done, total = len(self._file.marks), len(self._entries)
        entry = self._waiting[-1] if self._waiting else None
        progress = f"[{'#' * (_BAR * done // total):-<{_BAR}}] {done} of {total} rated"
        top = [(FAINT, f"Item {entry.number}   {progress}" if entry else progress), (PLAIN, self._form.question)]
        keys = f"{self._form.legend}   ? cannot tell   s skip   " if entry else ""
        bottom = [(BOLD, keys + "u undo   q quit"), (FAINT, self._status)]
        terminal.draw(item_screen(top, entry.pairs if entry else [], bottom, self._previews, terminal.size()))
