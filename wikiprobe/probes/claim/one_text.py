"""The outcome for one generated text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wikiprobe.probes.claim.sentences import PageText, Unsupported, rank_sentences
from wikiprobe.probes.claim.text import Checked
from wikiprobe.text.languages import Language


@dataclass(frozen=True)
class TextClaims:
    checked: Checked
    threshold: float
    sentences: list[Unsupported]
    lacks_answers: bool = False  # A reader left some of the sheet out.

    @property
    def passed(self) -> bool:
        return self.checked.passes(self.threshold) is True and not self.lacks_answers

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
    page = PageText(name, Language.of(text), text, list(sources), checked.unverified)
    return TextClaims(checked, threshold, rank_sentences([page], sources.__getitem__).listed)
