"""What a page says that its notes do not, and which of that is worth its owner's time."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.probes.claim.figures import figures_of_sentence
from wikiprobe.probes.claim.pages import read_again
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, QuoteVerdict
from wikiprobe.probes.claim.sentences import Unsupported
from wikiprobe.probes.claim.stakes import FIGURE, TERM
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.stats import grouped
from wikiprobe.text.languages import Language
from wikiprobe.text.phrases import count, joined
from wikiprobe.vault.model import Vault

CHECK = ActionKind(
    "check-page", "Check pages against their notes", "{0} with quotes or figures that the notes lack", "page", "doubt",
    "Add the source of each to the page. Correct or delete only what has none.", rank=50, needs_notes=True,
)  # fmt: skip
DIFFERS = CHECK._replace(
    title="Check figures that differ from the notes",
    sentence="{0} with another figure than the note gives",
    advice="Compare each with its note, and correct the page.",
    rank=49,
)
DOUBTFUL = (ABSENT, ALTERED, ELSEWHERE)
_PERCENTAGE = re.compile(r"([0-9]+)([.,][0-9]+)? ?[%％]")
_LARGE = 1000  # A smaller count without a unit stands in many a note by chance.
_Doubt = TypeVar("_Doubt", Unsupported, QuoteVerdict)


def doubts_by_page(result: VaultClaims) -> dict[str, list[Location]]:
    """Give the sentences with more than a term at stake, worst first, and the quotes that are not verbatim."""
    doubts: dict[str, list[Location]] = {}
    for one in result.unsupported:
        if one.stake != TERM:
            lacking, sentence = (one.missing[0], one.text) if one.lacking else (one.text, None)
            doubts.setdefault(one.file, []).append(Location(one.file, one.line, lacking, sentence=sentence))
    for quote in result.quotes:
        if quote.verdict in DOUBTFUL and not (quote.verdict == ELSEWHERE and quote.file in result.partly_read):
            doubts.setdefault(quote.file, []).append(Location(quote.file, quote.line, quote.text))
    return doubts


def check_actions(result: VaultClaims, results: Results) -> Iterator[Action]:
    """Advise on a page with a figure that differs or stands in another note, or with several that stand in none.

    One such figure alone is most often worked out or common knowledge. A sentence on several pages is told once.
    """
    origins = {page.file: page.origins for page in (*result.pages, *result.source_pages)}
    accepted_sentences, accepted_quotes = _accepted(result, results)
    sentences = _once(one for one in result.unsupported if _telling(one) and one not in accepted_sentences)
    by_page = grouped((one.file, one) for one in sentences)
    quotes = grouped(
        (quote.file, Location(quote.file, quote.line, quote.text))
        for quote in _once(one for one in result.quotes if one.verdict == ABSENT and one not in accepted_quotes)
        if not _may_be_translated(quote.text, origins[quote.file], results.vault)
    )
    for file in {**by_page, **quotes}:
        found, details = by_page.get(file, []), {"page": file, "origins": origins[file]}
        # A source page sums up one note, so it is given no second.
        borrowed = [one for one in found if one.elsewhere and file in results.vault.page_at]
        for note, using in grouped((one.note, one) for one in borrowed).items():
            title = f"Add {note} as a source of {file}"
            effect = f"{_telling(using[0])} stands at line {using[0].note_line} of that note"
            yield Action(CHECK, title, len(using), effect, list(map(_place, using)), {**details, "add_source": note})
        found, absent = [one for one in found if not one.elsewhere], quotes.get(file, [])
        places = [*map(_place, found), *absent]
        if found and found[0].note_value:
            effect = f"{found[0].missing[0]}, where {found[0].note}:{found[0].note_line} has {found[0].note_value}"
            yield Action(DIFFERS, f"Check {file}", len(places), effect, places, details)
        elif absent or len(found) > 1:
            counts = {"sentence": len(found), "quote": len(absent)}
            effect = f"{joined([count(number, noun) for noun, number in counts.items() if number])} not in its notes"
            yield Action(CHECK, f"Check {file}", len(places), effect, places, details)


def _once(doubts: Iterable[_Doubt]) -> Iterable[_Doubt]:
    firsts: dict[str, _Doubt] = {}
    for doubt in doubts:
        firsts.setdefault(doubt.text, doubt)
    return firsts.values()


def _place(one: Unsupported) -> Location:
    return Location(one.file, one.line, _telling(one), sentence=one.text)


def _telling(one: Unsupported) -> str | None:
    """Give the figure for which a sentence is worth its owner's time, if it has one.

    Of those that no note has, only an exact percentage is. Years are most often common knowledge, round figures are
    rules of thumb, and those in a table are worked out.
    """
    if one.stake != FIGURE or one.note_value:
        return one.missing[0] if one.note_value else None
    if one.elsewhere:
        stated = figures_of_sentence(one.text)
        measured = [each.written for each in stated if each.value and (each.unit or each.value > _LARGE)]
        return next((text for text in one.missing if text in measured), None)
    percentages = [] if " | " in one.text else filter(None, map(_PERCENTAGE.fullmatch, one.missing))
    return next((match[0] for match in percentages if match[2] or int(match[1]) % 5), None)


def _may_be_translated(quote: str, notes: list[str], vault: Vault) -> bool:
    return not Language.of(quote).can_be_compared(Language.of(read_again(vault, note).body) for note in notes)


def _accepted(result: VaultClaims, results: Results) -> tuple[list[Unsupported], list[QuoteVerdict]]:
    covers = partial(results.accepted.covers, CHECK.id)
    sentences = [one for one in result.unsupported if any(covers(one.file, text) for text in one.missing or [one.text])]
    return sentences, [one for one in result.quotes if one.verdict in DOUBTFUL and covers(one.file, one.text)]


def accepted_shares(result: VaultClaims, results: Results) -> dict[str, float]:
    """Give the part of each figure that the owner accepts. A score would be higher with it, so its part is negative."""
    sentences, quotes = _accepted(result, results)
    shares: dict[str, float] = {
        **Counter(f"sentences_by_stake.{one.stake}" for one in sentences),
        **Counter(f"quotes.{quote.verdict}" for quote in quotes),
    }
    for key, pages in (("score", result.scored), ("source_page_score", result.source_pages)):
        scored = [page for page in pages if not page.unread_origins]
        lacking = [(page.file, claim.text) for page in scored for claim in page.checked.unverified]
        if accepted := sum(results.accepted.covers(CHECK.id, *one) for one in lacking):
            shares[key] = -100 * accepted / sum(page.checked.total for page in scored)
    return shares
