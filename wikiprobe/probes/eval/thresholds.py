"""llmwiki's `thresholds.yaml`: the bounds that a run must keep."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.frontmatter.typed import is_number, plain_value, typed_pairs

THRESHOLDS_FILE = ".llmwiki/eval/thresholds.yaml"


class Key(NamedTuple):
    metric: str  # in eval's JSON
    top: float  # of its scale; a count has none, and its threshold is a maximum


KEYS = {
    "health_score": Key("health_score", 100),
    "citation_coverage_percent": Key("citation_coverage_percent", 100),
    "citation_precision_percent": Key("citation_precision_percent", 100),
    "claim_level_citation_rate": Key("claim_level_citation_rate", 1),
    "source_utilization_rate": Key("source_utilization_rate", 1),
    "source_warnings_max": Key("source_warnings", math.inf),
    "citation_support_mean": Key("citation_support_mean", 2),
    "citation_judge_error_max": Key("citation_judge_errors", math.inf),
}


class Outcome(NamedTuple):
    bounds: dict[str, float]
    violations: dict[str, str]  # key -> what is wrong
    not_evaluated: dict[str, str]  # key -> why


def parse_thresholds(text: str, name: str) -> dict[str, float]:
    from wikiprobe.vault.frontmatter.yaml_text import InvalidYaml  # slow to import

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


def doubts(bounds: dict[str, float]) -> list[str]:
    """The bounds that seem to be meant for another scale: 80 for a rate, or 0.8 for a percentage."""
    return [
        f"the threshold {key} is {bound:g}, but its scale runs from 0 to {top:g}"
        for key, bound in bounds.items()
        if bound > (top := KEYS[key].top) or (top == 100 and 0 < bound <= 1)
    ]


def check_thresholds(bounds: dict[str, float], report: Mapping[str, Any]) -> Outcome:
    """Equality passes. A figure that is n/a fails, except where llmwiki skips it."""
    outcome = Outcome(bounds, {}, {})
    for key, bound in bounds.items():
        metric, top = KEYS[key]
        value, ratio = report[metric], report["ratios"].get(metric)
        if value is None and ratio is None:
            fast = report["suite"] == "fast"
            outcome.not_evaluated[key] = "needs --suite full" if fast else "no claim–span pair to judge"
        elif value is None and metric == "source_utilization_rate" and not ratio["whole"]:
            outcome.not_evaluated[key] = ratio["why_not"]
        elif value is None:
            outcome.violations[key] = f"{metric} is n/a ({ratio['why_not']}), and must be at least {bound:g}"
        elif top == math.inf and value > bound:
            outcome.violations[key] = f"{metric} is {value:g}, above the {key} of {bound:g}"
        elif top != math.inf and (_as_llmwiki_rounds(value) if top == 1 else value) < bound:
            outcome.violations[key] = f"{metric} is {value:g}, below the minimum of {bound:g}"
    return outcome


def _as_llmwiki_rounds(rate: float) -> float:
    """Two in three meets 0.667, as it does there. But only all meets 1."""
    return max(rate, min(math.floor(1000 * rate + 0.5) / 1000, 0.999))
