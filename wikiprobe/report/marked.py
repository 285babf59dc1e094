"""Pages beside their notes as one HTML file, with each doubt and the passage that bears on it highlighted."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import NamedTuple

from wikiprobe.framework.actions import FAULT
from wikiprobe.framework.invocation import Invocation
from wikiprobe.report.excerpts import Excerpt, Row, Span, standing_alone
from wikiprobe.report.html import render
from wikiprobe.text.passages import Passage
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.vault.model import Vault

# The pages that do not fit in the room are only counted, which keeps the file under 8 MB.
_ROOM, _BYTES_OF_MARKUP = 3_000_000, 60
_WHOLE_FILES = 300_000  # So many characters are shared among the notes. A note that is longer is cut.
_MOST_MARKS, _MOST_NOTES, _MOST_PASSAGES = 200, 12, 10


class Mark(NamedTuple):
    file: str
    line: int
    level: str
    message: str  # The figures and names in it are highlighted in the sentence and in the evidence.
    sentence: str = ""
    subject: str = ""  # It is highlighted on the line, if it stands there.
    evidence: Sequence[Passage] = ()  # A passage of the marked file itself is one that it no longer has.


class Note(NamedTuple):
    path: str
    is_cited: bool
    has_passages: bool
    rows: list[Row]


class Sheet(NamedTuple):
    path: str
    marks: list[Mark]
    rows: list[Row]
    marks_after: dict[int, list[Mark]]  # By the start of a row. Those that have no row are under -1.
    added: Collection[int]
    notes: list[Note]
    more_notes: int


def marked_html(
    invocation: Invocation,
    vault: Vault,
    heading: str,
    summary: str,
    marks: Sequence[Mark],
    added: Mapping[str, Collection[int]],
    unchecked: Sequence[str] = (),
) -> str:
    """`added` names the pages to show even without a mark, each with the numbers of its new lines."""
    by_file: dict[str, list[Mark]] = {path: [] for path in added}
    for mark in marks:
        by_file.setdefault(mark.file, []).append(mark)
    paths = sorted(
        by_file, key=lambda path: (all(one.level != FAULT for one in by_file[path]), not by_file[path], path)
    )
    sheets, room = [], _ROOM
    for path in paths:
        new = added.get(path, ())
        is_whole = len(paths) == 1 and not new  # Of a change, only the surroundings are shown, as in a diff.
        sheets.append(_sheet(vault, path, by_file[path], new, _WHOLE_FILES // len(paths), is_whole))
        room -= _size(sheets[-1])
        if room < 0:
            break
    return render(
        "marked.html",
        vault,
        title=f"{heading} · wikiprobe",
        summary=summary,
        stamp=invocation.stamp().lines(),
        warnings=invocation.warnings(),
        unchecked=unchecked,
        sheets=sheets,
        left_out=len(paths) - len(sheets),
        heading=heading,
        most_marks=_MOST_MARKS,
        most_passages=_MOST_PASSAGES,
    )


def _sheet(vault: Vault, path: str, marks: list[Mark], added: Collection[int], most: int, is_whole: bool) -> Sheet:
    shown = marks[:_MOST_MARKS]
    document = vault.document_at(path)
    page = Excerpt(document) if document else None
    places = [_highlight(page, mark) if page else None for mark in shown]
    rows = page.rows(most if is_whole else 0, {*added, *(mark.line for mark in shown)}) if page else []
    marks_after: dict[int, list[Mark]] = {}
    for mark, place in zip(shown, places):
        row = next((row for row in rows if place and row.start <= place.end <= row.end), None)
        alike = marks_after.setdefault(row.start if row else -1, [])
        if not any((one.message, one.evidence) == (mark.message, mark.evidence) for one in alike):
            alike.append(mark)

    cited = vault.origins.notes_behind(path)
    quoted = [one.file for mark in shown for one in mark.evidence[:_MOST_PASSAGES] if one.file != path]
    files = list(dict.fromkeys([*quoted, *cited]))
    chosen = files[:_MOST_NOTES]
    notes = [_note(vault, file, file in cited, shown, most // len(chosen)) for file in chosen]
    return Sheet(path, marks, rows, marks_after, added, notes, len(files) - len(chosen))


def _note(vault: Vault, path: str, is_cited: bool, marks: list[Mark], most: int) -> Note:
    if not (document := vault.document_at(path)):
        return Note(path, is_cited, False, [])
    note = Excerpt(document)
    for mark in marks:
        for passage in mark.evidence[:_MOST_PASSAGES]:
            if passage.file == path:
                _highlight_passage(note, passage.line, passage.text, mark.message, "found")
    return Note(path, is_cited, bool(note.spans), note.rows(most))


def _highlight(page: Excerpt, mark: Mark) -> Span:
    place = page.line(mark.line)
    if mark.sentence:
        place = _highlight_passage(page, mark.line, mark.sentence, mark.message, mark.level)
    if mark.subject.strip() and mark.subject != mark.sentence:
        page.highlight(mark.subject, place, f"{mark.level} exact")
    return place


def _highlight_passage(excerpt: Excerpt, line: int, wording: str, message: str, style: str) -> Span:
    """Where the wording cannot be found again, its whole line stands for it."""
    place = excerpt.passage(line, wording.strip()) or excerpt.line(line)
    excerpt.spans.append(place._replace(style=style))
    for specific in find_specifics(wording):
        if standing_alone(specific.text).search(message):
            excerpt.highlight(specific.text, place, f"{style} exact")
    return place


def _size(sheet: Sheet) -> int:
    rows = [*sheet.rows, *(row for note in sheet.notes for row in note.rows)]
    texts = [text for row in rows for text, _ in row.parts or [("", "")]]
    for mark in sheet.marks[:_MOST_MARKS]:
        texts += [mark.message, mark.file, *(one.file + one.text for one in mark.evidence[:_MOST_PASSAGES])]
    return sum(_BYTES_OF_MARKUP + len(escape(text).encode("utf-8", "replace")) for text in texts)
