"""The sentences that are not in the notes, worst first, each beside the nearest passage."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from wikiprobe.probes.claim.stakes import (
    FIGURE,
    STAKES,
    TERM,
    WORDING,
    Familiar,
    is_a_dated_remark,
    numerals_in,
    spells_numbers,
    stake_of,
)
from wikiprobe.probes.claim.text import Claim
from wikiprobe.progress import progress
from wikiprobe.text.languages import Tongue, tongue_of
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import shorten
from wikiprobe.text.sentences import sentences
from wikiprobe.text.support import SentenceIndex, SourceSentence, is_mostly_new, support_for
from wikiprobe.text.terms import Rarity, absent_terms, likeliest, terms

_NOTES_A_SENTENCE = 3
_EVERYDAY = 0.03  # of the texts
_LONGEST = 600  # characters, as shown


class Stated(NamedTuple):
    """One page, with what is known about its specifics."""

    file: str
    tongue: Tongue
    text: Callable[[], str]
    notes: Sequence[str]
    unverified: Sequence[Claim]


class Unsupported(NamedTuple):
    file: str
    line: int
    text: str
    stake: str
    support: float | None  # from 0 to 1. None where its notes are in another language
    lacking: list[Claim]  # the highest stake first; minor ones only if there is no other
    note: str | None
    note_line: int | None
    passage: str | None

    @property
    def missing(self) -> list[str]:
        return [claim.text for claim in self.lacking]

    @property
    def rank(self) -> tuple[int, float, str, int]:
        return STAKES.index(self.stake), 0.5 if self.support is None else self.support, self.file, self.line

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        del fields["lacking"]
        return {**fields, "missing": self.missing}


class RankedSentences(NamedTuple):
    listed: list[Unsupported]
    other_language: list[str]  # the files whose wording was not compared

    def joined(self, other: RankedSentences) -> RankedSentences:
        listed = sorted([*self.listed, *other.listed], key=lambda one: one.rank)
        return RankedSentences(listed, sorted([*self.other_language, *other.other_language]))


@dataclass
class _Candidate:
    page: Stated
    line: int
    text: str
    terms: set[str]
    stake: str
    lacking: list[Claim]
    is_compared: bool
    near: list[SourceSentence] = field(default_factory=list)


class _NoteFacts(NamedTuple):
    terms: set[str]
    numerals: set[str]
    spells_numbers: bool
    tongue: Tongue | None  # None if it has no words


class Vocabulary(NamedTuple):
    facts: dict[str, _NoteFacts]
    rarity: Rarity  # among the notes and the pages


def read_vocabulary(notes: Iterable[str], text_of: Callable[[str], str], pages: Iterable[str]) -> Vocabulary:
    """`text_of` gives a note's text, with the lines of its file. `pages` are texts, of which a sample will do."""
    facts = {path: _facts_of(text_of(path)) for path in progress(sorted(notes), "reading words")}
    return Vocabulary(facts, Rarity([*map(terms, pages), *(note.terms for note in facts.values())]))


def rank_sentences(
    pages: Iterable[Stated], vocabulary: Vocabulary, text_of: Callable[[str], str], only_figures: bool = False
) -> RankedSentences:
    """A sentence is listed if the notes lack one of its specifics or most of its words. Only those sentences are held
    against the notes' own.
    """
    facts, rarity = vocabulary
    candidates: list[_Candidate] = []
    by_note: dict[str, list[_Candidate]] = {}
    other_language = []
    for page in pages:
        notes = {path: facts[path] for path in page.notes}
        tongues = {note.tongue for note in notes.values() if note.tongue}
        if not (is_compared := page.tongue.can_be_compared(tongues)):
            other_language.append(page.file)
        if not (is_compared or page.unverified):
            continue
        found = list(_candidates(page, list(notes.values()), tongues if is_compared else None, rarity, only_figures))
        found = [one for one in found if one.stake == FIGURE or not only_figures]
        candidates += found
        for candidate, path in _likeliest_notes(found, notes):
            by_note.setdefault(path, []).append(candidate)
    for path in progress(sorted(by_note), "finding passages"):
        index = SentenceIndex(path, text_of(path), set().union(*(one.terms for one in by_note[path])))
        for candidate in by_note[path]:
            candidate.near += index.near(candidate.terms)
    listed = sorted((_unsupported(candidate, rarity) for candidate in candidates), key=lambda one: one.rank)
    return RankedSentences(listed, other_language)


def _facts_of(text: str) -> _NoteFacts:
    found = terms(text)
    return _NoteFacts(found, numerals_in(text), spells_numbers(text), tongue_of(text) if len(found) > 5 else None)


def _candidates(
    page: Stated,
    notes: Sequence[_NoteFacts],
    tongues: set[Tongue] | None,
    rarity: Rarity,
    only_lacking: bool,
) -> Iterator[_Candidate]:
    """`tongues` are those of the notes, if the page's wording can be compared with them."""
    stated = list(sentences(page.text()))
    lacking = _by_sentence(stated, page.unverified)
    held = cache(partial(_in_any, [note.terms for note in notes]))
    known = Familiar(
        numerals=cache(partial(_in_any, [note.numerals for note in notes])),
        has_spelled_numbers=any(note.spells_numbers for note in notes),
        is_everyday=partial(_is_everyday, rarity),
        is_kept_up=any(is_a_dated_remark(text) for text, _ in stated),
    )
    for number, (text, line) in enumerate(stated):
        if number not in lacking and (only_lacking or tongues is None):
            continue
        wanted = terms(text)
        absent = set() if tongues is None else absent_terms(wanted, wanted - held())
        is_new = is_mostly_new(wanted, absent, rarity)
        if not (is_new or number in lacking):
            continue
        is_compared = tongues is not None and tongue_of(text).can_be_compared(tongues)
        stakes = {claim: stake_of(claim, text, known) for claim in lacking.get(number, ())}
        if found := [*stakes.values(), *[WORDING] * (is_new and is_compared and not known.is_kept_up)]:
            stake = min(found, key=STAKES.index)
            claims = [claim for claim in stakes if stakes[claim] != TERM or stake == TERM]
            claims.sort(key=lambda claim: STAKES.index(stakes[claim]))
            yield _Candidate(page, line, text, wanted, stake, claims, is_compared)


def _in_any(sets: Sequence[set[str]]) -> set[str]:
    return sets[0] if len(sets) == 1 else set().union(*sets)


def _by_sentence(stated: Sequence[tuple[str, int]], claims: Iterable[Claim]) -> dict[int, list[Claim]]:
    """Of the sentences on a specific's line, and the one that runs into it, the first that holds it."""
    lines = [line for _, line in stated]
    found: dict[int, list[Claim]] = {}
    resume: dict[int, int] = {}  # the specifics come in order, so that a long line is searched once
    for claim in claims if stated else ():
        first = resume.get(claim.line, max(0, bisect_right(lines, claim.line - 1) - 1))
        last = max(1, bisect_right(lines, claim.line))
        number = next((at for at in range(first, last) if claim.text[:20] in stated[at][0]), None)
        if number is not None:
            resume[claim.line] = number
        found.setdefault(last - 1 if number is None else number, []).append(claim)
    return found


def _is_everyday(rarity: Rarity, word: str) -> bool:
    return all(rarity.holders[term] > max(2, _EVERYDAY * rarity.size) for term in terms(word))


def _likeliest_notes(found: list[_Candidate], notes: Mapping[str, _NoteFacts]) -> Iterator[tuple[_Candidate, str]]:
    if len(notes) <= _NOTES_A_SENTENCE:
        return ((candidate, path) for candidate in found for path in notes)
    asked: set[str] = set().union(*(candidate.terms for candidate in found))
    holders = index_by((term, path) for path, note in notes.items() for term in asked & note.terms)
    return ((one, path) for one in found for path in likeliest(one.terms, holders, _NOTES_A_SENTENCE))


def _unsupported(candidate: _Candidate, rarity: Rarity) -> Unsupported:
    """Each specific that the notes lack takes a further third off the support of the wording."""
    share, best = support_for(candidate.terms, candidate.near, rarity)
    support = round(share * (2 / 3) ** len(candidate.lacking), 3) if candidate.is_compared else None
    nearest = (best[0].source, best[0].line, shorten(best[0].text, _LONGEST)) if best else (None, None, None)
    where = candidate.page.file, candidate.line, shorten(candidate.text, _LONGEST)
    return Unsupported(*where, candidate.stake, support, candidate.lacking, *nearest)
