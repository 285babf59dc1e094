"""claim-probe's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.evidence import GOOD_TO_BAD, Bar, Chart, Table, count_chart, table
from wikiprobe.framework.probe import Results
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, UNCHECKED, VERBATIM, QuoteVerdict
from wikiprobe.probes.claim.text import score_of
from wikiprobe.probes.claim.vault import PageClaims, VaultClaims
from wikiprobe.text.phrases import count, percent

CHECK = ActionKind(
    "check-page", "Check against the sources", "{1} on {0}", "page", "doubt",
    "A doubt is a specific that the page's notes do not hold, or a quote that is not verbatim.", rank=50,
)  # fmt: skip
_DOUBTFUL = (ABSENT, ALTERED, ELSEWHERE)
_WORST_FIRST = (*_DOUBTFUL, UNCHECKED, VERBATIM)
_FIFTHS = ("first fifth", "second", "third", "fourth", "last fifth")


def _specifics_tables(result: VaultClaims) -> Iterator[Table]:
    def row(page: PageClaims) -> list[object]:
        unverified = [f"{claim.text} (line {claim.line})" for claim in page.checked.unverified]
        return [page.file, page.checked.score, page.checked.total, unverified, page.origins]

    header = ["page", "score", "specifics", "unverified", "notes"]
    yield table("Pages, worst first", "pages", header, map(row, result.pages))
    yield table("Pages not checked", "not_checked", ["page"], ([page] for page in result.not_checked))


def _specifics_charts(result: VaultClaims) -> Iterator[Chart]:
    scores = {"the page's own notes": result.score, "other notes (control)": score_of(*result.control)}
    bars = [
        Bar(label, [score, 100 - score], percent(score / 100)) for label, score in scores.items() if score is not None
    ]
    yield Chart("Specifics found", [("found", "teal"), ("not found", "grey")], bars, stacked=True, is_public=True)


def _quotes_tables(result: VaultClaims) -> Iterator[Table]:
    def row(quote: QuoteVerdict) -> list[object]:
        found = Location(quote.note or "", quote.note_line).where
        return [f"{quote.file}:{quote.line}", quote.verdict, quote.text, quote.passage or "", found]

    quotes = sorted(result.quotes, key=lambda quote: _WORST_FIRST.index(quote.verdict))
    header = ["where", "verdict", "quote", "the note says", "note"]
    yield table("Quotes, worst first", "quote_list", header, map(row, quotes))
    yield table("Notes possibly cut short", "cut_short", ["note"], ([note] for note in result.cut_short))


def _quotes_charts(result: VaultClaims) -> Iterator[Chart]:
    checked = {verdict: number for verdict, number in result.quote_counts.items() if verdict != UNCHECKED}
    yield count_chart("Checked quotes by verdict", checked, GOOD_TO_BAD, is_public=True)
    fifths = dict(zip(_FIFTHS, result.position))
    yield count_chart("Verbatim quotes by position in their note", fifths, ["blue"], is_public=True)


def check_actions(result: VaultClaims, _: Results) -> Iterator[Action]:
    doubtful: dict[str, list[Location]] = {}
    for quote in result.quotes:
        if quote.verdict in _DOUBTFUL:
            doubtful.setdefault(quote.file, []).append(Location(quote.file, quote.line, quote.text))
    for page in result.pages:
        unverified = page.checked.unverified if result.basis.holds or not page.unread_origins else []
        specifics = [Location(page.file, claim.line, claim.text) for claim in unverified]
        quotes = doubtful.get(page.file, [])
        if doubts := specifics + quotes:
            kinds = {"unverified specific": specifics, "doubtful quote": quotes}
            effect = "settles " + " and ".join(count(len(found), noun) for noun, found in kinds.items() if found)
            details = {"page": page.file, "origins": page.origins}
            yield Action(CHECK, f"Check {page.file}", len(doubts), effect, doubts, details)


@question("specifics", "Do pages keep to their notes?", tables=_specifics_tables, charts=_specifics_charts, rank=50)
def specifics_question(result: VaultClaims) -> Answer:
    """Specifics are names, numbers, dates and quotations. The control looks them up in other notes: it is what chance
    and shared jargon give. Unverified means not in the notes, which need not be false.
    """
    if not result.specifics:
        return Answer.unknown(
            "no names, numbers or dates to look up"
            if result.pages
            else f"no page has a readable origin; {result.remedy}"
        )
    control = score_of(*result.control)
    reading = "no other notes for a control" if control is None else f"control {percent(control / 100)}"
    return Answer.of_share(result.verified, result.specifics, "specific", "verified", reading).resting_on(result.basis)


@question("quotes", "Are the quotes real?", tables=_quotes_tables, charts=_quotes_charts, rank=60)
def quotes_question(result: VaultClaims) -> Answer:
    """These are the Mentions quotes, which the compiler presents as verbatim. An early lean in the note may only be its
    budget for quotes.
    """
    counts = result.quote_counts
    checked = len(result.quotes) - counts[UNCHECKED]
    if not checked:
        return Answer.unknown(
            "no quote has a readable origin" if result.quotes else "the pages have no Mentions quotes"
        )
    others = [f"{number:,} {verdict}" for verdict, number in counts.items() if number and verdict in _DOUBTFUL]
    return Answer.of_share(
        counts[VERBATIM], checked, "quote", "verbatim", ", ".join(others) or "each stands in its note"
    ).resting_on(result.quote_basis)
