"""The notes that it would be right to ingest: real ones, with text, of which the wiki shows no trace."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from wikiprobe.inputs.files import Unreadable
from wikiprobe.text.names import fold, last_segment, stem_of, without_hash_suffix
from wikiprobe.text.paths import MOST_CANDIDATES, NOTE_SUFFIXES, folder_of, folders_above, index_by, needs_conversion
from wikiprobe.text.words import words
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

_SUFFIX = re.compile("(?:" + "|".join(map(re.escape, NOTE_SUFFIXES)) + r")\b")
_LANGUAGE_OF_SUBTITLES = re.compile(r"\.[a-z]{2}(?:-\w+)?(?=\.(?:vtt|srt)\Z)")
_BEFORE_A_NAME = re.compile(r"""[\s`"'(\[:：,，]""")
_MARKS_OF_SOFTWARE = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "LICENSE")
_SHORTEST_TELLING_WORD = 4
_LONGEST_NAME = 255
_MOST_OF_ONE_SOURCE = 5  # files


class WaitingNotes:
    def __init__(self, vault: Vault) -> None:
        """Ask `vault.shared(WaitingNotes)` for it."""
        self._vault = vault

    @cached_property
    def paths(self) -> set[str]:
        vault = self._vault
        waiting = {note for note in set(vault.notes.paths) - vault.ingested if _is_a_real_note(vault, note)}
        for traces in (
            _copies,
            _saved_with_an_ingested_note,
            _linked_by_path,
            _named_in_the_text,
            _like_an_unmatched_source,
        ):
            waiting -= set(traces(vault, waiting)) if waiting else set()
        return waiting

    def named_by(self, link: Link) -> list[str]:
        notes, ingested = self._vault.notes.named_by(link.name), self._vault.ingested
        return [note for note in notes[: MOST_CANDIDATES + 1] if note not in ingested and note in self.paths]


def _is_a_real_note(vault: Vault, path: str) -> bool:
    """The files of a cloned repository are one source together, and none on its own."""
    files, own_folders = vault.files, vault.layout.note_folders
    for folder in (folder for folder in folders_above(path) if folder not in own_folders):
        is_a_clone = usual_names.plain(last_segment(folder_of(folder))) in usual_names.CLONE_FOLDERS
        if is_a_clone or any(f"{folder}/{mark}" in files for mark in _MARKS_OF_SOFTWARE):
            return False
    is_a_template = not {"template", "templates"}.isdisjoint(
        map(fold, (*folder_of(path).split("/"), stem_of(path).strip("_")))
    )
    if is_a_template or path.endswith(".excalidraw.md") or usual_names.is_about_its_folder(path):
        return False
    if needs_conversion(path):
        return bool(vault.size(path))
    return vault.notes.has_text(path)


def _copies(vault: Vault, waiting: Collection[str]) -> Iterator[str]:
    """An ingested note in another format, or once more."""
    ingested = vault.ingested.intersection(vault.notes.paths)
    names = index_by((fold(stem_of(path)), path) for path in ingested)
    contents = {_content(vault, path) for path in ingested if not needs_conversion(path)}
    sizes = index_by((str(vault.size(path)), path) for path in ingested if needs_conversion(path))
    for path in waiting:
        name = fold(stem_of(_LANGUAGE_OF_SUBTITLES.sub("", path)))
        if {other.rpartition(".")[2] for other in names.get(name, ())} - {path.rpartition(".")[2]}:
            yield path
        elif needs_conversion(path):
            yield from (path for other in sizes.get(str(vault.size(path)), ()) if _are_equal(vault, path, other))
        elif _content(vault, path) in contents:
            yield path


def _content(vault: Vault, path: str) -> int:
    """A page that was clipped twice has other frontmatter and the same text."""
    note = vault.notes.read(path)
    return hash(note.body.strip() or note.head) if note else 0


def _are_equal(vault: Vault, path: str, other: str) -> bool:
    with suppress(Unreadable):
        return vault.raw(path) == vault.raw(other)
    return False


def _saved_with_an_ingested_note(vault: Vault, waiting: Collection[str]) -> Iterator[str]:
    """A source may have a folder of its own, as in `raw/papers/title/`, with its original beside its text."""
    held = index_by(
        (folder, path) for path in vault.notes.paths for folder in folders_above(path) if folder.count("/") > 1
    )
    for files in held.values():
        if len(files) <= _MOST_OF_ONE_SOURCE and not vault.ingested.isdisjoint(files):
            yield from (path for path in files if path in waiting)


def _linked_by_path(vault: Vault, _: Collection[str]) -> Iterator[str]:
    """`[[raw/tea]]` cites the note. A bare `[[tea]]` asks for a page on it, except in the log."""
    yield from (link.resolution.path or "" for log in vault.other_documents for link in vault.links(log))
    for document in (*vault.pages, *vault.source_pages):
        for link in vault.links(document):
            if "/" in link.target and link.resolution.path:
                yield link.resolution.path
            elif "/" in link.target and link.name in vault.notes.by_name and (guess := vault.lookalikes.meant_by(link)):
                yield from guess.candidates


def _named_in_the_text(vault: Vault, waiting: Collection[str]) -> Iterator[str]:
    """A note that the log names has been ingested or declined. It goes by its folder and name, or a name of its own."""
    by_name = index_by((last_segment(path), path) for path in sorted(waiting))
    namesakes = Counter(map(last_segment, vault.files))
    for document in (*vault.pages, *vault.source_pages, *vault.other_documents):
        text = document.text
        for suffix in _SUFFIX.finditer(text):
            before, _, name = text[max(suffix.end() - _LONGEST_NAME, 0) : suffix.end()].rpartition("/")
            yield from (path for path in by_name.get(name, ()) if before.endswith(last_segment(folder_of(path))))
            for ending in (name, *(name[mark.end() :] for mark in _BEFORE_A_NAME.finditer(name))):
                if namesakes[ending]:
                    yield from by_name.get(ending, ()) if namesakes[ending] == 1 else ()
                    break


def _like_an_unmatched_source(vault: Vault, waiting: Collection[str]) -> Iterator[str]:
    """A source that led to no note may be this one, if the two names share a word that hardly another has."""
    theirs = {word for name in vault.origins.unmatched if "://" not in name for word in _words_of(name)}
    bearers = Counter(word for path in vault.notes.paths for word in _words_of(path))
    return (path for path in waiting if any(bearers[word] <= 2 for word in theirs & _words_of(path)))


def _words_of(path: str) -> set[str]:
    found = words(without_hash_suffix(stem_of(path)))
    return {word for word in found if len(word) >= _SHORTEST_TELLING_WORD and not word.isdigit()}
