"""Reads what earlier releases saved. This is the only code that knows how they differed from today's."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from wikiprobe import __version__
from wikiprobe.inputs.json_values import value_at

_HOME = re.compile(
    r"""(?:(?<![\w.~-])/|[A-Za-z]:(?:/|\\{1,2}))(?:[Uu]sers|home)(?:/|\\{1,2})[^/\\\n"<>|]{1,64}(?=[/\\])"""
)


def other_release(saved: Any) -> str | None:
    """Name the release that saved this JSON, unless it is the running one."""
    version = value_at(saved, "provenance", "version")
    return version if isinstance(version, str) and version != __version__ else None


def spelling_of(saved: Any) -> Callable[[Any], Any]:
    """Give the function that spells today's values as the release which saved this JSON did, so that they can match.

    Version 0.1.0 wrote `~` for whatever looked like a home folder, and that cannot be undone.
    """
    return _with_homes_masked if value_at(saved, "provenance", "version") == "0.1.0" else as_today


def as_today(value: Any) -> Any:
    return value


def _with_homes_masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_homes_masked(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, frozenset)):
        return list(map(_with_homes_masked, value))
    return _HOME.sub("~", value) if isinstance(value, str) else value
