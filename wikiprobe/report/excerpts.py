"""A file as numbered rows, with some stretches of it highlighted."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.text.passages import cut_into_spans

_LONGEST_ROW = 1500  # characters; a transcript may be one line
_CONTEXT, _MOST_ROWS = 4, 2000  # rows
_SHORTEST_MATCH, _LEAST_SHARE = 4, 0.6


class Span(NamedTuple):
    start: int
    end: int
    style: str = ""


class Row(NamedTuple):
    line: int
    start: int
    end: int
    style: str
    parts: list[tuple[str, str]]  # Each is a text with its styles.
    follows_a_gap: bool
    precedes_a_gap: bool = False  # Only the last row has this.


class Excerpt:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.spans: list[Span] = []

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def line(self, number: int) -> Span:
        number = max(1, min(number, len(self._starts) - 1))
        return Span(self._starts[number - 1], self._starts[number] - 1)

    def passage(self, line: int, wording: str) -> Span | None:
        """Find a sentence that starts on this line. It was read without its markup, so the file may differ a little."""
        start, end, _ = self.line(line)
        window = self.text[start : end + 2 * len(wording)]
        if (at := window.find(wording)) < 0:
            longest = SequenceMatcher(None, window, wording, autojunk=False).find_longest_match()
            skipped = max(0, longest.a - 4 * longest.b)
            start, window = start + skipped, window[skipped : longest.a + 4 * (len(wording) - longest.b)]
            blocks = SequenceMatcher(None, window, wording, autojunk=False).get_matching_blocks()
            blocks = [block for block in blocks if block.size >= _SHORTEST_MATCH]
            if sum(block.size for block in blocks) < _LEAST_SHARE * len(wording):
                return None
            return Span(start + max(0, blocks[0].a - blocks[0].b), start + blocks[-1].a + blocks[-1].size)
        return Span(start + at, start + at + len(wording))

    def highlight(self, wording: str, within: Span, style: str) -> None:
        found = standing_alone(wording).finditer(self.text, within.start, within.end + 1)
        self.spans += [Span(*match.span(), style) for match in found]

    def rows(self, most: int, lines: Collection[int] = ()) -> list[Row]:
        """Give a file of at most so many characters whole, and of a longer one what is near its spans and `lines`.

        Frontmatter in which nothing is to be seen is left out.
        """
        pieces = list(self._pieces())
        kept = set(range(len(pieces)))
        fields = {number for number in kept if pieces[number][1] < len(self.document.head)}
        wanted = [n for n, (line, start, end) in enumerate(pieces) if line in lines or self._spans_in(start, end)]
        if fields.isdisjoint(wanted) and self.document.body.strip():
            kept -= fields
        if len(self.text) > most:
            near = range(-_CONTEXT, _CONTEXT + 1)
            kept &= {number + step for number in wanted or [min(kept) + _CONTEXT] for step in near}
        rows = [self._row(*pieces[n], n > 0 and n - 1 not in kept) for n in sorted(kept)[:_MOST_ROWS]]
        return rows[:-1] + [last._replace(precedes_a_gap=bool(self.text[last.end :].strip())) for last in rows[-1:]]

    def _pieces(self) -> Iterator[tuple[int, int, int]]:
        for number, (start, line) in enumerate(zip(self._starts, self.text.removesuffix("\n").split("\n")), 1):
            for first, last in list(cut_into_spans(line, _LONGEST_ROW)) or [(0, 0)]:
                yield number, start + first, start + last

    def _spans_in(self, start: int, end: int) -> Sequence[Span]:
        return [span for span in self.spans if span.start < end and start < span.end]

    def _row(self, line: int, start: int, end: int, follows_a_gap: bool) -> Row:
        spans = self._spans_in(start, end)
        cuts = sorted({start, end, *(at for span in spans for at in span[:2] if start < at < end)})
        parts = [
            (self.text[first:last], " ".join(sorted({span.style for span in spans if span.start <= first < span.end})))
            for first, last in zip(cuts, cuts[1:])
        ]
        style = "field" if start < len(self.document.head) else "heading" * self.text.startswith("#", start)
        return Row(line, start, end, style, parts, follows_a_gap)


def standing_alone(wording: str) -> re.Pattern[str]:
    """Match these words with any spacing and emphasis between them, but `15` neither in `150` nor in `2.15`."""
    return re.compile(r"(?<!\d)(?<!\d[.,])" + r"[\s*_]*".join(map(re.escape, wording.split())) + r"(?![.,]?\d)")
