"""Where a rule's quotation stands in its note."""

from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.output.json_text import Json
from wikiprobe.parse.document import Document
from wikiprobe.rules.records import file_evidence, url_evidence
from wikiprobe.text.paths import needs_conversion
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch

_FEWEST_BYTES = 12  # of letters in a row: three short words, or four Chinese characters

Lines = tuple[int, int]


def find_quotations(note: Document, quotations: Sequence[str]) -> list[Lines | None]:
    """Give each quotation's lines, or None if it is not there or is so short that any note might hold it."""
    quoted, text = list(map(Quoted, quotations)), note.text
    return [
        _letter_for_letter(text, written.strip()) or place.lines if place and _is_long_enough(quote) else None
        for written, quote, place in zip(quotations, quoted, QuoteSearch(text).places(quoted))
    ]


def _is_long_enough(quote: Quoted) -> bool:
    return any(len(part.encode()) >= _FEWEST_BYTES for part in quote.parts)


def _letter_for_letter(text: str, quotation: str) -> Lines | None:
    """An earlier passage may differ from it only in its signs, as `x < 3` does from `x > 3`."""
    if (start := text.find(quotation)) < 0:
        return None
    first = text.count("\n", 0, start) + 1
    return first, first + quotation.count("\n")


def evidence_at(note: Document, lines: Lines) -> Json:
    """As in llmwiki, a clipped page is known by its address. A PDF has no lines."""
    in_file = file_evidence(note.path, None if needs_conversion(note.path) else lines)
    return url_evidence(note.text_field("source")) or in_file
