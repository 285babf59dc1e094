"""--require: a gate on any number in a command's JSON."""

from __future__ import annotations

import math
import operator
import re
from typing import Any, NamedTuple

from wikiprobe.cli.json_keys import value_of
from wikiprobe.errors import CannotMeasure
from wikiprobe.text.phrases import some

_OPERATORS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_EXPRESSION = re.compile(r"(.+)(<=|>=|==|<|>)([^<>=]+)", re.S)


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


def failure(requirement: Requirement, data: dict[str, Any]) -> str | None:
    """Why the requirement is not met, or None if it is."""
    value = value_of(requirement.key, data, f"--require {requirement.text}")
    if value is None:
        return f"--require {requirement.text}: {requirement.key} is n/a"
    if not isinstance(value, (int, float)):
        inside = f"; it holds {some(list(map(str, value)), 12)}" if isinstance(value, dict) else ""
        raise CannotMeasure(f"--require {requirement.text}: {requirement.key} is not a number{inside}")
    if _OPERATORS[requirement.operator](value, requirement.bound):
        return None
    return f"--require {requirement.text}: {requirement.key} is {str(value).lower()}"
