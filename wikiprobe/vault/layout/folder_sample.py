"""What the files of each folder point at, counted on a sample."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, SECTION, URL, Place, Reference
from wikiprobe.text.names import fold, last_segment
from wikiprobe.text.paths import folder_of, is_markdown
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.leads import Files, may_point, names_a_file, nearest

SAMPLE = 48  # files of a folder; notes may be far larger than the wiki
_LONGEST = 24_000  # characters of each
_SMALLEST_FOLDER = 3  # files; one with fewer counts with its parent
_FLAT_WIKI = 10  # loose files in the vault's root; fewer are its README and index, which link to everything
_HALF, _MOST = 0.5, 0.7


@dataclass(eq=False)
class Folder:
    """Each counter counts the sampled files that do so."""

    path: str
    files: list[str]
    sampled: int = 0
    links_to: Counter[str] = field(default_factory=Counter)  # in their text
    cites: Counter[str] = field(default_factory=Counter)  # in a field, a footnote or a labelled line
    lists: Counter[str] = field(default_factory=Counter)  # a section or a line of links to just that other folder
    reaches: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    linking: int = 0
    naming_a_file: int = 0  # of another folder, or one that is gone
    naming_a_source: int = 0  # that, or a URL
    origin_fields: Counter[str] = field(default_factory=Counter)
    fields: Counter[str] = field(default_factory=Counter)
    lengths: list[int] = field(default_factory=list)

    def share(self, number: int) -> float:
        return number / self.sampled if self.sampled else 0.0

    def usual(self, counts: Counter[str]) -> set[str]:
        return {name for name, number in counts.items() if self.share(number) >= _HALF}

    def mirrors(self, other: Folder) -> bool:
        """A published copy or a translation has the same file names. So may a summary, but it is shorter."""
        is_as_long = _MOST * self.usual_length <= other.usual_length <= self.usual_length / _MOST
        shared = len(self.names & other.names)
        return (
            is_as_long
            and bool(self.linking and other.linking)
            and shared >= _MOST * max(len(self.names), len(other.names))
        )

    @cached_property
    def names(self) -> set[str]:
        return set(map(last_segment, self.files))

    @property
    def usual_length(self) -> float:
        return median(self.lengths or [0])


def sample_folders(files: Files, paths: Sequence[str], store: Store) -> dict[str, Folder]:
    return _Sampler(files, paths, store).folders


class _Sampler:
    def __init__(self, files: Files, paths: Sequence[str], store: Store) -> None:
        self._files, self._store = files, store
        self._home = _homes(paths)
        self.folders: dict[str, Folder] = {}
        for path, home in self._home.items():
            self.folders.setdefault(home, Folder(home, [])).files.append(path)
        for folder in self.folders.values():
            texts = list(filter(is_markdown, folder.files))
            sample = list(filter(None, map(store.look_at, texts[:: len(texts) // SAMPLE + 1])))
            naming = self._fields_of_names(sample)
            for document in sample:
                self._count(folder, document.abridged(_LONGEST), naming)
                folder.lengths.append(len(document.body))
        if "" in self.folders and self.folders[""].sampled < _FLAT_WIKI and len(self.folders) > 1:
            del self.folders[""]

    def _fields_of_names(self, sample: list[Document]) -> set[Place]:
        """Those whose plain words name files throughout. A tag or an author does so now and then."""
        words: Counter[Place] = Counter()
        names: defaultdict[Place, list[str]] = defaultdict(list)
        for document in sample:
            for place, (entries, _) in document.field_places.items():
                for entry in entries:
                    if not (entry.is_link or names_a_file(entry, place) or URL.match(entry.text)):
                        words[place] += 1
                        if fold(entry.text) != fold(document.stem) and self._files.fitting(entry.text, ""):
                            names[place].append(entry.text)
        fewest = 2 if len(sample) > _SMALLEST_FOLDER else 1  # one word throughout is a category
        return {
            place for place, found in names.items() if len(found) >= _MOST * words[place] and len(set(found)) >= fewest
        }

    def _count(self, folder: Folder, document: Document, naming: set[Place]) -> None:
        linked = self._targets((entry for entry in document.references.entries if entry.is_link), document)
        cited: set[str] = set()
        has_links, names_file, names_url = bool(linked), False, False
        for place, listed in document.places.items():
            if place.kind == SECTION or not may_point(place):
                continue
            entries = [entry for entry in listed.entries if place in naming or _is_a_pointer(entry, place)]
            targets = self._targets(entries, document, away=True)
            elsewhere = {path for path in targets if self._home[path] != folder.path}
            is_gone = any(self._is_gone(entry, place, document) for entry in entries)
            has_url = place.kind == FIELD and any(URL.match(entry.text) for entry in entries)
            if 2 * len(targets) >= len(entries):
                cited |= elsewhere
                has_links |= bool(targets - elsewhere)
            names = is_gone or bool(cited & elsewhere) or (bool(targets) and not place.name)
            names_file, names_url = names_file or names, names_url or has_url
            if place.kind == FIELD and (names or has_url):
                folder.origin_fields[place.name] += 1
        folder.lists.update(self._listed_folders(document) - {folder.path})
        folder.sampled += 1
        folder.linking += has_links
        folder.naming_a_file += names_file
        folder.naming_a_source += names_file or names_url
        folder.links_to.update({self._home[path] for path in linked})
        folder.cites.update({self._home[path] for path in cited})
        for path in linked | cited:
            folder.reaches[self._home[path]].add(path)
        folder.fields.update(list(document.fields))

    def _listed_folders(self, document: Document) -> set[str]:
        lists = (entries for entries, shape in document.references.places.values() if shape.items == shape.lines > 0)
        homes = ({self._home[path] for path in self._targets(entries, document)} for entries in lists)
        return {home for found in homes if len(found) == 1 for home in found}

    def _is_gone(self, entry: Reference, place: Place, document: Document) -> bool:
        is_dead_link = entry.is_link and place.kind != FIELD and is_markdown(entry.text)
        folder = folder_of(document.path)
        return names_a_file(entry, place) and not is_dead_link and not self._files.fitting(entry.text, folder)

    def _targets(self, entries: Iterable[Reference], document: Document, *, away: bool = False) -> set[str]:
        """Of namesakes a link means the nearest. With `away`, a plain name means one in another folder."""
        found, home = set(), self._home[document.path]
        for entry in entries:
            fitting = self._files.fitting(entry.text, folder_of(document.path))
            fitting = [path for path in fitting if path in self._home and path != document.path]
            if away and not entry.is_link:
                elsewhere = [path for path in fitting if self._home[path] != home]
                fitting = sorted(elsewhere, key=lambda path: -(self._store.size(path) or 0)) or fitting
            if fitting:
                found.add(nearest(fitting, document.path))
        return found


def _is_a_pointer(entry: Reference, place: Place) -> bool:
    """A labelled line of links is as often a Related list as a list of sources."""
    if place.kind == FIELD:
        return entry.is_link or names_a_file(entry, place) or bool(URL.match(entry.text))
    return not place.name or not (entry.is_link or URL.match(entry.text))


def _homes(paths: Sequence[str]) -> dict[str, str]:
    """File -> the folder with which it counts."""
    held: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        held[folder_of(path)].append(path)
    for depth in range(max((folder.count("/") for folder in held), default=0), 0, -1):
        for folder in [folder for folder in held if folder.count("/") == depth]:
            if len(held[folder]) < _SMALLEST_FOLDER:
                held[folder_of(folder)] += held.pop(folder)
    return dict(sorted((path, folder) for folder, files in held.items() for path in files))
