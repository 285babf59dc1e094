"""JSON with one key or one list item a line: quick to write, and easy to diff and grep."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from wikiprobe.output.console import neutralise

Json = dict[str, Any]

# Raised only when a key changes its meaning or goes away. New keys do not raise it.
FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
_SPREAD_DEPTH = 4
_LINES_A_PIECE = 50


def json_text(data: Any) -> str:
    return "".join(json_pieces(data))


def json_pieces(data: Any) -> Iterator[str]:
    """Yield the text bit by bit. A large vault's report as one string takes more memory than the vault."""
    for piece in _spread(data, 0):
        yield neutralise(piece)
    yield "\n"


def _spread(value: Any, depth: int) -> Iterator[str]:
    indent = "\n" + " " * (depth + 1)
    if isinstance(value, dict) and value and depth < _SPREAD_DEPTH:
        for place, (key, item) in enumerate(value.items()):
            yield f"{',' if place else '{'}{indent}{_encode(str(key))}: "
            yield from [_encode(item)] if len(value) > 100 else _spread(item, depth + 1)
        yield indent[:-1] + "}"
    elif isinstance(value, list) and value and (len(value) > 8 or isinstance(value[0], (dict, list, tuple))):
        for start in range(0, len(value), _LINES_A_PIECE):
            rows = map(_encode, value[start : start + _LINES_A_PIECE])
            yield ("," if start else "[") + indent + f",{indent}".join(rows)
        yield indent[:-1] + "]"
    else:
        yield _encode(value)
