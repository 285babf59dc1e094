"""Check many pages against their notes. It needs only their texts, so a second process can take a share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.probes.claim.pages import Labels, page_specifics, page_text, text_with_name
from wikiprobe.probes.claim.sentences import RankedSentences, rank_sentences
from wikiprobe.probes.claim.text import Checked, Claim, best_answers, score_of, sort_specifics
from wikiprobe.progress import progress
from wikiprobe.text.specifics.model import NAME, Meaning, Specific, Status
from wikiprobe.text.specifics.source import Source

_MANY_ORIGINS = 200  # from which they are searched as one text
_Notes = tuple[str, ...]


class PageToCheck(NamedTuple):
    file: str
    labels: Labels
    origins: list[str]
    unread_origins: int
    control_notes: list[str]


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


def check_pages(
    pages: Sequence[PageToCheck], read: Callable[[str], Document], only_figures: bool
) -> tuple[list[PageClaims], RankedSentences]:
    """`read` gives a page or a note. With `only_figures`, no sentence is listed for its names or its wording alone."""
    checked = _check_specifics(pages, read)
    texts = (
        page_text(read(file), notes, found.unverified)
        for file, found, notes, *_ in progress(checked, "reading sentences")
        if not only_figures or _has_a_figure(found.unverified)
    )
    is_asked_for = (lambda _, lacking: _has_a_figure(lacking)) if only_figures else None
    return checked, rank_sentences(texts, lambda note: read(note).text, is_asked_for)


def check_copies(
    pages: Sequence[PageToCheck], texts: dict[str, str], titles: SectionTitles, only_figures: bool
) -> tuple[list[PageClaims], RankedSentences]:
    return check_pages(pages, cache(lambda path: Document(path, texts.pop(path), titles)), only_figures)


def _has_a_figure(claims: Sequence[Claim]) -> bool:
    return any(claim.kind != NAME for claim in claims)


def _check_specifics(pages: Sequence[PageToCheck], read: Callable[[str], Document]) -> list[PageClaims]:
    """Each note is indexed once, for its own pages and for those whose control it is."""
    specifics = [page_specifics(read(page.file), page.labels) for page in progress(pages, "finding specifics")]
    asked: dict[_Notes, list[Meaning]] = {}
    for page, found in zip(pages, specifics):
        for notes in (*_searched(page.origins), *_searched(page.control_notes)):
            asked.setdefault(notes, []).extend([specific.meaning for specific in found])
    answers = {
        notes: Source("\n\n".join(text_with_name(read(path)) for path in notes)).look_up(asked.pop(notes))
        for notes in progress(sorted(asked), "looking up")
    }
    return [_claims(page, found, answers) for page, found in zip(pages, specifics)]


def _searched(notes: Sequence[str]) -> list[_Notes]:
    """Notes are searched one by one, but very many as one text, or the work would be notes times specifics."""
    return [tuple(notes)] if len(notes) >= _MANY_ORIGINS else [(note,) for note in notes]


def _claims(
    page: PageToCheck, specifics: list[Specific], answers: Mapping[_Notes, Mapping[Meaning, Status]]
) -> PageClaims:
    file, _, origins, unread, controls = page
    statuses = best_answers(specifics, [answers[notes] for notes in _searched(origins)])
    checked = sort_specifics(specifics, statuses)
    counted = [specific for specific, status in zip(specifics, statuses) if status in (Status.HELD, Status.MISSING)]
    of_controls = [answers[notes] for notes in _searched(controls)]
    by_chance = sum([status >= Status.HELD for status in best_answers(counted, of_controls)])
    return PageClaims(file, checked, origins, unread, controls, by_chance, checked.total if controls else 0)
