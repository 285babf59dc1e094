"""When each file of a vault last changed, and what it held before, from one reading of git's log."""

from __future__ import annotations

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from wikiprobe.inputs.git import git
from wikiprobe.text.names import nfc

# Following first parents makes the history one line, in which a merged branch is a single step. Only exact renames
# are looked for, because they need no file's content, which a partial clone may lack.
_LOG = (
    "log --first-parent -m --root --raw -z --no-abbrev -M100% --relative --no-follow --no-show-signature --no-color "
    "--decorate=short --date=short --format=%x01%cd%D -- ."
)


class Version(NamedTuple):
    age: int  # So many commits have followed it.
    day: date
    blob: str
    is_cut_off: bool  # A shallow clone begins here, so the file may be older than this.


class History(NamedTuple):
    root: str
    versions: dict[str, list[Version]]  # They go by today's path, and the newest comes first.

    def latest(self, path: str) -> Version | None:
        return next(iter(self.versions.get(path, ())), None)

    def at(self, path: str, age: int) -> Version | None:
        return next((version for version in self.versions.get(path, ()) if version.age >= age), None)

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes]:
        """Read the blobs in one call, leaving out those that this clone lacks."""
        wanted = "".join(f"{blob}\n" for blob in sorted(set(blobs)))
        output = git(Path(self.root), ["cat-file", "--batch"], wanted.encode()).stdout if wanted else b""
        found, position = {}, 0
        while (end := output.find(b"\n", position)) >= 0:
            blob, _, *size = output[position:end].decode().split()
            position = end + 1
            if size:
                found[blob] = output[position : position + int(size[0])]
                position += int(size[0]) + 1
        return found


def read_history(root: str) -> History | None:
    try:
        log = git(Path(root), _LOG.split())
    except OSError:
        return None  # git is not installed.
    versions: dict[str, list[Version]] = {}
    renamed: dict[str, str] = {}
    age, day, is_cut_off = 0, date.min, False
    parts = iter(os.fsdecode(log.stdout).split("\0") if log.returncode == 0 else ())
    for part in (part.lstrip("\n") for part in parts):
        if part.startswith("\1"):
            age, day, is_cut_off = age + 1, date.fromisoformat(part[1:11]), "grafted" in part[11:].split(", ")
        elif part.startswith(":"):
            *_, blob, status = part.split()
            path = nfc(next(parts))
            if status.startswith("R"):
                new_path = nfc(next(parts))
                renamed[path] = renamed.get(new_path, new_path)
                renamed[new_path] = ""  # Whatever bore this name before was another file.
            elif status != "D":
                versions.setdefault(renamed.get(path, path), []).append(Version(age, day, blob, is_cut_off))
    return History(root, versions) if versions else None
