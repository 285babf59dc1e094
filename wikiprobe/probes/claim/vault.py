"""Every page against its own notes, beside a control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from wikiprobe.framework.basis import Basis, remedy_for_notes
from wikiprobe.framework.controls import Controls
from wikiprobe.parse.document import Document
from wikiprobe.probes.claim.elsewhere import Sought, find_elsewhere
from wikiprobe.probes.claim.pages import (
    page_specifics,
    page_text,
    read_again,
    readable_origins,
    text_of_note,
    unread_origins,
)
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, UNCHECKED, VERDICTS, QuoteVerdict, check_quotes
from wikiprobe.probes.claim.sample import JudgedSample
from wikiprobe.probes.claim.sentences import RankedSentences, Unsupported, rank_sentences
from wikiprobe.probes.claim.stakes import FIGURE, STAKES, TERM
from wikiprobe.probes.claim.text import Checked, best_answers, score_of, sort_specifics
from wikiprobe.progress import progress
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.specifics.model import Meaning, Specific, Status
from wikiprobe.text.specifics.source import Source
from wikiprobe.vault.model import Vault

_MANY_ORIGINS = 200  # from which they are searched as one text
_PLACEHOLDER = 10  # times that one absent quote is repeated

_Answers = Mapping[Meaning, Status]
_Notes = tuple[str, ...]


class PageClaims(NamedTuple):
    file: str
    checked: Checked
    origins: list[str]
    unread_origins: int
    control_notes: list[str]
    control_verified: int
    control_total: int

    def to_json(self) -> dict[str, Any]:
        """What is not in the notes that were read may be in the other sources, so then the page has no score."""
        found = self.checked
        partly = replace(found, unverified=[], unchecked=[*found.unverified, *found.unchecked])
        return {
            "file": self.file,
            **({**partly.to_json(), "score": None} if self.unread_origins else found.to_json()),
            "origins": self.origins,
            "unread_origins": self.unread_origins,
            "control_score": score_of(self.control_verified, self.control_total),
            "control_notes": self.control_notes,
        }


@dataclass(frozen=True)
class VaultClaims:
    pages: list[PageClaims]  # worst first; those without specifics last
    source_pages: list[PageClaims]
    not_checked: list[str]
    sentences: RankedSentences
    quotes: list[QuoteVerdict]
    warnings: list[str]
    remedy: str  # for pages that could not be checked
    judged: JudgedSample | None = None

    @cached_property
    def scored(self) -> list[PageClaims]:
        """Those whose sources could all be read."""
        return [page for page in self.pages if not page.unread_origins]

    @property
    def verified(self) -> int:
        return sum(len(page.checked.verified) for page in self.scored)

    @property
    def specifics(self) -> int:
        return sum(page.checked.total for page in self.scored)

    @property
    def score(self) -> float | None:
        return self.basis.keep(score_of(self.verified, self.specifics))

    @property
    def of_source_pages(self) -> tuple[int, int]:
        """Verified specifics, and all."""
        found = [page.checked for page in self.source_pages if not page.unread_origins]
        return sum(len(one.verified) for one in found), sum(one.total for one in found)

    @cached_property
    def partly_read(self) -> set[str]:
        return {page.file for page in (*self.pages, *self.source_pages) if page.unread_origins}

    @cached_property
    def unsupported(self) -> list[Unsupported]:
        return [one for one in self.sentences.listed if one.file not in self.partly_read]

    @property
    def unchecked_sentences(self) -> list[Unsupported]:
        """They may come from a source that could not be read."""
        return [one for one in self.sentences.listed if one.file in self.partly_read and one.stake != TERM]

    @property
    def by_stake(self) -> dict[str, int]:
        return count_each(STAKES, (one.stake for one in self.unsupported))

    @property
    def basis(self) -> Basis:
        pages = len(self.pages) + len(self.not_checked)
        return Basis.of(len(self.scored), pages, "page", "could be checked", self.remedy)

    @property
    def quote_basis(self) -> Basis:
        checked = len(self.quotes) - self.quote_counts[UNCHECKED]
        basis = Basis.of(checked, len(self.quotes), "quote", "could be checked", self.remedy)
        return basis.in_other_words(f"leaving out {len(self.quotes) - checked:,} that could not be checked")

    @property
    def control(self) -> tuple[int, int]:
        return sum(page.control_verified for page in self.scored), sum(page.control_total for page in self.scored)

    @property
    def other_language(self) -> int:
        return sum(len(page.checked.unchecked) for page in self.pages)

    @property
    def quote_counts(self) -> dict[str, int]:
        return count_each(VERDICTS, (quote.verdict for quote in self.quotes))

    @property
    def commonest_filler(self) -> tuple[str, int] | None:
        """An absent quote that is repeated many times, and how often."""
        return _commonest_filler(self.quotes)

    @property
    def position(self) -> list[int]:
        counts = Counter(quote.fifth for quote in self.quotes)
        return [counts[fifth] for fifth in range(1, 6)]

    def to_json(self) -> dict[str, Any]:
        has_checked_quotes = self.quote_counts[UNCHECKED] < len(self.quotes)
        has_checked_pages = len(self.partly_read) < len(self.pages) + len(self.source_pages)
        return {
            "mode": "vault",
            "score": self.score,
            "specifics": self.specifics,
            "verified_specifics": self.verified,
            "unchecked_specifics": self.other_language,
            "control_score": self.basis.keep(score_of(*self.control)),
            "control_specifics": self.control[1],
            "pages_checked": len(self.pages),
            "pages_not_checked": len(self.not_checked),
            "quotes": self.quote_counts | dict.fromkeys(() if has_checked_quotes else (ELSEWHERE, ALTERED, ABSENT)),
            "position": self.position,
            "judge": self.judged.to_json() if self.judged else None,
            "pages_partly_checked": len(self.pages) - len(self.scored),
            "source_page_score": score_of(*self.of_source_pages),
            "sentences_by_stake": self.by_stake if has_checked_pages else dict.fromkeys(STAKES),
            "sentences": [one.to_json() for one in self.unsupported],
            "unchecked_sentences": [
                {"file": one.file, "line": one.line, "text": one.text} for one in self.unchecked_sentences
            ],
            "wording_unchecked": self.sentences.other_language,
            "pages": [page.to_json() for page in self.pages],
            "source_pages": [page.to_json() for page in self.source_pages],
            "not_checked": self.not_checked,
            "quote_list": [quote.to_json() for quote in self.quotes],
        }


def measure_claims(vault: Vault, *, only: Collection[str] | None = None) -> VaultClaims:
    """Check the pages and source pages at the paths in `only`, or all of them.

    The control is chosen among all the notes, so it is left out where only some pages are checked.
    """
    origins = readable_origins(vault, None if only is None else set(only))
    documents = {path: read_again(vault, path) for path in origins if origins[path]}
    checked = _check_specifics(vault, documents, origins, Controls(vault.notes.lengths() if only is None else {}))
    texts = (
        page_text(documents[file], notes, found.unverified)
        for file, found, notes, *_ in progress(checked, "reading sentences")
    )
    sentences = rank_sentences(texts, lambda note: read_again(vault, note).text)
    pages, quotes = [page for page in checked if page.file in vault.page_at], check_quotes(vault, origins)
    return VaultClaims(
        pages,
        [page for page in checked if page.file not in vault.page_at],
        [path for path in origins if path in vault.page_at and path not in documents],
        sentences._replace(listed=look_elsewhere(vault, sentences.listed, [FIGURE])),
        quotes,
        _warnings(pages, quotes),
        remedy_for_notes(vault),
    )


def look_elsewhere(vault: Vault, sentences: Sequence[Unsupported], stakes: Collection[str]) -> list[Unsupported]:
    """Mark those sentences with so much at stake that a note bears out which their page does not cite."""
    asked = [number for number, one in enumerate(sentences) if one.stake in stakes]
    sought = [
        Sought(one.text, one.lacking, set(vault.origins.notes_behind(one.file)))
        for one in map(sentences.__getitem__, asked)
    ]
    marked = list(sentences)
    notes = ((note.path, note.text) for note in vault.notes.readable("looking in other notes")) if sought else ()
    for number, passage in zip(asked, find_elsewhere(sought, notes)):
        if passage:
            marked[number] = sentences[number].beside(passage)._replace(elsewhere=True, note_value=None)
    return sorted(marked, key=lambda one: one.rank)


def _check_specifics(
    vault: Vault, pages: Mapping[str, Document], origins: Mapping[str, list[str]], chooser: Controls
) -> list[PageClaims]:
    """Each note is indexed once, for its own pages and for those whose control it is."""
    specifics = {path: page_specifics(vault, pages[path]) for path in progress(list(pages), "finding specifics")}
    controls = {path: chooser.instead_of(origins[path]) if path in vault.page_at else [] for path in pages}
    asked: dict[_Notes, list[Meaning]] = {}
    for path, found in specifics.items():
        for notes in (*_searched(origins[path]), *_searched(controls[path])):
            asked.setdefault(notes, []).extend([specific.meaning for specific in found])
    answers = {
        notes: Source("\n\n".join(text_of_note(read_again(vault, path)) for path in notes)).look_up(asked[notes])
        for notes in progress(sorted(asked), "looking up")
    }
    checked = (_page(vault, path, specifics[path], origins[path], controls[path], answers) for path in pages)
    return sorted(checked, key=_worst_first)


def _worst_first(page: PageClaims) -> tuple[bool, float, int]:
    score = page.checked.score
    return score is None or bool(page.unread_origins), score or 0, -len(page.checked.unverified)


def _searched(notes: Sequence[str]) -> list[_Notes]:
    """Each note by itself. Very many together, or the work would grow with the notes times the specifics."""
    return [tuple(notes)] if len(notes) >= _MANY_ORIGINS else [(note,) for note in notes]


def _page(
    vault: Vault,
    path: str,
    specifics: list[Specific],
    origins: list[str],
    controls: list[str],
    answers: Mapping[_Notes, _Answers],
) -> PageClaims:
    statuses = best_answers(specifics, [answers[notes] for notes in _searched(origins)])
    checked = sort_specifics(specifics, statuses)
    counted = [specific for specific, status in zip(specifics, statuses) if status in (Status.HELD, Status.MISSING)]
    of_controls = [answers[notes] for notes in _searched(controls)]
    by_chance = sum([status >= Status.HELD for status in best_answers(counted, of_controls)])
    unread = unread_origins(vault, path, origins)
    return PageClaims(path, checked, origins, unread, controls, by_chance, checked.total if controls else 0)


def _warnings(pages: list[PageClaims], quotes: list[QuoteVerdict]) -> list[str]:
    found = []
    if partly := sorted(page.file for page in pages if page.unread_origins):
        found.append(
            f"{count(len(partly), 'page')} with a source that is missing or has no text, "
            f"so what the other notes lack is unchecked: {some(partly)}"
        )
    scored = [page for page in pages if page.checked.total and not page.unread_origins]
    without_control = sum(not page.control_notes for page in scored)
    if 0 < without_control < len(scored):
        found.append(
            f"the control leaves out {count(without_control, 'page')} with more origins than there are other notes"
        )
    if filler := _commonest_filler(quotes):
        text, times = filler
        found.append(f'{times:,} of the absent quotes are one text, perhaps a placeholder: "{shorten(text, 60)}"')
    return found


def _commonest_filler(quotes: list[QuoteVerdict]) -> tuple[str, int] | None:
    commonest = Counter(quote.text for quote in quotes if quote.verdict == ABSENT).most_common(1)
    return commonest[0] if commonest and commonest[0][1] >= _PLACEHOLDER else None
