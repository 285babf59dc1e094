"""`state.json`: each source's hash when it was compiled, and the pages that it owns."""

from __future__ import annotations

import hashlib
import re
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect, expect_texts
from wikiprobe.text.names import nfc
from wikiprobe.vault.files.store import Store

STATE_FILE = ".llmwiki/state.json"
_NEWEST_VERSION = 2
_SLUG = re.compile(r"[^. /\\\0][^ /\\\0]*")


class State(NamedTuple):
    hashes: dict[str, str]  # A source's hash is empty where its extraction failed.
    owners: dict[str, list[str]]  # Each page's stem has the sources that own it.


def read_state(store: Store) -> State | None:
    data = store.writer_json(STATE_FILE)
    return None if data is None else parse_state(data)


def parse_state(data: Any) -> State:
    version = expect(expect(data, dict, "the file").get("version"), int, "`version`")
    if not 1 <= version <= _NEWEST_VERSION:
        raise Unreadable(f"version {version} is not one that can be read (1 to {_NEWEST_VERSION})")
    expect(data.get("indexHash"), str, "`indexHash`")
    state = State({}, {})
    for source, entry in sorted(expect(data.get("sources"), dict, "`sources`").items()):
        expect(entry, dict, f"the entry for {source}")
        state.hashes[source] = expect(entry.get("hash"), str, f"`hash` of {source}")
        expect(entry.get("compiledAt"), str, f"`compiledAt` of {source}")
        for slug in dict.fromkeys(expect_texts(entry.get("concepts"), f"`concepts` of {source}")):
            if not _SLUG.fullmatch(slug):
                raise Unreadable(f"`concepts` of {source} holds {slug!r}, which is not a slug")
            state.owners.setdefault(nfc(slug), []).append(source)
    return state


def source_hash(data: bytes) -> str:
    """llmwiki hashes a file after reading it as UTF-8, which replaces the bytes that are not."""
    return hashlib.sha256(data if data.isascii() else data.decode("utf-8", "replace").encode("utf-8")).hexdigest()
