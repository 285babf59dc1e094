"""Opens a vault's files. Every answer follows from the files alone, whatever was asked before."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wikiprobe.inputs.files import ICLOUD_SUFFIX, LONGEST_POINTER, Unreadable, decode, read_bytes
from wikiprobe.inputs.json_values import parse_json
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.text.names import last_segment
from wikiprobe.text.paths import folder_of, needs_conversion, prefix
from wikiprobe.vault.files.listing import Listing, is_within


class FileRecord(NamedTuple):
    """What is kept of a file when its text is not."""

    digest: bytes = b"unread"
    skipped: str = ""  # Why it cannot be read.
    is_guessed: bool = False  # Its encoding had to be guessed.
    frontmatter_problem: str | None = None
    without_text: str = ""  # Why a scan or a damaged PDF gave no text.
    caution: str = ""  # Why the text of a converted file may be incomplete.


@dataclass(frozen=True, eq=False)
class Overlay:
    """The files in which one version of a vault differs from its folder."""

    files: dict[str, str | None]  # Each path has the location of its content, or None if this version lacks it.
    # These files were parsed for another version, and are the same in this one.
    parsed: dict[str, tuple[Document, FileRecord]] = field(default_factory=dict)


class Store:
    def __init__(self, root: str, titles: SectionTitles, overlay: Overlay | None = None) -> None:
        self.root = root
        self.listing = Listing()
        self.listing.add(root)
        self._overlay = overlay or Overlay({})
        self.listing.swap(self._overlay.files)
        self._titles = titles
        self._kept: dict[str, Document] = {}
        self._records: dict[str, FileRecord] = {}
        self._sizes: dict[str, int | None] = {}

    def document(self, path: str) -> Document | None:
        """Read a file as text, converting a PDF, web page or Word file. If there is none, `record` says why."""
        if path in self._kept:
            return self._kept.pop(path)
        known = self._records.get(path)
        if known and (known.skipped or known.without_text):
            return None
        try:
            document, self._records[path] = (self._convert if needs_conversion(path) else self._parse)(path)
        except Unreadable as error:
            document, self._records[path] = None, FileRecord(skipped=str(error))
        return document

    def look_at(self, path: str, *, keep: bool = True) -> Document | None:
        """Read a file while the layout is still open, and keep it for the one who asks for it next."""
        document = self._kept.get(path) or self.document(path)
        if document and keep:
            self._kept[path] = document
        return document

    def record(self, path: str) -> FileRecord:
        if path not in self._records:
            self.document(path)
        return self._records[path]

    def _parse(self, path: str) -> tuple[Document, FileRecord]:
        if known := self._overlay.parsed.get(path):
            return known[0].with_titles(self._titles), known[1]
        text, is_guessed = decode(self.raw(path))
        document, digest = Document(path, text, self._titles), hashlib.sha256(text.encode("utf-8")).digest()
        return document, FileRecord(digest, "", is_guessed, document.frontmatter_problem)

    def size(self, path: str) -> int | None:
        """Give it in bytes, or None where that says nothing of the text, as reading the file will report."""
        if path not in self._sizes:
            location = self.listing.files[path]
            is_there = os.path.isfile(location) and not location.endswith(ICLOUD_SUFFIX)
            self._sizes[path] = os.path.getsize(location) if is_there else None
        return self._sizes[path]

    def placeholders(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the iCloud placeholders and Git LFS pointers among these files, each with its reason."""
        for path in paths:
            size = self.size(path)
            if self.listing.files[path].endswith(ICLOUD_SUFFIX) or (size and size <= LONGEST_POINTER):
                try:
                    self.raw(path)
                except Unreadable as error:
                    yield path, str(error)

    def _convert(self, path: str) -> tuple[Document | None, FileRecord]:
        from wikiprobe.inputs.conversion import converted  # Its libraries are slow to import.

        data = self.raw(path)
        try:
            text, cautions = converted(data, path)
        except Unreadable as error:
            if (beside := self._markdown_beside(path)) and not beside.is_blank:
                return Document(path, beside.text, self._titles), FileRecord()
            return None, FileRecord(without_text=str(error))
        return Document(path, text, self._titles), FileRecord(caution=next(iter(cautions), ""))

    def _markdown_beside(self, path: str) -> Document | None:
        """A compiler may save what it read in `scan.pdf` as `scan.pdf.md`."""
        return self.look_at(path + ".md", keep=False) if path + ".md" in self.listing.files else None

    def raw(self, path: str) -> bytes:
        """A listed file as it is on disk, for the hashes that compilers keep. Raises Unreadable."""
        return read_bytes(self.listing.files[path])

    def hash_of(self, paths: Iterable[str]) -> str:
        """Hash the paths and the normalised contents, so that a Windows checkout has the same hash."""
        parts = [path.encode("utf-8") + b"\0" + self.digest(path) for path in sorted(paths)]
        return hashlib.sha256(b"\0".join(parts)).hexdigest()

    def digest(self, path: str) -> bytes:
        """A PDF goes by its size, so that the hash is the same whether or not a probe needs its text."""
        if needs_conversion(path):
            return " ".join(
                str(self.size(form)) for form in (path, path + ".md") if form in self.listing.files
            ).encode()
        return self.record(path).digest

    def writer_text(self, path: str) -> str | None:
        """Read a compiler's own file, such as `.llmwiki/state.json`, if there is one. Raises Unreadable."""
        location = self._overlay.files.get(path, os.path.join(self.root, path))
        return decode(read_bytes(location)).text if location and os.path.lexists(location) else None

    def writer_json(self, path: str) -> Any:
        text = self.writer_text(path)
        if text is None:
            return None
        value = parse_json(text)
        if value is None:
            raise Unreadable("holds only `null`")
        return value

    def writer_names(self, folder: str) -> list[str]:
        """List a folder that the listing leaves out. Raises OSError if it exists and cannot be listed."""
        location = os.path.join(self.root, folder)
        names = set(os.listdir(location) if os.path.lexists(location) else [])
        names.update(last_segment(path) for path in self._overlay.files if folder_of(path) == folder)
        return sorted(name for name in names if prefix(folder) + name not in self.listing.absent)

    def writer_json_files(self, folder: str) -> list[str]:
        """The `._` files that macOS leaves on other file systems are passed over."""
        names = self.writer_names(folder)
        return [f"{folder}/{name}" for name in names if name.endswith(".json") and not name.startswith("._")]

    def holds(self, location: str) -> bool:
        """Whether a location lies inside the vault's folder."""
        return is_within(os.path.realpath(location), os.path.realpath(self.root))
