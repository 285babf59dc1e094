"""The rules of one vault, and the decisions on them. Each change is one transaction, so a kill loses none."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.output.database import open_database
from wikiprobe.rules.records import PROPOSED, RuleCandidate

FILE_NAME = "rules.sqlite3"
_TABLES = """
    CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, sha256 TEXT, language TEXT, is_whole INTEGER);
    CREATE TABLE IF NOT EXISTS rules (id TEXT PRIMARY KEY, status TEXT, note TEXT, rule TEXT);
"""


class Edition(NamedTuple):
    """A note as it was when it was read."""

    path: str
    sha256: str
    language: str


class RuleStore:
    def __init__(self, folder: str) -> None:
        self.location = os.path.join(folder, FILE_NAME)

    def rules(self) -> list[RuleCandidate]:
        if not os.path.lexists(self.location):
            return []
        with self._transaction() as database:
            return [RuleCandidate(*json.loads(rule)) for (rule,) in database.execute("SELECT rule FROM rules")]

    def editions_tried(self) -> dict[Edition, bool]:
        """Say for each note that was tried whether it was read whole."""
        with self._transaction() as database:
            return {Edition(*row[:-1]): bool(row[-1]) for row in database.execute("SELECT * FROM notes")}

    def withdraw(self, notes: Iterable[str]) -> None:
        """Delete the undecided rules of notes that are gone."""
        with self._transaction() as database:
            for path in notes:
                database.execute("DELETE FROM rules WHERE note = ? AND status = ?", (path, PROPOSED))
                database.execute("DELETE FROM notes WHERE path = ?", (path,))

    def propose(self, edition: Edition, rules: Iterable[RuleCandidate], *, is_whole: bool) -> None:
        """The rules of a whole note replace its undecided ones. A decided rule is never touched."""
        with self._transaction() as database:
            if is_whole:
                database.execute("DELETE FROM rules WHERE note = ? AND status = ?", (edition.path, PROPOSED))
            database.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", (*edition, is_whole))
            database.executemany("INSERT OR IGNORE INTO rules VALUES (?, ?, ?, ?)", map(_row, rules))

    def decide(self, rules: Iterable[RuleCandidate]) -> None:
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO rules VALUES (?, ?, ?, ?)", map(_row, rules))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(open_database(self.location, b"wkru", _TABLES)) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            cause = reason(error) if isinstance(error, OSError) else str(error)
            raise CannotMeasure(f"the store {FILE_NAME} is left as it is: {cause} (see --store)") from None


def _row(rule: RuleCandidate) -> tuple[str, str, str, str]:
    return rule.id, rule.status, rule.note, json.dumps(rule)
