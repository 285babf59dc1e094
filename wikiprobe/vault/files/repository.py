"""The files that git holds of a vault, in a commit or staged for the next.

Only git's plumbing is asked for objects. A checkout would run the user's hooks and filters, and `git archive` or
`git status` their filters too.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.files import MAX_FILE_BYTES, Unreadable, read_bytes
from wikiprobe.inputs.git import git
from wikiprobe.text.paths import NOTE_SUFFIXES

SYMLINK, SUBMODULE = "120000", "160000"
_READ_SUFFIXES = (*NOTE_SUFFIXES, ".json", ".jsonl", ".yaml", ".yml", ".toml")
_BATCH_BYTES = 32 << 20
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/\S+\s+oid sha256:([0-9a-f]{64})\s")
_IN_A_SHALLOW_CLONE = "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


class Entry(NamedTuple):
    mode: str
    object: str
    path: str

    @property
    def is_read(self) -> bool:
        """Any other file, such as a picture, need only exist."""
        return self.path.lower().endswith(_READ_SUFFIXES)


class Repository:
    """Paths count from the vault's root, and nothing outside it is listed."""

    def __init__(self, root: str, flag: str, otherwise: str) -> None:
        """Messages open with `flag`. `otherwise` says what someone without git can do."""
        self.home, self._flag, self._otherwise = os.path.realpath(os.path.expanduser(root)), flag, otherwise
        output, complaint = self._try(["rev-parse", "--git-common-dir"])
        if complaint:
            is_none = "not a git repo" in complaint
            cause = "is not in a git repository" if is_none else f"cannot be read by git ({complaint})"
            raise CannotMeasure(f"{flag}: the vault {cause}; {otherwise}")
        self._git_folder = os.path.join(self.home, os.fsdecode(output).rstrip("\n"))

    def _try(self, arguments: Sequence[str], feed: bytes = b"", index: str | None = None) -> tuple[bytes, str]:
        """Return git's output, and its complaint if it failed. A partial clone is not allowed to fetch anything."""
        try:
            done = git(Path(self.home), ["-c", "protocol.allow=never", *arguments], feed, index)
        except FileNotFoundError:
            raise CannotMeasure(f"{self._flag} needs git, which is not installed; {self._otherwise}") from None
        complaint = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
        return done.stdout, (re.sub(r" (?:at )?'/[^']*'", "", complaint) or "git failed") if done.returncode else ""

    def ask(self, arguments: Sequence[str], feed: bytes = b"", index: str | None = None) -> bytes:
        output, complaint = self._try(arguments, feed, index)
        if complaint:
            raise CannotMeasure(f"{self._flag}: git cannot read the revision ({complaint}); fetch it in full first")
        return output

    def names(self, arguments: Sequence[str]) -> list[str]:
        return [os.fsdecode(name).rstrip("/") for name in self.ask(arguments).split(b"\0")[:-1]]

    @property
    def has_commits(self) -> bool:
        return not self._try(["rev-parse", "--verify", "--quiet", "HEAD"])[1]

    def commit(self, revision: str) -> str:
        name = revision
        for suffix in ("", "^{commit}"):  # In one step, the suffix would become part of a `:/text` search.
            output, complaint = self._try(["rev-parse", "--verify", "--quiet", "--end-of-options", name + suffix])
            name = output.decode("ascii", "replace").strip()
            if complaint or not name.isalnum():
                is_shallow = self._try(["rev-parse", "--is-shallow-repository"])[0].startswith(b"true")
                mend = _IN_A_SHALLOW_CLONE if is_shallow else "name one commit, tag or branch (see git log)"
                raise CannotMeasure(f"{self._flag} {revision}: no such revision; {mend}")
        return name

    def time_of(self, commit: str) -> str:
        """Say when it was committed, in ISO 8601."""
        return self.ask(["rev-list", "-1", "--format=%cI", commit]).split()[-1].decode()

    def entries(self, commit: str) -> list[Entry]:
        records = (record.partition("\t") for record in self.names(["ls-tree", "-r", "-z", commit]))
        return [Entry(about[:6], about.rpartition(" ")[2], path) for about, _, path in records if _is_plain(path)]

    def staged(self) -> list[Entry]:
        """List what the next commit would hold. For `git commit -a`, git names another index to its hooks."""
        index = os.environ.get("GIT_INDEX_FILE")
        nothing = self.ask(["hash-object", "-t", "tree", "--stdin"]).decode().strip()
        arguments = ["diff-index", "--cached", "--ita-invisible-in-index", "--relative", "--raw", "-z", nothing]
        fields = self.ask(arguments, index=index).split(b"\0")
        entries = []
        for about, name in zip(fields[::2], fields[1::2]):
            _, mode, _, blob, status = about.decode().split()
            if status == "U":
                raise CannotMeasure(f"{self._flag}: {os.fsdecode(name)} has a merge conflict; resolve it first")
            entries.append(Entry(mode, blob, os.fsdecode(name)))
        return [entry for entry in entries if _is_plain(entry.path)]

    @cached_property
    def ignored(self) -> list[str]:
        return self.names(["ls-files", "-z", "--others", "--ignored", "--exclude-standard"])

    def write(self, files: Sequence[tuple[Entry, str]]) -> None:
        """Write each entry to its location. One that is not read is left empty."""
        for _, location in files:
            os.makedirs(os.path.dirname(location), exist_ok=True)
            Path(location).touch()
        locations = {entry: location for entry, location in files if entry.is_read}
        for entry, content in self.contents(list(locations)):
            if content is None:
                os.truncate(locations[entry], MAX_FILE_BYTES + 1)
            else:
                Path(locations[entry]).write_bytes(self._kept_by_lfs(entry, content) or content)

    def contents(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, bytes | None]]:
        """Yield each with its content, or with None if it is too large to be read."""
        batches: dict[int, list[tuple[Entry, int]]] = {}
        total = 0
        for entry, line in zip(entries, self._cat("--batch-check", entries).splitlines()):
            if b" blob " not in line:
                cause = f"this clone lacks {entry.path} at that revision"
                raise CannotMeasure(f"{self._flag}: {cause}; fetch it in full first")
            if (size := int(line.split()[2])) > MAX_FILE_BYTES:
                yield entry, None
            else:
                total += size
                batches.setdefault(total // _BATCH_BYTES, []).append((entry, size))
        for batch in batches.values():
            output, position = self._cat("--batch", [entry for entry, _ in batch]), 0
            for entry, size in batch:
                start = output.index(b"\n", position) + 1
                position = start + size + 1
                yield entry, output[start : start + size]

    def _cat(self, how: str, entries: Sequence[Entry]) -> bytes:
        names = "".join(f"{entry.object}\n" for entry in entries).encode()
        return self.ask(["cat-file", how], names) if entries else b""

    def _kept_by_lfs(self, entry: Entry, blob: bytes) -> bytes | None:
        """Return what a Git LFS pointer stands for, if this clone has it. The pointer gives its hash."""
        if pointer := _LFS_POINTER.match(blob):
            digest = pointer[1].decode()
            stored = os.path.join(self._git_folder, "lfs", "objects", digest[:2], digest[2:4], digest)
            for location in (os.path.join(self.home, entry.path), stored):
                with suppress(Unreadable):
                    if hashlib.sha256(content := read_bytes(location)).hexdigest() == digest:
                        return content
        return None


def _is_plain(path: str) -> bool:
    """A crafted tree can hold a path that leads out of the folder to which it is written."""
    return {"", ".", ".."}.isdisjoint(path.replace(os.sep, "/").split("/")) and "node_modules/" not in path
