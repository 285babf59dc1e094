"""Every file under a folder, in an order that does not depend on the file system."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping

from wikiprobe.errors import reason
from wikiprobe.inputs.files import ICLOUD_SUFFIX
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import folders_above


class Listing:
    """Real folders are walked before linked ones, so a folder that is reachable twice keeps its own name."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}  # NFC path with forward slashes -> location on disk
        self.folders: set[str] = set()
        self.linked_files: list[str] = []
        self.repeats: list[str] = []  # These link to a folder that is read anyway, as a loop does.
        self.unreadable: dict[str, str] = {}
        self.real_folders: dict[str, str] = {}  # Each folder's real location has its path.
        self.absent: set[str] = set()  # These files are on disk, but not in the version that is listed.

    def add(self, root: str, prefix: str = "") -> None:
        top = os.path.realpath(root)
        pending = deque([(root, prefix)])
        while pending:
            location, path = pending.popleft()
            real = os.path.realpath(location)
            if real in self.real_folders or (real != top and is_within(top, real)):
                self.repeats.append(path.rstrip("/"))
            else:
                pending.extend(self._walk(location, real, path))

    def swap(self, files: Mapping[str, str | None]) -> None:
        """List each of these files at another location, or not at all."""
        for path, location in files.items():
            if location is None:
                self.files.pop(path, None)
                self.absent.add(path)
            elif not is_in_a_left_out_folder(path):
                self.files[path] = location
                self.folders.update(folders_above(path))
        self.linked_files = [path for path in self.linked_files if path not in files]

    def _walk(self, root: str, real_root: str, root_path: str) -> list[tuple[str, str]]:
        linked_folders = []
        stack = [(root, real_root, root_path)]
        while stack:
            location, real, prefix = stack.pop()
            self.real_folders[real] = prefix.rstrip("/")
            self.folders.add(prefix.rstrip("/"))
            for entry in self._entries(location, prefix):
                name = entry.name
                path = prefix + (name if name.isascii() else listed_name(name))
                if entry.is_symlink():
                    if os.path.isdir(entry.path):
                        if not is_left_out(name):
                            linked_folders.append((entry.path, path + "/"))
                        continue
                    if "." not in name and not os.path.exists(entry.path):
                        self.unreadable[path] = "broken symbolic link"
                    self.linked_files.append(path)
                elif entry.is_dir():
                    if not is_left_out(name) and os.path.join(real, name) not in self.real_folders:
                        stack.append((entry.path, os.path.join(real, name), path + "/"))
                    continue
                if name.endswith(ICLOUD_SUFFIX) and name.startswith("."):
                    if not os.path.exists(os.path.join(location, name[1 : -len(ICLOUD_SUFFIX)])):
                        self.files.setdefault(prefix + path[len(prefix) + 1 : -len(ICLOUD_SUFFIX)], entry.path)
                elif path in self.files:
                    self.unreadable[prefix + ascii(name)] = "another file has this name in a different Unicode form"
                elif not name.startswith(("._", ".#")):  # These are macOS metadata and an editor's lock.
                    self.files[path] = entry.path
        return sorted(linked_folders)

    def _entries(self, location: str, prefix: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(location) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            self.unreadable[prefix or "./"] = reason(error)
            return []


def is_within(location: str, folder: str) -> bool:
    """Both are real paths."""
    return location == folder or location.startswith(folder.rstrip(os.sep) + os.sep)


def is_left_out(name: str) -> bool:
    # Some owners keep their notes in `.raw`, so that Obsidian does not show them.
    return (name.startswith(".") and name != ".raw") or name == "node_modules"


def is_in_a_left_out_folder(path: str) -> bool:
    return any(map(is_left_out, path.split("/")[:-1]))


def listed_name(name: str) -> str:
    """Read the name as UTF-8 whatever the locale, and spell out the bytes that are not UTF-8."""
    return nfc(os.fsencode(name).decode("utf-8", "backslashreplace"))
