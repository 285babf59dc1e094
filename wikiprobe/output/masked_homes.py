"""Version 0.1.0 saved whatever looked like a home folder as `~`. Its files are matched in that form."""

from __future__ import annotations

import re

_HOME = re.compile(
    r"""(?:(?<![\w.~-])/|[A-Za-z]:(?:/|\\{1,2}))(?:[Uu]sers|home)(?:/|\\{1,2})[^/\\\n"<>|]{1,64}(?=[/\\])"""
)


def with_homes_masked(text: str) -> str:
    return _HOME.sub("~", text) if "sers" in text or "home" in text else text
