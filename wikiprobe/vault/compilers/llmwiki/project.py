"""All of llmwiki's files for one vault, and the record of those that are corrupt."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Callable, NamedTuple, TypeVar

from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import typed_fields
from wikiprobe.text.paths import prefix
from wikiprobe.vault.compilers.llmwiki.candidates import CANDIDATES_FOLDER, candidate_files, read_candidate
from wikiprobe.vault.compilers.llmwiki.profile import PROFILE_FILE, SLUG, PageType, read_profile
from wikiprobe.vault.compilers.llmwiki.schema import read_schema, schema_file
from wikiprobe.vault.compilers.llmwiki.sources import CONFIG_FILE, read_selection
from wikiprobe.vault.compilers.llmwiki.state import STATE_FILE, read_state
from wikiprobe.vault.model import Vault

T = TypeVar("T")


class TypedPage(NamedTuple):
    page: Document
    type: PageType
    fields: dict[str, Any]  # with YAML's types

    @property
    def has_safe_name(self) -> bool:
        return bool(SLUG.fullmatch(self.page.stem))

    @property
    def has_own_slug(self) -> bool:
        slug = self.fields.get("slug")
        return not isinstance(slug, str) or slug == self.page.stem


class Project:
    """A corrupt file reads as None, and is in `corrupt`. Any other vault reads as a project without these files."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.corrupt: dict[str, str] = {}  # path -> cause
        self.state = self._read(STATE_FILE, read_state)
        self.schema = self._read(schema_file(vault.store), read_schema)
        self.selection = self._read(CONFIG_FILE, read_selection)
        self.page_types = self._read(PROFILE_FILE, read_profile) or []
        files = self._read(CANDIDATES_FOLDER, candidate_files) or []
        self.candidates = [found for path in files if (found := self._read(path, read_candidate, path))]

    def _read(self, path: str, reader: Callable[..., T], *more: str) -> T | None:
        try:
            return reader(self._vault.store, *more) if self._vault.layout.is_llmwiki else None
        except Unreadable as error:
            self.corrupt[path] = str(error)
            return None

    @property
    def faults(self) -> list[str]:
        return [f"{path}: {cause}" for path, cause in self.corrupt.items()]

    @cached_property
    def pages(self) -> list[Document]:
        """The pages that have no type. Under a corrupt profile, only llmwiki's own two folders are known to be so."""
        if PROFILE_FILE in self.corrupt:
            own = tuple(prefix(self._vault.layout.wiki) + folder for folder in ("concepts/", "queries/"))
            return [page for page in self._vault.pages if page.path.startswith(own)]
        typed = {typed.page.path for typed in self.typed_pages}
        return [page for page in self._vault.pages if page.path not in typed]

    @cached_property
    def typed_pages(self) -> list[TypedPage]:
        if not self.page_types:
            return []
        types = {page_type.folder: page_type for page_type in self.page_types}
        vault, found = self._vault, []
        for page in (*vault.pages, *vault.source_pages, *vault.other_documents):
            folder = page.path.rpartition("/")[0]
            while folder and folder not in types:
                folder = folder.rpartition("/")[0]
            if folder:
                found.append(TypedPage(page, types[folder], typed_fields(page)))
        return found

    @cached_property
    def well_named_pages(self) -> list[TypedPage]:
        """The typed pages that llmwiki loads."""
        return [typed for typed in self.typed_pages if typed.has_safe_name and typed.has_own_slug]
