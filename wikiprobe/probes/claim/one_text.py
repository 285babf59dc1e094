"""The outcome for one generated text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wikiprobe.probes.claim.sentences import Stated, Unsupported, rank_sentences, read_vocabulary
from wikiprobe.probes.claim.text import Checked
from wikiprobe.text.languages import tongue_of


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
            "wording": None,
            "backed_sentences": None,
            **self.checked.to_json(),
            "sentences": [sentence.to_json() for sentence in self.sentences],
        }


def text_claims(name: str, text: str, sources: Mapping[str, str], checked: Checked, threshold: float) -> TextClaims:
    """A judge's claims are sentences already."""
    if checked.by_judge:
        return TextClaims(checked, threshold, [])
    page, text_of = Stated(name, tongue_of(text), lambda: text, list(sources), checked.unverified), sources.__getitem__
    ranked = rank_sentences([page], read_vocabulary(sources, text_of, [text]), text_of)
    return TextClaims(checked, threshold, ranked.listed)
