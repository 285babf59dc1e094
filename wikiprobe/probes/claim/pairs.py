"""Texts with their sources and, to test the check itself, a label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, parse_json
from wikiprobe.models.cache import cache_key
from wikiprobe.parse.statements import statements_of_text
from wikiprobe.probes.claim.judged import as_checked, items_of_text
from wikiprobe.probes.claim.text import DEFAULT_THRESHOLD, Checked, check_text
from wikiprobe.progress import progress
from wikiprobe.review.items import review_of
from wikiprobe.review.outcome import Outcome
from wikiprobe.review.texts import Texts
from wikiprobe.stats import newcombe, share
from wikiprobe.text.names import nfc


class LabelledText(NamedTuple):
    line: int
    source: str
    text: str
    label: bool | None


class PairVerdict(NamedTuple):
    line: int
    label: bool | None
    passed: bool | None  # None if the judge failed
    checked: Checked


@dataclass(frozen=True)
class PairClaims:
    outcomes: list[PairVerdict]
    threshold: float

    def right(self, label: bool) -> tuple[int, int]:
        """Count the decided pairs with this label that came out so, and all of them."""
        passed = [outcome.passed for outcome in self.outcomes if outcome.label is label and outcome.passed is not None]
        return passed.count(label), len(passed)

    @property
    def not_judged(self) -> int:
        return sum(outcome.passed is None for outcome in self.outcomes)

    @property
    def balanced_accuracy(self) -> float | None:
        supported, unsupported = share(*self.right(True)), share(*self.right(False))
        return None if supported is None or unsupported is None else (supported + unsupported) / 2

    @property
    def interval(self) -> tuple[float, float] | None:
        """Balanced accuracy is (1 + the difference between the two labels' pass rates) / 2."""
        failed, unsupported = self.right(False)
        difference = newcombe(*self.right(True), unsupported - failed, unsupported)
        return ((1 + difference[0]) / 2, (1 + difference[1]) / 2) if difference else None

    def to_json(self) -> dict[str, Any]:
        return {
            "mode": "pairs",
            "threshold": self.threshold,
            "balanced_accuracy": self.balanced_accuracy,
            "interval": self.interval,
            "supported": dict(zip(("passed", "total"), self.right(True))),
            "unsupported": dict(zip(("failed", "total"), self.right(False))),
            "not_judged": self.not_judged,
            "pairs": [
                {"line": line, "label": label, "passed": passed, **checked.to_json()}
                for line, label, passed, checked in self.outcomes
            ],
        }


def measure_pairs(pairs: Sequence[LabelledText], threshold: float = DEFAULT_THRESHOLD) -> PairClaims:
    checked = [check_text(statements_of_text(pair.text), [pair.source]) for pair in progress(pairs, "checking pairs")]
    return _pair_claims(pairs, checked, threshold)


class PairsToJudge:
    """Names and order come from hashes of the texts, so that the order of a file cannot give its labels away."""

    def __init__(self, pairs: Sequence[LabelledText]) -> None:
        self._pairs = pairs
        names = {pair.source: f"source-{_in_letters(pair.source)}" for pair in pairs}
        self._items = [
            items_of_text(f"text-{_in_letters(pair.source, pair.text)}", pair.text, [names[pair.source]])
            for pair in pairs
        ]
        in_order = sorted(chain.from_iterable(self._items), key=lambda item: (item.notes, item.file))
        self.review = review_of(in_order, Texts({name: source for source, name in names.items()}.__getitem__))

    def measure(self, outcome: Outcome, threshold: float = DEFAULT_THRESHOLD) -> PairClaims:
        return _pair_claims(self._pairs, [as_checked(items, outcome) for items in self._items], threshold)


def _in_letters(*texts: str) -> str:
    """Digits in the name of a source could pass for one of its figures."""
    return cache_key(*texts)[:10].translate(str.maketrans("0123456789", "ghijklmnop"))


def _pair_claims(pairs: Sequence[LabelledText], checked: Sequence[Checked], threshold: float) -> PairClaims:
    outcomes = [PairVerdict(pair.line, pair.label, one.passes(threshold), one) for pair, one in zip(pairs, checked)]
    return PairClaims(outcomes, threshold)


def parse_pairs(text: str, name: str) -> list[LabelledText]:
    pairs = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                pairs.append(_pair(number, line))
            except ValueError as error:
                raise CannotMeasure(f"{name}, line {number}: {error}") from None
    if not pairs:
        raise CannotMeasure(f'{name}: no pairs; write one {{"source": …, "text": …, "label": true}} on each line')
    return pairs


def _pair(number: int, line: str) -> LabelledText:
    try:
        record = parse_json(line)
    except NotJson as error:
        raise ValueError(f"not JSON ({error.cause}); write one object on each line") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object; write one object on each line")
    for key in ("source", "text"):
        if not isinstance(record.get(key), str):
            raise ValueError(f'"{key}" is {"not a string" if key in record else "missing"}')
    label = record.get("label")
    if label not in (None, True, False):
        raise ValueError('"label" must be true (supported) or false, without quotes')
    source, text = (nfc(record[key].encode("utf-8", "replace").decode()) for key in ("source", "text"))
    return LabelledText(number, source, text, None if label is None else bool(label))
