"""What a change says that the notes do not bear out, and what it left out of a new note."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.unchecked import Unchecked, with_unread_sources
from wikiprobe.parse.document import Document
from wikiprobe.probes.claim.added import FIGURE_DIFFERS, UNCHECKED, Doubt, doubts_in, sentences_of_page
from wikiprobe.probes.omission.measure import dropped_sections
from wikiprobe.text.passages import Passage
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.terms import terms


class Claims:
    def __init__(self, change: Change) -> None:
        self._change = change
        added, removed = {}, {}
        for page in change.pages:
            if page.after and page.added:
                added[page.after.path] = _as_claims(page.after, page.added, page.before)
            if page.before and page.after and page.removed:
                removed[page.before.path] = _as_claims(page.before, page.removed, page.after)
        # These are the removed sentences that their notes did not bear out.
        self.earlier = doubts_in(change.before, removed) if change.before and removed else []
        earlier: dict[str, list[Doubt]] = {}
        for doubt in self.earlier:
            earlier.setdefault(change.new_path(doubt.file), []).append(doubt)
        by_new_path = {change.new_path(path): sentences for path, sentences in removed.items()}
        doubts = doubts_in(change.after, added, by_new_path) if added else []
        self._doubts = [one for one in doubts if not any(_is_reworded(one, old) for old in earlier.get(one.file, ()))]

    def findings(self) -> Iterator[Finding]:
        for kind, file, line, sentence, message, evidence in self._doubts:
            if kind != UNCHECKED:
                level = FAULT if kind == FIGURE_DIFFERS else LEAD
                yield Finding(level, kind, file, line, message, sentence, [evidence] if evidence else [], sentence)

    def unchecked(self) -> Iterator[Unchecked]:
        if doubts := [doubt for doubt in self._doubts if doubt.kind == UNCHECKED]:
            pages = with_unread_sources(self._change.after, list(dict.fromkeys(doubt.file for doubt in doubts)))
            has_figures = any(character.isdigit() for doubt in doubts for character in doubt.message)
            what = f"{count(len(doubts), 'added sentence')} on {pages}"
            yield Unchecked(what, ["leads", "faults"] if has_figures else ["leads"])


def _as_claims(page: Document, sentences: list[Passage], other: Document | None) -> list[str]:
    """Give these sentences of a page as the claim check spells them. `other` is the page on the other side."""
    lines, known = {one.line for one in sentences}, {text for text, _ in sentences_of_page(other)} if other else ()
    return [text for text, line in sentences_of_page(page) if line in lines and text not in known]


def _is_reworded(doubt: Doubt, old: Doubt) -> bool:
    """A sentence that had the same doubt before a few of its words changed is not this change's doing."""
    words = terms(old.sentence)
    return doubt.message == old.message and 2 * len(words & terms(doubt.sentence)) > len(words)


def dropped_from_new_notes(change: Change) -> Iterator[Finding]:
    for note in change.new_notes:
        for section in dropped_sections(change.after, note, change.touched):
            heading = f'the section "{shorten(section.heading, 60)}"' if section.heading else "the passage here"
            message = f"{heading} left no trace in the wiki: no {some(section.words, 5)}"
            yield Finding(
                LEAD, "section-dropped", note, section.line, message, section.heading, is_minor=not section.is_sure
            )
