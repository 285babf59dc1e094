"""What an ingest should leave as it is: the notes that pages rest on, and the log's old entries."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.parse.document import Document
from wikiprobe.text.passages import Passage
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, some
from wikiprobe.text.sentences import sentences
from wikiprobe.vault.layout.usual_names import plain

_LOGS = ("log", "changelog")
_DATE = re.compile(r"\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{4}")


def changed_notes(change: Change, immutable: Collection[str]) -> Iterator[Finding]:
    before, after, is_a_fault = change.before, change.after, "notes" in immutable
    if before is None:
        return
    if not (notes := [path for path in (*change.edited, *change.removed, *change.renamed) if path in before.notes]):
        return
    resting = index_by(
        (note, change.new_path(page.path))
        for page in (*before.pages, *before.source_pages)
        for note in before.origins.notes_behind(page.path)
    )
    for path in filter(resting.__contains__, notes):
        now_at = change.new_path(path)
        pages = [page for page in resting[path] if page in after.files]
        rest = f"{count(len(pages), 'page')} on it: {some(pages)}" if pages else "no page on it any more"
        then, now = before.notes.read(path), after.document_at(now_at)
        level = FAULT if is_a_fault else LEAD
        if now_at not in after.files:
            if pages or is_a_fault:
                yield Finding(level, "note-changed", path, 1, f"the note was removed, with {rest}")
        elif then and now:
            lost, gained = _sentences_only_in(then, now), _sentences_only_in(now, then)
            # A note that has only grown, and is ingested again, has taken nothing from under its pages.
            is_harmless = not lost and (not gained or not change.touched.isdisjoint(pages))
            if not is_harmless or (is_a_fault and then.text != now.text):
                line, sentence = (gained[0].line, gained[0].text) if gained else (1, "")
                message = f"the note was edited, with {rest}"
                yield Finding(level, "note-changed", now_at, line, message, "", lost, sentence)
        elif path == now_at:
            yield Finding(level, "note-changed", path, 1, f"the note was replaced, with {rest}")


def rewritten_logs(change: Change, immutable: Collection[str]) -> Iterator[Finding]:
    """An entry may move to another file, as when a long log is split."""
    logs = [
        log
        for log in (change.before.other_documents if change.before else ())
        if plain(log.stem).partition(" ")[0] in _LOGS and log.path in change.edited | change.removed
    ]
    documents = filter(None, map(change.after.document_at, change.touched if logs else ()))
    kept = {line.text for document in documents for line in _lines(document)}
    for log in logs:
        lines = _lines(log)
        first_entry = next((number for number, line in enumerate(lines) if _DATE.search(line.text)), 0)
        if lost := [line for line in lines[first_entry:] if line.text not in kept]:
            message = f"{count(len(lost), 'line')} of its old entries changed or went; a log should only grow"
            yield Finding(
                FAULT if "log" in immutable else LEAD, "log-rewritten", log.path, lost[0].line, message, "", lost
            )


def _lines(document: Document) -> list[Passage]:
    numbered = enumerate(document.body.split("\n"), document.line_at(0))
    return [Passage(document.path, number, " ".join(line.split())) for number, line in numbered if line.strip(" \t-=*")]


def _sentences_only_in(one: Document, other: Document) -> list[Passage]:
    known, first_line = {text for text, _ in sentences(other.body)}, one.line_at(0)
    return [
        Passage(one.path, first_line + line - 1, text)
        for text, line in sentences(one.body)
        if text and text not in known
    ]
