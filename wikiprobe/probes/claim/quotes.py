"""The verdict on each Mentions quote, and where in their notes the verbatim ones stand."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from wikiprobe.parse.quotes import Quote, mention_quotes
from wikiprobe.progress import progress
from wikiprobe.stats import grouped
from wikiprobe.text.passages import Passage, PassageIndex
from wikiprobe.text.paths import folder_of
from wikiprobe.text.specifics.alignment import Likeness
from wikiprobe.text.specifics.quote_search import Position, Quoted, QuoteSearch, Sieve
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault

VERBATIM, ELSEWHERE, ALTERED, ABSENT, UNCHECKED = VERDICTS = ("verbatim", "elsewhere", "altered", "absent", "unchecked")
ALTERED_SHARE = 0.6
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


@dataclass(eq=False)
class _Case:
    """One quote, and what is known about it so far."""

    file: str
    quote: Quote
    quoted: Quoted
    origins: Collection[str]
    cited: str | None
    place: tuple[str, Position] | None = None
    elsewhere: tuple[str, Position] | None = None
    closest: tuple[str, Likeness] | None = None


def check_quotes(vault: Vault, origins: Mapping[str, Sequence[str]]) -> list[QuoteVerdict]:
    """Check the pages for which `origins` has the readable notes. Each search takes the quotes that are left."""
    cited, quoted = cache(partial(_cited_note, vault)), cache(Quoted)
    cases = [
        _Case(path, quote, quoted(quote.text), own, cited(quote.cites, folder_of(path)))
        for path in origins
        if path in vault.page_at
        for own in [dict.fromkeys(origins[path])]
        for quote in mention_quotes(vault.page_at[path])
    ]
    left = [case for case in cases if case.origins and case.quoted.parts]
    _search_likeliest_origin(vault, left)
    left = [case for case in left if not case.place]
    _search_every_note(vault, left)
    _search_for_passages(vault, [case for case in left if not case.place and not case.elsewhere])
    return [_verdict(case, len(vault.origins.of_page[case.file]) > len(case.origins)) for case in cases]


def _cited_note(vault: Vault, target: str, folder: str) -> str | None:
    origin = vault.origins.origin(target, folder) if target else None
    return origin.name if origin and origin.kind == NOTE else None


def _searches(vault: Vault, paths: Iterable[str]) -> Iterator[tuple[str, QuoteSearch]]:
    notes = map(vault.notes.read, progress(sorted(paths), "tracing quotes"))
    return ((note.path, QuoteSearch(note.text)) for note in notes if note)


def _search_likeliest_origin(vault: Vault, cases: list[_Case]) -> None:
    by_note: dict[str, list[_Case]] = {}
    for case in cases:
        first = case.cited if case.cited and case.cited in case.origins else next(iter(case.origins))
        by_note.setdefault(first, []).append(case)
    for path, search in _searches(vault, by_note):
        for case, place in zip(by_note[path], search.places([case.quoted for case in by_note[path]])):
            case.place = (path, place) if place else None


def _search_every_note(vault: Vault, cases: list[_Case]) -> None:
    if not cases:
        return
    by_quote = grouped((case.quoted, case) for case in cases)
    sieve = Sieve(by_quote)
    for path, search in _searches(vault, vault.notes.paths):
        hits = [case for quoted in sieve.candidates(search) for case in by_quote[quoted] if not case.place]
        hits = [case for case in hits if not case.elsewhere or path in case.origins]
        for case, place in zip(hits, search.places([case.quoted for case in hits])):
            if place and path in case.origins:
                case.place = path, place
            elif place:
                case.elsewhere = path, place


def _search_for_passages(vault: Vault, cases: list[_Case]) -> None:
    by_page = grouped((case.file, case) for case in cases)
    by_note = grouped((note, case) for of_page in by_page.values() for case, note in _worth_searching(vault, of_page))
    for path, search in _searches(vault, by_note):
        found = search.closest([case.quoted for case in by_note[path]], ALTERED_SHARE)
        for case, likeness in zip(by_note[path], found):
            if likeness and (not case.closest or likeness.share > case.closest[1].share):
                case.closest = path, likeness


def _worth_searching(vault: Vault, of_page: Sequence[_Case]) -> Iterator[tuple[_Case, str]]:
    """Among very many origins, only those that share most words with the quote are searched."""
    origins = of_page[0].origins
    if len(origins) <= _MOST_SEARCHED or len(of_page) <= _MOST_SEARCHED:
        return product(of_page, origins)
    index = PassageIndex(Passage(path, 1, search.plain) for path, search in _searches(vault, origins))
    return ((case, note.file) for case in of_page for note in index.best(case.quote.text, _LIKELIEST))


def _verdict(case: _Case, has_unread_origin: bool) -> QuoteVerdict:
    where = case.file, case.quote.line, case.quote.text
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
