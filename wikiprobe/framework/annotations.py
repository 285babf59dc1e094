"""Findings as annotations for GitHub Actions."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.output.text import Text

_SHOWN = 10  # GitHub shows this many of each level in one step.
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


class Annotation(NamedTuple):
    level: str  # This is error, warning or notice.
    file: str
    line: int
    title: str
    message: str


def annotate(annotations: Sequence[Annotation], vault: str, text: Text) -> None:
    folder = _in_the_workspace(vault)
    text.block()
    for level, file, line, title, message in annotations:
        place = f"file={(folder + file).translate(_PROPERTY)},line={line},title={title}"
        text.line(f"::{level} {place}::{message.translate(_DATA)}")
    if any(number > _SHOWN for number in Counter(one.level for one in annotations).values()):
        text.note(f"GitHub shows only the first {_SHOWN} annotations of each level; --format text lists all.")


def _in_the_workspace(vault: str) -> str:
    """GitHub places an annotation by its path from the repository's root."""
    root = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.curdir)
    location = os.path.realpath(os.path.expanduser(vault))
    return location[len(root) + 1 :].replace(os.sep, "/") + "/" if location.startswith(root + os.sep) else ""
