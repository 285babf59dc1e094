"""What lies at a path exactly as it is written: a file or a folder of the vault, or of the repository around it."""

from __future__ import annotations

import os
import posixpath
from functools import cache

from wikiprobe.text.names import last_segment, nfc
from wikiprobe.text.paths import prefix
from wikiprobe.vault.files.listing import Listing

_FRONT_PAGES = ("index.md", "README.md", "readme.md")


class Addresses:
    """Paths count from the vault's root, so those of the repository around it start with `..`."""

    def __init__(self, root: str, listing: Listing, wiki: str) -> None:
        self._root, self._listing = os.path.realpath(root), listing
        self._levels = _levels_below_repository(self._root)
        self._names_in = cache(_names_in)
        self._folder_names = set(map(last_segment, listing.folders))
        # The folders from which a link that starts with a slash may count.
        self.roots = list(dict.fromkeys([wiki, "", "/".join([".."] * self._levels)]))

    def open(self, target: str, folder: str) -> str | None:
        """Find what a browser would reach from a file in `folder`. A site serves `/tea.md` as `/tea`."""
        if not target.startswith("/"):
            return self.at(prefix(folder) + target)
        names = (target.lstrip("/"), target.strip("/") + ".md")
        return next(filter(None, (self.at(prefix(root) + name) for name in names for root in self.roots)), None)

    def may_be_unlisted(self, target: str) -> bool:
        """Tell whether a path that names no listed file could be a folder, a hidden file or one outside the vault."""
        steps = target.strip("/").split("/")
        around = self._names_in(os.path.join(self._root, self.roots[-1])) if self._levels else ()
        return "/." in "/" + target or steps[-1] in self._folder_names or steps[0] in around

    def at(self, written: str) -> str | None:
        """A folder stands for its front page if it has one. Otherwise its path ends in a slash."""
        path = self._normalised(written)
        if path is None or path in self._listing.files:
            return path
        if path != "." and path not in self._listing.folders:
            location = self._on_disk(path)
            if location is None or not os.path.isdir(location):
                return location and path
        front_pages = (prefix("" if path == "." else path) + name for name in _FRONT_PAGES)
        return next((page for page in front_pages if page in self._listing.files), path + "/")

    def from_root(self, root: str, path: str) -> str | None:
        """The address of a file of the vault, counted from one of the roots. None if it lies outside that root."""
        if root.startswith(".."):
            return "/" + "/".join([*self._root.split(os.sep)[-self._levels :], path])
        return "/" + path.removeprefix(prefix(root)) if path.startswith(prefix(root)) else None

    def _normalised(self, written: str) -> str | None:
        """A path may leave the vault and come back by its name, but it may not leave the repository."""
        path = posixpath.normpath(written)
        steps = path.split("/")
        up = steps.count("..")
        if up > self._levels:
            return None
        way_back = self._root.split(os.sep)[-up:] if up else []
        if way_back and steps[up : 2 * up] == way_back:
            return "/".join(steps[2 * up :]) or "."
        return path

    def _on_disk(self, path: str) -> str | None:
        """The names are compared here, so that case counts on macOS and Windows too."""
        if path in self._listing.absent:
            return None
        location = self._root
        for step in path.split("/"):
            name = step if step == ".." else self._names_in(location).get(step)
            if name is None:
                return None
            location = os.path.join(location, name)
        return location if os.path.exists(location) else None


def _names_in(location: str) -> dict[str, str]:
    try:
        return {nfc(name): name for name in os.listdir(location)}
    except OSError:
        return {}


def _levels_below_repository(folder: str) -> int:
    """It is 0 for a folder that lies in no repository, too."""
    levels = 0
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return 0
        levels += 1
    return levels
