"""The text of a PDF, a web page or a Word file. A PDF takes seconds, so each is converted once and cached."""

from __future__ import annotations

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from wikiprobe import __version__
from wikiprobe.inputs.artifacts import read_artifact
from wikiprobe.user_folders import cache_folder


def text_of(data: bytes, name: str) -> str:
    """Raises Unreadable."""
    key = hashlib.sha256(f"{__version__} {os.path.splitext(name)[1].lower()} ".encode() + data).hexdigest()
    cached = Path(cache_folder(), "texts", key)
    with suppress(OSError, ValueError):
        return cached.read_bytes().decode("utf-8")
    text = read_artifact(data, name).as_a_note
    with suppress(OSError):  # a cache that cannot be written only costs time
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            Path(scratch, key).write_bytes(text.encode("utf-8"))
            os.replace(Path(scratch, key), cached)
    return text
