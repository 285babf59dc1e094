"""Every page against its own notes, beside a control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Any

from wikiprobe.framework.basis import Basis, remedy_for_notes
from wikiprobe.framework.controls import Controls
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.probes.claim.batch import PageClaims, PageToCheck, check_copies, check_pages
from wikiprobe.probes.claim.elsewhere import Sought, find_elsewhere
from wikiprobe.probes.claim.pages import (
    entity_labels,
    read_again,
    readable_origins,
    unread_origins,
)
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, UNCHECKED, VERDICTS, QuoteVerdict, check_quotes
from wikiprobe.probes.claim.sample import JudgedSample
from wikiprobe.probes.claim.sentences import RankedSentences, Unsupported
from wikiprobe.probes.claim.stakes import FIGURE, STAKES, TERM
from wikiprobe.probes.claim.text import check_specifics, score_of
from wikiprobe.progress import progress
from wikiprobe.second_core import SecondCore, has_second_core
from wikiprobe.stats import count_each, grouped
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.vault.model import Vault

# A second process saves a quarter of the time and takes half as much memory again, which the largest vaults lack.
_MANY_PAGES, _TOO_MANY_PAGES, _RUNS = 1000, 50_000, 8
_PLACEHOLDER = 10  # times that one absent quote is repeated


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
        """Only the pages whose sources could all be read are in the score."""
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
        """Count the verified specifics of the source pages, and all their specifics."""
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
        """Give an absent quote that is repeated many times, and say how often."""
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


def measure_claims(
    vault: Vault,
    *,
    only: Collection[str] | None = None,
    only_figures: bool = False,
    meanwhile: Callable[[], object] | None = None,
) -> VaultClaims:
    """Check the pages and source pages at the paths in `only`, or all of them.

    The control is chosen among all the notes, so it is left out where only some pages are checked. `only_figures`
    lists only the sentences that can lead to advice, unless the settings accept things, which are all counted.
    `meanwhile` is other work for this process, so that a second one can check all the pages of a large wiki.
    """
    origins = readable_origins(vault, None if only is None else set(only))
    chooser = Controls(vault.notes.lengths() if only is None else {})
    to_check = [
        PageToCheck(
            path,
            entity_labels(vault, read_again(vault, path)),
            notes,
            unread_origins(vault, path, notes),
            chooser.instead_of(notes) if path in vault.page_at else [],
        )
        for path, notes in origins.items()
        if notes
    ]
    only_figures = only_figures and not (vault.settings and vault.settings.accepts)
    ours, theirs = to_check, list[PageToCheck]()
    if _MANY_PAGES <= len(to_check) < _TOO_MANY_PAGES and has_second_core():
        ours, theirs = ([], to_check) if meanwhile else _shares(vault, to_check)
    with SecondCore() as second_core:
        if theirs:
            titles = read_again(vault, theirs[0].file).section_titles
            second_core.start(check_copies, theirs, _texts(vault, theirs), titles, only_figures)
        quotes = check_quotes(vault, origins)
        if meanwhile:
            meanwhile()
        parts = [check_pages(ours, partial(read_again, vault), only_figures)]
        parts += [second_core.value()] if theirs else []
    at = {page.file: page for part, _ in parts for page in part}
    checked = sorted((at[page.file] for page in to_check), key=_worst_first)
    pages, listed = [page for page in checked if page.file in vault.page_at], [part.listed for _, part in parts]
    return VaultClaims(
        pages,
        [page for page in checked if page.file not in vault.page_at],
        [path for path in origins if path in vault.page_at and path not in at],
        RankedSentences(
            look_elsewhere(vault, sorted(chain(*listed), key=lambda one: one.rank), [FIGURE]),
            sorted(file for _, part in parts for file in part.other_language),
        ),
        quotes,
        _warnings(pages, quotes),
        remedy_for_notes(vault),
    )


def _shares(vault: Vault, pages: list[PageToCheck]) -> tuple[list[PageToCheck], list[PageToCheck]]:
    """Divide the pages between two processes. The first also checks all the quotes, and so gets fewer.

    The control of a note is the next in length. So that few notes are indexed by both, the pages are put in that order
    and dealt out in long runs.
    """
    lengths, documents = vault.notes.lengths(), [read_again(vault, page.file) for page in pages]
    quoted = sum(end - start for one in documents for kind, start, end in one.sections if kind == MENTIONS)
    of_the_first = (1 - quoted / (1 + sum(len(one.body) for one in documents))) / 2
    shares: tuple[list[PageToCheck], list[PageToCheck]] = [], []
    for number, page in enumerate(sorted(pages, key=lambda one: (lengths.get(one.origins[0], 0), one.origins[0]))):
        shares[_RUNS * number / len(pages) % 1 >= of_the_first].append(page)
    return shares


def _texts(vault: Vault, pages: Sequence[PageToCheck]) -> dict[str, str]:
    paths = {path for page in pages for path in (page.file, *page.origins, *page.control_notes)}
    return {path: read_again(vault, path).text for path in paths}


def look_elsewhere(vault: Vault, sentences: Sequence[Unsupported], stakes: Collection[str]) -> list[Unsupported]:
    """Mark those sentences with so much at stake that a note bears out which their page does not cite."""
    held = _held_by_other_forms(vault, [one for one in sentences if one.stake in stakes and one.lacking])
    sentences = [one for one in sentences if (one.file, one.text) not in held]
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


def _held_by_other_forms(vault: Vault, sentences: Sequence[Unsupported]) -> set[tuple[str, str]]:
    """The Markdown beside a PDF may be only a part of it. Converting is slow, so the PDF is read only for a doubt."""
    by_note = grouped((note, one) for one in sentences for note in vault.origins.notes_behind(one.file))
    held: set[tuple[str, str]] = set()
    for note in progress(sorted(by_note), "reading other forms of the notes"):
        if forms := [form.text for form in vault.other_forms(note)]:
            verified = check_specifics("\n\n".join(one.text for one in by_note[note]), forms).verified
            texts = {claim.text for claim in verified}
            held.update((one.file, one.text) for one in by_note[note] if texts.issuperset(one.missing))
    return held


def _worst_first(page: PageClaims) -> tuple[bool, float, int]:
    score = page.checked.score
    return score is None or bool(page.unread_origins), score or 0, -len(page.checked.unverified)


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
