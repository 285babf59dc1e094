"""What claim-probe prints in each of its modes, and the feedback that it writes."""

from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.output.text import Text
from wikiprobe.probes.claim.one_text import TextClaims
from wikiprobe.probes.claim.pairs import PairClaims
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, UNCHECKED, VERBATIM, QuoteVerdict
from wikiprobe.probes.claim.sample import JudgedSample
from wikiprobe.probes.claim.sentences import Unsupported
from wikiprobe.probes.claim.stakes import FIGURE, LESSER, NAMED, TERM, WORDING
from wikiprobe.probes.claim.text import Checked, Claim, score_of
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import (
    NO_NOTE_REACHED,
    count,
    figure,
    interval,
    not_available,
    out_of_100,
    part_of,
    percent,
    shorten,
    some,
)

_LIMITS = "What is not in {} may still be true. This misses paraphrase, and wrong relations between right names."
_AT_STAKE = {
    FIGURE: "with a figure, date or quotation",
    NAMED: "with a name",
    WORDING: "with mostly other words",
    LESSER: "with a lesser number, such as a version",
    TERM: "with only an everyday term or an example",
}
_MOST_SENTENCES = 10
_MOST_CLAIMS = 20


def _score(verified: int, total: int, noun: str, why_not: str) -> str:
    if not total:
        return not_available(why_not)
    return f"{out_of_100(score_of(verified, total))} ({verified:,} of {count(total, noun)} verified)"


def why_failed(result: TextClaims) -> str:
    checked = result.checked
    if checked.score is None and checked.wording is None:
        return f"the text has no {'claims' if checked.by_judge else 'specifics or words'} that can be checked"
    if checked.score is not None and checked.score < result.threshold:
        return f"the score, {out_of_100(checked.score)}, is under {result.threshold:g}"
    if checked.wording and checked.wording.score < (least := checked.least_wording(result.threshold)):
        return f"the wording, {out_of_100(checked.wording.score)}, is under {least:g}"
    if checked.wording:
        backed = percent(checked.wording.backed / 100)
        return f"the source backs {backed} of the sentences, which is under {result.threshold:g} %"
    return f"passing hangs on {count(len(checked.unchecked), 'claim')} not judged"


def _not_backed(checked: Checked) -> list[Claim]:
    worded = checked.wording.sentences if checked.wording else []
    return [Claim(one.text, "sentence", one.line, one.doubt) for one in worded if one.doubt]


def feedback(result: TextClaims) -> str:
    """The feedback is empty if there is nothing to mend, so that no earlier feedback is left standing."""
    checked = result.checked
    items = "".join(f"- {claim.kind}: {claim.text}\n" for claim in checked.unverified)
    items += "".join(f"- sentence ({claim.reason}): {claim.text}\n" for claim in _not_backed(checked))
    if not items:
        is_filler = not result.passed and (checked.score is None or not checked.by_judge)
        return "The last draft held too little of the source. Use its words, names and numbers.\n" * is_filler
    return (
        "The source does not support these parts of the last draft. "
        f"Leave each one out, or put in its place what the source says:\n{items}"
        "Add no name, number, date or quotation that is not in the source.\n"
    )


def show_text(result: TextClaims, name: str, text: Text) -> None:
    checked = result.checked
    noun = "claim" if checked.by_judge else "specific"
    rows = [("score", _score(len(checked.verified), checked.total, noun, f"no {noun}s"))]
    if wording := checked.wording:
        least, stated = checked.least_wording(result.threshold), len(wording.sentences)
        rows.append(("wording", f"{out_of_100(wording.score)} of 100 words are the source's; {least:g} must be"))
        rows.append(("sentences in its words", part_of(stated - len(_not_backed(checked)), stated)))
    elif not checked.by_judge:
        rows.append(("wording", not_available("the text has no words in the source's language")))
    unchecked = "not judged" if checked.by_judge else "in another language"
    if checked.unchecked:
        rows.append((unchecked, f"{len(checked.unchecked):,}, in no score"))
    text.figures([*rows, ("threshold", f"{result.threshold:g}"), ("passed", "yes" if result.passed else "no")])
    _show_claims("Unverified", [(name, claim) for claim in (*checked.unverified, *_not_backed(checked))], text)
    _show_sentences("Sentences that are not in the source, worst first", result.sentences, text)
    if text.verbose:
        _show_claims(unchecked.capitalize(), [(name, claim) for claim in checked.unchecked], text)
        _show_claims("Verified", [(name, claim) for claim in checked.verified], text)
    if not checked.by_judge:
        text.note(_LIMITS.format("the source"))


def _show_sentences(title: str, sentences: Sequence[Unsupported], text: Text) -> None:
    if sentences:
        text.block(title)
    repeats = index_by((one.text, f"{one.file}:{one.line}") for one in sentences)
    firsts = [one for one in sentences if text.verbose or repeats[one.text][0] == f"{one.file}:{one.line}"]
    for one in text.first(firsts, _MOST_SENTENCES):
        again = len(repeats[one.text]) - 1
        text.line(f"  {one.file}:{one.line}  {one.doubt}" + f" (and in {count(again, 'more place')})" * bool(again))
        text.wrapped(one.text if text.verbose else shorten(one.text, 280), "    ")
        if one.passage:
            lead = "From" if one.elsewhere or one.note_value else "Nearest is"
            passage = one.passage if text.verbose or one.note_value else shorten(one.passage, 160)
            text.wrapped(f"{lead} {one.note}:{one.note_line}: {passage}", "      ")


def _show_claims(title: str, claims: Sequence[tuple[str, Claim]], text: Text) -> None:
    text.worst(
        title,
        ["", "", ""],
        claims,
        lambda item: [f"{item[0]}:{item[1].line}", item[1].reason or item[1].kind, shorten(item[1].text)],
        _MOST_CLAIMS,
    )


def show_vault(result: VaultClaims, text: Text) -> None:
    why_not = "no specifics" if result.pages else NO_NOTE_REACHED
    pages, partly = len(result.pages) + len(result.not_checked), len(result.pages) - len(result.scored)
    control = _score(*result.control, "specific", "too few other notes" if result.specifics else why_not)
    score = result.basis.state(_score(result.verified, result.specifics, "specific", why_not))
    rows = [
        ("score", not_available(result.basis.why_not) if partly and result.basis.why_not else score),
        ("  control", control if result.basis.holds or not result.pages else "n/a"),
        *[("  of source pages", _score(*result.of_source_pages, "specific", "no specifics"))]
        * bool(result.source_pages),
        ("pages checked", part_of(len(result.pages), pages)),
        ("  without specifics", figure(sum(not page.checked.total for page in result.pages))),
        *[("  with an unread source", f"{partly:,}, in no score")] * bool(partly),
        ("pages not checked", f"{len(result.not_checked):,}" + " (no readable origin)" * bool(result.not_checked)),
    ]
    if result.other_language:
        rows.append(("in another language", f"{count(result.other_language, 'specific')}, in no score"))
    text.figures(rows)
    _show_sentence_counts(result, text)
    _show_quote_counts(result, text)
    if result.judged:
        _show_judged(result.judged, text)
    listed = [one for one in result.unsupported if text.verbose or one.stake != TERM]
    _show_sentences("Not in your notes, worst first", listed, text)
    if text.verbose:
        _show_pages(result, text)
    _show_quotes(result, text)
    text.note(_LIMITS.format("your notes"))


def _show_sentence_counts(result: VaultClaims, text: Text) -> None:
    if not (result.pages or result.source_pages):
        return
    rows = [(_AT_STAKE[stake], figure(number)) for stake, number in result.by_stake.items()]
    if unchecked := len(result.unchecked_sentences):
        rows.append(("unchecked", f"{unchecked:,}, which may come from a source that could not be read"))
    if files := len(result.sentences.other_language):
        rows.append(
            ("wording unchecked", f"on {count(files, 'page')} with notes in a language that cannot be compared")
        )
    text.figures(rows, "Sentences not in your notes")


def _show_pages(result: VaultClaims, text: Text) -> None:
    text.worst(
        "Pages, worst first",
        ["score", "specifics", "page", "unverified"],
        [page for page in result.scored if page.checked.unverified],
        lambda page: [
            out_of_100(page.checked.score),
            page.checked.total,
            f"{page.file}:{page.checked.unverified[0].line}",
            some([shorten(claim.text, 30) for claim in page.checked.unverified]),
        ],
    )
    unchecked = result.unchecked_sentences
    text.worst("Unchecked sentences", ["", ""], unchecked, lambda one: [f"{one.file}:{one.line}", one.text])
    text.worst("Not checked", [""], result.not_checked, lambda path: [path])


def _show_quote_counts(result: VaultClaims, text: Text) -> None:
    if not result.quotes:
        text.figures([("Mentions quotes", not_available("the pages have none"))])
        return
    counts = result.quote_counts
    checked, basis = len(result.quotes) - counts[UNCHECKED], result.quote_basis
    rows = [
        (
            verdict,
            figure(number)
            if verdict == UNCHECKED
            else part_of(basis.keep(number), checked, "none checked" * (not checked)),
        )
        for verdict, number in counts.items()
    ]
    if checked:
        rows[0] = VERBATIM, basis.state(part_of(counts[VERBATIM], checked))
    text.figures(
        [*rows, ("verbatim, by fifth of the note", " · ".join(map(figure, result.position)))], "Mentions quotes"
    )


def _show_quotes(result: VaultClaims, text: Text) -> None:
    def having(verdict: str) -> list[QuoteVerdict]:
        return sorted(
            (quote for quote in result.quotes if quote.verdict == verdict), key=lambda quote: quote.share or 0
        )

    def row(quote: QuoteVerdict) -> list[str]:
        found = f"{quote.note}:{quote.note_line}" if quote.note else ""
        return [f"{quote.file}:{quote.line}", shorten(quote.text, 80), found, shorten(quote.passage or "", 80)]

    text.worst("Absent quotes", ["", ""], having(ABSENT), lambda quote: row(quote)[:2])
    text.worst("Altered quotes", ["where", "quote", "note", "passage"], having(ALTERED), row)
    text.worst("Quotes from another note", ["where", "quote", "note"], having(ELSEWHERE), lambda quote: row(quote)[:3])


def _show_judged(sample: JudgedSample, text: Text) -> None:
    bounds = interval(sample.interval).removesuffix(" %") if sample.interval else not_available("fewer than two pages")
    rows = [
        ("score", _score(sample.verified, sample.claims, "claim", "no claims")),
        ("95 % interval", bounds),
        ("not judged", figure(sample.not_judged)),
    ]
    text.figures(rows, f"Judge, on {count(len(sample.pages), 'page')}")
    claims = [(path, claim) for path, page in sample.pages.items() for claim in page.unverified]
    _show_claims("Claims that the judge did not verify", claims, text)


def show_pairs(result: PairClaims, text: Text) -> None:
    decided = [outcome for outcome in result.outcomes if outcome.passed is not None]
    rows = [
        ("passed", part_of(sum(bool(outcome.passed) for outcome in decided), len(decided), "none judged")),
        (
            "nothing to check, so failed",
            figure(sum(not one.checked.total and one.checked.wording is None for one in decided)),
        ),
    ]
    if result.not_judged:
        rows.append(("not judged", f"{result.not_judged:,}, in no figure"))
    accuracy = f"{percent(result.balanced_accuracy)} (95 % interval {interval(result.interval)})"
    rows += [
        ("supported, and passed", part_of(*result.right(True), "none labelled true")),
        ("unsupported, and failed", part_of(*result.right(False), "none labelled false")),
        ("balanced accuracy", accuracy if result.interval else not_available("needs pairs of both labels")),
    ]
    text.figures(rows)
    labelled = any(outcome.label is not None for outcome in decided)
    text.worst(
        "Against their label" if labelled else "Failed",
        ["line", "score", "outcome", "unverified"],
        [outcome for outcome in decided if (outcome.label is (not outcome.passed) if labelled else not outcome.passed)],
        lambda outcome: [
            outcome.line,
            out_of_100(outcome.checked.score),
            "passed" if outcome.passed else "failed",
            some([shorten(claim.text, 40) for claim in outcome.checked.unverified]),
        ],
    )
