"""All that the probes may ask about the program that wrote a wiki."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import is_number
from wikiprobe.text.paths import prefix
from wikiprobe.vault.compilers.llmwiki.candidates import Candidate
from wikiprobe.vault.compilers.llmwiki.profile import PageType, TypedPage
from wikiprobe.vault.compilers.llmwiki.schema import Schema
from wikiprobe.vault.compilers.llmwiki.state import State
from wikiprobe.vault.files.store import Store

_LOWEST_CONFIDENCE = 0.5
_LEDGER = "schema/paragraph-ledger.json"
_PROJECT_FOLDERS = ("", "/eval", "/candidates", "/rule-candidates", "/rule-candidates/archive")


class Compiler:
    """An agent or the plugin, which keep no project files. `llmwiki.project` has the one that does."""

    has_project = False  # It keeps a state, a schema and drafts beside the wiki.
    cites_by_markers = False  # Its pages cite with `^[note.md:3-5]`, and that is what counts as using a note.
    links_by_slug = False  # It follows no link with a folder, and finds a page by its own slug of the name.

    corrupt: Mapping[str, str] = {}  # Each project file that cannot be read, with the cause.
    state: State | None = None
    schema: Schema | None = None
    page_types: Sequence[PageType] = ()
    candidates: Sequence[Candidate] = ()
    typed_pages: Sequence[TypedPage] = ()

    def __init__(self, store: Store, wiki: str, pages: Sequence[Document]) -> None:
        self._store, self._wiki = store, wiki
        self.pages = pages  # Those of a profile's types are left out, as they have rules of their own.
        self.files = list(self._own_files())
        self.sha256 = self._hash()

    @property
    def faults(self) -> list[str]:
        return [f"{path}: {cause}" for path, cause in self.corrupt.items()]

    def title_of(self, page: Document) -> str:
        return page.title

    def is_low_confidence(self, value: Any) -> bool:
        return value < _LOWEST_CONFIDENCE if is_number(value) else str(value).lower() == "low"

    def sources_among(self, notes: Sequence[str], folders: Sequence[str]) -> tuple[list[str], list[str]]:
        """Give the notes that it takes for sources, and the symlinks that it leaves out."""
        return list(notes), []

    def embeddings(self) -> tuple[int, int] | None:
        """Count those of pages and of chunks. Raises Unreadable, whose message names the file."""
        return None

    def attempts(self, path: str) -> dict[str, float]:
        """Read a list of pages whose embeddings are behind. Raises Unreadable."""
        return {}

    @property
    def ledger_file(self) -> str:
        return prefix(self._wiki) + _LEDGER

    def read_text(self, path: str) -> str | None:
        """Read one of its own files, which the listing of the vault leaves out. Raises Unreadable."""
        return self._store.writer_text(path)

    def read_json(self, path: str) -> Any:
        return self._store.writer_json(path)

    def json_files_in(self, folder: str) -> list[str]:
        return self._store.writer_json_files(folder)

    def _own_files(self) -> Iterator[str]:
        if self.ledger_file in self._store.listing.files:
            yield self.ledger_file
        for folder in (".llmwiki" + below for below in _PROJECT_FOLDERS):
            with suppress(OSError):  # Whatever needs a file of this folder says that it cannot be read.
                names = self._store.writer_names(folder)
                yield from (f"{folder}/{name}" for name in names if name.endswith((".json", ".yaml", ".yml")))

    def _hash(self) -> str | None:
        """The store of embeddings is left out, since it may be far larger than the wiki."""
        digest = hashlib.sha256()
        for path in self.files:
            with suppress(Unreadable):
                text = "" if path.endswith("/embeddings.json") else self.read_text(path) or ""
                digest.update(os.fsencode(path) + b"\0" + text.encode("utf-8") + b"\0")
        return digest.hexdigest() if self.files else None
