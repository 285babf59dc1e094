"""claim-probe's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import Location
from wikiprobe.framework.answers import BAD, GOOD, Answer, question
from wikiprobe.framework.evidence import Bar, Chart, Table, count_chart, table
from wikiprobe.probes.claim.batch import PageClaims
from wikiprobe.probes.claim.doubts import DOUBTFUL
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, UNCHECKED, VERBATIM, QuoteVerdict
from wikiprobe.probes.claim.sentences import Unsupported
from wikiprobe.probes.claim.text import score_of
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.text.phrases import joined, percent

_IN_WORDS = {
    ABSENT: "in no note",
    ALTERED: "reworded",
    ELSEWHERE: "from a note that the page does not list",
    VERBATIM: "word for word",
}
_WORST_FIRST = (*DOUBTFUL, UNCHECKED, VERBATIM)
_FIFTHS = ("first fifth", "second", "third", "fourth", "last fifth")


def _specifics_tables(result: VaultClaims) -> Iterator[Table]:
    def row(page: PageClaims) -> list[object]:
        unverified = [f"{claim.text} (line {claim.line})" for claim in page.checked.unverified]
        return [page.file, page.checked.score, page.checked.total, unverified, page.origins]

    def beside_its_note(one: Unsupported) -> list[object]:
        note = Location(one.note or "", one.note_line).where
        return [f"{one.file}:{one.line}", one.text, one.doubt, note, one.passage or ""]

    sentences = map(beside_its_note, result.unsupported)
    header = ["where", "sentence", "doubt", "note", "nearest passage"]
    yield table("Sentences that are not in the notes, worst first", "sentences", header, sentences)
    header = ["page", "% found", "looked up", "not found", "notes"]
    yield table("Pages, worst first", "pages", header, map(row, result.scored))
    yield table("Pages not checked", "not_checked", ["page"], ([page] for page in result.not_checked))


def _specifics_charts(result: VaultClaims) -> Iterator[Chart]:
    scores = {"the page's own notes": result.score, "other notes, by chance": score_of(*result.control)}
    bars = [
        Bar(label, [score, 100 - score], percent(score / 100)) for label, score in scores.items() if score is not None
    ]
    yield Chart(
        "Names, numbers and dates", [("found", "blue"), ("not found", "grey")], bars, stacked=True, is_public=True
    )


def _quotes_tables(result: VaultClaims) -> Iterator[Table]:
    def row(quote: QuoteVerdict) -> list[object]:
        found = Location(quote.note or "", quote.note_line).where
        return [f"{quote.file}:{quote.line}", quote.verdict, quote.text, quote.passage or "", found]

    quotes = sorted(result.quotes, key=lambda quote: _WORST_FIRST.index(quote.verdict))
    header = ["where", "verdict", "quote", "the note says", "note"]
    yield table("Quotes, worst first", "quote_list", header, map(row, quotes))


def _quotes_charts(result: VaultClaims) -> Iterator[Chart]:
    checked = {_IN_WORDS[verdict]: result.quote_counts[verdict] for verdict in (VERBATIM, ELSEWHERE, ALTERED, ABSENT)}
    yield count_chart("Quotes", checked, ("good", "doubtful", "doubtful", "bad"), is_public=True)
    fifths = dict(zip(_FIFTHS, result.position))
    yield count_chart("Real quotes, by where in their note they stand", fifths, ["blue"], is_public=True)


@question("specifics", "Do pages keep to their notes?", tables=_specifics_tables, charts=_specifics_charts, rank=50)
def specifics_question(result: VaultClaims) -> Answer:
    """Each name, number, date and quotation in a page is looked up in the page's notes, and to compare in as many
    other notes. What is not in the notes need not be false.
    """
    if not result.specifics:
        if result.pages and result.basis.why_not:
            return Answer.unknown(result.basis.why_not)
        if result.pages:
            return Answer.unknown("the pages hold no names, numbers or dates to look up")
        return Answer.unknown(f"no page leads to a note that can be read; {result.remedy}")
    readings = ["the rest may be true, but nothing in those notes backs them"] * (result.verified < result.specifics)
    if (control := score_of(*result.control)) is not None:
        readings.append(f"for comparison, other notes match {percent(control / 100)}")
    noun, plural = "name, number or date", "names, numbers and dates"
    answer = Answer.of_share(
        result.verified, result.specifics, noun, "appear[s|] in the page's notes", "; ".join(readings), plural
    )
    return answer.resting_on(result.basis)


@question("quotes", "Are the quotes real?", tables=_quotes_tables, charts=_quotes_charts, rank=60)
def quotes_question(result: VaultClaims) -> Answer:
    """These are the quotes in Mentions sections, which the compiler presents as a note's own words. If most come from
    the start of their notes, that may only be its limit on quotes.
    """
    counts = result.quote_counts
    checked = len(result.quotes) - counts[UNCHECKED]
    if not checked:
        why_not = (
            "no quote leads to a note that can be read"
            if result.quotes
            else "only quotes under a Mentions heading are checked, and no page has one"
        )
        return Answer.unknown(why_not)
    others = joined([f"{counts[verdict]:,} {_IN_WORDS[verdict]}" for verdict in DOUBTFUL if counts[verdict]])
    reading = others and f"that leaves {others}"
    if filler := result.commonest_filler:
        reading += f"; {filler[1]:,} of those in no note are one and the same text"
    answer = Answer.of_share(
        counts[VERBATIM], checked, "quote", "appear[s|] word for word in the page's notes", reading
    )
    if counts[ABSENT] or not others:
        answer = answer._replace(verdict=BAD if counts[ABSENT] else GOOD)
    return answer.resting_on(result.quote_basis)
