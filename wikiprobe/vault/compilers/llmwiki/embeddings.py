"""The embedding store's size, and the lists of pages whose embeddings are behind."""

from __future__ import annotations

import os
import re
import struct
from typing import Any

from wikiprobe.inputs.files import Unreadable, read_opening
from wikiprobe.inputs.json_values import expect, parse_json
from wikiprobe.parse.typed_yaml import is_number
from wikiprobe.vault.files.store import Store

STORE_FILE = ".llmwiki/embeddings.json"
BINARY_STORE_FILE = ".llmwiki/embeddings.bin"
PENDING_FILE = ".llmwiki/pending-embeddings.json"
QUARANTINE_FILE = ".llmwiki/quarantined-embeddings.json"
QUARANTINE_ATTEMPTS = 5
_BINARY_HEAD = struct.Struct("<8sI")  # It holds a mark, and the length of the JSON that precedes the vectors.
_LARGEST_LIST = 512 * 1024
_PAGE_ID = re.compile(r"[a-z0-9][a-z0-9-]*/[^/\\\0]+")


def read_attempts(store: Store, path: str) -> dict[str, float]:
    """Map the pages in one of the two lists to their failed attempts. As in llmwiki, invalid entries are dropped."""
    location = os.path.join(store.root, path)
    if os.path.islink(location):
        raise Unreadable("a symlink, which llmwiki does not follow")
    if os.path.isfile(location) and os.path.getsize(location) > _LARGEST_LIST:
        raise Unreadable("over 512 KiB")
    data = store.writer_json(path)
    if data is None:
        return {}
    attempts: dict[str, float] = {}
    for entry in expect(data, list, "the file"):
        page, tries = (entry.get("pageId"), entry.get("attempts", 0)) if isinstance(entry, dict) else (entry, 0)
        if isinstance(page, str) and _PAGE_ID.fullmatch(page):
            attempts[page] = max(attempts.get(page, 0), tries if is_number(tries) else 0)
    return attempts


def store_file(store: Store) -> str:
    """Where both exist, the JSON is a leftover."""
    return BINARY_STORE_FILE if os.path.lexists(os.path.join(store.root, BINARY_STORE_FILE)) else STORE_FILE


def count_embeddings(store: Store) -> tuple[int, int] | None:
    """Count those of pages and of chunks. Give None if there is no store."""
    path = store_file(store)
    data = store.writer_json(path) if path == STORE_FILE else _without_vectors(os.path.join(store.root, path))
    if data is None:
        return None
    pages = expect(expect(data, dict, "the file").get("entries"), list, "`entries`")
    return len(pages), len(expect(data.get("chunks", []), list, "`chunks`"))


def _without_vectors(location: str) -> Any:
    """The file may be 512 MiB, so only its start is read."""
    head = read_opening(location, _BINARY_HEAD.size)
    mark, length = _BINARY_HEAD.unpack(head) if len(head) == _BINARY_HEAD.size else (b"", 0)
    if mark != b"LLMWEB01" or length > os.path.getsize(location):
        raise Unreadable("not an embedding store that can be read")
    return expect(parse_json(read_opening(location, _BINARY_HEAD.size + length)[_BINARY_HEAD.size :]), dict, "the file")
