"""The text of a PDF, a web page or a Word file. That is slow, so each is converted once and cached."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikiprobe import __version__
from wikiprobe.inputs.artifacts import read_artifact
from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect, expect_texts, parse_json, value_at
from wikiprobe.inputs.markup import MOSTLY_SCRIPT
from wikiprobe.user_folders import cache_folder

_CONVERTERS = 2  # Raise it when a conversion changes, so that no text of the earlier ones is used.


class Converted(NamedTuple):
    text: str
    cautions: Sequence[str]  # Each says what was not read, and is worded to follow the file's name.


def converted(data: bytes, name: str) -> Converted:
    """Raises Unreadable."""
    made_by = f"{__version__} {_CONVERTERS} {os.path.splitext(name)[1].lower()} "
    key = hashlib.sha256(made_by.encode() + data).hexdigest() + ".json"
    cached = Path(cache_folder(), "texts", key)
    with suppress(OSError, Unreadable):
        entry = parse_json(cached.read_bytes())
        return Converted(expect(value_at(entry, 0), str, "the text"), expect_texts(value_at(entry, 1), "the cautions"))
    artifact = read_artifact(data, name)
    result = Converted(artifact.as_a_note, [one for one in artifact.cautions if one != MOSTLY_SCRIPT])
    with suppress(OSError):  # A cache that cannot be written only costs time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            Path(scratch, key).write_bytes(json.dumps(result).encode())
            os.replace(Path(scratch, key), cached)
    return result
