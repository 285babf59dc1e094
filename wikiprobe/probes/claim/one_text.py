"""The outcome for one generated text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wikiprobe.probes.claim.sentences import Stated, Unsupported, rank_sentences
from wikiprobe.probes.claim.text import Checked


@dataclass(frozen=True)
class TextClaims:
    checked: Checked
    threshold: float
    sentences: list[Unsupported]

    @property
    def passed(self) -> bool:
        return self.checked.passes(self.threshold) is True

    def to_json(self) -> dict[str, Any]:
        return {
            "mode": "text",
            "passed": self.passed,
            "threshold": self.threshold,
            "wording": self.checked.wording,
            **self.checked.to_json(),
            "sentences": [sentence.to_json() for sentence in self.sentences],
        }


def text_claims(name: str, text: str, sources: Mapping[str, str], checked: Checked, threshold: float) -> TextClaims:
    """A judge's claims are sentences already."""
    pages = [] if checked.by_judge else [Stated(name, text, list(sources), checked.unverified)]
    return TextClaims(checked, threshold, rank_sentences(pages, sources.__getitem__).listed)
