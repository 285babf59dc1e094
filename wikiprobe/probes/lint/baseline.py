"""Which findings an earlier run already had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, parse_json, value_at
from wikiprobe.output.migration import other_release, spelling_of
from wikiprobe.probes.lint.rule import Finding


class Known(NamedTuple):
    rule: str
    file: str
    subject: str
    line: int


class Baseline(NamedTuple):
    known: list[Known]
    spelling: Callable[[Any], Any]  # It spells a name as the release that saved the baseline did.
    other_release: str | None


class SinceBaseline(NamedTuple):
    is_new: list[bool]  # for each finding
    fixed: int  # findings of the baseline that are gone, among the rules that ran
    other_release: str | None


def parse_baseline(text: str, name: str) -> Baseline:
    """The findings in the JSON of a lint run, or of a report."""
    try:
        data = parse_json(text)
    except NotJson as error:
        raise CannotMeasure(f"{name}: {error}; write a baseline with lint --json FILE") from None
    listed = (
        value_at(data, "findings") if value_at(data, "probes") is None else value_at(data, "probes", "lint", "findings")
    )
    if not isinstance(listed, list):
        raise CannotMeasure(f"{name}: has no list of `findings`; write a baseline with lint --json FILE")
    known = [Known(*(value_at(finding, key) for key in Known._fields)) for finding in listed]
    for number, finding in enumerate(known, 1):
        for key, value in finding._asdict().items():
            if not isinstance(value, (int, float) if key == "line" else str):
                raise CannotMeasure(
                    f"{name}: finding {number} has no usable `{key}`; write a baseline with lint --json FILE"
                )
    return Baseline(known, spelling_of(data), other_release(data))


def compare(findings: Sequence[Finding], baseline: Baseline, ran: Container[str]) -> SinceBaseline:
    """By rule, file and subject, so lines may move. Of several alike, those still on their lines are the known ones."""
    placed = Counter(known for known in baseline.known if known.rule in ran)
    now = [Known(one.rule, baseline.spelling(one.file), baseline.spelling(one.subject), one.line) for one in findings]
    unmoved = [_take(placed, finding) for finding in now]
    anywhere = Counter(known._replace(line=0) for known in placed.elements())
    is_new = [not (same or _take(anywhere, finding._replace(line=0))) for finding, same in zip(now, unmoved)]
    return SinceBaseline(is_new, sum(anywhere.values()), baseline.other_release)


def _take(stock: Counter[Known], item: Known) -> bool:
    if not stock[item]:
        return False
    stock[item] -= 1
    return True
