"""Which markers in a page are citations, and the files and lines that they name."""

from __future__ import annotations

import os
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown import citations
from wikiprobe.parse.markdown.citations import Marker
from wikiprobe.text.names import fold, last_segment, nfc, without_md
from wikiprobe.text.paths import needs_conversion, prefix
from wikiprobe.vault.compilers.llmwiki.state import source_hash
from wikiprobe.vault.files.listing import is_within
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.note_finder import NoteFinder

_NOTE_NAME = re.compile(r"[^\[]+\.(?:md|markdown|txt|pdf)", re.I)
_BLANK_LINE = re.compile(r"\n\s*\n")


class Paragraph(NamedTuple):
    start: int
    text: str
    markers: list[Marker]  # Their offsets count in the page's body.

    @property
    def claim(self) -> str:
        places = [(marker.start - self.start, marker.end - self.start) for marker in self.markers]
        return markdown.overwrite(self.text, places, "").strip()


class CitedFiles:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        # Each is asked for once a citation, and reads a file or searches for one.
        self.markers, self.find = cache(self._markers), cache(self._find)
        self.line_count, self.sha256 = cache(self._line_count), cache(self._sha256)

    def _markers(self, page: Document) -> list[Marker]:
        """List the markers in the whole file that lie within a line."""
        return self._citing(page, citations.markers(page.text, -len(page.head), within_lines=True))

    def paragraphs(self, page: Document) -> list[Paragraph]:
        """Prose as llmwiki defines it: the blocks between blank lines that start with a letter."""
        body, known = page.body, self.markers(page)
        starts, end, found = [marker.start for marker in known], 0, []
        are_all_known = len(known) == body.count("^[") + page.head.count("^[")  # If not, one may span two lines.
        for block in _BLANK_LINE.split(body):
            text = block.strip()
            start = body.find(text, end)
            end = start + len(text)
            if text[:1].isalpha():
                if are_all_known:
                    markers = known[bisect_left(starts, start) : bisect_left(starts, end)]
                else:
                    markers = self._citing(page, citations.markers(text, start))
                found.append(Paragraph(start, text, markers))
        return found

    def _citing(self, page: Document, found: Iterator[Marker]) -> list[Marker]:
        by_markers = self._vault.compiler.cites_by_markers
        return [m for m in found if (by_markers and m.citations[0].file.endswith(".md")) or self._cites(page, m)]

    def _cites(self, page: Document, marker: Marker) -> bool:
        """`^[a-z]` in code is a regular expression, and `^[some words]` outside an llmwiki project a footnote."""
        names = [citation.file for citation in marker.citations if _NOTE_NAME.fullmatch(citation.file)]
        if self._vault.compiler.cites_by_markers:
            return bool(names) or not _in_code(page, marker.start)
        return any(" " not in name or self.find(name) for name in names) and not _in_code(page, marker.start)

    def _find(self, name: str) -> str | None:
        """Find the path of a cited file. Nothing outside the notes folders is found, so none is opened."""
        leaves = name.startswith("/") or ".." in name.split("/")
        return None if leaves or not name else self._locate(posixpath.normpath(nfc(name)))

    def _locate(self, name: str) -> str | None:
        if not self._vault.compiler.cites_by_markers:
            return self._citable.ending_in(name)
        files = self._vault.files
        for folder in map(prefix, self._vault.layout.note_folders):
            if location := files.get(folder + name):
                if "/" not in name and not os.path.islink(location):
                    return folder + name
                top = Path(location).parents[name.count("/")]
                real, real_top = os.path.realpath(location), os.path.realpath(top)
                if is_within(real, real_top) and os.path.exists(real):
                    first_name = folder + nfc(os.path.relpath(real, real_top).replace(os.sep, "/"))
                    return first_name if first_name in files else folder + name
        return None

    def meant_by(self, name: str) -> str | None:
        """Say how to cite the note that a name evidently stands for, though it finds none."""
        for path in self._vault.notes.finder.by_name[0].get(fold(without_md(last_segment(name))), ()):
            folders = [prefix(folder) for folder in self._vault.layout.note_folders if path.startswith(prefix(folder))]
            if self.find(spelling := path.removeprefix(folders[0] if folders else "")):
                return spelling
        return None

    @cached_property
    def _citable(self) -> NoteFinder:
        """A marker may also cite a file outside the wiki that is not measured as a note."""
        vault, wiki = self._vault, prefix(self._vault.layout.wiki)
        return vault.notes.finder.over(
            [path for path in vault.files if path in vault.notes or not path.startswith(wiki)]
        )

    def _text(self, path: str) -> str | None:
        """Give the text with its frontmatter, which line numbers count, or None for a file that is not text."""
        if needs_conversion(path):  # A line of its text is no line of the file.
            return None
        if path in self._vault.notes:
            note = self._vault.notes.read(path)
            return note.text if note else None
        try:
            return decode(self._vault.raw(path)).text
        except Unreadable:
            return None

    def lines(self, path: str) -> list[str]:
        return (self._text(path) or "").split("\n")

    def _line_count(self, path: str) -> int | None:
        """A file that is not text has none."""
        text = self._text(path)
        return None if text is None else text.count("\n") + (text[-1:] not in ("", "\n"))

    def ends_before(self, path: str, line: int) -> bool:
        length = self.line_count(path)
        return length is not None and length < line

    def _sha256(self, path: str) -> str | None:
        """Give the hash that llmwiki would record now, or None for a file that had to be skipped."""
        try:
            return source_hash(self._vault.raw(path))
        except Unreadable:
            return None


def _in_code(page: Document, offset: int) -> bool:
    return offset >= 0 and page.masked.text[offset] == markdown.HIDDEN
