"""The folders that flags name, and those that have a usual name."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable

from wikiprobe.errors import CannotMeasure
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import is_markdown, prefix
from wikiprobe.vault.files.listing import is_within
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.usual_names import PAGE_FOLDERS, ROOT_NOTES, WIKI

_SIGNS_OF_A_VAULT = (".obsidian", ".llmwiki", "sources", "Notes", *ROOT_NOTES)


class NoSuchFolder(CannotMeasure):
    def __init__(self, flag: str, cause: str) -> None:
        super().__init__(f"{flag} {cause}")
        self.flag, self.cause = flag, cause


def existing(store: Store, paths: Iterable[str]) -> list[str]:
    """List those of the folders that exist, spelled as they are on disk."""
    wanted = {path.lower() for path in paths}
    return sorted(folder for folder in store.listing.folders if folder.lower() in wanted)


def usual_wiki(store: Store) -> str | None:
    folder = locate(store, WIKI, "")
    if folder is not None:
        return folder
    if other_case := existing(store, [WIKI]):
        return other_case[0]
    return "" if existing(store, PAGE_FOLDERS) else None


def no_wiki(store: Store) -> CannotMeasure:
    likely = _likely_wikis(store)
    hint = f"Likely: {', '.join(likely)}" if likely else "It holds no Markdown files at all; check --vault"
    return CannotMeasure(f"found no wiki in this vault: name its folder with --wiki. {hint}")


def lies_in_a_vault(root: str) -> bool:
    parent, name = os.path.split(os.path.abspath(root))
    return name == "wiki" and any(os.path.isdir(os.path.join(parent, sign)) for sign in _SIGNS_OF_A_VAULT)


def named_folder(store: Store, flag: str, name: str, bases: list[str]) -> str:
    """Find the vault-relative path of a folder that a flag names, looking under each base in turn."""
    for base in bases:
        folder = locate(store, name, base)
        if folder is not None:
            return folder
    inside = prefix(bases[0])
    choices = sorted(f[len(inside) :] for f in store.listing.folders if f.startswith(inside) and f != bases[0])
    listed = ", ".join([choice for choice in choices if "/" not in choice][:12]) or "no folders"
    raise NoSuchFolder(flag, f"{name}: no such folder in {inside or 'the vault'}, which has: {listed}")


def note_folder(store: Store, name: str) -> str:
    """A folder outside the vault joins the listing under its own name, so that no output shows where it is."""
    folder = locate(store, name, "")
    if folder is not None:
        return folder
    name = os.path.expanduser(name)
    location = next((place for place in (os.path.join(store.root, name), name) if os.path.isdir(place)), None)
    if location is None:
        return named_folder(store, "--notes", name, [""])
    folder = locate(store, os.path.abspath(location), "")
    if folder is not None:
        return folder
    label = nfc(os.path.basename(os.path.abspath(location))) or "notes"
    while label in store.listing.folders:
        label = "../" + label
    store.listing.add(location, label + "/")
    return label


def locate(store: Store, name: str, base: str) -> str | None:
    """Where the listing has this folder: under the name given, or, for a link, under its real one."""
    root = os.path.abspath(store.root)
    location = os.path.abspath(os.path.join(root, base, os.path.expanduser(name).replace("\\", "/")))
    if is_within(location, root):
        path = nfc(location[len(root) :].replace(os.sep, "/").strip("/"))
        if path in store.listing.folders:
            return path
    return store.listing.real_folders.get(os.path.realpath(location))


def _likely_wikis(store: Store) -> list[str]:
    shaped = {f.rpartition("/")[0] for f in store.listing.folders if f.rpartition("/")[2] in PAGE_FOLDERS}
    sizes = Counter(path.partition("/")[0] if "/" in path else "." for path in store.listing.files if is_markdown(path))
    by_size = sorted(sizes, key=lambda folder: (-sizes[folder], folder))
    return list(dict.fromkeys([*sorted(shaped), *by_size]))[:5]
