"""A few files of each folder, and what they point at."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple, TypeVar

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, SECTION, Place
from wikiprobe.text.paths import folder_of, index_by, is_markdown, prefix
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.pointers import Pointers, sample_of
from wikiprobe.vault.sources.note_finder import NoteFinder

T = TypeVar("T")
SAMPLE = 24  # So many files of each folder are read.
_SMALLEST_FOLDER = 3  # A folder with fewer files counts with its parent.
_FLAT_WIKI = 10  # Fewer loose files in the root are about the vault, if a folder of it holds more.
_LONGEST = 12_000  # So many characters of each file are read.


class SampledFile(NamedTuple):
    document: Document
    linked: set[str]  # These are the files that it links to from anywhere.
    listed: dict[Place, set[str]]  # These are the files that each of its fields and lists names.
    missing: dict[Place, set[str]]  # These are the files that it names and the vault lacks.
    urls: dict[Place, set[str]]


@dataclass(eq=False)
class Folder:
    path: str
    files: frozenset[str]
    sample: Sequence[SampledFile]

    @property
    def top(self) -> str:
        """It lies in this top-level folder of the vault, which is `.` for the root."""
        return self.path.partition("/")[0] or "."

    def share(self, test: Callable[[SampledFile], object]) -> float:
        return sum(bool(test(file)) for file in self.sample) / len(self.sample) if self.sample else 0.0

    def usual(self, traits: Callable[[SampledFile], Iterable[T]], least: float = 0.5) -> set[T]:
        """Find the traits that at least this share of the sampled files has."""
        counts = Counter(trait for file in self.sample for trait in set(traits(file)))
        return {trait for trait, number in counts.items() if number >= least * len(self.sample)}

    @cached_property
    def fields(self) -> set[str]:
        return self.usual(lambda file: file.document.fields)

    @cached_property
    def length(self) -> float:
        """Give the usual length of a file. A folder without Markdown holds PDFs, which count as long."""
        return median([len(file.document.body) for file in self.sample] or [float("inf")])


def sample_folders(
    paths: Sequence[str], wiki: str, store: Store, finder: NoteFinder, read: Callable[[str], Document | None]
) -> list[Folder]:
    """An index or a README links to everything, so those are left out."""
    grouped = _grouped([path for path in paths if not usual_names.is_navigation(path)], wiki)
    samples = {
        folder: list(filter(None, map(read, sample_of(filter(is_markdown, files), SAMPLE))))
        for folder, files in grouped.items()
    }
    pointers = Pointers(finder, (document for sample in samples.values() for document in sample), grouped)
    folders = [
        Folder(
            folder, frozenset(grouped[folder]), [_sampled(one.abridged(_LONGEST), pointers, store) for one in sample]
        )
        for folder, sample in sorted(samples.items())
    ]
    largest = max((len(folder.files) for folder in folders if folder.share(lambda file: file.linked)), default=0)
    return [folder for folder in folders if folder.path or len(folder.files) >= min(_FLAT_WIKI, largest)]


def _sampled(document: Document, pointers: Pointers, store: Store) -> SampledFile:
    def rank(path: str) -> tuple[bool, int]:
        """Of the files that a plain name fits, the largest in another folder is likeliest to be a source."""
        return folder_of(path) != folder_of(document.path), store.size(path) or 0

    file = SampledFile(document, pointers.linked_from(document), {}, {}, {})
    for place, targets in pointers.of(document).items():
        file.linked.update(path for target in targets if target.is_link for path in target.files)
        shape = document.references.places[place].shape if place.kind == SECTION else None
        if shape and 2 * shape.items < shape.lines:
            continue
        if 2 * sum(bool(target.files or target.missing or target.url) for target in targets) < len(targets):
            continue
        if listed := {max(target.files, key=rank) for target in targets if target.files}:
            file.listed[place] = listed
        if missing := {target.missing for target in targets if target.missing}:
            file.missing[place] = missing
        if (urls := {target.url for target in targets if target.url}) and (place.kind == FIELD or len(urls) == 1):
            file.urls[place] = urls
    return file


def _grouped(paths: Sequence[str], wiki: str) -> dict[str, list[str]]:
    """A small folder counts with its parent, as does a deep one outside the wiki. Top folders keep to themselves."""
    roots = ("", wiki)
    held = defaultdict(list, index_by((folder_of(path) + "/", path) for path in paths))
    for depth in range(max((key.count("/") for key in held), default=0), 1, -1):
        for key in [key for key in held if key.count("/") == depth]:
            parent = folder_of(key[:-1])
            is_minor = len(held[key]) < _SMALLEST_FOLDER or (depth > 2 and not key.startswith(prefix(wiki)))
            if is_minor and parent not in roots and key[:-1] not in roots:
                held[parent + "/"] += held.pop(key)
    return {key[:-1]: files for key, files in held.items()}
