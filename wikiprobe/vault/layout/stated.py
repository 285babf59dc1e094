"""The roles that an owner has stated, by flags or in the [roles] table of the settings."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.text.names import fold
from wikiprobe.text.paths import folder_of, prefix
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import declared, folders, usual_names
from wikiprobe.vault.layout.model import NAVIGATION, NOTE, OTHER, PAGE, SOURCE_PAGE, FileRole
from wikiprobe.vault.layout.options import ROLE_WORDS, VaultOptions, cleaned

IN_THE_TABLE = "the [roles] table"
NOT_CHOSEN = FileRole(OTHER, "not in --page-folders")
_CHOSEN = FileRole(PAGE, "--page-folders")
_BY_FIELD = re.compile(r"([\w.-]+): (.+)")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Line(NamedTuple):
    key: str
    role: str
    pattern: re.Pattern[str]

    @property
    def folder(self) -> str:
        """This is the part of the key that has no wildcard. It is empty for the vault's root."""
        return re.split(r"(?:^|/)[^/]*[*?]", self.key)[0]


class RolesTable:
    """A key is a folder, a file or a glob, and the longest that matches wins. `FIELD: VALUE` names files by a field."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self.lines: list[Line] = []
        self._by_field: list[tuple[str, str, str]] = []
        for key, word in table.items():
            if field := _BY_FIELD.fullmatch(key):
                self._by_field.append((field[1], fold(field[2]), ROLE_WORDS[word]))
            path = cleaned(key)
            self.lines.append(Line(path, ROLE_WORDS[word], _pattern(path)))
        self.lines.sort(key=lambda line: -len(line.key))

    def line_for(self, path: str) -> Line | None:
        return next((line for line in self.lines if line.pattern.match(path)), None)

    def role_by_field(self, document: Document) -> str | None:
        for name, value, role in self._by_field:
            if (found := document.field(name)) and (value == "*" or value in map(fold, found)):
                return role
        return None

    def idle_keys(self, paths: Sequence[str]) -> list[str]:
        """Find the keys that match no file, as a misspelt one does."""
        lines = (line for line in self.lines if not _BY_FIELD.fullmatch(line.key))
        return sorted(line.key for line in lines if not any(map(line.pattern.match, paths)))


class Stated:
    """A flag wins over the table."""

    def __init__(self, store: Store, options: VaultOptions) -> None:
        self._store, self._options = store, options
        self.table = RolesTable(options.roles)
        self.without_notes = options.without_notes and not options.notes
        self.note_folders = sorted({folders.note_folder(store, name) for name in options.notes})
        self._wiki = ""
        self._by_flags = [(folder, NOTE) for folder in self.note_folders if folder]
        self._lines: dict[str, Line | None] = {}
        listed = (line for line in self.table.lines if line.role in (PAGE, SOURCE_PAGE))
        holders = [folder_of(line.key) if line.key in store.listing.files else line.folder for line in listed]
        self.wiki_folders = [folder for folder in holders if folder in store.listing.folders]

    def locate_folders(self, wiki: str) -> None:
        """Find the folders that flags name within the wiki."""
        self._wiki, options = wiki, self._options
        for flag, names, role in (
            ("--page-folders", options.page_folders, PAGE),
            ("--sources-folder", options.sources_folder, SOURCE_PAGE),
        ):
            self._by_flags += [(folders.named_folder(self._store, flag, name, [wiki, ""]), role) for name in names]
        self._by_flags.sort(key=lambda named: -len(named[0]))

    def line_for(self, path: str) -> Line | None:
        if self.table.lines and path not in self._lines:
            self._lines[path] = self.table.line_for(path)
        return self._lines.get(path)

    def _by_flag(self, path: str) -> str | None:
        """The wiki's own folder stands for its loose files only."""
        for folder, role in self._by_flags:
            if folder_of(path) == folder or (folder != self._wiki and path.startswith(prefix(folder))):
                return role
        return None

    def role_of(self, path: str) -> str | None:
        line = self.line_for(path)
        return self._by_flag(path) or (line.role if line else None)

    def settles(self, path: str) -> bool:
        return bool(self._options.page_folders) or self.role_of(path) is not None

    def names_the_file(self, path: str) -> bool:
        line = self.line_for(path)
        return line is not None and line.key == path

    def over(self, document: Document, found: FileRole) -> FileRole:
        """Put what is stated for a file of the wiki in place of the role that was found for it."""
        path, options = document.path, self._options
        if not (self.table.lines or self._by_flags):
            return found
        by_flag, line = self._by_flag(path), self.line_for(path)
        if line and not by_flag:
            role = line.role if line.key == path else self.table.role_by_field(document) or line.role
            if line.key == path or found.role != NAVIGATION or role == OTHER:
                found = FileRole(role, IN_THE_TABLE)
        elif role_by_field := self.table.role_by_field(document):
            found = FileRole(role_by_field, IN_THE_TABLE)
        is_typed_source = usual_names.plain(declared.type_of(document)[1]) in usual_names.SOURCE_TYPES
        if found.role == NAVIGATION:
            return found
        if by_flag == SOURCE_PAGE:
            return FileRole(SOURCE_PAGE, "--sources-folder")
        if by_flag == PAGE:
            is_mixed = found.role == SOURCE_PAGE and (is_typed_source or (folder_of(path), PAGE) not in self._by_flags)
            return found if is_mixed or (found.role == SOURCE_PAGE and folder_of(path) == self._wiki) else _CHOSEN
        if options.sources_folder and found.role == SOURCE_PAGE and not (line or found.why == declared.BY_TYPE):
            found = FileRole(PAGE, "not in --sources-folder")
        return NOT_CHOSEN if options.page_folders and found.role == PAGE else found


def key_for_loose_files(folder: str) -> str:
    return prefix(folder) + "*.*"


def _pattern(key: str) -> re.Pattern[str]:
    """Brackets are common in the names of notes, so only `*` and `?` are wildcards."""
    parts = re.split(r"(\*{2,}/?|[*?])", key)
    glob = "".join(_WILDCARDS.get(re.sub(r"\*{3,}", "**", part)) or re.escape(part) for part in parts)
    end = r"\Z" if key.endswith("*.*") else r"(?:/|\Z)"
    return re.compile(glob + end if key else "", re.S)
