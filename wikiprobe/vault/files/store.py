"""A vault's files: opens them, and remembers what was read and what could not be."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from wikiprobe.inputs.files import ICLOUD_SUFFIX, LONGEST_POINTER, Unreadable, decode, read_bytes
from wikiprobe.inputs.json_values import parse_json
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.text.paths import needs_conversion
from wikiprobe.vault.files.listing import Listing, is_within


class _Parsed(NamedTuple):
    document: Document
    digest: bytes
    guessed: bool


class Store:
    def __init__(self, root: str, titles: SectionTitles) -> None:
        self.root = root
        self.listing = Listing()
        self.listing.add(root)
        self.skipped: dict[str, str] = {}  # path -> reason
        self.without_text: dict[str, str] = {}  # scans and damaged PDFs: what rests on them is not checked
        self.cautions: dict[str, str] = {}  # about notes that were converted, but not wholly
        self.guessed_encoding: set[str] = set()
        self.invalid_frontmatter: dict[str, str] = {}
        self.writer_files: dict[str, bytes] = {}  # settings and state that were read, with their digests
        self._digests: dict[str, bytes] = {}
        self._titles = titles
        self._looked_at: dict[str, _Parsed] = {}
        self._sizes: dict[str, int | None] = {}

    def document(self, path: str) -> Document | None:
        """None if the file cannot be read, which is then on record."""
        try:
            document, digest, guessed = self._looked_at.pop(path) if path in self._looked_at else self._parse(path)
        except Unreadable as error:
            self.skipped[path] = str(error)
            return None
        self._digests[path] = digest
        if guessed:
            self.guessed_encoding.add(path)
        if document.frontmatter_problem:
            self.invalid_frontmatter[path] = document.frontmatter_problem
        return document

    def look_at(self, path: str, *, keep: bool = True) -> Document | None:
        """Off the record, while it is open whether the file is measured: a template's faults are no warning."""
        try:
            parsed = self._looked_at.get(path) or self._parse(path)
        except Unreadable:
            return None
        if keep:
            self._looked_at[path] = parsed
        return parsed.document

    def _parse(self, path: str) -> _Parsed:
        text, guessed = decode(read_bytes(self.listing.files[path]))
        return _Parsed(Document(path, text, self._titles), hashlib.sha256(text.encode("utf-8")).digest(), guessed)

    def size(self, path: str) -> int | None:
        """In bytes. None where that says nothing of its text, which reading it will report."""
        if path not in self._sizes:
            location = self.listing.files[path]
            is_there = os.path.isfile(location) and not location.endswith(ICLOUD_SUFFIX)
            self._sizes[path] = os.path.getsize(location) if is_there else None
        return self._sizes[path]

    def record_stand_ins(self, paths: Iterable[str]) -> None:
        """Placeholders and pointers count as unread even in a run that would not have opened them."""
        for path in paths:
            size = self.size(path)
            if self.listing.files[path].endswith(ICLOUD_SUFFIX) or (size and size <= LONGEST_POINTER):
                try:
                    self.raw(path)
                except Unreadable as error:
                    self.skipped[path] = str(error)

    def converted(self, path: str) -> Document | None:
        """A PDF, web page or Word file as text. None if it has none, which is then on record."""
        from wikiprobe.inputs.conversion import converted  # its libraries are slow to import

        try:
            data = self.raw(path)
        except Unreadable as error:
            self.skipped[path] = str(error)
            return None
        try:
            text, cautions = converted(data, path)
        except Unreadable as error:
            if (beside := self._markdown_beside(path)) and not beside.is_blank:
                return Document(path, beside.text, self._titles)
            self.without_text[path] = str(error)
            return None
        if cautions:
            self.cautions[path] = cautions[0]
        return Document(path, text, self._titles)

    def _markdown_beside(self, path: str) -> Document | None:
        """A compiler may save what it read in `scan.pdf` as `scan.pdf.md`."""
        return self.look_at(path + ".md", keep=False) if path + ".md" in self.listing.files else None

    def raw(self, path: str) -> bytes:
        """A listed file as it is on disk, for the hashes that compilers keep. Raises Unreadable."""
        return read_bytes(self.listing.files[path])

    def hash_of(self, paths: Iterable[str]) -> str:
        """Over paths and normalised contents, so a Windows checkout of a vault has the same hash."""
        parts = [path.encode("utf-8") + b"\0" + self.digest(path) for path in sorted(paths)]
        return hashlib.sha256(b"\0".join(parts)).hexdigest()

    def digest(self, path: str) -> bytes:
        """A PDF goes by its size, so that the hash is the same whether or not a probe needs its text."""
        if needs_conversion(path):
            return " ".join(
                str(self.size(form)) for form in (path, path + ".md") if form in self.listing.files
            ).encode()
        return self._digests.get(path, b"unread")

    def state_hash(self) -> str | None:
        """Over the compiler's own files that were read. The plugin's settings are left out: they hold a key."""
        state = sorted((path, digest) for path, digest in self.writer_files.items() if "/plugins/" not in path)
        parts = [os.fsencode(path) + b"\0" + digest for path, digest in state]
        return hashlib.sha256(b"\0".join(parts)).hexdigest() if parts else None

    def writer_text(self, path: str) -> str | None:
        """A compiler's own file, such as `.llmwiki/state.json`; None if there is none. Raises Unreadable."""
        location = os.path.join(self.root, path)
        if not os.path.lexists(location):
            return None
        self.writer_files[path] = b""
        text = decode(read_bytes(location)).text
        self.writer_files[path] = hashlib.sha256(text.encode("utf-8")).digest()
        return text

    def writer_json(self, path: str) -> Any:
        text = self.writer_text(path)
        if text is None:
            return None
        value = parse_json(text)
        if value is None:
            raise Unreadable("holds only `null`")
        return value

    def writer_names(self, folder: str) -> list[str]:
        """The names in a folder that the listing leaves out. Raises OSError if it exists and cannot be listed."""
        location = os.path.join(self.root, folder)
        return sorted(os.listdir(location)) if os.path.lexists(location) else []

    def writer_json_files(self, folder: str) -> list[str]:
        """Without the `._` files that macOS leaves on other file systems."""
        names = self.writer_names(folder)
        return [f"{folder}/{name}" for name in names if name.endswith(".json") and not name.startswith("._")]

    def holds(self, location: str) -> bool:
        """Whether a location lies inside the vault's folder."""
        return is_within(os.path.realpath(location), os.path.realpath(self.root))
