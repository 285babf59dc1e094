"""The embedding store's size, and the lists of pages whose embeddings are behind."""

from __future__ import annotations

import os
import re

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect
from wikiprobe.vault.store import Store
from wikiprobe.vault.typed_yaml import is_number

STORE_FILE = ".llmwiki/embeddings.json"
PENDING_FILE = ".llmwiki/pending-embeddings.json"
QUARANTINE_FILE = ".llmwiki/quarantined-embeddings.json"
QUARANTINE_ATTEMPTS = 5
_LARGEST_LIST = 512 * 1024
_PAGE_ID = re.compile(r"[a-z0-9][a-z0-9-]*/[^/\\\0]+")


def read_attempts(store: Store, path: str) -> dict[str, float]:
    """Page id -> failed attempts, from one of the two lists. Invalid entries are dropped, as in llmwiki."""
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


def count_embeddings(store: Store) -> tuple[int, int] | None:
    """Of pages and of chunks; None without a store."""
    data = store.writer_json(STORE_FILE)
    if data is None:
        return None
    pages = expect(expect(data, dict, "the file").get("entries"), list, "`entries`")
    return len(pages), len(expect(data.get("chunks", []), list, "`chunks`"))
