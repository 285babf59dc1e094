"""The verdict on each Mentions quote, and where in their notes the verbatim ones stand."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby, product
from typing import Any, NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.quotes import Quote, mention_quotes
from wikiprobe.probes.claim.pages import readable_origins
from wikiprobe.progress import progress
from wikiprobe.text.paths import folder_of, index_by
from wikiprobe.text.specifics.alignment import Likeness
from wikiprobe.text.specifics.wording import Position, Quoted, Sieve, Wording
from wikiprobe.text.terms import likeliest, terms
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault

VERBATIM, ELSEWHERE, ALTERED, ABSENT, UNCHECKED = VERDICTS = ("verbatim", "elsewhere", "altered", "absent", "unchecked")
ALTERED_SHARE = 0.6
_KEPT_CHARACTERS = 10_000_000
_MOST_SEARCHED, _LIKELIEST = 50, 5


class QuoteVerdict(NamedTuple):
    file: str
    line: int
    text: str
    verdict: str
    note: str | None = None
    note_line: int | None = None
    depth: float | None = None  # of a verbatim quote in its note, from 0 to 1
    passage: str | None = None  # of an altered one, and the share of its words that stand there
    share: float | None = None

    @property
    def fifth(self) -> int | None:
        return None if self.depth is None else int(5 * self.depth) + 1

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "fifth": self.fifth}


class _Case:
    """One quote, and what is known about it so far."""

    __slots__ = ("cited", "closest", "elsewhere", "origins", "page", "place", "quote", "quoted")

    def __init__(
        self, page: Document, quote: Quote, quoted: Quoted, origins: Collection[str], cited: str | None
    ) -> None:
        self.page, self.quote, self.origins, self.cited = page, quote, origins, cited
        self.quoted = quoted
        self.place: tuple[str, Position] | None = None
        self.elsewhere: tuple[str, Position] | None = None
        self.closest: tuple[str, Likeness] | None = None


def check_quotes(vault: Vault) -> list[QuoteVerdict]:
    """From the cheapest search to the dearest, each for the quotes that are left."""
    origins = {path: dict.fromkeys(notes) for path, notes in vault.shared(readable_origins).items()}
    cited, quoted = cache(partial(_cited_note, vault)), cache(Quoted)
    cases = [
        _Case(page, quote, quoted(quote.text), origins[page.path], cited(quote.cites, folder_of(page.path)))
        for page in vault.pages
        for quote in mention_quotes(page)
    ]
    left = [case for case in cases if case.origins and case.quoted.parts]
    notes = _Wordings(vault)
    _search_likeliest_origin(notes, left)
    left = [case for case in left if not case.place]
    _search_every_note(notes, left)
    _search_for_passages(notes, [case for case in left if not case.place and not case.elsewhere])
    return [_verdict(case, len(vault.origins.of_page[case.page.path]) > len(case.origins)) for case in cases]


def _cited_note(vault: Vault, target: str, folder: str) -> str | None:
    origin = vault.origins.origin(target, folder) if target else None
    return origin.name if origin and origin.kind == NOTE else None


class _Wordings:
    """Those of the first notes are kept from one search to the next."""

    def __init__(self, vault: Vault) -> None:
        self._notes = vault.notes
        self._kept: dict[str, Wording] = {}
        self._room = _KEPT_CHARACTERS

    def of(self, paths: Iterable[str] | None = None) -> Iterator[tuple[str, Wording]]:
        for path in progress(sorted(self._notes.paths if paths is None else paths), "tracing quotes"):
            if path in self._kept:
                yield path, self._kept[path]
            elif note := self._notes.read(path):
                wording = Wording(note.text)
                if len(note.body) <= self._room:
                    self._kept[path], self._room = wording, self._room - len(note.body)
                yield path, wording


def _search_likeliest_origin(notes: _Wordings, cases: list[_Case]) -> None:
    by_note: dict[str, list[_Case]] = {}
    for case in cases:
        first = case.cited if case.cited and case.cited in case.origins else next(iter(case.origins))
        by_note.setdefault(first, []).append(case)
    for path, wording in notes.of(by_note):
        for case, place in zip(by_note[path], wording.places([case.quoted for case in by_note[path]])):
            case.place = (path, place) if place else None


def _search_every_note(notes: _Wordings, cases: list[_Case]) -> None:
    if not cases:
        return
    by_quote: dict[Quoted, list[_Case]] = {}
    for case in cases:
        by_quote.setdefault(case.quoted, []).append(case)
    sieve = Sieve(by_quote)
    for path, wording in notes.of():
        hits = [case for quoted in sieve.candidates(wording) for case in by_quote[quoted] if not case.place]
        hits = [case for case in hits if not case.elsewhere or path in case.origins]
        for case, place in zip(hits, wording.places([case.quoted for case in hits])):
            if place and path in case.origins:
                case.place = path, place
            elif place:
                case.elsewhere = path, place


def _search_for_passages(notes: _Wordings, cases: list[_Case]) -> None:
    by_note: dict[str, list[_Case]] = {}
    for _, of_page in groupby(cases, key=lambda case: case.page):
        for case, origin in _worth_searching(notes, list(of_page)):
            by_note.setdefault(origin, []).append(case)
    for path, wording in notes.of(by_note):
        found = wording.closest([case.quoted for case in by_note[path]], ALTERED_SHARE)
        for case, likeness in zip(by_note[path], found):
            if likeness and (not case.closest or likeness.share > case.closest[1].share):
                case.closest = path, likeness


def _worth_searching(notes: _Wordings, of_page: Sequence[_Case]) -> Iterator[tuple[_Case, str]]:
    """Of very many origins, only those that share most words with the quote."""
    origins = of_page[0].origins
    if len(origins) <= _MOST_SEARCHED or len(of_page) <= _MOST_SEARCHED:
        return product(of_page, origins)
    holders = index_by((term, path) for path, wording in notes.of(origins) for term in terms(wording.plain))
    return ((case, path) for case in of_page for path in likeliest(terms(case.quote.text), holders, _LIKELIEST))


def _verdict(case: _Case, has_unread_origin: bool) -> QuoteVerdict:
    where = case.page.path, case.quote.line, case.quote.text
    if case.place:
        note, place = case.place
        return QuoteVerdict(*where, VERBATIM, note, place.line, place.depth)
    if case.closest:
        note, likeness = case.closest
        return QuoteVerdict(*where, ALTERED, note, likeness.line, None, likeness.passage, likeness.share)
    credits_what_was_read = case.cited in case.origins or (case.elsewhere and case.cited == case.elsewhere[0])
    if not case.origins or not case.quoted.parts or (has_unread_origin and not credits_what_was_read):
        return QuoteVerdict(*where, UNCHECKED)
    if case.elsewhere:
        return QuoteVerdict(*where, ELSEWHERE, case.elsewhere[0], case.elsewhere[1].line)
    return QuoteVerdict(*where, ABSENT)
