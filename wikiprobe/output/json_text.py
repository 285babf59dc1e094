"""JSON with one key or one list item a line: quick to write, and easy to diff and grep."""

from __future__ import annotations

import json
from typing import Any

from wikiprobe.output.console import neutralise, without_home_folders

# Raised only when a key changes its meaning or goes away. New keys do not raise it.
FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
_SPREAD_DEPTH = 4


def json_text(data: Any) -> str:
    return neutralise(without_home_folders(_spread(data, 0))) + "\n"


def _spread(value: Any, depth: int) -> str:
    indent = "\n" + " " * (depth + 1)
    if isinstance(value, dict) and value and depth < _SPREAD_DEPTH:
        many = len(value) > 100
        fields = [
            f"{_encode(str(key))}: {_encode(item) if many else _spread(item, depth + 1)}" for key, item in value.items()
        ]
        return "{" + indent + f",{indent}".join(fields) + indent[:-1] + "}"
    if isinstance(value, list) and value and (len(value) > 8 or isinstance(value[0], (dict, list, tuple))):
        return "[" + indent + _items(value, f",{indent}") + indent[:-1] + "]"
    return _encode(value)


def _items(items: list[Any], separator: str) -> str:
    """Rows with one first key are encoded in one call, which takes half the time, and parted where that key recurs."""
    if isinstance(items[0], dict) and items[0]:
        opening = "{" + _encode(str(next(iter(items[0])))) + ": "
        rows = _encode(items)[1:-1].split("}, " + opening)
        if len(rows) == len(items):
            return ("}" + separator + opening).join(rows)
    return separator.join(map(_encode, items))
