"""Which of the wiki's files each sum up one source. One origin alone does not show it: many pages have just one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from wikiprobe.parse.markdown.sections import SOURCE_LISTS
from wikiprobe.parse.places import FIELD, FOOTNOTES, LINKS, MARKERS, Place
from wikiprobe.text.names import fold, stem_of
from wikiprobe.text.paths import folder_of, folders_above, prefix
from wikiprobe.text.words import words
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.leads import WikiSurvey
from wikiprobe.vault.layout.model import Doubt

_FEW, _HALF, _MOST = 0.2, 0.5, 0.8
_SMALLEST_UNCITED = 5  # files; fewer may each have a note of their own by chance


class Grounds(NamedTuple):
    """What some files rest on outside the wiki, by the place that most of them use."""

    place: Place | None
    single: dict[str, str]  # file -> its one source
    several: int


class SourcePages:
    def __init__(self, survey: WikiSurvey, wiki: str, candidates: Collection[str], known: Collection[str]) -> None:
        """`known` are source pages by their folder's name or their type."""
        self._survey, self._wiki = survey, wiki
        self._open = set(candidates) - set(known)
        self._known = set(known)
        self.why: dict[str, str] = {}
        self.doubts: list[Doubt] = []
        for folder in sorted(self._folders, key=lambda folder: (folder.count("/"), folder)):
            files = self._open.intersection(self._folders[folder])
            if files and (why := self._why_folder(folder, files)):
                self._accept(files, why)
        self._among_pages()

    def _accept(self, files: Collection[str], why: str) -> None:
        self.why.update(dict.fromkeys(files, why))
        self._open -= set(files)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """Each below the wiki's root, with all the files under it."""
        folders = defaultdict(list)
        for path in self._open:
            for folder in folders_above(path):
                if len(folder) > len(self._wiki):
                    folders[folder].append(path)
        return folders

    @cached_property
    def _citations(self) -> dict[Place, dict[str, set[str]]]:
        """Place -> file -> the wiki's files that it names there, for the places that hold little else."""
        found: dict[Place, dict[str, set[str]]] = defaultdict(dict)
        for path, places in self._survey.leads.items():
            for place, leads in places.items():
                inside = [lead.inside for lead in leads if lead.inside and not lead.outside]
                shape = self._survey.documents[path].references.places[place].shape if place.kind != FIELD else None
                if inside and (shape is None or shape.items >= _HALF * shape.lines):
                    found[place][path] = set(inside)
        return found

    @cached_property
    def _cited_from(self) -> dict[str, dict[Place, set[str]]]:
        found: dict[str, dict[Place, set[str]]] = defaultdict(lambda: defaultdict(set))
        for place, named in self._citations.items():
            for path, targets in named.items():
                for target in targets:
                    found[target][place].add(path)
        return found

    def _why_folder(self, folder: str, files: set[str]) -> str | None:
        name = usual_names.plain(folder.rpartition("/")[2])
        if name in usual_names.PAGE_FOLDERS or len(files) == len(self._open):
            return None
        grounds = self._grounds(files)
        if grounds.several > _HALF * len(files):
            return None
        is_named = name in (*usual_names.SUMMARY_FOLDERS, *usual_names.SOURCE_FOLDERS)
        if citing := dict(self._citing(files, grounds)):
            place, citers = max(citing.items(), key=lambda item: len(item[1]))
            if is_named or len(citers) >= _FEW * (len(citers) + len(files)):
                return f"pages cite them in {place}"
            self._doubt(f"a few pages cite the files in {folder}/")
            return None
        if is_named:
            return "the folder's name, and none has several sources" if not grounds.several else "the folder's name"
        if len(files) >= _SMALLEST_UNCITED and (why := self._why_they_stand_for_the_notes(files, grounds)):
            if sum(starmap(self._is_named_after, grounds.single.items())) >= _HALF * len(files):
                text = f"the files in {folder}/ are read as source pages, though no list of sources names them"
                self.doubts.append(Doubt("source_pages", f"{text}; if they are pages, give --page-folders"))
                return f"each is named after a source of its own, and {why}"
            self._doubt(f"each file in {folder}/ has a source of its own")
        return None

    def _doubt(self, sign: str) -> None:
        if not self._known:
            text = f"{sign}, but they are read as pages; if they are source pages, give --sources-folder"
            self.doubts.append(Doubt("source_pages", text))

    def _is_named_after(self, path: str, source: str) -> bool:
        document = self._survey.documents[path]
        own, theirs = (
            set(words(fold(name))) for name in (f"{document.stem} {document.title}", stem_of(source.rstrip("/")))
        )
        return 2 * len(own & theirs) >= len(theirs) > 0

    def _citing(self, files: set[str], grounds: Grounds) -> Iterator[tuple[Place, set[str]]]:
        """The places from which other files cite these, and these cite nothing in the wiki."""
        are_grounded = len(grounds.single) >= _HALF * len(files)
        cited: Counter[Place] = Counter()
        citers: dict[Place, set[str]] = defaultdict(set)
        for path in sorted(files):
            for place, paths in self._cited_from.get(path, {}).items():
                if others := (paths - files) & self._open:
                    cited[place] += 1
                    citers[place] |= others
        for place, number in cited.most_common():
            named = self._citations[place]
            targets = [target for citer in citers[place] for target in named[citer]]
            is_one_way = len(files.intersection(named)) <= _FEW * len(files) or place.kind == FOOTNOTES
            is_for_them = sum(target not in self._open or target in files for target in targets) >= _HALF * len(targets)
            is_a_citation = _presents_sources(place) or (
                are_grounded
                and self._may_cite_sources(place)
                and self._rest_on_the_wiki(citers[place], grounds.place, place)
            )
            if number >= _FEW * len(files) and is_one_way and is_for_them and is_a_citation:
                yield place, citers[place]

    def _may_cite_sources(self, place: Place) -> bool:
        """Where the wiki has a place for its source pages, another list is about something else."""
        usual = Counter(one for path in (*self._known, *self.why) for one in self._cited_from.get(path, ()))
        return not usual or place in usual

    def _rest_on_the_wiki(self, files: set[str], ground: Place | None, citing: Place) -> bool:
        """So they are no summaries that list the pages drawn from them, and name their own sources as those do."""

        def names_a_source_by_url(place: Place) -> bool:
            return place == ground or (place.kind == FIELD != citing.kind)

        def rests_outside(path: str) -> bool:
            places = self._survey.leads[path].items()
            return any(
                lead.outside or (lead.url and names_a_source_by_url(place)) for place, leads in places for lead in leads
            )

        return len(files) > 1 and sum(map(rests_outside, files)) < _HALF * len(files)

    def _why_they_stand_for_the_notes(self, files: set[str], grounds: Grounds) -> str | None:
        def are_one_to_one(found: Grounds, size: int) -> bool:
            return len(set(found.single.values())) >= _MOST * size

        rest = self._open - files
        if not are_one_to_one(grounds, len(files)) or are_one_to_one(self._grounds(rest), len(rest)):
            return None
        if self._style(files) <= self._style(rest):  # a folder for one topic
            return None
        place = self._main_place(rest)
        drawn_on = {source for path in rest for source in self._sources(path, place)}
        own = set(grounds.single.values()) - set(self._grounds(self._known | self.why.keys()).single.values())
        if drawn_on and len(own & drawn_on) >= _MOST * len(drawn_on):
            return "the pages draw on those same sources"
        linking = [path for path in rest if files & self._survey.linked_from(self._survey.documents[path])]
        if own and len(linking) >= _HALF * len(rest) and self._rest_on_the_wiki(rest, grounds.place, Place(LINKS)):
            return "the pages link to them and name no other source"
        return None

    def _style(self, files: set[str]) -> set[tuple[Place, str]]:
        """The fields, their values, headings and labels that most of these files have."""
        seen: Counter[tuple[Place, str]] = Counter()
        for path in files & self._survey.sampled:
            for place, (entries, _) in self._survey.documents[path].places.items():
                seen.update({(place, ""), *((place, entry.text) for entry in entries[: place.kind == FIELD])})
        return {trait for trait, number in seen.items() if number >= _HALF * len(files & self._survey.sampled)}

    def _among_pages(self) -> None:
        """In a flat wiki, the files that are cited as sources, and those of the same type or prefix."""
        by_type = {
            path
            for path in self._open
            if fold(self._survey.documents[path].text_field("type")) in usual_names.SUMMARY_TYPES
        }
        if by_type and len(by_type) < len(self._open):
            single = self._grounds(by_type).single
            if len(single) >= _MOST * len(by_type):
                self._accept(by_type, "their type, and each has one source")
        if self._known or self.why:
            return
        for place, named in sorted(self._citations.items(), key=lambda item: (-len(item[1]), item[0]))[:20]:
            cited = {target for path, targets in named.items() for target in targets if _are_neighbours(path, target)}
            cited &= self._open
            if cited and len(named) >= _HALF * (len(self._open) - len(cited)):
                files = self._sharing_a_trait(cited) or cited - named.keys()
                is_cited_there = place in dict(self._citing(files, self._grounds(files)))
                if is_cited_there and len(files & cited) >= _HALF * len(cited):
                    self._accept(files, f"pages cite them in {place}")
                    return

    def _sharing_a_trait(self, cited: set[str]) -> set[str]:
        """The files with the field value, or the first word of their name, that best tells the cited from the rest."""
        bearers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for path in self._open:
            document = self._survey.documents[path]
            bearers["", fold(document.stem).partition(" ")[0]].add(path)
            for place, listed in document.field_places.items():
                if len(listed.entries) == 1:
                    bearers[place.name, listed.entries[0].text].add(path)

        def fit(trait: tuple[str, str]) -> float:
            return 2 * len(bearers[trait] & cited) / (len(bearers[trait]) + len(cited))

        best = max(sorted(bearers), key=fit)
        return bearers[best] if fit(best) >= _MOST else set()

    def _grounds(self, files: Collection[str]) -> Grounds:
        place = self._main_place(files)
        single, several = {}, 0
        for path in files:
            found = self._sources(path, place) or self._sources(path, self._main_place([path]), only_files=True)
            several += len(found) > 1
            if source := self._survey.namesake_outside(path) if not found else min(found) if len(found) == 1 else None:
                single[path] = source
        return Grounds(place, single, several)

    def _main_place(self, files: Collection[str]) -> Place | None:
        """A path beats a URL, and a field the text."""
        uses: Counter[Place] = Counter()
        for path in files:
            for place, leads in self._survey.leads[path].items():
                weight = 3 if any(lead.outside for lead in leads) else any(lead.url for lead in leads)
                uses[place] += weight * (2 if place.kind == FIELD else 1)
        return max(sorted(+uses), key=uses.__getitem__, default=None)

    def _sources(self, path: str, place: Place | None, *, only_files: bool = False) -> set[str]:
        leads = self._survey.leads[path].get(place, []) if place else []
        files = {lead.outside for lead in leads if lead.outside}
        return files if files or only_files else {lead.url for lead in leads if lead.url}


def _presents_sources(place: Place) -> bool:
    return place.kind in (FOOTNOTES, MARKERS) or usual_names.plain(place.name) in SOURCE_LISTS


def _are_neighbours(one: str, other: str) -> bool:
    return prefix(folder_of(one)).startswith(prefix(folder_of(other)))
