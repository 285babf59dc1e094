"""Which findings an earlier run already had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, parse_json, value_at
from wikiprobe.output.masked_homes import with_homes_masked
from wikiprobe.probes.lint.rule import Finding


class Known(NamedTuple):
    rule: str
    file: str
    subject: str
    line: int


class SinceBaseline(NamedTuple):
    is_new: list[bool]  # for each finding
    fixed: int  # findings of the baseline that are gone, among the rules that ran


def parse_baseline(text: str, name: str) -> list[Known]:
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
    return known


def compare(findings: Sequence[Finding], baseline: Iterable[Known], ran: Container[str]) -> SinceBaseline:
    """By rule, file and subject, so lines may move. Of several alike, those still on their lines are the known ones."""
    placed = Counter(known for known in baseline if known.rule in ran)
    saved = {(known.file, known.subject) for known in placed}
    now = [_as_saved(finding, saved) for finding in findings]
    unmoved = [_take(placed, finding) for finding in now]
    anywhere = Counter(known._replace(line=0) for known in placed.elements())
    is_new = [not (same or _take(anywhere, finding._replace(line=0))) for finding, same in zip(now, unmoved)]
    return SinceBaseline(is_new, sum(anywhere.values()))


def _as_saved(finding: Finding, saved: Container[tuple[str, str]]) -> Known:
    names = finding.file, finding.subject
    file, subject = names if names in saved else map(with_homes_masked, names)
    return Known(finding.rule, file, subject, finding.line)


def _take(stock: Counter[Known], item: Known) -> bool:
    if not stock[item]:
        return False
    stock[item] -= 1
    return True
