"""The files of a vault that could not be read, or not cleanly."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from wikiprobe.text.phrases import count, some
from wikiprobe.vault.files.store import FileRecord


class Problems(NamedTuple):
    records: Mapping[str, FileRecord]

    @property
    def skipped(self) -> dict[str, str]:
        return {path: record.skipped for path, record in sorted(self.records.items()) if record.skipped}

    @property
    def invalid_frontmatter(self) -> list[str]:
        return sorted(path for path, record in self.records.items() if record.frontmatter_problem)

    def about(self, paths: Container[str]) -> Problems:
        """Keep the problems of these files, and every file that was skipped."""
        return Problems({path: record for path, record in self.records.items() if path in paths or record.skipped})

    def warnings(self) -> Iterator[str]:
        records = sorted(self.records.items())
        if skipped := [f"{path} ({why})" for path, why in self.skipped.items()]:
            yield f"{count(len(skipped), 'file')} skipped, so the figures are incomplete: {some(skipped, 10)}"
        if invalid := self.invalid_frontmatter:
            yield f"invalid frontmatter in {count(len(invalid), 'file')}, recovered line by line: {some(invalid)}"
        if guessed := [path for path, record in records if record.is_guessed]:
            yield f"{count(len(guessed), 'file')} not sound UTF-8, so the encoding was guessed: {some(guessed)}"
        if scans := [f"{path} ({record.without_text})" for path, record in records if record.without_text]:
            yield f"what rests on {count(len(scans), 'note')} without text is not checked: {some(scans)}"
        if partial := [f"{path} {record.caution}" for path, record in records if record.caution]:
            yield f"the text of {count(len(partial), 'note')} may be incomplete: {some(partial)}"
