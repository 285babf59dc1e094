"""The dates that a page or a note gives for itself."""

from __future__ import annotations

import re
from datetime import date
from typing import NamedTuple

from wikiprobe.parse.document import Document

CREATED = ("created", "created_at", "createdAt", "date_created")
UPDATED = ("updated", "updated_at", "updatedAt", "last_updated", "date_updated", "modified", "last_modified")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")


class Dated(NamedTuple):
    field: str
    written: str
    day: date | None  # It is None where the calendar has no such day.


def date_in(page: Document, names: tuple[str, ...]) -> Dated | None:
    """Read the first of these fields that holds a date. Only a date that starts with its year is unambiguous."""
    for name in names:
        if name in page.head and (match := _YEAR_FIRST.match(page.text_field(name))):
            try:
                return Dated(name, match[0], date(*map(int, match.groups())))
            except ValueError:
                return Dated(name, match[0], None)
    return None


def earliest_date(note: Document) -> date | None:
    found = (date_in(note, (name,)) for name in (*CREATED, "date", "published"))
    return min((dated.day for dated in found if dated and dated.day), default=None)
