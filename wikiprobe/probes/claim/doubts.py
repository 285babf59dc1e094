"""What a page says that its notes do not, and which of that is worth its owner's time."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE
from wikiprobe.probes.claim.sentences import Unsupported
from wikiprobe.probes.claim.stakes import FIGURE, LESSER, NAMED, WORDING
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.text.phrases import count, joined
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import DATE, NUMBER, Quantity

CHECK = ActionKind(
    "check-page", "Check pages against their notes", "{0} with quotes or figures that the notes lack", "page", "doubt",
    "Verify each; then correct it, or add its source to the page.", rank=50, needs_notes=True,
)  # fmt: skip
DOUBTFUL = (ABSENT, ALTERED, ELSEWHERE)
_NEXT_TO_NOTHING = 0.15


def doubts_by_page(
    result: VaultClaims, stakes: Collection[str] = (FIGURE, NAMED, WORDING, LESSER)
) -> dict[str, list[Location]]:
    """Sentences with so much at stake, worst first, and quotes that are not verbatim."""
    doubts: dict[str, list[Location]] = {}
    for one in result.unsupported:
        if one.stake in stakes:
            lacking, sentence = (one.missing[0], one.text) if one.lacking else (one.text, None)
            doubts.setdefault(one.file, []).append(Location(one.file, one.line, lacking, sentence=sentence))
    for quote in result.quotes:
        if quote.verdict in DOUBTFUL and not (quote.verdict == ELSEWHERE and quote.file in result.partly_read):
            doubts.setdefault(quote.file, []).append(Location(quote.file, quote.line, quote.text))
    return doubts


def check_actions(result: VaultClaims, results: Results) -> Iterator[Action]:
    origins = {page.file: page.origins for page in (*result.pages, *result.source_pages)}
    figures = {one.file: one for one in result.unsupported if one.stake == FIGURE}
    for file, found in doubts_by_page(result, [FIGURE]).items():
        if len(found) == 1 and file in figures and _may_be_retold(figures[file]):
            continue
        if doubts := [doubt for doubt in found if not results.accepted.covers(CHECK.id, file, doubt.text or "")]:
            sentences = sum(bool(doubt.sentence) for doubt in doubts)
            counts = {"sentence": sentences, "quote": len(doubts) - sentences}
            effect = f"{joined([count(number, noun) for noun, number in counts.items() if number])} not in its notes"
            yield Action(CHECK, f"Check {file}", len(doubts), effect, doubts, {"page": file, "origins": origins[file]})


def _may_be_retold(one: Unsupported) -> bool:
    """A page's only doubt is most often what the note says in other words, as `24 hours` for `a day`. Not so if the
    note has next to nothing of the sentence, or another figure in that unit.
    """
    if len(one.lacking) > 1 or (one.support is not None and one.support < _NEXT_TO_NOTHING):
        return False
    return _units(one.missing[0]).isdisjoint(_units(one.passage or ""))


def _units(text: str) -> set[str]:
    found = [specific for specific in find_specifics(text) if specific.kind in (NUMBER, DATE)]
    return {one.meaning.unit or one.kind if isinstance(one.meaning, Quantity) else one.kind for one in found}
