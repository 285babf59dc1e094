"""How bad the figures of a vault could be, if all that was not checked were wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from wikiprobe.framework.unchecked import Unchecked, with_unread_sources
from wikiprobe.parse.document import Document
from wikiprobe.probes.claim.doubts import DOUBTFUL
from wikiprobe.probes.claim.pages import entity_labels, page_specifics, page_text
from wikiprobe.probes.claim.quotes import UNCHECKED, VERBATIM
from wikiprobe.probes.claim.sentences import rank_sentences
from wikiprobe.probes.claim.stakes import STAKES
from wikiprobe.probes.claim.text import Checked, Claim
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.probes.lint.damage_rules import wrapping_fence
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.model import Vault

_OF_THE_TEXT = ("score", "source_page_score", "sentences_by_stake", "quotes", "judge")


def unchecked_claims(result: VaultClaims, vault: Vault) -> Iterator[Unchecked]:
    documents = (*vault.pages, *vault.source_pages)
    if fenced := [one.path for one in documents if one.open_fence is not None or wrapping_fence(one) is not None]:
        yield Unchecked(f"a code fence hides the text of {count(len(fenced), 'page')}: {some(fenced, 5)}", _OF_THE_TEXT)
    if result.judged:
        yield from unjudged_claims("judge.score", list(result.judged.pages.values()))

    checked = {page.file: page for page in (*result.pages, *result.source_pages)}
    unread = {page.path: _nothing_verified(vault, page) for page in documents if page.path not in checked}
    partly = {path: checked[path].checked for path in result.partly_read}
    if paths := sorted({*unread, *partly}):
        open_pages = [(path in vault.page_at, one) for path, one in {**unread, **partly}.items()]
        bounds = {
            "score": _score_bounds(result.verified, result.specifics, [one for is_page, one in open_pages if is_page]),
            "source_page_score": _score_bounds(*result.of_source_pages, [one for page, one in open_pages if not page]),
            **_sentence_bounds(result, vault, unread),
            **_quote_bounds(result, set(paths)),
        }
        yield Unchecked(with_unread_sources(vault, paths), ["judge.score"], bounds)


def unjudged_claims(key: str, texts: list[Checked]) -> Iterator[Unchecked]:
    """`key` is that of the score which a judge gave to these texts together."""
    if unjudged := sum(len(text.unchecked) for text in texts if text.by_judge):
        verified, total = sum(len(text.verified) for text in texts), sum(text.total for text in texts) + unjudged
        bounds = 100 * verified / total, 100 * (verified + unjudged) / total
        yield Unchecked(f"{count(unjudged, 'claim')} could not be judged", (), {key: bounds})


def _nothing_verified(vault: Vault, page: Document) -> Checked:
    specifics = page_specifics(page, entity_labels(vault, page))
    return Checked([], [Claim(one.text, one.kind, one.line) for one in specifics], [])


def _score_bounds(verified: int, total: int, open_pages: list[Checked]) -> tuple[float, float]:
    """A name on such a page may be a translation, but it may as well come from the source that was not read."""
    still_open = sum(len(page.unverified) + len(page.unchecked) for page in open_pages)
    found = sum(len(page.verified) for page in open_pages)
    whole = max(total + found + still_open, 1)
    return 100 * (verified + found) / whole, 100 * (verified + found + still_open) / whole


def _sentence_bounds(result: VaultClaims, vault: Vault, unread: dict[str, Checked]) -> dict[str, tuple[float, float]]:
    """A source that is read can only lower what is at stake in a sentence, so each counts for the lower stakes too."""
    pages = [
        page_text(page, [], unread[page.path].unverified)
        for page in (*vault.pages, *vault.source_pages)
        if page.path in unread
    ]
    sentences = rank_sentences(pages, str).listed
    sentences += [one for one in result.sentences.listed if one.file in result.partly_read]
    stakes = Counter(one.stake for one in sentences)
    return {
        f"sentences_by_stake.{stake}": (result.by_stake[stake], result.by_stake[stake] + still_open)
        for stake, still_open in zip(STAKES, accumulate(stakes[stake] for stake in STAKES))
    }


def _quote_bounds(result: VaultClaims, paths: set[str]) -> dict[str, tuple[float, float]]:
    still_open = sum(quote.verdict == UNCHECKED and quote.file in paths for quote in result.quotes)
    counts = result.quote_counts
    return {f"quotes.{verdict}": (counts[verdict], counts[verdict] + still_open) for verdict in (VERBATIM, *DOUBTFUL)}
