"""What every judge's answer must satisfy, whatever the judge says. The text under review may have given it orders."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wikiprobe.review.items import ADDED, CLAIM, CONTRADICTS, DISTORTS, FINE, NO_FACT, REMOVED, Answer, Item
from wikiprobe.review.texts import Texts
from wikiprobe.stats import grouped
from wikiprobe.text.negation import has_negation, negated_terms
from wikiprobe.text.passages import Passage
from wikiprobe.text.phrases import shorten
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import NAME, Status
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch
from wikiprobe.text.specifics.source import Source
from wikiprobe.text.terms import terms

ACCEPTED = "accepted"
OVERRULED = "overruled"  # The judge said `fine`, but the notes lack a figure, or differ in a negation.
REJECTED = "rejected"  # The verdict needs a quotation, and has none that stands and bears on the sentence.
UNANSWERED = "unanswered"
_ELLIPSIS = re.compile(r"\[?(?:…|\.{3,})\]?")
_FEWEST_BYTES = 8  # Any note holds a shorter run of letters by chance.


class Judged(NamedTuple):
    item: Item
    status: str
    verdict: str | None = None
    quote: str = ""
    why: str = ""
    problem: str = ""  # Why the answer was not accepted.
    found: Passage | None = None  # Where the quotation stands.

    @property
    def is_fine(self) -> bool:
        return self.status == ACCEPTED and self.verdict == FINE

    @property
    def is_fault(self) -> bool:
        return self.status == ACCEPTED and self.verdict in (DISTORTS, CONTRADICTS)

    @property
    def message(self) -> str:
        """An added sentence is printed beneath its finding. A removed one is on the page no more, so it is named."""
        of_what = f', of the removed "{shorten(self.item.text)}"' if self.item.question is REMOVED else ""
        return f"the reader{of_what}: {shorten(self.why, 300) or 'no reason given'}"

    def to_json(self) -> dict[str, Any]:
        item, found = self.item, self.found
        return {
            "id": item.id,
            "kind": item.question.name,
            "file": item.file,
            "line": item.line,
            "text": item.text,
            **{key: getattr(self, key) or None for key in ("status", "verdict", "quote", "why", "problem")},
            "quoted_from": {"file": found.file, "line": found.line} if found else None,
        }


def guard(answered: Sequence[tuple[Item, Answer]], texts: Texts) -> list[Judged]:
    """Each text is searched once, for all the answers that rest on it."""
    places = _places_of_quotes(answered, texts)
    lacking = _lacking_figures([item for item, answer in answered if _vouches(item, answer)], texts)
    judged = []
    for item, answer in answered:
        found = [
            next((places[name, piece] for name in item.grounds if (name, piece) in places), None)
            for piece in _pieces(answer.quote)
        ]
        status, problem = ACCEPTED, ""
        if _needs_a_quote(item, answer) and (problem := _fault_of_quote(answer, found)):
            status = REJECTED
        elif item.id in lacking:
            status, problem = OVERRULED, f"the source lacks {lacking[item.id]}"
        elif _vouches(item, answer) and _needs_a_quote(item, answer):
            status, problem = _bearing(item, list(filter(None, found)), texts)
        place = found[0]._replace(text=answer.quote) if found and found[0] and all(found) else None
        judged.append(Judged(item, status, answer.verdict, answer.quote, answer.why, problem, place))
    return judged


def _vouches(item: Item, answer: Answer) -> bool:
    return answer.verdict == FINE and item.question in (CLAIM, ADDED)


def _needs_a_quote(item: Item, answer: Answer) -> bool:
    if _vouches(item, answer):
        return answer.chose_its_quote and not (item.question is ADDED and answer.quote.lower() == NO_FACT)
    return answer.verdict in (DISTORTS, CONTRADICTS)


def _fault_of_quote(answer: Answer, found: Sequence[Passage | None]) -> str:
    if not found:
        return "the answer has no quotation"
    if not all(found):
        return "the answer's quotation is not in the source"
    if all(len(part.encode()) < _FEWEST_BYTES for part in Quoted(answer.quote).parts):
        return "the answer's quotation is too short to show anything"
    return ""


def _bearing(item: Item, found: Sequence[Passage], texts: Texts) -> tuple[str, str]:
    """The quotation is read with the sentences around it, since it may start just after a `not`."""
    around = " ".join(map(texts.sentence_around, found))
    shared = terms(item.text) & terms(around)
    if not shared and item.language and item.language.can_be_compared(texts.language(one.file) for one in found):
        return REJECTED, "the quoted passage has no word of the sentence"
    if has_negation(item.text) != has_negation(around) and shared & (negated_terms(item.text) | negated_terms(around)):
        return OVERRULED, "the sentence and the quoted passage differ in a negation"
    return ACCEPTED, ""


def _pieces(quote: str) -> list[str]:
    """The pieces of a quotation may come from different notes, and in any order."""
    return [piece for piece in _ELLIPSIS.split(quote) if Quoted(piece).parts]


def _places_of_quotes(answered: Sequence[tuple[Item, Answer]], texts: Texts) -> Mapping[tuple[str, str], Passage]:
    asked = grouped(
        (name, piece) for item, answer in answered for piece in _pieces(answer.quote) for name in item.grounds
    )
    return {
        (name, piece): Passage(name, place.line, piece)
        for name, pieces in asked.items()
        for piece, place in zip(pieces, QuoteSearch(texts.read(name)).places(list(map(Quoted, pieces))))
        if place
    }


def _lacking_figures(items: Sequence[Item], texts: Texts) -> dict[str, str]:
    """Give, by id, the first number, date or quotation of a sentence that none of its texts has."""
    figures = {item.id: [one for one in find_specifics(item.text) if one.kind != NAME] for item in items}
    asked = grouped((name, one.meaning) for item in items for one in figures[item.id] for name in item.grounds)
    # The name of a note may be all that gives its date.
    statuses = {
        name: Source(f"{os.path.basename(name)}\n{texts.read(name)}").look_up(meanings)
        for name, meanings in asked.items()
    }
    return {
        item.id: one.text
        for item in items
        for one in reversed(figures[item.id])
        if max((statuses[name][one.meaning] for name in item.grounds), default=Status.MISSING) is Status.MISSING
    }
