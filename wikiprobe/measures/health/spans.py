"""What the citation metrics count: one span for each range of lines, or for a citation without any."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wikiprobe.vault.cited_files import CitedFiles, Paragraph

MISSING_SOURCE, MALFORMED = "missing source", "malformed citation"
IMPOSSIBLE_RANGE, PAST_THE_END = "impossible range", "range past the end"


class Span(NamedTuple):
    citation: str  # as written, but with this range alone
    name: str  # of the file, as written
    source: str | None  # the file, where the citation can be read and there is one
    lines: tuple[int, int] | None
    fault: str | None

    @property
    def is_claim_level(self) -> bool:
        return self.lines is not None and self.fault != PAST_THE_END


def spans(paragraph: Paragraph, cited: CitedFiles) -> Iterator[Span]:
    for marker in paragraph.markers:
        for citation in marker.citations:
            text, name = citation.text, citation.file
            if citation.malformed:
                if text:
                    yield Span(text, name, None, None, IMPOSSIBLE_RANGE if citation.grammatical else MALFORMED)
                continue
            source = cited.find(name)
            if not citation.ranges:
                yield Span(text, name, source, None, None if source else MISSING_SOURCE)
            for lines in citation.ranges:
                overruns = source and cited.ends_before(source, lines[1])
                fault = PAST_THE_END if overruns else None if source else MISSING_SOURCE
                yield Span(
                    text if len(citation.ranges) == 1 else f"{name}:{lines[0]}-{lines[1]}", name, source, lines, fault
                )


def is_cited(of_paragraph: list[Span]) -> bool:
    """As in llmwiki, a citation with an impossible range cites nothing."""
    return any(span.fault != IMPOSSIBLE_RANGE for span in of_paragraph)
