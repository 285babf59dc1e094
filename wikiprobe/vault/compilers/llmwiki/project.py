"""An llmwiki project: its files beside the wiki, and the ways in which it differs from other compilers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import is_number, typed_field, typed_fields
from wikiprobe.text.paths import folders_above, prefix
from wikiprobe.vault.compilers.compiler import Compiler
from wikiprobe.vault.compilers.llmwiki.candidates import CANDIDATES_FOLDER, candidate_files, read_candidate
from wikiprobe.vault.compilers.llmwiki.embeddings import count_embeddings, read_attempts, store_file
from wikiprobe.vault.compilers.llmwiki.profile import PROFILE_FILE, TypedPage, read_profile
from wikiprobe.vault.compilers.llmwiki.schema import read_schema, schema_file
from wikiprobe.vault.compilers.llmwiki.sources import CONFIG_FILE, list_sources, read_selection
from wikiprobe.vault.compilers.llmwiki.state import STATE_FILE, read_state
from wikiprobe.vault.files.store import Store

T = TypeVar("T")


class Llmwiki(Compiler):
    has_project = cites_by_markers = links_by_slug = True

    def __init__(self, store: Store, wiki: str, pages: Sequence[Document], documents: Sequence[Document]) -> None:
        """`documents` are all the Markdown files of the wiki. A corrupt file reads as None, and is in `corrupt`."""
        super().__init__(store, wiki, pages)
        corrupt: dict[str, str] = {}

        def read(path: str, reader: Callable[..., T], *more: str) -> T | None:
            try:
                return reader(store, *more)
            except Unreadable as error:
                corrupt[path] = str(error)
                return None

        self.state = read(STATE_FILE, read_state)
        self.schema = read(schema_file(store), read_schema)
        self._selection = read(CONFIG_FILE, read_selection)
        self.page_types = read(PROFILE_FILE, read_profile) or []
        files = read(CANDIDATES_FOLDER, candidate_files) or []
        self.candidates = [found for path in files if (found := read(path, read_candidate, path))]
        self.corrupt = corrupt
        self.typed_pages = list(self._typed(documents))
        self.pages = self._untyped(pages)

    def _typed(self, documents: Sequence[Document]) -> Iterator[TypedPage]:
        types = {page_type.folder: page_type for page_type in self.page_types}
        for page in documents if types else ():
            if folder := next((folder for folder in folders_above(page.path) if folder in types), None):
                yield TypedPage(page, types[folder], typed_fields(page))

    def _untyped(self, pages: Sequence[Document]) -> list[Document]:
        """Under a corrupt profile, only the pages in llmwiki's own two folders are known to have no type."""
        if PROFILE_FILE in self.corrupt:
            own = tuple(prefix(self._wiki) + folder for folder in ("concepts/", "queries/"))
            return [page for page in pages if page.path.startswith(own)]
        typed = {typed.page.path for typed in self.typed_pages}
        return [page for page in pages if page.path not in typed]

    def title_of(self, page: Document) -> str:
        title = typed_field(page, "title")
        return title.strip() if isinstance(title, str) else ""

    def is_low_confidence(self, value: object) -> bool:
        return is_number(value) and super().is_low_confidence(value)

    def sources_among(self, notes: Sequence[str], folders: Sequence[str]) -> tuple[list[str], list[str]]:
        return list_sources(self._store, notes, folders, self._selection) if self._selection else (list(notes), [])

    def embeddings(self) -> tuple[int, int] | None:
        try:
            return count_embeddings(self._store)
        except Unreadable as error:
            raise Unreadable(f"{store_file(self._store)}: {error}") from None

    def attempts(self, path: str) -> dict[str, float]:
        return read_attempts(self._store, path)
