"""The note that a path or a name in a provenance field stands for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from wikiprobe.text.names import fold, last_segment, skeleton, stem_of, without_hash_suffix, without_md
from wikiprobe.vault.compilers.plugin import path_fingerprint
from wikiprobe.vault.paths import Index, PathIndex, index_by, is_markdown

ABSOLUTE_PATH = re.compile(r"[/~]|[A-Za-z]:/")
_LONGEST_TAIL = 64


def name_keys(name: str) -> tuple[str, str, str]:
    """From strict to lenient: folded, also without a hash suffix, also without punctuation."""
    plain = without_hash_suffix(name)
    return fold(name), fold(plain), skeleton(plain)


def name_indexes(names: Iterable[tuple[str, str]]) -> list[Index]:
    """From pairs of a name and a path, an index for each of `name_keys`."""
    keyed = [(name_keys(name), path) for name, path in names]
    return [index_by((keys[level], path) for keys, path in keyed) for level in range(3)]


class NoteFinder:
    def __init__(self, files: Sequence[str], folders: Sequence[str], left_out: Container[str]) -> None:
        """`left_out` are the vault's files that flags or the layout keep from being notes."""
        self._files = files
        self._folders = folders
        self._left_out = left_out
        self._paths = PathIndex(files)

    def is_left_out(self, entry: str) -> bool:
        """Such a path must not fall back on another note of the same name."""
        return "/" in entry and (entry in self._left_out or entry + ".md" in self._left_out)

    def at(self, entry: str, folder: str) -> str | None:
        """By its path: from the vault's root, a notes folder or the naming file, or by the longest tail."""
        if "./" in entry and (found := self._paths.matches(entry, folder)):
            return found[0]
        segments = [part for part in posixpath.normpath(entry).split("/") if part not in ("", "..")][-_LONGEST_TAIL:]
        shortest = 1 if len(segments) == 1 or ABSOLUTE_PATH.match(entry) else 2
        for length in range(len(segments), shortest - 1, -1):
            tail = "/".join(segments[-length:])
            for base in ("", *self._folders):
                if found := self._paths.from_root(f"{base}/{tail}"):
                    return found[0]
            if found := self._paths.by_tail(tail):
                return found[0] if len(found) == 1 else None
        return None

    def named(self, name: str) -> str | None:
        """The only note of this name, or the one whose path gave a plugin source page its suffix."""
        for index, key in zip(self.by_name, name_keys(name)):
            found = index.get(key, [])
            if len(found) == 1:
                return found[0]
            if found and name[-7:-6] == "_" and (note := self._by_fingerprint.get((skeleton(name[:-7]), name[-6:]))):
                return note
        return None

    @cached_property
    def by_name(self) -> list[Index]:
        """A PDF or text file goes by its stem too, unless a Markdown note has that stem."""
        taken = {fold(stem_of(path)) for path in self._files if is_markdown(path)}
        names = []
        for path in self._files:
            names.append((without_md(last_segment(path)), path))
            if not is_markdown(path) and fold(stem_of(path)) not in taken:
                names.append((stem_of(path), path))
        return name_indexes(names)

    @cached_property
    def _by_fingerprint(self) -> dict[tuple[str, str], str]:
        return {(skeleton(without_md(last_segment(path))), path_fingerprint(path)): path for path in self._files}
