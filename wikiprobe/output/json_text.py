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
        return "[" + indent + f",{indent}".join(map(_encode, value)) + indent[:-1] + "]"
    return _encode(value)
