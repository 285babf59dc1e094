"""The second reading: pages cite source pages or notes, a source page names one source, and a note names nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from wikiprobe.parse.places import FIELD, Place
from wikiprobe.text.names import fold, last_segment, stem_of
from wikiprobe.text.words import words
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import SOURCES
from wikiprobe.vault.layout.samples import SAMPLE, Folder, SampledFile

_FEW, _HALF, _MOST = 0.2, 0.5, 0.7
_SMALLEST_UNCITED = 5  # Fewer files may each have a source of their own by chance.


class Evidence(NamedTuple):
    """Why the files of a folder seem to be source pages."""

    why: str
    is_clear: bool  # Only clear evidence may question what the vault declares.


class FolderLinks:
    def __init__(self, folders: Sequence[Folder], raw: Collection[str]) -> None:
        """`raw` are the files that are known to be notes, which were not sampled."""
        self.folders = folders
        self._raw, self.has_raw = raw, bool(raw)
        self._folder_of = {path: folder for folder in folders for path in folder.files}
        self._citing: defaultdict[Folder, list[tuple[Folder, Place]]] = defaultdict(list)
        for folder in folders:
            for place in self._citing_places(folder):
                for cited in self._listed_folders(folder, place) - {folder}:
                    self._citing[cited].append((folder, place))
        self._signs_of_notes, self.origin_places = cache(self._count_signs_of_notes), cache(self._origin_places)
        self.own_sources, self._reached = cache(self._find_own_sources), cache(self._find_reached)

    def _listed_folders(self, folder: Folder, place: Place) -> set[Folder]:
        listed = (path for file in folder.sample for path in file.listed.get(place, ()))
        return {self._folder_of[path] for path in listed if path in self._folder_of}

    def _citing_places(self, folder: Folder) -> Iterable[Place]:
        """A citation goes one way. In a Related list, files name their own kind and are named in return."""
        for place in sorted(folder.usual(lambda file: file.listed, _FEW)):
            lists = [file.listed[place] for file in folder.sample if place in file.listed]
            is_a_category = len(set().union(*lists)) == 1 and len(lists) > 2 and not usual_names.names_sources(place)
            is_for_peers = sum(paths <= folder.files for paths in lists) > _FEW * len(lists)
            is_related = bool(place.name) and folder.sample[0].document.section_titles.is_related(place.name)
            if not (is_a_category or is_for_peers or is_related):
                yield place

    def _citers(self, folder: Folder) -> list[tuple[Folder, Place]]:
        def is_answered(citer: Folder, place: Place) -> bool:
            return folder.share(lambda file: _names(file.listed.get(place, ()), folder, citer)) > _FEW

        return [(citer, place) for citer, place in self._citing[folder] if not is_answered(citer, place)]

    def holds_notes(self, folder: Folder) -> bool:
        return self._signs_of_notes(folder) >= 2

    def is_surely_notes(self, folder: Folder) -> bool:
        return self._signs_of_notes(folder) == 3

    def _count_signs_of_notes(self, folder: Folder) -> int:
        """Notes are cited and name no file. They are long, do not link back, or have other fields than the pages."""
        citers = [citer for citer, _ in self._citers(folder)]
        if not citers or folder.share(lambda file: self._names_a_file(file, folder)) >= _HALF:
            return 0
        largest = max(citers, key=lambda citer: len(citer.files))
        is_long = folder.length > 2 * largest.length
        is_silent = folder.share(lambda file: _names(file.linked, *citers)) < _FEW
        is_unlike = len(folder.fields & largest.fields) < 2
        return is_long + is_silent + is_unlike

    def _names_a_file(self, file: SampledFile, folder: Folder) -> bool:
        """Whether a file presents another as its source. A note's own dead links do not count."""
        places = [*file.missing, *(place for place, paths in file.listed.items() if not paths <= folder.files)]
        return any(place.kind == FIELD for place in places) or any(map(self._raw_among, file.listed.values()))

    def _raw_among(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if path in self._raw}

    def _sources(self, file: SampledFile, place: Place) -> set[str]:
        """Find the notes, present or missing, that a file names in this place."""
        listed = file.listed.get(place, ())
        notes = {path for path in listed if path in self._folder_of and self.holds_notes(self._folder_of[path])}
        return notes | self._raw_among(listed) | file.missing.get(place, set())

    def source_place(self, folder: Folder) -> Place | None:
        """Find where most of these files name a source. A path outweighs a URL, and a field the text."""
        uses: Counter[Place] = Counter()
        for file in folder.sample:
            for place in {*file.listed, *file.missing, *file.urls}:
                weight = 3 if self._sources(file, place) else place in file.urls
                uses[place] += weight * (2 if place.kind == FIELD else 1)
        return max(sorted(+uses), key=uses.__getitem__, default=None)

    def _find_own_sources(self, folder: Folder) -> dict[str, str]:
        """Map each sampled file to its one source, if most have one that no other has."""
        place = self.source_place(folder)
        named = {f.document.path: self._sources(f, place) or f.urls.get(place, set()) for f in folder.sample if place}
        single = {path: min(sources) for path, sources in named.items() if len(sources) == 1}
        return single if len(set(single.values())) >= _MOST * len(folder.sample) else {}

    def has_several_sources(self, folder: Folder) -> bool:
        """Whether most files draw on several notes, as pages do."""
        place = self.source_place(folder)
        return place is not None and folder.share(lambda file: len(self._sources(file, place)) > 1) > _MOST

    def as_source_pages(self, folder: Folder, others: Collection[Folder]) -> Evidence | None:
        """`others` are the wiki's other folders."""
        own = self.own_sources(folder)
        pages = [other for other in others if not self.own_sources(other)]

        def cites_as_sources(citer: Folder, place: Place) -> bool:
            if not usual_names.names_sources(place):
                return bool(own) and citer in pages and not self.names_notes(citer)
            return bool(own) or citer.share(lambda file: _names(file.listed.get(place, ()), folder)) >= _HALF

        citers = {one: place for one, place in self._citers(folder) if one in others and cites_as_sources(one, place)}
        if citers and not self.has_several_sources(folder):
            citing = sum(len(citer.files) for citer in citers)
            if citing >= _FEW * (citing + len(folder.files)):
                return Evidence(f"pages cite them in {next(iter(citers.values()))}", True)
        if not own or not pages or len(folder.files) < _SMALLEST_UNCITED:
            return None
        is_linked = self.is_wanted(folder, pages) and not any(map(self.origin_places, pages))
        if citers or is_linked or self.names_notes(folder):
            return Evidence("each has a source of its own", False)
        return None

    def names_notes(self, folder: Folder) -> bool:
        place = self.source_place(folder)
        return place is not None and folder.share(lambda file: self._sources(file, place)) >= _HALF

    def are_named_after_sources(self, folder: Folder) -> bool:
        def is_named_after_its_source(file: SampledFile) -> bool:
            source = self.own_sources(folder).get(file.document.path, "").rstrip("/")
            own, theirs = set(words(fold(f"{file.document.stem} {file.document.title}"))), words(fold(stem_of(source)))
            return 2 * len(own.intersection(theirs)) >= len(set(theirs)) > 0

        return folder.share(is_named_after_its_source) >= _HALF

    def source_pages_among(self, folder: Folder, files_with: Collection[str]) -> Evidence | None:
        """Try a flat folder as two, of which `files_with` would be the source pages."""
        parts = [
            Folder(folder.path, files, [file for file in folder.sample if file.document.path in files])
            for files in (folder.files.intersection(files_with), folder.files.difference(files_with))
        ]
        apart = FolderLinks([*parts, *(other for other in self.folders if other is not folder)], self._raw)
        return apart.as_source_pages(parts[0], parts[1:]) if all(part.sample for part in parts) else None

    def _origin_places(self, folder: Folder) -> set[Place]:
        """Find the places in which many of these files name a source or a source page."""

        def places(file: SampledFile) -> Iterable[Place]:
            yield from [SOURCES] * bool(file.document.field(SOURCES.name))
            for place in {*file.listed, *file.missing, *file.urls}:
                cited = {self._folder_of[path] for path in file.listed.get(place, ()) if path in self._folder_of}
                is_named = usual_names.names_sources(place)
                if (
                    self._sources(file, place)
                    or (is_named and (place in file.urls or cited))
                    or any(self.own_sources(one) and (folder, place) in self._citers(one) for one in cited)
                ):
                    yield place

        return folder.usual(places, _FEW)

    def _find_reached(self, folder: Folder) -> set[str]:
        return {path for file in folder.sample for paths in (file.linked, *file.listed.values()) for path in paths}

    def is_wanted(self, folder: Folder, by: Iterable[Folder]) -> bool:
        reached = set().union(*(self._reached(other) & folder.files for other in by))
        return len(reached) >= _FEW * min(len(folder.files), SAMPLE)

    def links_into(self, folder: Folder, others: Collection[Folder]) -> float:
        """Give the share of a folder's files that link to any of the others."""
        return folder.share(lambda file: any(self._folder_of.get(path) in others for path in file.linked))

    def linking_to(self, wiki_files: Collection[str]) -> set[str]:
        """Find the files of the folders in which many link into the wiki."""
        linking = (one for one in self.folders if one.share(lambda f: any(p in wiki_files for p in f.linked)) > _FEW)
        return {path for folder in linking for path in folder.files}

    def wiki_around(self, seeds: Iterable[Folder], candidates: Iterable[Folder]) -> list[Folder]:
        """Add to `seeds` the folders that they rest on, link with, or are written like."""
        members = list(seeds)
        free = [one for one in candidates if one not in members and one.sample and not self.holds_notes(one)]

        def belongs(folder: Folder) -> bool:
            is_wanted, links_in = self.is_wanted(folder, members), self.links_into(folder, members) >= _FEW
            cites_alike = any(self.origin_places(folder) & self.origin_places(member) for member in members)
            looks_alike = any(len(folder.fields & member.fields) >= 2 for member in members)
            is_cited = any(citer in members for citer, _ in self._citers(folder))
            # Where the members hardly link even to each other, the lack of links says nothing.
            if cites_alike and looks_alike and all(self.links_into(member, members) < _FEW for member in members):
                return True
            return is_cited or is_wanted + links_in + (cites_alike or looks_alike) >= 2

        while joining := next((one for one in free if belongs(one) and not _is_a_copy(one, members)), None):
            members.append(joining)
            free.remove(joining)
        return members

    def size(self, members: Collection[Folder]) -> float:
        """Estimate how many compiled files these are. Files that only link may be a journal, and count for less."""
        if not any(self.links_into(folder, members) for folder in members):
            return 0
        return sum(
            len(folder.files) * (1 if self.origin_places(folder) else _FEW * self.links_into(folder, members))
            for folder in members
        )

    def wikis(self, candidates: Sequence[Folder]) -> list[list[Folder]]:
        """Group the folders into wikis, the largest first."""
        free = [one for one in candidates if not self.holds_notes(one) and one.share(lambda file: file.linked)]
        free.sort(key=lambda folder: (not self.origin_places(folder), -len(folder.files)))
        found: list[list[Folder]] = []
        rest = list(candidates)
        for seed in free:
            if seed in rest:
                found.append(self.wiki_around([seed], rest))
                rest = [folder for folder in rest if folder not in found[-1]]
        return sorted(filter(self.size, found), key=lambda members: -self.size(members))


def _names(paths: Iterable[str], *folders: Folder) -> bool:
    return any(path in folder.files for path in paths for folder in folders)


def _is_a_copy(folder: Folder, members: Iterable[Folder]) -> bool:
    """A published copy or a translation has the same file names. So may a summary, but it is shorter."""
    names = set(map(last_segment, folder.files))
    return any(
        len(names.intersection(map(last_segment, member.files))) >= _MOST * max(len(names), len(member.files))
        for member in members
        if _MOST * member.length <= folder.length <= member.length / _MOST
    )
