"""The file of --csv, to which each run adds one row."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.output.appending import append_locked
from wikiprobe.output.console import neutralise
from wikiprobe.text.phrases import some

_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel does not read the file as UTF-8.
_LINE_END = re.compile(r"\r\n?|\n")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?![a-z])"
# A spreadsheet takes these for a formula, a number, a date or a truth value.
_NOT_TAKEN_AS_TEXT = re.compile(rf"\s*[-=+@].*|(?=.*\d)(?:[\W\d]|e(?=[-+\d])|{_MONTH}|[ap]m$)+|true|false", re.I | re.S)


def append_row(location: str, named: str, row: Mapping[str, Any]) -> None:
    """A new file gets the row's keys as its header. `named` opens each message."""
    header = list(map(_cell, row))

    def addition_to(stored: bytes) -> bytes:
        text = _decoded(stored, named)
        line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
        if not text:
            opening = _BYTE_ORDER_MARK * (not stored) + _line(header) + line_end
        else:
            _require_header(_LINE_END.split(text, 1)[0], header, named)
            opening = "" if text.endswith(("\n", "\r")) else line_end
        return (opening + _line(map(_cell, row.values())) + line_end).encode("utf-8")

    try:
        append_locked(location, addition_to)
    except OSError as error:
        hint = "; close it if a spreadsheet has it open" * isinstance(error, PermissionError)
        raise CannotMeasure(f"{named}: {reason(error)}{hint}") from None


def _decoded(stored: bytes, named: str) -> str:
    try:
        return stored.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CannotMeasure(f'{named} is not in UTF-8: save it as "CSV UTF-8", or name a new file') from None


def _require_header(line: str, header: list[str], named: str) -> None:
    """A spreadsheet may have added quotation marks, or empty cells at the end."""

    def columns(delimiter: str) -> list[str]:
        return [cell.strip('" ') for cell in line.rstrip(delimiter).split(delimiter)]

    if (found := columns(",")) == header:
        return
    if header in (columns(";"), columns("\t")):
        raise CannotMeasure(f"{named} was saved without commas between its columns: save it so, or name a new file")
    if lacking := [name for name in header if name not in found]:
        difference = f"it lacks {some(lacking)}"
    else:
        difference = "it has more, or has them in another order"
    raise CannotMeasure(f"{named} has other columns than this run ({difference}): name a new file")


def _cell(value: Any) -> str:
    """A figure that is n/a is an empty cell, and a text stays a text."""
    if not isinstance(value, str):
        return "" if value is None else neutralise(json.dumps(value, ensure_ascii=False))
    return "'" * bool(_NOT_TAKEN_AS_TEXT.fullmatch(value)) + neutralise(value).replace("\n", " ")


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
