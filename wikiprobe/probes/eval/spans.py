"""What the citation metrics count: one span for each range of lines, or for a citation without any."""

from __future__ import annotations

from typing import NamedTuple

from wikiprobe.vault.sources.cited_files import CitedFiles, Paragraph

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


def spans(paragraph: Paragraph, cited: CitedFiles) -> list[Span]:
    found = []
    for marker in paragraph.markers:
        for text, name, ranges, malformed in marker.citations:
            if malformed:
                if text:
                    found.append(Span(text, name, None, None, IMPOSSIBLE_RANGE if ranges else MALFORMED))
                continue
            source = cited.find(name)
            for lines in ranges or (None,):
                fault = PAST_THE_END if source and lines and cited.ends_before(source, lines[1]) else None
                written = f"{name}:{lines[0]}-{lines[1]}" if lines and len(ranges) > 1 else text
                found.append(Span(written, name, source, lines, fault if source else MISSING_SOURCE))
    return found


def is_cited(of_paragraph: list[Span]) -> bool:
    """As in llmwiki, a citation with an impossible range cites nothing."""
    return any(span.fault != IMPOSSIBLE_RANGE for span in of_paragraph)
