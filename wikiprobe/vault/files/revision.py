"""A vault as it was at a git revision, in a temporary folder."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import folders_above, is_markdown, prefix
from wikiprobe.vault.compilers.llmwiki.state import STATE_FILE
from wikiprobe.vault.compilers.plugin.mark import SETTINGS_FILE
from wikiprobe.vault.files.listing import is_in_a_left_out_folder, is_within
from wikiprobe.vault.files.repository import SUBMODULE, SYMLINK, Entry, Repository
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault


class Revision(NamedTuple):
    root: str
    commit: str
    time: str
    options: VaultOptions  # These are the vault's, with paths that hold from the new root.
    borrowed: list[str]  # The revision does not hold these, so they were taken as they are now.
    unversioned: list[str]  # The repository does not keep these pages, or folders of pages.
    lacks_state: bool  # The vault has llmwiki's state now, and the revision does not.


@contextmanager
def vault_at(vault: Vault, revision: str, flag: str = "--since") -> Iterator[Revision]:
    """What git ignores is borrowed, pages apart. Otherwise every link to an ignored picture would count as repaired."""
    repository = Repository(vault.copy_of or vault.root, flag, "measure or compare the builds' own folders")
    home, commit = repository.home, repository.commit(revision)
    entries = repository.entries(commit)
    wiki = prefix(vault.layout.wiki)
    if not any(is_markdown(entry.path) for entry in entries):
        raise CannotMeasure(f"{flag} {revision}: git holds no Markdown file of this vault at that revision")
    for entry in entries:
        if entry.mode in (SYMLINK, SUBMODULE) and wiki.startswith(entry.path + "/"):
            raise CannotMeasure(
                f"{flag} {revision}: {entry.path} is a {'symlink' if entry.mode == SYMLINK else 'submodule'}, so "
                "this repository does not hold the wiki; give its own folder as --vault, or compare saved reports"
            )
    linked = {link.resolution.path for page in (*vault.pages, *vault.source_pages) for link in vault.links(page)}
    ignored = [path for path in repository.ignored if _may_borrow(path) or nfc(path) in linked]
    outside_git = [*(entry.path for entry in entries if entry.mode == SUBMODULE), *ignored]
    of_pages = {folder for path in vault.page_at for folder in (path, *folders_above(path))}
    unversioned = sorted(of_pages.intersection(map(nfc, outside_git)))
    with tempfile.TemporaryDirectory(prefix="wikiprobe-") as scratch:
        root = _write_surroundings(repository, commit, os.path.join(os.path.realpath(scratch), os.path.basename(home)))
        links = _write_files(repository, root, entries)
        links.update({path: os.path.join(home, path) for path in outside_git if nfc(path) not in of_pages})
        made = _make_links(root, links)
        for mark in (".llmwiki", ".obsidian", wiki + ".obsidian", "../.obsidian"):  # Git often ignores these.
            if os.path.isdir(os.path.join(home, mark)):
                os.makedirs(os.path.normpath(os.path.join(root, mark)), exist_ok=True)
        borrowed = [path for path in made if not is_within(links[path], root) and not is_in_a_left_out_folder(path)]
        lacks_state = Path(home, STATE_FILE).exists() and not Path(root, STATE_FILE).exists()
        options = rebased_options(vault)
        yield Revision(root, commit, repository.time_of(commit), options, sorted(borrowed), unversioned, lacks_state)


def _write_surroundings(repository: Repository, commit: str, top: str) -> str:
    """A link may lead to any file of the repository, so those around the vault are written, empty. Gives its root."""
    inside = os.fsdecode(repository.ask(["rev-parse", "--show-prefix"])).rstrip("\n")
    os.makedirs(os.path.join(top, ".git"))
    names = repository.ask(["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]) if inside else b""
    for path in map(os.fsdecode, names.split(b"\0")[:-1]):
        location = os.path.normpath(os.path.join(top, path))
        if not path.startswith(inside) and is_within(location, top):
            with suppress(OSError):  # This file system may not take the name.
                os.makedirs(os.path.dirname(location), exist_ok=True)
                Path(location).touch()
    return os.path.normpath(os.path.join(top, inside))


def _write_files(repository: Repository, root: str, entries: Sequence[Entry]) -> dict[str, str]:
    """Gives the symlinks, with where they lead. They are made last, so that nothing is written through one."""
    home, links = repository.home, {}
    os.makedirs(root, exist_ok=True)
    repository.write([(one, os.path.join(root, one.path)) for one in entries if one.mode not in (SYMLINK, SUBMODULE)])
    for entry, content in repository.contents([entry for entry in entries if entry.mode == SYMLINK]):
        now = os.path.normpath(os.path.join(home, os.path.dirname(entry.path), os.fsdecode(content or b"")))
        links[entry.path] = root + now[len(home) :] if is_within(now, home) else now
    return links


def _may_borrow(path: str) -> bool:
    """Of the hidden files only the plugin's settings are borrowed, since a compiler's state would be today's."""
    return path.endswith(SETTINGS_FILE) or not is_in_a_left_out_folder(path + "/")


def _make_links(root: str, links: dict[str, str]) -> list[str]:
    made = []
    for path, target in links.items():
        location = os.path.join(root, path)
        if is_within(os.path.realpath(os.path.dirname(location)), root) and not os.path.lexists(location):
            with suppress(NotADirectoryError, FileExistsError):  # A file of the revision has its folder's name.
                os.makedirs(os.path.dirname(location), exist_ok=True)
                _link(target, location)
                made.append(path)
    return made


def _link(target: str, location: str) -> None:
    try:
        os.symlink(target, location, os.path.isdir(target))
    except OSError:  # Windows keeps symlinks for administrators
        (shutil.copytree if os.path.isdir(target) else shutil.copyfile)(target, location)


def rebased_options(vault: Vault, options: VaultOptions | None = None) -> VaultOptions:
    """A folder inside the vault must mean the revision's own, however the flag spelled it."""
    home, options = vault.root, options or vault.options

    def rebased(name: str) -> str:
        name = os.path.expanduser(name)
        place = os.path.join(home, name) if os.path.isdir(os.path.join(home, name)) else name
        if not os.path.exists(place) and not os.path.isabs(place):
            return name  # Only the revision may have it.
        for resolve in (os.path.abspath, os.path.realpath):
            if is_within(resolve(place), resolve(home)):
                return os.path.relpath(resolve(place), resolve(home))
        return os.path.abspath(place)

    def if_absolute(name: str) -> str:
        return rebased(name) if os.path.isabs(os.path.expanduser(name)) else name

    return options._replace(
        wiki=options.wiki and rebased(options.wiki),
        page_folders=list(map(if_absolute, options.page_folders)),
        sources_folder=list(map(if_absolute, options.sources_folder)),
        notes=list(map(rebased, options.notes)),
    )
