"""A judge's score for a seeded sample of a vault's pages."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any

from wikiprobe.parse.statements import plain_statements
from wikiprobe.probes.claim.pages import readable_origins, text_of_note
from wikiprobe.probes.claim.text import Check, Checked, score_of
from wikiprobe.progress import progress
from wikiprobe.stats import wilson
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


def judge_sample(vault: Vault, judge: Check, size: int, seed: int) -> JudgedSample:
    origins = {path: notes for path, notes in readable_origins(vault, vault.page_at).items() if notes}
    judged = {}
    for path in progress(sorted(random.Random(seed).sample(sorted(origins), min(size, len(origins)))), "judging"):
        notes = [text_of_note(note) for origin in origins[path] if (note := vault.notes.read(origin))]
        judged[path] = judge(plain_statements(vault.page_at[path]), notes)
    return JudgedSample(dict(sorted(judged.items(), key=lambda item: (item[1].score is None, item[1].score))))
