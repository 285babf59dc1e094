"""What a page says that its notes do not, and which of that is worth its owner's time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE
from wikiprobe.probes.claim.text import Claim
from wikiprobe.probes.claim.vault import PageClaims, VaultClaims
from wikiprobe.text.phrases import count
from wikiprobe.text.specifics.model import DATE, NUMBER
from wikiprobe.vault.model import Vault

CHECK = ActionKind(
    "check-page", "Check pages against their notes", "{0} with quotes or numbers that the notes lack", "page", "doubt",
    "Verify each; then correct it, or add its source to the page.", rank=50, needs_notes=True,
)  # fmt: skip
DOUBTFUL = (ABSENT, ALTERED, ELSEWHERE)
_DIGITS = re.compile(r"\d[\d.,]*\d")
_BARE_NUMBER = re.compile(r"[\d.,-]+")
_DATE_OF_UPKEEP = re.compile(r"20\d\d-\d\d-\d\d")
# An example, a footnote's name, and a formula.
_NO_STATEMENT = re.compile(r"(?i:e\.g\.|for example|such as|例如|например)[^.;。)]*|\[\^[^\]]*\]|\$[^\s$\d][^$]*\$")


def doubts_by_page(
    result: VaultClaims, counts: Callable[[PageClaims, Claim], bool] = lambda page, claim: True
) -> dict[str, list[Location]]:
    """Quotes that are not verbatim, and the unverified specifics that count, each once."""
    doubts: dict[str, dict[str, Location]] = {}
    partly_read = {page.file for page in result.pages if page.unread_origins}
    for quote in result.quotes:
        if quote.verdict in DOUBTFUL and not (quote.verdict == ELSEWHERE and quote.file in partly_read):
            doubts.setdefault(quote.file, {})[f"line {quote.line}"] = Location(quote.file, quote.line, quote.text)
    for page in result.pages:
        for claim in page.checked.unverified:
            if not page.unread_origins and counts(page, claim):
                doubts.setdefault(page.file, {}).setdefault(claim.text, Location(page.file, claim.line, claim.text))
    return {file: list(places.values()) for file, places in doubts.items()}


def check_actions(result: VaultClaims, results: Results) -> Iterator[Action]:
    """One bare number alone is as often a version or a year that everyone knows as it is the page's slip."""
    origins = {page.file: page.origins for page in result.pages}
    misquoting = {quote.file for quote in result.quotes if quote.verdict in DOUBTFUL}
    for file, found in doubts_by_page(result, partial(_is_a_new_figure, results.vault)).items():
        is_bare = all(_BARE_NUMBER.fullmatch(doubt.text or "") for doubt in found)
        if file not in misquoting and is_bare and len({doubt.line for doubt in found}) < 2:
            continue
        if doubts := [doubt for doubt in found if not results.accepted.covers(CHECK.id, file, doubt.text or "")]:
            nouns = ("quote or number", "quotes or numbers") if file in misquoting else ("number", "numbers")
            effect = f"{count(len(doubts), *nouns)} not in its notes"
            yield Action(CHECK, f"Check {file}", len(doubts), effect, doubts, {"page": file, "origins": origins[file]})


def _is_a_new_figure(vault: Vault, page: PageClaims, claim: Claim) -> bool:
    """A name that the notes lack is most often a term of the trade, and a single digit a count of the page's own. A
    number that a note has with another unit, or with none, is most often the same figure.
    """
    digits = _DIGITS.search(claim.text)
    if claim.kind not in (NUMBER, DATE) or not digits or _DATE_OF_UPKEEP.search(claim.text):
        return False
    if digits[0] not in _NO_STATEMENT.sub("", vault.page_at[page.file].text_of_line(claim.line)[:10_000]):
        return False
    notes = filter(None, map(vault.notes.read, page.origins))
    spelt = re.compile(rf"(?<![\d.,]){re.sub('[.,]', '[.,]', digits[0])}(?!\d)")
    return not any(spelt.search(note.body) for note in notes)
