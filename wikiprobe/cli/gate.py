"""The gate that every command goes through: its own failures, --require, and what was not checked."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wikiprobe.cli.json_keys import value_of
from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.text.phrases import count, some

_OPERATORS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_EXPRESSION = re.compile(r"(.+)(<=|>=|==|<|>)([^<>=]+)", re.S)
_OR_ALLOW = "--allow-unchecked judges the checked part alone"


class Requirement(NamedTuple):
    key: str
    operator: str
    bound: float
    text: str


def parse_requirement(text: str) -> Requirement:
    match = _EXPRESSION.fullmatch(text.strip())
    if not match:
        raise CannotMeasure(f"--require {text}: expected 'KEY<=N' in quotes, with one of <, <=, >, >=, ==")
    written = match[3].strip().lower()
    try:
        bound = float({"true": "1", "false": "0"}.get(written, written))
    except ValueError:
        bound = math.nan
    if not math.isfinite(bound):
        raise CannotMeasure(f"--require {text}: {match[3].strip()} is not a number (write a share as 0.05)")
    return Requirement(match[1].strip(), match[2], bound, text.strip())


def failures(invocation: Invocation, requirements: Sequence[Requirement], data: dict[str, Any]) -> list[str]:
    """Give every reason for which the run does not pass."""
    found = list(invocation.failures)
    is_strict = not invocation.args.allow_unchecked
    if is_strict and not found:
        found += [f"{what}; {_OR_ALLOW}" for what in invocation.hangs_on]
    for requirement in requirements:
        if accepted := invocation.accepted.get(requirement.key):
            requirement = requirement._replace(bound=requirement.bound + accepted)
            invocation.caveat(f"--require {requirement.text} leaves out {abs(accepted):.4g} that the settings accept")
        if why := _failure(requirement, data):
            causes = [one.what for one in invocation.unchecked if one.bears_on(requirement.key)]
            found.append("; ".join([why, *causes]) if why.endswith("n/a") else why)
        elif is_strict:
            found += _doubts(requirement, invocation.unchecked)
    if (invocation.is_gated or requirements) and (skipped := list(invocation.skipped_files)):
        named = f": {some(skipped)}" if invocation.may_name_pages else ""
        found.append(f"no gate passes with {count(len(skipped), 'file')} skipped{named}")
    return found


def _doubts(requirement: Requirement, unchecked: Sequence[Unchecked]) -> Iterator[str]:
    key, holds = requirement.key, _OPERATORS[requirement.operator]
    for one in unchecked:
        if key in one.bounds:
            if failing := [value for value in one.bounds[key] if not holds(value, requirement.bound)]:
                yield f"--require {requirement.text}: {key} could be {failing[0]:.4g}, as {one.what}; {_OR_ALLOW}"
        elif one.bears_on(key):
            yield f"--require {requirement.text}: {key} is not certain, as {one.what}; {_OR_ALLOW}"


def _failure(requirement: Requirement, data: dict[str, Any]) -> str | None:
    """Say why the requirement is not met, or return None if it is."""
    value = value_of(requirement.key, data, f"--require {requirement.text}")
    if value is None:
        return f"--require {requirement.text}: {requirement.key} is n/a"
    if not isinstance(value, (int, float)):
        inside = f"; it holds {some(list(map(str, value)), 12)}" if isinstance(value, dict) else ""
        raise CannotMeasure(f"--require {requirement.text}: {requirement.key} is not a number{inside}")
    if _OPERATORS[requirement.operator](value, requirement.bound):
        return None
    return f"--require {requirement.text}: {requirement.key} is {str(value).lower()}"
