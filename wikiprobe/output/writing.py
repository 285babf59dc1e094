"""Atomic writes: a file is its old self or its new self, whenever the process dies or the disk fills."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress

from wikiprobe.errors import CannotMeasure, reason


def write_files(contents: Mapping[str, str | Iterable[str]]) -> None:
    """All files are written out in full before any replaces its predecessor: a sheet and its key belong together."""
    staged: dict[str, tuple[str, str]] = {}
    path = ""
    try:
        for path, text in contents.items():
            data = (piece.encode("utf-8", "backslashreplace") for piece in ([text] if isinstance(text, str) else text))
            if os.path.exists(path) and not os.path.isfile(path):  # /dev/null, a pipe
                with open(path, "wb") as stream:
                    stream.writelines(data)
                continue
            target = os.path.realpath(path)
            folder, name = os.path.split(target)
            staged[path] = os.path.join(folder, f".{name[:40]}.{os.urandom(4).hex()}.tmp"), target
            _stage(*staged[path], data)
        for path in staged:
            os.replace(*staged[path])
    except OSError as error:
        raise CannotMeasure(f"cannot write {path}: {reason(error)}") from None
    finally:
        for temporary, _ in staged.values():
            with suppress(OSError):
                os.unlink(temporary)


def _stage(temporary: str, target: str, data: Iterable[bytes]) -> None:
    with open(temporary, "xb") as file:
        file.writelines(data)
        file.flush()
        os.fsync(file.fileno())
    if os.path.exists(target):
        os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
