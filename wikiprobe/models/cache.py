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

_APPLICATION_ID = int.from_bytes(b"wkpr", "big")
_FORMAT = 1
_LOCK_WAIT_SECONDS = 60
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {_FORMAT};
    CREATE TABLE IF NOT EXISTS vectors (space TEXT, key TEXT, value BLOB, PRIMARY KEY (space, key));
    CREATE TABLE IF NOT EXISTS verdicts (
        key TEXT, about TEXT, task TEXT, model TEXT, time TEXT, reply TEXT, PRIMARY KEY (key, about)
    );
    COMMIT;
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
        self._spare = sqlite3.connect(":memory:")  # takes the writes that the file cannot
        self._spare.executescript(_SCHEMA)
        self._file: sqlite3.Connection | None = None
        try:
            self._file = _open(location)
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
        """Oldest first."""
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
        found = self._spare.execute(query, values).fetchall() if self.problem else []
        if self._file:
            try:
                found += self._file.execute(query, values).fetchall()
            except sqlite3.Error as error:
                self._give_up(error)
        return found

    def _write(self, statement: str, rows: list[Any]) -> None:
        if self._file and not self.problem:
            try:
                with self._file:
                    self._file.executemany(statement, rows)
                return
            except sqlite3.Error as error:
                self._give_up(error)
        self._spare.executemany(statement, rows)

    def _give_up(self, error: Exception) -> None:
        if not self.problem:
            self.problem = reason(error) if isinstance(error, OSError) else str(error)
            self._warn(f"the cache {self._name} is left as it is, and new answers are not kept: {self.problem}")


def _open(location: str) -> sqlite3.Connection:
    os.makedirs(os.path.dirname(os.path.abspath(location)), exist_ok=True)
    if os.path.exists(location) and not (os.path.isfile(location) and _is_ours_or_empty(location)):
        raise sqlite3.DatabaseError("it is in another format; name another file, or remove this one")
    connection = sqlite3.connect(location, timeout=_LOCK_WAIT_SECONDS)
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > _FORMAT:
        raise sqlite3.DatabaseError("it is in the format of a newer wikiprobe")
    if not version:
        connection.executescript(_SCHEMA)
    return connection


def _is_ours_or_empty(location: str) -> bool:
    """Asked of the bytes, since SQLite may write to a database merely to open it."""
    with open(location, "rb") as file:
        header = file.read(72)
    return not header or (header.startswith(b"SQLite format 3") and header[68:] == _APPLICATION_ID.to_bytes(4, "big"))
