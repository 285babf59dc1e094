"""A SQLite file of our own. Any other file is left as it is."""

from __future__ import annotations

import os
import sqlite3

_FORMAT = 1
_LOCK_WAIT_SECONDS = 60


def open_database(location: str, mark: bytes, tables: str) -> sqlite3.Connection:
    """`mark` is the four bytes by which this kind of file is known. Raises OSError and sqlite3.Error."""
    os.makedirs(os.path.dirname(os.path.abspath(location)), exist_ok=True)
    if os.path.exists(location) and not (os.path.isfile(location) and _is_marked_or_empty(location, mark)):
        raise sqlite3.DatabaseError("it is in another format; name another file, or remove this one")
    connection = sqlite3.connect(location, timeout=_LOCK_WAIT_SECONDS)
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > _FORMAT:
        raise sqlite3.DatabaseError("it is in the format of a newer wikiprobe")
    if not version:
        stamp = f"PRAGMA application_id = {int.from_bytes(mark, 'big')}; PRAGMA user_version = {_FORMAT};"
        connection.executescript(f"BEGIN IMMEDIATE; {stamp} {tables} COMMIT;")
    return connection


def _is_marked_or_empty(location: str, mark: bytes) -> bool:
    """Only the bytes are read, since SQLite may write to a database merely to open it."""
    with open(location, "rb") as file:
        header = file.read(72)
    return not header or (header.startswith(b"SQLite format 3") and header[68:] == mark)
