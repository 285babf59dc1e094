"""The sentences that are not in the notes, worst first, each beside the nearest passage."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from heapq import nlargest
from itertools import chain
from typing import Any, NamedTuple

from wikiprobe.probes.claim.figures import differing_figure, is_worked_out
from wikiprobe.probes.claim.stakes import (
    FIGURE,
    STAKES,
    TERM,
    WORDING,
    Context,
    is_a_dated_remark,
    numerals_in,
    spells_numbers,
    stake_of,
)
from wikiprobe.probes.claim.text import Claim
from wikiprobe.probes.claim.wording import is_mostly_new
from wikiprobe.progress import progress
from wikiprobe.text.languages import Language
from wikiprobe.text.passages import Passage, PassageIndex, as_sentences
from wikiprobe.text.phrases import shorten, some
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.model import NUMBER
from wikiprobe.text.terms import absent_terms, each_term, stemmed_as, terms

_NOTES_A_SENTENCE = 3
_LONGEST = 600  # characters, as shown
_Choice = Callable[[str, Sequence[Claim]], bool]  # of a sentence, and the specifics in it that the notes lack


class PageText(NamedTuple):
    """One page, with what is known about its specifics."""

    file: str
    language: Language
    text: str
    notes: Sequence[str]
    unverified: Sequence[Claim]
    examples: Collection[int] = ()  # the lines under a heading that announces examples


class Unsupported(NamedTuple):
    file: str
    line: int
    text: str
    stake: str
    support: float | None  # from 0 to 1. None where its notes are in another language
    lacking: list[Claim]  # the highest stake first; minor ones only if there is no other
    note: str | None = None
    note_line: int | None = None
    passage: str | None = None
    note_value: str | None = None  # the other figure that the passage has in the place of the first missing one
    elsewhere: bool = False  # `note` is one that the page does not cite, and has what its own notes lack

    @property
    def missing(self) -> list[str]:
        return [claim.text for claim in self.lacking]

    @property
    def rank(self) -> tuple[bool, int, bool, float, str, int]:
        support = 0.5 if self.support is None else self.support
        return not self.note_value, STAKES.index(self.stake), self.elsewhere, support, self.file, self.line

    @property
    def doubt(self) -> str:
        lacking = some([shorten(missing, 40) for missing in self.missing], 5) if self.lacking else "most of its words"
        if self.note_value:
            return f"{self.missing[0]}, where the note has {self.note_value}"
        if self.elsewhere:
            return f"add {self.note} as a source, which has {lacking}"
        return f"not found: {lacking}"

    def beside(self, passage: Passage) -> Unsupported:
        return self._replace(note=passage.file, note_line=passage.line, passage=shorten(passage.text, _LONGEST))

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        del fields["lacking"]
        return {**fields, "missing": self.missing}


class RankedSentences(NamedTuple):
    listed: list[Unsupported]
    other_language: list[str]  # the files whose wording was not compared


@dataclass
class _Candidate:
    file: str
    line: int
    text: str
    terms: set[str]
    stake: str
    lacking: list[Claim]
    is_compared: bool
    share: float = 0  # of its wording, in the note that holds most of it
    nearest: list[Passage] = field(default_factory=list)  # the best few sentences of that note


class _Note:
    """What is kept of a note from one page to the next. Its text is not, since the notes can be very large."""

    def __init__(self, path: str, text_of: Callable[[str], str]) -> None:
        self.path, self._text_of = path, text_of
        self._terms: dict[str, set[str]] = {}

    def terms(self, language: str) -> set[str]:
        """The notes share their pairs of Chinese characters, which would otherwise take much memory."""
        if language not in self._terms:
            self._terms[language] = set(map(sys.intern, each_term(self._text_of(self.path), language)))
        return self._terms[language]

    @cached_property
    def numerals(self) -> set[str]:
        return numerals_in(self._text_of(self.path))

    @cached_property
    def spells_numbers(self) -> bool:
        return spells_numbers(self._text_of(self.path))

    @cached_property
    def languages(self) -> list[Language]:
        """A note with next to no words has none."""
        text = self._text_of(self.path)
        return [Language.of(text)] if len(text) > _LONGEST or len(terms(text)) > 5 else []


def rank_sentences(
    pages: Iterable[PageText], text_of: Callable[[str], str], only: _Choice | None = None
) -> RankedSentences:
    """List each sentence, or each that `only` chooses, of which the notes lack a specific or most of the words.

    `text_of` gives a note's text.
    """
    note_at = cache(lambda path: _Note(path, text_of))
    candidates: list[_Candidate] = []
    by_note: dict[tuple[str, str], list[_Candidate]] = {}
    other_language = []
    for page in pages:
        notes = list(map(note_at, page.notes))
        languages = {language for note in notes for language in note.languages}
        if not (is_compared := page.language.can_be_compared(languages)):
            other_language.append(page.file)
        name = stemmed_as(page.language.name)
        for candidate in _candidates(page, notes, name, languages if is_compared else None, only):
            candidates.append(candidate)
            for note in nlargest(_NOTES_A_SENTENCE, notes, key=lambda note: len(candidate.terms & note.terms(name))):
                by_note.setdefault((note.path, name), []).append(candidate)
    for path, name in progress(sorted(by_note), "finding passages"):
        asked = {term for candidate in by_note[path, name] for term in candidate.terms}
        index = PassageIndex(as_sentences(path, text_of(path)), name, asked)
        for candidate in by_note[path, name]:
            share, numbers = index.cover(candidate.terms)
            if share > candidate.share:
                candidate.share, candidate.nearest = share, [index.passages[number] for number in numbers]
    return RankedSentences(sorted(map(_unsupported, candidates), key=lambda one: one.rank), sorted(other_language))


def _candidates(
    page: PageText, notes: Sequence[_Note], language: str, of_notes: set[Language] | None, only: _Choice | None
) -> Iterator[_Candidate]:
    """`of_notes` are the languages of the notes, or None if the page's wording cannot be compared with them."""
    stated = list(sentences(page.text)) if page.unverified or of_notes is not None else []
    lacking = _by_sentence(stated, page.unverified)
    context = Context(
        numerals=cache(lambda: {numeral for note in notes for numeral in note.numerals}),
        has_spelled_numbers=bool(lacking) and any(note.spells_numbers for note in notes),
        is_kept_up=any(is_a_dated_remark(text) for text, _ in stated),
    )
    wanted = {
        number: terms(stated[number][0], language)
        for number in (lacking if of_notes is None else range(len(stated)))
        if only is None or only(stated[number][0], lacking.get(number, ()))
    }
    unheld = {term for found in wanted.values() for term in found}
    for note in notes:
        unheld = unheld - note.terms(language)
    for number, own in wanted.items():
        text, line = stated[number]
        is_new = is_mostly_new(own, own & unheld) and is_mostly_new(own, absent_terms(own, own & unheld))
        if not (is_new or number in lacking):
            continue
        is_compared = of_notes is not None and Language.of(text).can_be_compared(of_notes)
        stakes = {
            claim: TERM if line in page.examples else stake_of(claim, text, context)
            for claim in lacking.get(number, ())
        }
        if found := [
            *stakes.values(),
            *[WORDING] * (is_new and is_compared and not context.is_kept_up and line not in page.examples),
        ]:
            stake = min(found, key=STAKES.index)
            claims = [claim for claim in stakes if stakes[claim] != TERM or stake == TERM]
            claims.sort(key=lambda claim: STAKES.index(stakes[claim]))
            yield _Candidate(page.file, line, text, own, stake, claims, is_compared)


def _by_sentence(stated: Sequence[tuple[str, int]], claims: Iterable[Claim]) -> dict[int, list[Claim]]:
    """Give a specific to the first sentence on its line that holds it, or else to the one that runs into that line."""
    lines = [line for _, line in stated]
    found: dict[int, list[Claim]] = {}
    resume: dict[int, int] = {}  # the specifics come in order, so that a long line is searched once
    for claim in claims if stated else ():
        first = resume.get(claim.line, max(0, bisect_right(lines, claim.line - 1) - 1))
        last = max(1, bisect_right(lines, claim.line))
        order = range(first, last) if lines[first] == claim.line else chain(range(first + 1, last), [first])
        number = next((at for at in order if claim.text[:20] in stated[at][0]), None)
        if number is not None:
            resume[claim.line] = number
        found.setdefault(last - 1 if number is None else number, []).append(claim)
    return found


def _unsupported(one: _Candidate) -> Unsupported:
    # Each specific that the notes lack takes a further third off the support of the wording.
    support = round(one.share * (2 / 3) ** len(one.lacking), 3) if one.is_compared else None
    found = Unsupported(one.file, one.line, shorten(one.text, _LONGEST), one.stake, support, one.lacking)
    found = found.beside(one.nearest[0]) if one.nearest else found
    figures = [claim.text for claim in one.lacking if claim.kind == NUMBER]
    if one.stake == TERM or not figures or len(one.text) > _LONGEST:
        return found
    passages = [passage.text for passage in one.nearest]
    if len(figures) == len(one.lacking) and all(is_worked_out(each, one.text, passages, figures) for each in figures):
        return found._replace(stake=TERM)
    ours, theirs = (differing_figure(one.text, passages[0]) if passages else None) or (None, None)
    if ours and theirs and (changed := [claim for claim in one.lacking if claim.text in ours.written]):
        return found._replace(
            stake=FIGURE, lacking=list(dict.fromkeys(changed + one.lacking)), note_value=theirs.written
        )
    return found
