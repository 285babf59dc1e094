"""How well each page is, as a snapshot stores it: compare names the pages that got worse by this."""

from __future__ import annotations

from typing import Any, NamedTuple

from wikiprobe.framework.probe import Results
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import prose_spans
from wikiprobe.probes import claim, lint
from wikiprobe.probes.claim.doubts import doubts_by_page
from wikiprobe.probes.lint.registry import DAMAGE

Lines = list[tuple[int, str]]


class Condition(NamedTuple):
    size: int  # in characters, of the body without its Related and Mentions sections, and without spaces
    damage: Lines | None  # by rule. None where that is not known
    doubts: Lines | None  # by what its notes do not hold


def page_conditions(results: Results) -> list[Condition]:
    """List the conditions in the order of the vault's pages."""
    linted, claims = results.of(lint.PROBE), results.of(claim.PROBE)
    damage: dict[str, Lines] = {page.path: [] for page in results.vault.pages} if linted else {}
    for finding in linted.findings if linted else ():
        if finding.rule in DAMAGE and finding.file in damage:
            damage[finding.file].append((finding.line, finding.rule))
    doubts: dict[str, Lines] = {}
    if claims:
        doubts = {page.file: [] for page in claims.pages if not page.unread_origins}
        for file, places in doubts_by_page(claims).items():
            if file in doubts:
                doubts[file] = [(place.line or 1, place.text or "") for place in places]
    return [Condition(_size(page), damage.get(page.path), doubts.get(page.path)) for page in results.vault.pages]


def _size(page: Document) -> int:
    return sum(len("".join(page.body[start:end].split())) for start, end in prose_spans(page))


def read_conditions(rows: Any, pages: int) -> list[Condition] | None:
    """A report of 0.1.0 has none. Raises ValueError if they are not as page_conditions wrote them."""
    if rows is None:
        return None
    try:
        conditions = [Condition(size, _lines(damage), _lines(doubts)) for size, damage, doubts in rows]
    except TypeError as error:
        raise ValueError from error
    if len(conditions) != pages or not all(isinstance(one.size, int) for one in conditions):
        raise ValueError
    return conditions


def _lines(rows: Any) -> Lines | None:
    if rows is not None and not all(isinstance(line, int) and isinstance(text, str) for line, text in rows):
        raise ValueError
    return None if rows is None else [(line, text) for line, text in rows]
