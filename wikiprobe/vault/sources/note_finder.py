"""The one index of notes: what a path, a name or a URL stands for. No namesake stands in for a file that is gone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from wikiprobe.parse.places import URL, labelled_urls
from wikiprobe.text.names import fold, last_segment, skeleton, stem_of, without_hash_suffix, without_md
from wikiprobe.text.paths import (
    MOST_CANDIDATES,
    Index,
    PathIndex,
    SmallFolders,
    folder_of,
    folders_above,
    index_by,
    is_markdown,
    needs_conversion,
    prefix,
)
from wikiprobe.text.variants import numbers_in
from wikiprobe.vault.compilers.plugin.hashes import path_fingerprint
from wikiprobe.vault.files.store import Store

_LONGEST_TAIL = 64
_CLOSE_SPELLING, _LONGEST_NAME, _MOST_COMPARED = 0.8, 255, 200
_SUFFIXES = re.compile(r"(?:\.(?:md|markdown|mdx|txt|text|pdf|html?|docx))+\Z", re.I)
_SUBTITLES = re.compile(r"(?:\.[a-z]{2}(?:-\w{2,4})?)?\.(?:vtt|srt)\Z", re.I)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_OPENING = 1500  # A note's title or address stands within so many characters of its start.
_TRACKING = re.compile(r"[?&](?:utm_\w+|ref|si|s)=[^&]*")
_ARXIV_ID = re.compile(r"(?<![\d.])(\d\d[01]\d)[.-](\d{4,5})(?!\d)")


def original_of(path: str) -> str:
    """Give what `tea.pdf`, `tea.md` and `tea.pdf.txt` in one folder have in common."""
    return _SUFFIXES.sub("", path).lower()


def form_key(path: str) -> str:
    """Give the name that `Green Tea.en.vtt`, `green-tea.pdf` and `green_tea.md` have in common."""
    return skeleton(original_of(_SUBTITLES.sub("", last_segment(path))))


def address(url: str) -> str:
    """Give one key for two spellings of a URL, and for the forms of one arXiv paper."""
    if "arxiv.org/" in url and (ids := arxiv_ids(url)):
        return ids[0]
    return _TRACKING.sub("", url.partition("://")[2].partition("#")[0]).removeprefix("www.").rstrip("/")


def arxiv_ids(text: str) -> list[str]:
    return [f"arxiv:{month}.{number}" for month, number in _ARXIV_ID.findall(text)]


def name_keys(name: str) -> tuple[str, str, str]:
    """Give the name folded, then also without a hash suffix, then also without punctuation."""
    plain = without_hash_suffix(name)
    return fold(name), fold(plain), skeleton(plain)


def name_indexes(names: Iterable[tuple[str, str]]) -> list[Index]:
    """Build an index for each of `name_keys` from pairs of a name and a path."""
    keyed = [(name_keys(name), path) for name, path in names]
    return [index_by((keys[level], path) for keys, path in keyed) for level in range(3)]


class NoteFinder:
    def __init__(self, files: Sequence[str], folders: Sequence[str], left_out: Container[str], store: Store) -> None:
        """`left_out` are the vault's files that flags or the layout keep from being notes."""
        self.files = files
        self._folders = folders
        self._left_out = left_out
        self._store = store
        self._moved: set[str] = set()
        self._fitting: dict[tuple[str, str], list[str]] = {}

    def over(self, files: Sequence[str]) -> NoteFinder:
        """Make a finder for other files of the same vault."""
        return NoteFinder(files, self._folders, self._left_out, self._store)

    @cached_property
    def _paths(self) -> PathIndex:
        return PathIndex(self.files)

    def fitting(self, text: str, folder: str) -> list[str]:
        """List every file that a path or a name may mean. `folder` is that of the file in which it is written."""
        key = text, folder if "./" in text else ""
        if key not in self._fitting:
            self._fitting[key] = self._all_fitting(text, folder)
        found = self._fitting[key]
        return found if len(found) <= MOST_CANDIDATES else self._paths.from_root(f"{folder}/{text}")

    def _all_fitting(self, text: str, folder: str) -> list[str]:
        if "/" not in text:
            return self._paths.by_tail(text) or self._by_plain_stem.get(fold(without_hash_suffix(without_md(text))), [])
        segments = text.split("/")[-_LONGEST_TAIL:]
        tails = (self._paths.by_tail("/".join(segments[cut:])) for cut in range(len(segments) - 1))
        clipping = self.small_folders.files_in(text)[:1] if text.endswith("/") else []
        return clipping or self._paths.matches(text, folder) or next(filter(None, tails), [])

    @cached_property
    def _by_plain_stem(self) -> Index:
        return index_by((fold(without_hash_suffix(stem_of(path))), path) for path in self.files)

    @cached_property
    def by_stem(self) -> Index:
        return index_by((fold(stem_of(path)), path) for path in self.files)

    def index_with(self, *declared: Mapping[str, Sequence[str]]) -> Index:
        """Index the notes by their stems and by the names that they declare, such as aliases."""
        named = ((path, [name for names in declared for name in names.get(path, ())]) for path in self.files)
        return index_by((fold(name), path) for path, names in named for name in (stem_of(path), *names))

    def spelled_like(self, stem: str) -> list[str]:
        """Find the notes whose stem is this one but for a slip, the closest first. Another number is no slip."""
        key = fold(stem)[:_LONGEST_NAME]
        alike = self._stems_by_start.get(_start_of(key), [])[:_MOST_COMPARED]
        return [path for name in get_close_matches(key, alike, cutoff=_CLOSE_SPELLING) for path in self.by_stem[name]]

    @cached_property
    def _stems_by_start(self) -> Index:
        return index_by((_start_of(stem), stem) for stem in self.by_stem)

    def ending_in(self, path: str) -> str | None:
        """Find a file by its path as it is written, from the vault's root or from any folder."""
        return min(self._paths.from_root(path) or self._paths.by_tail(path), default=None)

    def is_left_out(self, entry: str) -> bool:
        """Such a path must not fall back on another note of the same name."""
        is_there = "/" in entry and (entry in self._left_out or entry + ".md" in self._left_out)
        return is_there and not self._another_form(entry)

    def learn_moves(self, entries: Iterable[str]) -> None:
        """A folder has been moved or renamed if most of the files that were cited in it are found elsewhere by name."""
        gone: dict[str, set[str]] = {}
        for entry in entries:
            if "/" in entry and not self.at(entry, "") and not self.is_left_out(entry):
                gone.setdefault(folder_of(entry), set()).add(without_md(last_segment(entry)))
        for folder, names in gone.items():
            found = sum(bool(self.named(name)) for name in names)
            if found >= 2 and 2 * found > len(names):
                self._moved.add(folder)

    def at(self, entry: str, folder: str) -> str | None:
        """Find a note by a path from the vault's root, a notes folder or the naming file, or behind a stale prefix."""
        found = self._at(entry, folder)
        if found is None and (path := self._by_straight_quotes.by_tail(entry.translate(_STRAIGHT_QUOTES))):
            return self._with_quotes[path[0]] if len(path) == 1 else None
        return found

    @cached_property
    def _with_quotes(self) -> dict[str, str]:
        """A model writes a straight apostrophe where a file's name has a curly one, and now and then the reverse."""
        straight = ((path.translate(_STRAIGHT_QUOTES), path) for path in self.files)
        return {spelling: path for spelling, path in straight if "'" in spelling or '"' in spelling}

    @cached_property
    def _by_straight_quotes(self) -> PathIndex:
        return PathIndex(self._with_quotes)

    def _at(self, entry: str, folder: str) -> str | None:
        if "./" in entry and (found := self._paths.matches(entry, folder)):
            return found[0]
        segments = [part for part in posixpath.normpath(entry).split("/") if part not in ("", "..")][-_LONGEST_TAIL:]
        for length in range(len(segments), min(len(segments), 2) - 1, -1):
            tail = "/".join(segments[-length:])
            for base in ("", *self._folders):
                if found := self._paths.from_root(f"{base}/{tail}"):
                    return found[0]
            if found := self._paths.by_tail(tail):
                return min(found, key=len) if len(found) == 1 or (length > 1 and _is_nested(found)) else None
        if note := self._another_form(path := "/".join(segments)) or next(
            iter(self.small_folders.files_in(path)), None
        ):
            return note
        return self.named(without_md(last_segment(entry))) if folder_of(entry) in self._moved else None

    def _another_form(self, path: str) -> str | None:
        """Find the note that was converted from the file at this path."""
        found = self._by_original.by_tail(original_of(path)) if "/" in path and _SUFFIXES.search(path) else []
        if len(found) == 1:
            return self._originals[found[0]]
        is_among_notes = path in self._left_out and path.startswith(tuple(map(prefix, self._folders)))
        twins = self._by_form.get(form_key(path), []) if is_among_notes and not is_markdown(path) else []
        twins = [twin for twin in twins if len(twins) == 1 or folder_of(twin) == folder_of(path)]
        pdf = self._paths.from_root(path.removesuffix(".html") + ".pdf") if is_among_notes else []
        return next(iter(twins or pdf), None)

    @cached_property
    def _by_form(self) -> Index:
        return index_by((form_key(path), path) for path in self.files if is_markdown(path))

    @cached_property
    def small_folders(self) -> SmallFolders:
        return SmallFolders(self.files)

    def in_folder(self, entry: str) -> list[str]:
        """List the notes in the folder that a path names. A whole folder of notes is too wide to be one source."""
        folder = entry.strip("/")
        return [] if folder in self._folders or "/" not in folder else self._by_folder.get(folder, [])

    @cached_property
    def _by_folder(self) -> Index:
        return index_by((folder, path) for path in self.files for folder in folders_above(path))

    @cached_property
    def _originals(self) -> dict[str, str]:
        return {original_of(path): path for path in sorted(self.files, key=is_markdown)}

    @cached_property
    def _by_original(self) -> PathIndex:
        return PathIndex(self._originals)

    def with_address(self, key: str) -> str | None:
        """Find the only note that was saved from there. `key` is an `address`, or one of `arxiv_ids`."""
        found = self._by_address.get(key) or self._by_address.get("/" + key.partition("/")[2], [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_address(self) -> Index:
        named = []
        for path in self.files:
            urls = self._heads[path][0] if path in self._heads else []
            keys = [address(url) if URL.match(url) else "/" + url.strip("/") for url in urls]
            named += [(key, path) for key in (*keys, *arxiv_ids(stem_of(path)))]
        return index_by(named)

    @cached_property
    def openings(self) -> dict[str, str]:
        """Map each note to the skeleton of its first lines, where its title stands."""
        return {path: opening for path, (_, opening) in self._heads.items()}

    @cached_property
    def _heads(self) -> dict[str, tuple[list[str], str]]:
        heads = {}
        for path in self.files:
            if not needs_conversion(path) and (note := self._store.look_at(path, keep=False)):
                opening = note.body[:_OPENING]
                urls = [entry.text for (entries, _) in note.field_places.values() for entry in entries[:1]]
                urls = [url for url in urls if URL.match(url)] or labelled_urls(opening)[:1]
                # A page that was taken from a site's own files gives its address without the host.
                urls = urls or [url for name in ("url", "permalink", "slug") for url in note.field(name) if "/" in url]
                heads[path] = urls, skeleton(note.text_field("title") + opening[: _OPENING // 3])
        return heads

    def named(self, name: str) -> str | None:
        """Find the only note of this name, or the one whose path gave a plugin source page its suffix."""
        for index, key in zip(self.by_name, name_keys(name)):
            found = index.get(key, [])
            if len(found) == 1:
                return found[0]
            if found and name[-7:-6] == "_" and (note := self._by_fingerprint.get((skeleton(name[:-7]), name[-6:]))):
                return note
        return None

    @cached_property
    def by_name(self) -> list[Index]:
        """A PDF or text file goes by its stem too, unless a Markdown note has that stem."""
        taken = {fold(stem_of(path)) for path in self.files if is_markdown(path)}
        names = []
        for path in self.files:
            names.append((without_md(last_segment(path)), path))
            if not is_markdown(path) and fold(stem_of(path)) not in taken:
                names.append((stem_of(path), path))
        return name_indexes(names)

    @cached_property
    def _by_fingerprint(self) -> dict[tuple[str, str], str]:
        return {(skeleton(without_md(last_segment(path))), path_fingerprint(path)): path for path in self.files}


def _start_of(stem: str) -> str:
    return " ".join([stem[:3], *numbers_in(stem)])


def _is_nested(paths: list[str]) -> bool:
    """`raw/papers/tea.md` is nearer to `papers/tea.md` than `raw/deep/papers/tea.md` is."""
    depths = sorted(path.count("/") for path in paths)
    return depths[0] < depths[1] and len({path.partition("/")[0] for path in paths}) == 1
