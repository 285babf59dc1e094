"""The note that each source page stands for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import MANIFEST, URL, Place, decoded
from wikiprobe.text.names import fold, last_segment, skeleton, stem_of, without_hash_suffix, without_md
from wikiprobe.text.paths import folder_of, index_by
from wikiprobe.vault.layout.model import SOURCES, Conventions
from wikiprobe.vault.sources.note_finder import NoteFinder, address, arxiv_ids

_PATH_IN_CODE = re.compile(r"`([^`\n/]+/[^`\n]+)`")
_ONLY_A_POINTER = 300  # characters
_SHORTEST_TITLE = 20  # A title with fewer letters may stand in any note.
_MOST_PAIRS = 2_000_000  # So many pairs of a left-over source page and note are compared by their words.


class SourceNotes:
    def __init__(self, source_pages: Sequence[Document], notes: NoteFinder, conventions: Conventions) -> None:
        self._source_pages, self._notes, self._conventions = source_pages, notes, conventions
        self.named = {page.path: self._named_by(page) for page in source_pages}  # The main place comes first.
        self.entries = {entry for places in self.named.values() for _, entries in places for entry in entries}
        # Both fill as `note_of` is worked out.
        self.stand_ins: set[str] = set()  # These are the conversions that a source page names after a gone file.
        self._gone: set[str] = set()  # These source pages name only paths at which there is no file.

    def _named_by(self, page: Document) -> list[tuple[Place, list[str]]]:
        named = [
            (place, [decoded(entry.text) if entry.text.startswith("file://") else entry.text for entry in entries])
            for place in self._conventions.note_names
            if (entries := page.entries_at(place, or_stray=self._conventions.are_inferred))
        ]
        if listed := self._conventions.manifest.get(page.path):
            named.append((Place(MANIFEST), list(listed)))
        return named if self._conventions.are_inferred else named[:1]

    @cached_property
    def note_of(self) -> dict[str, str | None]:
        found = {page.path: self._find(page) for page in self._source_pages}
        # When the plugin merges into a source page it drops `source_file`, and `sources` then lists the notes that
        # were merged in. Those have source pages of their own, and this one still stands for its namesake.
        doubtful = {
            page.path: namesake
            for page in self._source_pages
            if [place for place, _ in self.named[page.path][:1]] == [SOURCES]
            and (namesake := self._notes.named(page.stem))
        }
        claims = Counter(doubtful.get(path, note) for path, note in found.items())
        found = {path: doubtful[path] if path in doubtful and claims[note] else note for path, note in found.items()}
        if self._conventions.are_inferred:
            self._match_the_rest(found, self._by_address)
            self._match_the_rest(found, self._by_title, is_a_guess=True)
            self._match_the_rest(found, self._by_words, is_a_guess=True)
        for page in self._source_pages:
            if not found[page.path] and not self.named[page.path]:
                found[page.path] = self._pointed_at(page)
        return found

    @cached_property
    def further_notes(self) -> dict[str, set[str]]:
        """A summary may cover several files."""
        if not self._conventions.are_inferred:  # The plugin's `sources` lists notes that have their own source pages.
            return {}
        found: dict[str, set[str]] = {}
        for path, named in self.named.items():
            local = [entry for _, entries in named for entry in entries if not URL.match(entry)]
            found[path] = {note for entry in local if (note := self._notes.at(entry, folder_of(path)))}
            found[path].update(note for entry in local for note in self._notes.small_folders.files_in(entry))
            found[path].update(note for entry in local for note in self._in_own_folder(entry))
        return found

    def _in_own_folder(self, entry: str) -> list[str]:
        """A source page may sum up a folder, such as a repository's docs. One that several name is a category."""
        return self._notes.in_folder(entry) if self._times_named[entry] == 1 else []

    @cached_property
    def _times_named(self) -> Counter[str]:
        return Counter(one for named in self.named.values() for one in {e for _, entries in named for e in entries})

    def _find(self, page: Document) -> str | None:
        own, names_a_path = skeleton(without_hash_suffix(page.stem)), False
        for _, named in self.named[page.path]:
            entry = next((e for e in named if skeleton(without_md(last_segment(e))) == own), named[0])
            if URL.match(entry):
                continue
            by_name = None if "/" in entry else self._notes.named(without_md(entry))
            note = None if self._notes.is_left_out(entry) else self._notes.at(entry, folder_of(page.path)) or by_name
            if note := note or min(self._in_own_folder(entry), key=len, default=None):
                if names_a_path:
                    self.stand_ins.add(note)
                return note
            names_a_path |= "/" in entry and " " not in entry.partition("/")[0]
        if names_a_path:
            self._gone.add(page.path)
            return None
        return self._notes.named(page.stem)

    def _pointed_at(self, page: Document) -> str | None:
        """A source page that is only a second name for a note gives that note's path, and says little else."""
        paths = _PATH_IN_CODE.findall(page.body) if len(page.body) < _ONLY_A_POINTER else []
        return self._notes.at(paths[0], folder_of(page.path)) if len(set(paths)) == 1 else None

    def addresses(self, page: Document) -> list[str]:
        return [address(entry) for _, named in self.named[page.path] for entry in named[:1] if URL.match(entry)]

    def _match_the_rest(
        self,
        found: dict[str, str | None],
        match: Callable[[Document, list[str]], Iterable[str | None]],
        *,
        is_a_guess: bool = False,
    ) -> None:
        """A match counts only if it is the one for both the source page and the note. No guess replaces a gone file."""
        pages = [page for page in self._source_pages if not found[page.path]]
        free = sorted(set(self._notes.files) - set(found.values()))
        if not free or (is_a_guess and len(pages) * len(free) > _MOST_PAIRS):
            return
        if is_a_guess:
            pages = [page for page in pages if page.path not in self._gone]
        fitting = {page.path: set(match(page, free)).intersection(free) for page in pages}
        wanted = index_by((note, path) for path, notes in fitting.items() for note in notes if note and len(notes) == 1)
        found.update({paths[0]: note for note, paths in wanted.items() if len(paths) == 1})

    def _by_address(self, page: Document, _: list[str]) -> list[str | None]:
        keys = [*self.addresses(page), *arxiv_ids(page.stem)] or arxiv_ids(page.text)[:1]
        return [self._notes.with_address(key) for key in keys]

    def _by_title(self, page: Document, free: list[str]) -> list[str]:
        title = skeleton(page.title)
        if len(title) < _SHORTEST_TITLE:
            return []
        return [note for note in free if title in self._notes.openings.get(note, "")]

    def _by_words(self, page: Document, free: list[str]) -> list[str]:
        """`source-tea` or `tea-summary` for `tea.md`: the words that most source pages' names have are left out."""
        words = set(fold(page.stem).split()) - self._affixes
        return self._notes_by_words.get(" ".join(sorted(words)), [])

    @cached_property
    def _affixes(self) -> set[str]:
        counts = Counter(word for page in self._source_pages for word in set(fold(page.stem).split()))
        return {word for word, number in counts.items() if 2 * number > len(self._source_pages) > 1}

    @cached_property
    def _notes_by_words(self) -> dict[str, list[str]]:
        return index_by(
            (" ".join(sorted(set(fold(stem_of(path)).split()) - self._affixes)), path) for path in self._notes.files
        )
