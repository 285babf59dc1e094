"""Another version of a vault as the few files in which it differs from the working tree, so that nothing is copied."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence

from wikiprobe.inputs.files import Unreadable, read_bytes
from wikiprobe.inputs.git import is_blob
from wikiprobe.text.paths import needs_conversion
from wikiprobe.vault.files.listing import is_in_a_left_out_folder, listed_name
from wikiprobe.vault.files.repository import SUBMODULE, SYMLINK, Entry, Repository
from wikiprobe.vault.files.store import Overlay


def staged(root: str) -> Overlay:
    repository = Repository(root, "--staged", "leave the flag out")
    return overlay_of(repository, repository.staged())


def overlay_of(repository: Repository, entries: Sequence[Entry]) -> Overlay:
    """What git ignores, submodules and symlinks have no other version, and stay as they are."""
    entries = [entry for entry in entries if _is_seen(entry.path)]
    kept = {entry.path for entry in entries}
    here = repository.names(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    overlay = Overlay(dict.fromkeys(listed_name(path) for path in here if path not in kept and _is_seen(path)))
    files = (entry for entry in entries if entry.mode not in (SYMLINK, SUBMODULE))
    differing = [entry for entry in files if _differs(entry, os.path.join(repository.home, entry.path))]
    if differing := [entry for entry in differing if not _was_never_fetched(entry, repository)]:
        scratch = tempfile.mkdtemp(prefix="wikiprobe-")
        weakref.finalize(overlay, shutil.rmtree, scratch, ignore_errors=True)
        written = [(entry, os.path.join(scratch, str(number))) for number, entry in enumerate(differing)]
        repository.write(written)
        overlay.files.update((listed_name(entry.path), location) for entry, location in written)
    return overlay


def _is_seen(path: str) -> bool:
    """Of the hidden folders, only llmwiki's holds files that change with the wiki."""
    return path.startswith(".llmwiki/") or not is_in_a_left_out_folder(path)


def _differs(entry: Entry, location: str) -> bool:
    if not entry.is_read:
        return not os.path.lexists(location)
    try:
        return not is_blob(read_bytes(location), entry.object)
    except Unreadable:
        return True


def _was_never_fetched(entry: Entry, repository: Repository) -> bool:
    """A clone that was made without its large files has such a PDF neither on disk nor in git."""
    if not needs_conversion(entry.path) or os.path.lexists(os.path.join(repository.home, entry.path)):
        return False
    return b" blob " not in repository.ask(["cat-file", "--batch-check"], entry.object.encode())
