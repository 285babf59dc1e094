"""The one way to run git."""

from __future__ import annotations

import hashlib
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

_SHA1_LENGTH = 40


def git(
    folder: Path, arguments: Sequence[str], feed: bytes = b"", index: str | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git without a caller's GIT_DIR (hooks set it), without touching the index, and without a file monitor."""
    kept = ("GIT_CONFIG", "GIT_CEILING", "GIT_EXEC")
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("GIT_") or key.startswith(kept)
    }
    environment.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1", LC_ALL="C")
    if index:
        environment["GIT_INDEX_FILE"] = index
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True, check=False)


def is_blob(data: bytes, blob: str) -> bool:
    """Say whether git would store these bytes under this name, as they are or with its own line ends."""
    algorithm = "sha1" if len(blob) == _SHA1_LENGTH else "sha256"
    forms = (data, data.replace(b"\r\n", b"\n"))
    return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob for form in forms)
