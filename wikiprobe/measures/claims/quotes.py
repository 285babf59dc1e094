"""The verdict on each Mentions quote, and where in their notes the verbatim ones stand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wikiprobe.progress import progress
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.wording import Likeness, Place, Quoted, Wording
from wikiprobe.vault.document import Document
from wikiprobe.vault.model import Vault
from wikiprobe.vault.origins import NOTE
from wikiprobe.vault.quotes import Quote, mention_quotes

VERBATIM, ELSEWHERE, ALTERED, ABSENT, UNCHECKED = VERDICTS = ("verbatim", "elsewhere", "altered", "absent", "unchecked")
ALTERED_SHARE = 0.6


class QuoteVerdict(NamedTuple):
    file: str
    line: int
    text: str
    verdict: str
    note: str | None = None
    note_line: int | None = None
    fifth: int | None = None  # of a verbatim quote, from 1 to 5
    passage: str | None = None  # of an altered one, and the share of its words that stand there
    share: float | None = None

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


class _Case:
    """One quote, and what is known about it so far."""

    __slots__ = ("closest", "elsewhere", "origins", "page", "place", "quote", "quoted")

    def __init__(self, page: Document, quote: Quote, origins: Sequence[str]) -> None:
        self.page, self.quote, self.origins = page, quote, origins
        self.quoted = Quoted(quote.text)
        self.place: tuple[str, Place] | None = None
        self.elsewhere: tuple[str, Place] | None = None
        self.closest: tuple[str, Likeness] | None = None


def wording_of(note: Document) -> Wording:
    """With its lines numbered as in the file."""
    return Wording("\n" * note.head.count("\n") + note.body)


class QuoteCheck:
    """Call `find_in` for each origin, then `verdicts`. Only one note is held at a time."""

    def __init__(self, vault: Vault, origins: Mapping[str, Sequence[str]]) -> None:
        self._vault = vault
        self._cases = [_Case(page, quote, origins[page.path]) for page in vault.pages for quote in mention_quotes(page)]
        self._by_note: dict[str, list[_Case]] = {}
        for case in self._cases:
            for note in case.origins:
                self._by_note.setdefault(note, []).append(case)

    def find_in(self, note: Document) -> float:
        """How deep into the note its deepest quote stands."""
        cases = self._by_note.get(note.path)
        if not cases:
            return 0.0
        deepest = 0.0
        for case, place in zip(cases, wording_of(note).places([case.quoted for case in cases])):
            if place:
                deepest = max(deepest, place.depth)
                if not case.place or self._cited_note(case) == note.path:
                    case.place = note.path, place
        return deepest

    def verdicts(self) -> list[QuoteVerdict]:
        waiting: dict[str, list[_Case]] = {}
        for case in self._cases:
            if case.origins and not case.place and case.quoted.parts:
                waiting.setdefault(case.quoted.longest_part, []).append(case)
        finder = Finder(waiting)
        for path in progress(self._vault.notes.paths if waiting else (), "tracing quotes"):
            if note := self._vault.notes.read(path):
                wording = wording_of(note)
                cases = [case for part in wording.holds_any(finder) for case in waiting[part] if not case.elsewhere]
                for case, place in zip(cases, wording.places([case.quoted for case in cases])):
                    case.elsewhere = (path, place) if place else None
                self._find_closest(path, wording)
        return [self._verdict(case) for case in self._cases]

    def _find_closest(self, path: str, wording: Wording) -> None:
        cases = [case for case in self._by_note.get(path, ()) if not case.place and not case.elsewhere]
        for case, likeness in zip(cases, wording.closest([case.quoted for case in cases]) if cases else ()):
            if likeness.share >= ALTERED_SHARE and (not case.closest or likeness.share > case.closest[1].share):
                case.closest = path, likeness

    def _verdict(self, case: _Case) -> QuoteVerdict:
        where = case.page.path, case.quote.line, case.quote.text
        if case.place:
            note, place = case.place
            return QuoteVerdict(*where, VERBATIM, note, place.line, int(5 * place.depth) + 1)
        if not case.origins or not case.quoted.parts or (not case.closest and self._may_be_from_unread_origin(case)):
            return QuoteVerdict(*where, UNCHECKED)
        if case.elsewhere:
            return QuoteVerdict(*where, ELSEWHERE, case.elsewhere[0], case.elsewhere[1].line)
        if case.closest:
            note, likeness = case.closest
            return QuoteVerdict(*where, ALTERED, note, likeness.line, None, likeness.passage, likeness.share)
        return QuoteVerdict(*where, ABSENT)

    def _may_be_from_unread_origin(self, case: _Case) -> bool:
        if len(self._vault.origins.of_page[case.page.path]) == len(case.origins):
            return False
        cited = self._cited_note(case)
        return cited not in case.origins and not (case.elsewhere and cited == case.elsewhere[0])

    def _cited_note(self, case: _Case) -> str | None:
        origin = case.quote.cites and self._vault.origins.origin(case.quote.cites, case.page.path.rpartition("/")[0])
        return origin.name if origin and origin.kind == NOTE else None
