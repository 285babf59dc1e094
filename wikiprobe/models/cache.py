"""What servers have answered, in one SQLite file, which survives a kill and serves parallel runs.

A cache that cannot be used costs time, never the run: the file is left as it is, with a warning.
"""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Callable, NamedTuple

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.output.database import open_database

_TABLES = """
    CREATE TABLE IF NOT EXISTS vectors (space TEXT, key TEXT, value BLOB, PRIMARY KEY (space, key));
    CREATE TABLE IF NOT EXISTS verdicts (
        key TEXT, about TEXT, task TEXT, model TEXT, time TEXT, reply TEXT, PRIMARY KEY (key, about)
    );
"""


class Verdict(NamedTuple):
    key: str
    about: dict[str, Any]  # whatever its asker wants to find it by
    task: str
    model: str
    time: str
    reply: dict[str, Any]


def cache_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Cache:
    def __init__(self, location: str, warn: Callable[[str], None]) -> None:
        self.problem = ""  # why the file is not being written
        self._name = os.path.basename(location)
        self._warn = warn
        self._file: sqlite3.Connection | None = None
        try:
            self._file = open_database(location, b"wkpr", _TABLES)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def vector(self, space: str, key: str) -> bytes | None:
        rows = self._read("SELECT value FROM vectors WHERE space = ? AND key = ?", space, key)
        return bytes(rows[0][0]) if rows else None

    def store_vectors(self, space: str, vectors: Iterable[tuple[str, bytes]]) -> None:
        self._write("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", [(space, *entry) for entry in vectors])

    def reply(self, key: str) -> Any:
        rows = self._read("SELECT reply FROM verdicts WHERE key = ? ORDER BY rowid LIMIT 1", key)
        return json.loads(rows[0][0]) if rows else None

    def store_reply(self, key: str, about: dict[str, Any], task: str, model: str, reply: dict[str, Any]) -> None:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        row = (key, json.dumps(about, sort_keys=True), task, model, now, json.dumps(reply))
        self._write("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?, ?, ?)", [row])

    def verdicts(self, task: str) -> list[Verdict]:
        """List the verdicts on a task, the oldest first."""
        rows = self._read("SELECT * FROM verdicts WHERE task = ? ORDER BY rowid", task)
        return [
            Verdict(key, json.loads(about), task, model, time, json.loads(reply))
            for key, about, _, model, time, reply in rows
        ]

    def forget(self, verdicts: Sequence[Verdict]) -> None:
        self._write("DELETE FROM verdicts WHERE key = ?", [(verdict.key,) for verdict in verdicts])
        if self.problem:
            raise CannotMeasure(f"cannot clear the cache {self._name}: {self.problem}")

    def _read(self, query: str, *values: str) -> list[Any]:
        try:
            return self._file.execute(query, values).fetchall() if self._file else []
        except sqlite3.Error as error:
            self._give_up(error)
            return []

    def _write(self, statement: str, rows: list[Any]) -> None:
        if self._file and not self.problem:
            try:
                with self._file:
                    self._file.executemany(statement, rows)
            except sqlite3.Error as error:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if not self.problem:
            self.problem = reason(error) if isinstance(error, OSError) else str(error)
            self._warn(f"the cache {self._name} is left as it is, and new answers are not kept: {self.problem}")
