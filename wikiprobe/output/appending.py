"""Files that parallel runs append to. They take turns, and a write that fails leaves the file as it was."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from typing import BinaryIO, Callable

_LOCK_TRIES = 6000


def read_locked(location: str) -> bytes:
    """Raises OSError."""
    with _open(location, "rb") as file:
        _lock(file, to_write=False)
        return file.read()


def append_locked(location: str, addition_to: Callable[[bytes], bytes]) -> None:
    """Append what `addition_to` makes of the content so far. Raises OSError."""
    with _open(location, "a+b") as file:
        _lock(file, to_write=True)
        file.seek(0)
        stored = file.read()
        _append(file, addition_to(stored), len(stored))


def _open(location: str, mode: str) -> BinaryIO:
    if os.path.exists(location) and not os.path.isfile(location):
        raise OSError(0, "not a regular file")
    return open(location, mode, buffering=0)  # type: ignore[return-value]


def _lock(file: BinaryIO, *, to_write: bool) -> None:
    """The lock is held until the file is closed or the process dies."""
    if sys.platform == "win32":
        import msvcrt

        file.seek(0)
        for _ in range(_LOCK_TRIES):  # Windows' own wait tries once a second, ten times, and a busy file outlasts it
            with suppress(OSError):
                return msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            time.sleep(0.01)
        raise OSError(0, "another run keeps it locked")
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if to_write else fcntl.LOCK_SH)


def _append(file: BinaryIO, data: bytes, size: int) -> None:
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            file.truncate(size)
        raise
