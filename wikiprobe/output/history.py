"""A file of runs, one JSON object a line. It is only ever appended to, so nothing in it can be lost."""

from __future__ import annotations

import json
import os
from typing import Any, Callable, NamedTuple

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.inputs.json_values import NotJson, parse_json
from wikiprobe.output.appending import append_locked, read_locked

Record = dict[str, Any]
Check = Callable[[Record], "str | None"]  # what is wrong with a record
_MARK = "wikiprobe_history"
_OPENING = f'{{"{_MARK}"'.encode()
_FORMAT = 1


class History(NamedTuple):
    records: list[Record]  # oldest first
    damaged: dict[int, str]  # line -> cause
    ends_damaged: bool = False


class NotWritten(CannotMeasure):
    """The file is as it was before."""


def read_history(location: str, check: Check) -> History:
    if not os.path.exists(location):
        return History([], {})
    try:
        return _parse(read_locked(location), location, check)
    except OSError as error:
        raise CannotMeasure(f"cannot read the history {os.path.basename(location)}: {reason(error)}") from None


def append_to_history(location: str, check: Check, make_record: Callable[[History], Record]) -> None:
    """Appends what `make_record` makes of the history so far. Parallel runs take turns."""

    def addition_to(stored: bytes) -> bytes:
        line = json.dumps({_MARK: _FORMAT, **make_record(_parse(stored, location, check))}, allow_nan=False)
        is_torn = stored and not stored.endswith(b"\n")
        return (b"\n" if is_torn else b"") + line.encode("ascii") + b"\n"

    try:
        os.makedirs(os.path.dirname(os.path.abspath(location)), exist_ok=True)
        append_locked(location, addition_to)
    except OSError as error:
        raise NotWritten(f"cannot write the history {os.path.basename(location)}: {reason(error)}") from None


def _parse(stored: bytes, location: str, check: Check) -> History:
    history = History([], {})
    is_ours = is_foreign = False
    lines = {number: line for number, line in enumerate(stored.split(b"\n"), 1) if line.strip()}
    for number, line in lines.items():
        is_ours = is_ours or _MARK.encode() in line
        try:
            record = parse_json(line, allow_nan=False)
        except NotJson:
            history.damaged[number] = "cut off, or not JSON"
            is_foreign = is_foreign or not _OPENING.startswith(line.rstrip(b"\0"))
            continue
        if not isinstance(record, dict) or _MARK not in record:
            history.damaged[number], is_foreign = "not written by wikiprobe", True
        elif fault := "in another version's format" if record.pop(_MARK) != _FORMAT else check(record):
            history.damaged[number] = fault
        else:
            history.records.append(record)
    if is_foreign and not is_ours:
        number, cause = min(history.damaged.items())
        raise CannotMeasure(
            f"{os.path.basename(location)} is not a history (line {number}: {cause}) and was left as it is; "
            "name another file with --history"
        )
    return history._replace(ends_damaged=max(lines, default=0) in history.damaged)
