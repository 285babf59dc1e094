"""Finding files by a path or a name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator

from wikiprobe.text.names import MARKDOWN_SUFFIXES, without_md

Index = dict[str, list[str]]
MOST_CANDIDATES = 20
_MOST_IN_A_CLIPPING = 3  # files that hold text
_CONVERTED_SUFFIXES = (".pdf", ".html", ".htm", ".docx")
NOTE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt", ".text", ".vtt", ".srt", ".rst", ".org", *_CONVERTED_SUFFIXES)
_ATTACHMENT_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".heic", ".tif", ".tiff", ".excalidraw"),
    *(".mp3", ".wav", ".m4a", ".ogg", ".opus", ".flac", ".3gp", ".mp4", ".webm", ".mkv", ".mov", ".ogv"),
    *(".pdf", ".txt", ".canvas", ".base", ".docx", ".xlsx", ".pptx", ".epub", ".csv", ".zip"),
)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def prefix(folder: str) -> str:
    """Give what the paths under a folder start with. The vault's root is the empty folder."""
    return folder + "/" if folder else ""


def path_from(folder: str, path: str) -> str:
    return posixpath.relpath("/" + path, "/" + folder)


def top_folder(path: str, wiki: str) -> str:
    """Name the wiki's top-level folder that holds a file. The wiki's root is `.`."""
    folder, slash, _ = path[len(prefix(wiki)) :].partition("/")
    return folder if slash else "."


def is_markdown(path: str) -> bool:
    return "." in path and path[-9:].lower().endswith(MARKDOWN_SUFFIXES)


def needs_conversion(path: str) -> bool:
    return path[-5:].lower().endswith(_CONVERTED_SUFFIXES)


def may_be_a_note(path: str) -> bool:
    return path[-9:].lower().endswith(NOTE_SUFFIXES)


def folders_above(path: str) -> Iterator[str]:
    """Yield the file's own folder and then each above it, but not the vault's root."""
    while path := folder_of(path):
        yield path


def is_attachment(path: str) -> bool:
    """This goes by the name alone, because the file that a dead link names is not there."""
    return path.lower().endswith(_ATTACHMENT_SUFFIXES)


def index_by(pairs: Iterable[tuple[str, str]]) -> Index:
    """Like `grouped`, but drop empty keys, and list a path once under a key. One path's pairs must come together."""
    index: Index = {}
    for key, path in pairs:
        if key:
            paths = index.get(key)
            if paths is None:
                index[key] = [path]
            elif paths[-1] != path:
                paths.append(path)
    return index


def _tails(path: str) -> Iterator[str]:
    yield "/" + path
    while path:
        yield path
        path = path.partition("/")[2]


class PathIndex:
    """Obsidian's rule: case is ignored, `.md` is optional, and a tail of whole segments is enough."""

    def __init__(self, paths: Iterable[str]) -> None:
        names = [(path[path.rfind("/") + 1 :].lower(), path) for path in paths]
        self._by_name = index_by([(without_md(name), path) for name, path in names])
        self._other_names = {name for name, _ in names if not is_markdown(name)}  # `LICENSE.md` is not `LICENSE`
        self._tails: dict[str, Index] = {}  # of the names that several files bear

    def _ending_in(self, tail: str) -> list[str]:
        """`tail` is in lower case, and starts with a slash if it is the whole path."""
        name = tail[tail.rfind("/") + 1 :]
        paths = self._by_name.get(name, [])
        if not paths or name == tail:
            return paths
        if len(paths) == 1:
            whole = "/" + without_md(paths[0]).lower()
            return paths if whole == tail or whole.endswith("/" + tail) else []
        if name not in self._tails:
            self._tails[name] = index_by((tail, path) for path in paths for tail in _tails(without_md(path).lower()))
        return self._tails[name].get(tail, [])

    def from_root(self, target: str) -> list[str]:
        return self.by_tail("/" + target.lstrip("/"))

    def by_tail(self, target: str) -> list[str]:
        key = target.lower()
        if is_markdown(key) and (found := self._ending_in(bare := without_md(key))):
            if bare[bare.rfind("/") + 1 :] in self._other_names:
                found = list(filter(is_markdown, found))
            if found:
                return found
        return self._ending_in(key)

    def matches(self, target: str, folder: str) -> list[str]:
        if target.startswith("/"):
            return self.from_root(target) or self.by_tail(target.lstrip("/"))
        if "./" in target and {".", ".."}.intersection(target.split("/")):
            return self.from_root(posixpath.normpath(posixpath.join(folder, target)))
        return self.by_tail(target)


class SmallFolders:
    """A clipping is often saved with its pictures in a folder of its own, and cited by that folder."""

    def __init__(self, paths: Iterable[str]) -> None:
        held = index_by((folder_of(path), path) for path in sorted(paths, key=lambda path: not is_markdown(path)))
        self._held = {folder: files for folder, files in held.items() if len(files) <= _MOST_IN_A_CLIPPING}
        self._folders = PathIndex(self._held)

    def files_in(self, path: str) -> list[str]:
        """List the files of the one small folder that this path names, with the Markdown files first."""
        found = self._folders.by_tail(path.strip("/")) if "/" in path.strip("/") else []
        return self._held[found[0]] if len(found) == 1 else []
