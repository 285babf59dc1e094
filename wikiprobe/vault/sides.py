"""A vault before and after a change. Both sides are read with the layout that it has afterwards."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.registry import Reads
from wikiprobe.vault.files.listing import listed_name
from wikiprobe.vault.files.overlay import overlay_of
from wikiprobe.vault.files.repository import Repository
from wikiprobe.vault.files.revision import rebased_options
from wikiprobe.vault.files.store import Overlay
from wikiprobe.vault.layout.model import NOTE, PAGE, SOURCE_PAGE
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.pinning import pinned_options
from wikiprobe.vault.reader import read_vault

_MEASURED = {PAGE, SOURCE_PAGE, NOTE}


class Sides(NamedTuple):
    before: Vault | None  # There is none before the first pages and notes.
    after: Vault
    recast: dict[str, tuple[str, str]]  # The change gave these files another role. Each has the old and the new one.
    commit: str = ""
    unversioned: tuple[str, ...] = ()  # Git does not keep these pages, so a change in them cannot be seen.


def sides_against(after: Vault, copy: str) -> Sides:
    return _sides(after, copy, None)


def sides_since(after: Vault, revision: str | None) -> Sides:
    """Without a revision it is HEAD, or nothing in a repository that has no commit yet."""
    repository = Repository(after.root, "--since" if revision else "check", "name a copy from before with --against")
    commit = ""
    if revision is not None or repository.has_commits:
        commit = repository.commit("HEAD" if revision is None else revision)
    entries = repository.entries(commit) if commit else []
    overlay = overlay_of(repository, entries)
    records = after.problems(Reads.WIKI).records
    for document in (*after.pages, *after.source_pages, *after.other_documents):
        if document.path not in overlay.files and _is_in_place(after, document.path):
            overlay.parsed[document.path] = document, records[document.path]
    known = {listed_name(entry.path) for entry in entries} | overlay.files.keys()
    unversioned = tuple(page.path for page in (*after.pages, *after.source_pages) if page.path not in known)
    try:
        sides = _sides(after, after.root, overlay)
    except CannotMeasure as error:
        if any(overlay.files.get(path, path) for path in after.page_at):
            raise CannotMeasure(f"at {commit[:7]}, {error}".replace("--against", "the vault")) from None
        sides = Sides(None, after, {})
    return sides._replace(commit=commit, unversioned=unversioned)


def _is_in_place(vault: Vault, path: str) -> bool:
    """A file that is staged otherwise than it lies on disk is read from somewhere else."""
    return vault.files[path].replace(os.sep, "/").endswith(path)


def _sides(after: Vault, root: str, overlay: Overlay | None) -> Sides:
    def read(options: VaultOptions) -> Vault:
        vault = read_vault(root, options, "--against", config=False, may_be_empty=True, overlay=overlay)
        return replace(vault, settings=after.settings)

    try:
        before = read(rebased_options(after))
    except CannotMeasure:  # A young wiki may have been too small to be recognised.
        return Sides(read(pinned_options(after)), after, {})
    then, now = before.layout.roles, after.layout.roles
    roles = {path: (then[path].role, now[path].role) for path in sorted(then.keys() & now.keys())}
    recast = {path: (old, new) for path, (old, new) in roles.items() if old != new and {old, new} & _MEASURED}
    if recast or before.layout.wiki != after.layout.wiki:
        before = read(pinned_options(after))
    return Sides(before, after, recast)
