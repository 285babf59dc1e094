"""The one way to run git."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


def git(
    folder: Path, arguments: Sequence[str], feed: bytes = b"", index: str | None = None
) -> subprocess.CompletedProcess[bytes]:
    """git without a caller's GIT_DIR (hooks set it), without touching the index, and without a file monitor."""
    kept = ("GIT_CONFIG", "GIT_CEILING", "GIT_EXEC")
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("GIT_") or key.startswith(kept)
    }
    environment.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1", LC_ALL="C")
    if index:
        environment["GIT_INDEX_FILE"] = index
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True, check=False)
