"""The fidelity score and what it is made of. The arithmetic is exact, so a score that equals its target passes."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from wikiprobe.probes.fidelity.facts import Facts

ROUND_TRIP, DIRECT = "round-trip", "direct"
TARGETS = {
    "book": 0.85,
    "pdf": 0.85,
    "podcast": 0.75,
    "video": 0.60,
    "mindmap": 0.50,
    "flashcards": 0.40,
    "quiz": 0.40,
    "slides": 0.35,
    "app": 0.25,
    "infographic": 0.25,
}
_COVERAGE_WEIGHT = Fraction(3, 5)
_LEAST_MULTIPLIER, _MOST_MULTIPLIER = Fraction(85, 100), Fraction(115, 100)


class PageOutcome(NamedTuple):
    """What became of one original page."""

    file: str
    match: str | None  # the derived page, or the artifact
    ratio: float | None  # of their names
    kept: list[str]
    lost: list[str]

    @property
    def survived(self) -> bool:
        return self.match is not None and len(self.kept) >= len(self.lost)


@dataclass(frozen=True)
class Fidelity:
    mode: str
    pages: list[PageOutcome]
    derived_pages: int | None
    shared: int
    lost: dict[str, list[str]]  # concept -> the files that hold it; the most widely held first
    invented: dict[str, list[str]]
    facts: Facts | None
    target: float | None
    warnings: list[str]

    @property
    def survivors(self) -> int:
        return sum(page.survived for page in self.pages)

    @property
    def concepts(self) -> int:
        return self.shared + len(self.lost) + len(self.invented)

    @property
    def coverage(self) -> Fraction:
        return Fraction(self.survivors, len(self.pages))

    @property
    def jaccard(self) -> Fraction:
        return Fraction(self.shared, self.concepts)

    @property
    def structural(self) -> Fraction:
        return _COVERAGE_WEIGHT * self.coverage + (1 - _COVERAGE_WEIGHT) * self.jaccard

    @property
    def multiplier(self) -> Fraction:
        return self._multiplier(self.facts.share) if self.facts else Fraction(1)

    @property
    def extremes(self) -> tuple[float, float]:
        """Give the least and the most fidelity that any answers of a judge could give."""
        return float(self.structural * _LEAST_MULTIPLIER), min(float(self.structural * _MOST_MULTIPLIER), 1)

    @property
    def fidelity(self) -> Fraction:
        return min(self.structural * self.multiplier, Fraction(1))

    @property
    def passed(self) -> bool | None:
        return self._reaches_target(self.fidelity)

    @property
    def sample_decides(self) -> bool:
        """The sample decides unless another one could well give the other answer."""
        ends = [self.structural * self._multiplier(share) for share in self.facts.bounds] if self.facts else []
        return len(set(map(self._reaches_target, ends))) < 2

    def _multiplier(self, share: Fraction) -> Fraction:
        if not self.structural:
            return Fraction(1)
        return min(max(share / self.structural, _LEAST_MULTIPLIER), _MOST_MULTIPLIER)

    def _reaches_target(self, score: Fraction) -> bool | None:
        return None if self.target is None else score >= Fraction(str(self.target))

    def to_json(self) -> dict[str, Any]:
        return {
            "mode": self.mode,
            "fidelity": float(self.fidelity),
            "target": self.target,
            "passed": self.passed,
            "coverage": float(self.coverage),
            "jaccard": float(self.jaccard),
            "structural": float(self.structural),
            "multiplier": float(self.multiplier),
            "original_pages": len(self.pages),
            "derived_pages": self.derived_pages,
            "survivors": self.survivors,
            "concepts": {
                "all": self.concepts,
                "shared": self.shared,
                "lost": len(self.lost),
                "invented": len(self.invented),
            },
            "judge": self.facts.to_json() if self.facts else None,
            "pages": [{**page._asdict(), "survived": page.survived} for page in self.pages],
            "lost_concepts": [{"concept": name, "files": files} for name, files in self.lost.items()],
            "invented_concepts": [{"concept": name, "files": files} for name, files in self.invented.items()],
        }
