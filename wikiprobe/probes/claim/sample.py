"""A judge's score for a seeded sample of a vault's pages."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from wikiprobe.models.cache import cache_key
from wikiprobe.parse.statements import statements
from wikiprobe.probes.claim.judged import as_checked
from wikiprobe.probes.claim.pages import readable_origins
from wikiprobe.probes.claim.text import Checked, score_of
from wikiprobe.review.items import CLAIM, Item, items_of, review_of
from wikiprobe.review.outcome import Outcome
from wikiprobe.review.texts import Texts, text_of_note
from wikiprobe.stats import wilson
from wikiprobe.text.passages import as_sentences
from wikiprobe.vault.model import Vault


@dataclass(frozen=True)
class JudgedSample:
    pages: dict[str, Checked]  # worst first

    @property
    def verified(self) -> int:
        return sum(len(page.verified) for page in self.pages.values())

    @property
    def claims(self) -> int:
        return sum(page.total for page in self.pages.values())

    @property
    def not_judged(self) -> int:
        return sum(len(page.unchecked) for page in self.pages.values())

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, for as many independent claims as the pages are worth: one page's claims tend to fall alike."""
        pages = [page for page in self.pages.values() if page.total]
        if len(pages) < 2:
            return None
        share = self.verified / self.claims
        spread = sum((len(page.verified) - share * page.total) ** 2 for page in pages)
        variance = spread * len(pages) / (len(pages) - 1) / self.claims**2
        worth = min(self.claims, max(1, round(share * (1 - share) / variance))) if variance else len(pages)
        return wilson(share * worth, worth)

    def to_json(self) -> dict[str, Any]:
        return {
            "score": score_of(self.verified, self.claims),
            "interval": [100 * bound for bound in self.interval] if self.interval else None,
            "claims": self.claims,
            "verified_claims": self.verified,
            "not_judged": self.not_judged,
            "pages": [{"file": path, **page.to_json()} for path, page in self.pages.items()],
        }


class SampleToJudge:
    def __init__(self, vault: Vault, size: int, seed: int, most_sentences: int | None) -> None:
        origins = {path: notes for path, notes in readable_origins(vault, vault.page_at).items() if notes}
        self._items: dict[str, list[Item]] = {}
        for path in sorted(random.Random(seed).sample(sorted(origins), min(size, len(origins)))):
            page = vault.page_at[path]
            items = list(items_of(CLAIM, page, as_sentences(path, statements(page)), origins[path]))
            # The draw goes by the wording, so that mending one sentence leaves the other answers standing.
            drawn = set(sorted(items, key=lambda item: cache_key(seed, item.id))[:most_sentences])
            self._items[path] = [item for item in items if item in drawn]
        self.review = review_of(list(chain(*self._items.values())), Texts(partial(text_of_note, vault)))

    @property
    def is_empty(self) -> bool:
        return not any(self._items.values())

    def measure(self, outcome: Outcome) -> JudgedSample:
        judged = {path: as_checked(items, outcome) for path, items in self._items.items()}
        return JudgedSample(dict(sorted(judged.items(), key=lambda item: (item[1].score is None, item[1].score))))
