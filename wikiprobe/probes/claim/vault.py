"""Every page against its own notes, beside a control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.basis import Basis, remedy_for_notes
from wikiprobe.probes.claim.pages import Controls, page_specifics, readable_origins, text_of_note
from wikiprobe.probes.claim.quotes import ABSENT, UNCHECKED, VERDICTS, QuoteVerdict, check_quotes
from wikiprobe.probes.claim.sample import JudgedSample
from wikiprobe.probes.claim.text import Checked, best_answers, score_of, sort_specifics
from wikiprobe.progress import progress
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.specifics.model import Meaning, Specific, Status
from wikiprobe.text.specifics.source import Source
from wikiprobe.vault.document import Document
from wikiprobe.vault.model import Vault

LONG_NOTE = 10_000  # characters
_PLACEHOLDER = 10  # times that one absent quote is repeated

_Answers = Mapping[Meaning, Status]


class PageClaims(NamedTuple):
    file: str
    checked: Checked
    origins: list[str]
    unread_origins: int
    control_notes: list[str]
    control_verified: int
    control_total: int

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            **self.checked.to_json(),
            "origins": self.origins,
            "unread_origins": self.unread_origins,
            "control_score": score_of(self.control_verified, self.control_total),
            "control_notes": self.control_notes,
        }


@dataclass(frozen=True)
class VaultClaims:
    pages: list[PageClaims]  # worst first; those without specifics last
    not_checked: list[str]
    quotes: list[QuoteVerdict]
    cut_short: list[str]
    warnings: list[str]
    remedy: str  # for pages that could not be checked
    judged: JudgedSample | None = None

    @property
    def verified(self) -> int:
        return sum(len(page.checked.verified) for page in self.pages)

    @property
    def specifics(self) -> int:
        return sum(page.checked.total for page in self.pages)

    @property
    def score(self) -> float | None:
        return self.basis.keep(score_of(self.verified, self.specifics))

    @property
    def basis(self) -> Basis:
        checked = len(self.pages)
        basis = Basis.of(checked, checked + len(self.not_checked), "page", "could be checked", self.remedy)
        if partial := sum(bool(page.unread_origins) for page in self.pages):
            unread = f"though {count(partial, 'page')} had a source that is missing or has no text"
            return basis._replace(caveat=", ".join(filter(None, [basis.caveat, unread])))
        return basis

    @property
    def quote_basis(self) -> Basis:
        checked = len(self.quotes) - self.quote_counts[UNCHECKED]
        basis = Basis.of(checked, len(self.quotes), "quote", "could be checked", self.remedy)
        return basis.in_other_words(f"leaving out {len(self.quotes) - checked:,} that could not be checked")

    @property
    def control(self) -> tuple[int, int]:
        return sum(page.control_verified for page in self.pages), sum(page.control_total for page in self.pages)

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
            "quotes": self.quote_counts,
            "position": self.position,
            "cut_short": self.cut_short,
            "judge": self.judged.to_json() if self.judged else None,
            "pages": [page.to_json() for page in self.pages],
            "not_checked": self.not_checked,
            "quote_list": [quote.to_json() for quote in self.quotes],
        }


class CheckedPages(NamedTuple):
    pages: list[PageClaims]
    held: dict[str, list[Meaning]]  # long note -> what it holds of its own pages' specifics


def measure_claims(vault: Vault) -> VaultClaims:
    return claims_from(vault, check_pages(vault), check_quotes(vault))


def claims_from(vault: Vault, checked: CheckedPages, quotes: list[QuoteVerdict]) -> VaultClaims:
    """The two halves of the work, neither of which needs the other."""
    pages, files = checked.pages, {page.file for page in checked.pages}
    not_checked = [page.path for page in vault.pages if page.path not in files]
    return VaultClaims(
        pages,
        not_checked,
        quotes,
        _cut_short(vault, checked.held, quotes),
        _warnings(pages, quotes),
        remedy_for_notes(vault),
    )


def check_pages(vault: Vault) -> CheckedPages:
    """Each note is indexed once."""
    lengths, origins = vault.notes.lengths(), readable_origins(vault)
    checkable = [page for page in vault.pages if origins[page.path]]
    specifics = {page.path: page_specifics(vault, page) for page in progress(checkable, "finding specifics")}
    chooser = Controls(lengths)
    controls = {path: chooser.instead_of(origins[path]) for path in specifics}
    own, lent = _asked_of(origins, specifics), _asked_of(controls, specifics)
    answers = {
        path: Source(text_of_note(_read_again(vault, path))).look_up([*own.get(path, ()), *lent.get(path, ())])
        for path in progress(sorted({*own, *lent}), "looking up")
    }
    pages = [_page(vault, path, specifics[path], origins[path], controls[path], answers) for path in specifics]
    pages.sort(key=lambda page: (page.checked.score is None, page.checked.score, -len(page.checked.unverified)))
    long_notes = [path for path in sorted(own) if lengths[path] >= LONG_NOTE]
    held = {path: [one for one in own[path] if answers[path][one] == Status.HELD] for path in long_notes}
    return CheckedPages(pages, held)


def _read_again(vault: Vault, path: str) -> Document:
    if not (note := vault.notes.read(path)):
        raise CannotMeasure(f"{path} changed while it was read; run again")
    return note


def _asked_of(notes: Mapping[str, Sequence[str]], specifics: Mapping[str, list[Specific]]) -> dict[str, list[Meaning]]:
    asked: dict[str, list[Meaning]] = {}
    for page, found in specifics.items():
        meanings = [specific.meaning for specific in found]
        for note in notes[page]:
            asked.setdefault(note, []).extend(meanings)
    return asked


def _cut_short(vault: Vault, held: Mapping[str, list[Meaning]], quotes: list[QuoteVerdict]) -> list[str]:
    """The notes of which something reached their pages, and nothing that only their second half has."""
    quoted = {quote.note for quote in quotes if quote.depth is not None}
    quoted_late = {quote.note for quote in quotes if (quote.depth or 0) >= 0.5}
    found = []
    for path, meanings in held.items():
        if path not in quoted_late and (meanings or path in quoted):
            note = _read_again(vault, path)
            early = Source(text_of_note(note)[: -len(note.body) // 2]).look_up(meanings)
            if all(status >= Status.HELD for status in early.values()):
                found.append(path)
    return found


def _page(
    vault: Vault,
    path: str,
    specifics: list[Specific],
    origins: list[str],
    controls: list[str],
    answers: Mapping[str, _Answers],
) -> PageClaims:
    statuses = best_answers(specifics, [answers[note] for note in origins])
    checked = sort_specifics(specifics, statuses)
    counted = [specific for specific, status in zip(specifics, statuses) if status in (Status.HELD, Status.MISSING)]
    by_chance = sum([status >= Status.HELD for status in best_answers(counted, [answers[note] for note in controls])])
    unread = len(vault.origins.of_page[path]) - len(origins)
    return PageClaims(path, checked, origins, unread, controls, by_chance, checked.total if controls else 0)


def _warnings(pages: list[PageClaims], quotes: list[QuoteVerdict]) -> list[str]:
    found = []
    if partial := sorted(page.file for page in pages if page.unread_origins):
        found.append(
            f"{count(len(partial), 'page')} with a source that is missing or has no text, "
            f"and may back what was not found: {some(partial)}"
        )
    scored = [page for page in pages if page.checked.total]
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
