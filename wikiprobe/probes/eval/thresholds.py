"""llmwiki's `thresholds.yaml`: the bounds that a run must keep."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.parse.frontmatter.recovery import InvalidYaml
from wikiprobe.parse.typed_yaml import is_number, plain_value, typed_pairs
from wikiprobe.probes.eval.citations import UTILIZATION
from wikiprobe.probes.eval.health import Health
from wikiprobe.probes.eval.support import Support
from wikiprobe.text.phrases import shorten

THRESHOLDS_FILE = ".llmwiki/eval/thresholds.yaml"
_NEEDS_A_JUDGE = "needs --suite full"


class Threshold(NamedTuple):
    metric: str  # in eval's JSON
    top: float  # of its scale; a count has none, and its threshold is a maximum


KEYS = {
    "health_score": Threshold("health_score", 100),
    "citation_coverage_percent": Threshold("citation_coverage_percent", 100),
    "citation_precision_percent": Threshold("citation_precision_percent", 100),
    "claim_level_citation_rate": Threshold("claim_level_citation_rate", 1),
    "source_utilization_rate": Threshold("source_utilization_rate", 1),
    "source_warnings_max": Threshold("source_warnings", math.inf),
    "citation_support_mean": Threshold("citation_support_mean", 2),
    "citation_judge_error_max": Threshold("citation_judge_errors", math.inf),
}


class ThresholdCheck(NamedTuple):
    bounds: dict[str, float]
    violations: dict[str, str]  # key -> what is wrong
    not_evaluated: dict[str, str]  # key -> why

    @property
    def skipped(self) -> list[str]:
        return [f"the threshold {key} was not evaluated: {why}" for key, why in self.not_evaluated.items()]

    def hangs_on(self, unchecked: Sequence[Unchecked]) -> list[str]:
        """Say what keeps these thresholds from passing. One file serves both suites, so the fast one may skip some."""
        has_evaluated = len(self.not_evaluated) < len(self.bounds)
        skipped = zip(self.skipped, self.not_evaluated.values())
        least = {KEYS[key].metric: bound for key, bound in self.bounds.items() if key not in self.not_evaluated}
        return [
            *(message for message, why in skipped if why != _NEEDS_A_JUDGE or not has_evaluated),
            *(one.what for one in unchecked if any(one.may_be_under(*pair) for pair in least.items())),
        ]


def parse_thresholds(text: str, name: str) -> dict[str, float]:
    try:
        pairs = typed_pairs(text.replace("\u00a0", " "))  # as pasted from a web page
    except InvalidYaml as error:
        raise CannotMeasure(f"{name}: {error}; write lines such as `health_score: 85`") from None
    bounds: dict[str, float] = {}
    for key, written in pairs:
        if key not in KEYS:
            raise CannotMeasure(f"{name}: no threshold is called {shorten(key, 60)}; there are {', '.join(KEYS)}")
        if key in bounds:
            raise CannotMeasure(f"{name}: {key} is there twice; keep one")
        bound = plain_value(written.strip()) if isinstance(written, str) else written
        if not is_number(bound):
            shown = "empty" if bound is None else shorten(str(written), 60)
            raise CannotMeasure(f"{name}: {key} is {shown}, and must be a plain number")
        bounds[key] = bound
    return bounds


def scale_warnings(bounds: dict[str, float]) -> list[str]:
    """Warn of bounds that seem to be meant for another scale: 80 for a rate, or 0.8 for a percentage."""
    return [
        f"the threshold {key} is {bound:g}, but its scale runs from 0 to {top:g}"
        for key, bound in bounds.items()
        if bound > (top := KEYS[key].top) or (top == 100 and 0 < bound <= 1)
    ]


def check_thresholds(bounds: dict[str, float], health: Health, support: Support | None) -> ThresholdCheck:
    """Equality passes. A figure that is n/a fails, except where llmwiki skips it."""
    citations = health.citations
    figures = {
        "health_score": health.health_score,
        **citations.figures,
        "source_warnings": citations.source_warnings,
        "citation_support_mean": support.mean if support else None,
        "citation_judge_errors": support.errors if support else None,
    }
    outcome = ThresholdCheck(bounds, {}, {})
    for key, bound in bounds.items():
        metric, top = KEYS[key]
        value, ratio = figures[metric], citations.ratios.get(metric)
        if value is None:
            if ratio is None:
                outcome.not_evaluated[key] = "no claim–span pair to judge" if support else _NEEDS_A_JUDGE
            elif metric == UTILIZATION and not ratio.whole:
                outcome.not_evaluated[key] = str(ratio.why_not)
            else:
                outcome.violations[key] = f"{metric} is n/a ({ratio.why_not}), and must be at least {bound:g}"
        elif top == math.inf and value > bound:
            outcome.violations[key] = f"{metric} is {value:g}, above the {key} of {bound:g}"
        elif top != math.inf and (_as_llmwiki_rounds(value) if top == 1 else value) < bound:
            outcome.violations[key] = f"{metric} is {value:g}, below the minimum of {bound:g}"
    return outcome


def _as_llmwiki_rounds(rate: float) -> float:
    """Two in three meets 0.667, as it does there. But only all meets 1."""
    return max(rate, min(math.floor(1000 * rate + 0.5) / 1000, 0.999))
