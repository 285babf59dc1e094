"""A vault as it was at a git revision, in a temporary folder.

Only git's plumbing is asked for objects. A checkout would run the user's hooks and filters, and `git archive` their
filters too.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.files import MAX_FILE_BYTES, Unreadable, read_bytes
from wikiprobe.inputs.git import git
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import NOTE_SUFFIXES, is_markdown, prefix
from wikiprobe.vault.compilers.llmwiki.state import STATE_FILE
from wikiprobe.vault.compilers.plugin.mark import SETTINGS_FILE
from wikiprobe.vault.files.listing import is_within
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault

_SYMLINK, _SUBMODULE = "120000", "160000"
_READ_SUFFIXES = (*NOTE_SUFFIXES, ".json", ".jsonl", ".yaml", ".yml")  # others need only exist
_BATCH_BYTES = 32 << 20
_LEFT_OUT = re.compile(r"(?:^|/)(?:\.[^/]*|node_modules)/")
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/\S+\s+oid sha256:([0-9a-f]{64})\s")
_IN_A_SHALLOW_CLONE = "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


class Revision(NamedTuple):
    root: str
    commit: str
    options: VaultOptions  # the vault's, with paths that hold from the new root
    borrowed: list[str]  # what the revision does not hold, and was taken as it is now
    unversioned: list[str]  # pages, or folders of them, that the repository does not keep
    lacks_state: bool  # llmwiki's, which the vault has now


class _Entry(NamedTuple):
    mode: str
    object: str
    size: int
    path: str


@contextmanager
def vault_at(vault: Vault, revision: str) -> Iterator[Revision]:
    """What git ignores is borrowed, pages apart. Otherwise every link to an ignored picture would count as repaired."""
    home = os.path.realpath(vault.root)
    commit = _commit(home, revision)
    entries = _entries(home, commit)
    wiki = prefix(vault.layout.wiki)
    if not any(is_markdown(entry.path) for entry in entries):
        raise CannotMeasure(f"--since {revision}: git holds no Markdown file of this vault at that revision")
    for entry in entries:
        if entry.mode in (_SYMLINK, _SUBMODULE) and wiki.startswith(entry.path + "/"):
            raise CannotMeasure(
                f"--since {revision}: {entry.path} is a {'symlink' if entry.mode == _SYMLINK else 'submodule'}, so "
                "this repository does not hold the wiki; give its own folder as --vault, or compare saved reports"
            )
    linked = {link.resolution.path for page in (*vault.pages, *vault.source_pages) for link in vault.links(page)}
    ignored = [path for path in _ignored(home) if _may_borrow(path) or nfc(path) in linked]
    outside_git = [*(entry.path for entry in entries if entry.mode == _SUBMODULE), *ignored]
    of_pages = _pages_and_their_folders(vault)
    unversioned = sorted(of_pages.intersection(map(nfc, outside_git)))
    with tempfile.TemporaryDirectory(prefix="wikiprobe-") as scratch:
        root = _write_surroundings(home, commit, os.path.join(os.path.realpath(scratch), "vault"))
        links = _write_files(home, root, entries)
        links.update({path: os.path.join(home, path) for path in outside_git if nfc(path) not in of_pages})
        made = _make_links(root, links)
        for mark in (".llmwiki", ".obsidian", wiki + ".obsidian", "../.obsidian"):  # often ignored, yet they set rules
            if os.path.isdir(os.path.join(home, mark)):
                os.makedirs(os.path.normpath(os.path.join(root, mark)), exist_ok=True)
        borrowed = [path for path in made if not is_within(links[path], root) and not _LEFT_OUT.search(path)]
        lacks_state = Path(home, STATE_FILE).exists() and not Path(root, STATE_FILE).exists()
        yield Revision(root, commit, _rebased(vault), sorted(borrowed), unversioned, lacks_state)


def _ask_git(home: str, arguments: Sequence[str], feed: bytes = b"") -> tuple[bytes, str]:
    """Its output, and its complaint if it failed. No transport is allowed, so a partial clone fetches nothing."""
    try:
        done = git(Path(home), ["-c", "protocol.allow=never", *arguments], feed)
    except FileNotFoundError:
        raise CannotMeasure("--since needs git, which is not installed; compare two folders or two reports") from None
    complaint = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
    return done.stdout, (re.sub(r" (?:at )?'/[^']*'", "", complaint) or "git failed") if done.returncode else ""


def _git(home: str, arguments: Sequence[str], feed: bytes = b"") -> bytes:
    output, complaint = _ask_git(home, arguments, feed)
    if complaint:
        raise CannotMeasure(f"--since: git cannot read the revision ({complaint}); fetch it in full first")
    return output


def _commit(home: str, revision: str) -> str:
    _, complaint = _ask_git(home, ["rev-parse", "--git-dir"])
    if complaint:
        cause = (
            "is not in a git repository" if "not a git repo" in complaint else f"cannot be read by git ({complaint})"
        )
        raise CannotMeasure(f"--since: the vault {cause}; compare two folders or two saved reports")
    name = revision
    for suffix in ("", "^{commit}"):  # in two steps, as the suffix would become part of a `:/text` search
        output, complaint = _ask_git(home, ["rev-parse", "--verify", "--quiet", "--end-of-options", name + suffix])
        name = output.decode("ascii", "replace").strip()
        if complaint or not name.isalnum():
            is_shallow = _ask_git(home, ["rev-parse", "--is-shallow-repository"])[0].startswith(b"true")
            mend = _IN_A_SHALLOW_CLONE if is_shallow else "name one commit, tag or branch (see git log)"
            raise CannotMeasure(f"--since {revision}: no such revision; {mend}")
    return name


def _entries(home: str, commit: str) -> list[_Entry]:
    """Asked in a subfolder of its repository, git lists only that, by relative paths."""
    entries = []
    for record in _git(home, ["ls-tree", "-r", "-l", "-z", commit]).split(b"\0")[:-1]:
        about, _, name = record.partition(b"\t")
        mode, _, blob, size = about.decode().split()
        path = os.fsdecode(name)
        if not {"", ".", ".."}.intersection(path.replace(os.sep, "/").split("/")) and "node_modules/" not in path:
            entries.append(_Entry(mode, blob, int(size) if size.isdecimal() else 0, path))
    return entries


def _write_surroundings(home: str, commit: str, top: str) -> str:
    """A link may lead to any file of the repository, so those around the vault are written, empty. Gives its root."""
    inside = os.fsdecode(_git(home, ["rev-parse", "--show-prefix"])).rstrip("\n")
    os.makedirs(os.path.join(top, ".git"))
    names = _git(home, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]) if inside else b""
    for path in map(os.fsdecode, names.split(b"\0")[:-1]):
        location = os.path.normpath(os.path.join(top, path))
        if not path.startswith(inside) and is_within(location, top):
            with suppress(OSError):  # this file system may not take the name
                os.makedirs(os.path.dirname(location), exist_ok=True)
                Path(location).touch()
    return os.path.normpath(os.path.join(top, inside))


def _write_files(home: str, root: str, entries: Sequence[_Entry]) -> dict[str, str]:
    """Gives the symlinks, with where they lead. They are made last, so that nothing is written through one."""
    wanted, links = [], {}
    git_folder = os.path.join(home, os.fsdecode(_git(home, ["rev-parse", "--git-common-dir"])).rstrip("\n"))
    for entry in entries:
        os.makedirs(os.path.dirname(os.path.join(root, entry.path)), exist_ok=True)
        if entry.mode == _SYMLINK or (entry.path.lower().endswith(_READ_SUFFIXES) and entry.size <= MAX_FILE_BYTES):
            wanted.append(entry)
        elif entry.mode != _SUBMODULE:
            with open(os.path.join(root, entry.path), "wb") as file:
                file.truncate(MAX_FILE_BYTES + 1 if entry.path.lower().endswith(_READ_SUFFIXES) else 0)
    for entry, content in _contents(home, wanted):
        if entry.mode == _SYMLINK:
            now = os.path.normpath(os.path.join(home, os.path.dirname(entry.path), os.fsdecode(content)))
            links[entry.path] = root + now[len(home) :] if is_within(now, home) else now
        else:
            kept_apart = _lfs_content(content, os.path.join(home, entry.path), git_folder)
            Path(root, entry.path).write_bytes(kept_apart or content)
    return links


def _lfs_content(blob: bytes, todays_file: str, git_folder: str) -> bytes | None:
    """What a Git LFS pointer stands for, if this clone has it. The pointer gives its hash."""
    if pointer := _LFS_POINTER.match(blob):
        digest = pointer[1].decode()
        for location in (todays_file, os.path.join(git_folder, "lfs", "objects", digest[:2], digest[2:4], digest)):
            with suppress(Unreadable):
                if hashlib.sha256(content := read_bytes(location)).hexdigest() == digest:
                    return content
    return None


def _contents(home: str, entries: Sequence[_Entry]) -> Iterator[tuple[_Entry, bytes]]:
    batches: dict[int, list[_Entry]] = {}
    total = 0
    for entry in entries:
        total += entry.size
        batches.setdefault(total // _BATCH_BYTES, []).append(entry)
    for batch in batches.values():
        output = _git(home, ["cat-file", "--batch"], "".join(f"{entry.object}\n" for entry in batch).encode())
        position = 0
        for entry in batch:
            header = f"{entry.object} blob {entry.size}\n".encode()
            if not output.startswith(header, position):
                raise CannotMeasure(f"--since: this clone lacks {entry.path} at that revision; fetch it in full first")
            position += len(header) + entry.size + 1
            yield entry, output[position - entry.size - 1 : position - 1]


def _ignored(home: str) -> list[str]:
    output = _git(home, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"])
    return [os.fsdecode(name).rstrip("/") for name in output.split(b"\0")[:-1]]


def _may_borrow(path: str) -> bool:
    """Of the hidden files only the plugin's settings, which say where the wiki is. A compiler's state is today's."""
    return path.endswith(SETTINGS_FILE) or not _LEFT_OUT.search(path + "/")


def _pages_and_their_folders(vault: Vault) -> set[str]:
    parts = (page.path.split("/") for page in vault.pages)
    return {"/".join(segments[: end + 1]) for segments in parts for end in range(len(segments))}


def _make_links(root: str, links: dict[str, str]) -> list[str]:
    made = []
    for path, target in links.items():
        location = os.path.join(root, path)
        if is_within(os.path.realpath(os.path.dirname(location)), root) and not os.path.lexists(location):
            with suppress(NotADirectoryError, FileExistsError):  # a file of the revision has its folder's name
                os.makedirs(os.path.dirname(location), exist_ok=True)
                _link(target, location)
                made.append(path)
    return made


def _link(target: str, location: str) -> None:
    try:
        os.symlink(target, location, os.path.isdir(target))
    except OSError:  # Windows keeps symlinks for administrators
        (shutil.copytree if os.path.isdir(target) else shutil.copyfile)(target, location)


def _rebased(vault: Vault) -> VaultOptions:
    """A folder inside the vault must mean the revision's own, however the flag spelled it."""
    home, options = vault.root, vault.options

    def rebased(name: str) -> str:
        name = os.path.expanduser(name)
        place = os.path.join(home, name) if os.path.isdir(os.path.join(home, name)) else name
        for resolve in (os.path.abspath, os.path.realpath):
            if is_within(resolve(place), resolve(home)):
                return os.path.relpath(resolve(place), resolve(home))
        return os.path.abspath(place)

    def if_absolute(name: str) -> str:
        return rebased(name) if os.path.isabs(os.path.expanduser(name)) else name

    return options._replace(
        wiki=options.wiki and (vault.layout.wiki or "."),
        page_folders=list(map(if_absolute, options.page_folders)),
        sources_folder=options.sources_folder and if_absolute(options.sources_folder),
        notes=list(map(rebased, options.notes)),
    )
