"""One text against its sources."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wikiprobe.probes.claim.wording import WordedText, check_wording
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Meaning, Specific, Status
from wikiprobe.text.specifics.source import Source

DEFAULT_THRESHOLD = 85.0  # chosen on WiCE's tuning half; see benchmarks/labelled_sets.py


class Claim(NamedTuple):
    """A specific, or a sentence that a judge read."""

    text: str
    kind: str
    line: int
    reason: str = ""  # why it is not verified, where there is more to say than that the source lacks it
    evidence: str = ""

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value != ""}


@dataclass(frozen=True)
class Checked:
    verified: list[Claim]
    unverified: list[Claim]
    unchecked: list[Claim]  # in another language than the source, or not judged; in no score
    by_judge: bool = False
    wording: WordedText | None = None  # None if it was not compared

    @property
    def total(self) -> int:
        return len(self.verified) + len(self.unverified)

    @property
    def score(self) -> float | None:
        return score_of(len(self.verified), self.total)

    def least_wording(self, threshold: float) -> float:
        """A faithful paraphrase keeps far fewer of the source's words than of its names and figures. No threshold
        lets filler pass.
        """
        return (threshold if self.total else max(threshold, DEFAULT_THRESHOLD)) / 2

    def passes(self, threshold: float) -> bool | None:
        """Return None where the outcome hangs on claims that the judge failed on."""
        if self.wording:
            has_its_words = self.wording.score >= self.least_wording(threshold) and self.wording.backed >= threshold
            return has_its_words and (self.score is None or self.score >= threshold)
        open_claims = len(self.unchecked) if self.by_judge else 0
        total = self.total + open_claims
        if not total or 100 * (len(self.verified) + open_claims) < threshold * total:
            return False
        return True if self.total and 100 * len(self.verified) >= threshold * total else None

    def to_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "specifics": self.total,
            **({"wording": self.wording.score, "backed_sentences": self.wording.backed} if self.wording else {}),
            "verified": [claim.to_json() for claim in self.verified],
            "unverified": [claim.to_json() for claim in self.unverified],
            "unchecked": [claim.to_json() for claim in self.unchecked],
        }


def score_of(verified: int, total: int) -> float | None:
    return 100 * verified / total if total else None


def check_text(text: str, sources: Sequence[str]) -> Checked:
    return replace(check_specifics(text, sources), wording=check_wording(text, sources))


def check_specifics(text: str, sources: Sequence[str]) -> Checked:
    return look_up_specifics(find_specifics(text), sources)


def look_up_specifics(specifics: Sequence[Specific], sources: Sequence[str]) -> Checked:
    answers = [Source(source).look_up(specific.meaning for specific in specifics) for source in sources]
    return sort_specifics(specifics, best_answers(specifics, answers))


def best_answers(specifics: Sequence[Specific], answers: Sequence[Mapping[Meaning, Status]]) -> list[Status]:
    """Give for each specific the highest answer of any source. Without a source there are no answers."""
    meanings = [specific.meaning for specific in specifics]
    return list(map(max, zip(*[map(answer.__getitem__, meanings) for answer in answers])))


def sort_specifics(specifics: Iterable[Specific], statuses: Iterable[Status]) -> Checked:
    checked = Checked([], [], [])
    lists = {Status.HELD: checked.verified, Status.MISSING: checked.unverified, Status.ORDINARY: []}
    for (text, kind, line, _), status in zip(specifics, statuses):
        lists.get(status, checked.unchecked).append(Claim(text, kind, line))
    return checked
