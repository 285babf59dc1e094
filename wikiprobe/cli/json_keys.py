"""The keys by which --require and --get name a value in a command's JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.output.console import neutralise
from wikiprobe.text.phrases import some

_SEPARATORS = str.maketrans({"\t": "\\t", "\n": "\\n"})


def value_of(key: str, data: dict[str, Any], flag: str) -> Any:
    """A dot descends. `flag` opens the message about a key that is not there."""
    return _descend(data, key.split("."), flag)


def values_line(keys: Sequence[str], data: dict[str, Any]) -> str:
    """A text stands bare, and all else as in JSON."""
    values = [value_of(key, data, f"--get {key}") for key in keys]
    cells = [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values]
    return neutralise("\t".join(cell.translate(_SEPARATORS) for cell in cells)) + "\n"


def _descend(value: Any, parts: list[str], flag: str) -> Any:
    if not parts or value is None:
        return value
    if isinstance(value, (list, tuple)) and parts[0].isdecimal() and int(parts[0]) < len(value):
        return _descend(value[int(parts[0])], parts[1:], flag)
    if isinstance(value, dict):
        for length in range(len(parts), 0, -1):  # a key may hold dots itself
            if (key := ".".join(parts[:length])) in value:
                return _descend(value[key], parts[length:], flag)
        if set(value) == {"error"}:  # a probe in the report that could not measure
            return None
    known = f"; there are {some([str(key) for key in value], 40)}" if isinstance(value, dict) else ""
    raise CannotMeasure(f"{flag}: the JSON has no key {parts[0]}{known}")
