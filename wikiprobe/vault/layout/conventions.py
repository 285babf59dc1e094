"""What each place is for. Where its entries lead tells a list of sources from a Related list, in any language."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS, SectionTitles
from wikiprobe.parse.places import FIELD, FOOTNOTES, INLINE, LINE, MARKERS, SECTION, Place, Shape
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.vault.layout.model import RELATED_FIELD, SOURCE_FIELDS, SOURCES
from wikiprobe.vault.layout.pointers import Pointers, Target
from wikiprobe.vault.layout.usual_names import is_scaffolding, names_sources

_RECURRING, _USUAL, _HALF, _MOST = 0.05, 0.3, 0.5, 0.6
# An item may have so many characters besides its links. Past the last, a list has become text with links.
_BARE, _SHORT_REMARK, _REMARK = 20, 60, 160
_FEWEST_LINKS = 3
_ORDER = (FIELD, FOOTNOTES, MARKERS, INLINE, LINE, SECTION)


@dataclass
class PlaceCounts:
    """How the sampled pages use one place."""

    users: list[Document] = field(default_factory=list)  # In these pages it points somewhere.
    without_entries: int = 0
    entries: int = 0
    to_sources: int = 0  # These entries lead to source pages or outside the wiki, to a file that may be missing.
    mostly_to_sources: int = 0  # In so many pages, most of its entries do.
    reaches_a_source: bool = False
    to_pages: int = 0
    to_the_web: int = 0
    dead: int = 0
    pages: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)
    shape: Shape = field(default_factory=Shape)

    @property
    def is_on_the_web(self) -> bool:
        return self.to_the_web >= _MOST * self.entries > 0

    def is_a_list(self, longest_remark: int) -> bool:
        return self.shape.led >= _MOST * self.shape.lines and self.shape.words <= longest_remark * self.shape.items


def count_places(
    pages: Sequence[Document], pointers: Pointers, in_the_wiki: Container[str], source_pages: Container[str]
) -> dict[Place, PlaceCounts]:
    found: dict[Place, PlaceCounts] = defaultdict(PlaceCounts)
    for page in pages:
        in_text = page.references.places
        for place in in_text.keys() - pointers.of(page).keys():
            found[place].without_entries += 1
        for place, targets in pointers.of(page).items():
            counts = found[place]
            counts.entries += len(targets)
            counts.shape = counts.shape.plus(in_text[place].shape) if place in in_text else counts.shape
            sources, is_used = [], place == SOURCES
            for target in targets:
                inside = next((path for path in target.files if path in in_the_wiki), None)
                source = _outside(target, in_the_wiki) or (inside if inside in source_pages else None)
                if source:
                    sources.append(source)
                    counts.reaches_a_source |= bool(target.files)
                if inside and inside not in source_pages:
                    counts.to_pages += 1
                    counts.pages.add(inside)
                counts.to_the_web += bool(target.url)
                counts.dead += target.is_link and not (target.files or target.missing)
                is_used |= any(target)
            counts.to_sources += len(sources)
            counts.sources.update(sources)
            counts.mostly_to_sources += 2 * len(sources) > len(targets)
            counts.users += [page] * is_used
    return dict(sorted(found.items()))


def _outside(target: Target, in_the_wiki: Container[str]) -> str:
    return next((path for path in target.files if path not in in_the_wiki and not is_scaffolding(path)), target.missing)


def origin_places(counted: dict[Place, PlaceCounts], pages: int, titles: SectionTitles) -> list[Place]:
    """Fields come first. A place with only URLs may hold home pages, so it is the last resort."""
    ranked, last_resort = [], []
    for place, counts in counted.items():
        users, is_named = len(counts.users), names_sources(place)
        is_a_list = place.kind != SECTION or is_named or counts.shape.items >= _USUAL * counts.shape.lines
        local = counts.entries - counts.to_the_web - counts.dead * is_named
        to_files = counts.to_sources >= max(_MOST * local, 1) and counts.to_sources > counts.to_pages
        if place.kind == FIELD:  # A synthesis cites pages there.
            to_files |= counts.mostly_to_sources >= _MOST * users > 0
        is_recurring = users >= min(max(2, 2 * _RECURRING * pages), pages)
        is_varied = len(counts.sources) > 1 or users >= _MOST * pages  # One word on a few pages is a category.
        is_no_mention = (
            counts.reaches_a_source or place.kind == FIELD or (place.kind == LINE and counts.is_a_list(_BARE))
        )
        rank = _ORDER.index(place.kind), -users, place
        if place == SOURCES:
            ranked.append((False, -1, 0, place))
        elif not is_a_list or (place.kind == SECTION and titles.kind(place.name) == MENTIONS):
            continue
        elif to_files and (is_named or (is_recurring and is_varied and is_no_mention)):
            ranked.append((False, *rank))
        elif is_named and counts.to_sources + counts.to_the_web >= _MOST * counts.entries > 0:
            ranked.append((True, *rank))
        elif counts.is_on_the_web and users >= max(2, _HALF * pages):
            last_resort.append((True, *rank))
    if sum(len(counted[place].users) for *_, place in ranked) < _USUAL * pages:
        ranked += last_resort
    return [place for *_, place in sorted(ranked)]


def note_places(source_pages: Sequence[Document], pointers: Pointers, in_the_wiki: Container[str]) -> list[Place]:
    """Find where source pages name their notes. Places with a path come before those with a URL."""
    by_path: Counter[Place] = Counter()
    by_url: Counter[Place] = Counter()
    into_the_wiki: Counter[Place] = Counter()
    named: dict[Place, set[str]] = defaultdict(set)
    proven = set()
    for page in source_pages:
        for place, targets in pointers.of(page).items():
            outside = [_outside(target, in_the_wiki) for target in targets]
            files, urls = set(filter(None, outside)), {target.url for target in targets if target.url}
            present = files - {target.missing for target in targets}
            into_the_wiki[place] += any(path in in_the_wiki for target in targets for path in target.files)
            shape = page.places[place].shape if place.kind == SECTION else Shape()
            is_a_batch = len(present) == len(targets) > 1 and shape.items == shape.lines
            leads_outside = 2 * sum(bool(file or target.url) for file, target in zip(outside, targets)) > len(targets)
            if leads_outside if place.kind == FIELD else is_a_batch or len(files or urls) == 1:
                by_path[place] += bool(files)
                by_url[place] += bool(urls)
                named[place] |= files | urls
                if is_a_batch or (present and place.kind != SECTION):
                    proven.add(place)

    def usual(counts: Counter[Place], however_rare: Container[Place]) -> list[Place]:
        places = [
            place
            for place, number in (+counts).items()
            if number >= _USUAL * len(source_pages) or place in however_rare
            if len(named[place]) >= _HALF * number  # Otherwise it is a category.
            if number >= _HALF * into_the_wiki[place] or place.kind != FIELD
        ]
        return sorted(places, key=lambda place: (_ORDER.index(place.kind), -counts[place]))

    fields = [place for place in by_url if place.kind == FIELD]
    return list(dict.fromkeys([*SOURCE_FIELDS, *usual(by_path, proven), *usual(by_url, fields)]))


def related_places(
    counted: dict[Place, PlaceCounts], pages: int, origins: Collection[Place], titles: SectionTitles
) -> list[Place]:
    """A page has one Related list as a rule, so a further one must be bare to count."""

    def is_named(place: Place) -> bool:
        return bool(place.name) and titles.is_related(place.name)

    found: list[Place] = []
    served: set[Document] = set()
    for place, counts in sorted(counted.items(), key=lambda item: (not is_named(item[0]), -len(item[1].users))):
        if place in origins or not place.name or not counts.users:
            continue
        if is_named(place):
            is_related = place.kind != LINE or (counts.to_pages + counts.dead > 0 and counts.is_a_list(_REMARK))
        elif counts.to_pages < max(_MOST * (counts.entries - counts.dead), _USUAL * counts.entries):
            continue
        else:
            is_further = len(served.intersection(counts.users)) >= _MOST * len(counts.users)
            is_related = _is_a_related_list(place, counts, pages, is_further, origins)
        if is_related:
            found.append(place)
            served.update(counts.users)
    return list(dict.fromkeys([*found, RELATED_FIELD]))


def _is_a_related_list(
    place: Place, counts: PlaceCounts, pages: int, is_further: bool, origins: Collection[Place]
) -> bool:
    """`Parent: [[tea]]` is no list, and many pages that name the same few are being sorted into categories."""
    users = len(counts.users)
    is_recurring = users >= max(3, _RECURRING * pages)
    if 2 * counts.entries < 3 * users or counts.without_entries > users:
        return False
    if place.kind != SECTION:
        is_varied = len(counts.pages) >= _USUAL * users
        return is_recurring and is_varied and not is_further and counts.is_a_list(_SHORT_REMARK)
    if is_recurring:
        return counts.is_a_list(_BARE if is_further else _REMARK)

    def closes(page: Document) -> bool:
        return next((one for one, _, _ in reversed(page.references.sections) if one not in origins), None) == place

    return not is_further and counts.is_a_list(_SHORT_REMARK) and all(map(closes, counts.users))


def links_by_title(pages: Sequence[Document], targets: Sequence[Document]) -> bool:
    """Whether links go by the title more often than not, where a file's title and its name differ."""
    titles, stems = {fold(one.title) for one in targets}, {fold(one.stem) for one in targets}
    names = Counter(entry.text for page in pages for entry in page.references.entries if entry.is_link)
    ways: Counter[tuple[bool, bool]] = Counter()
    for name, number in names.items():
        ways[fold(name) in titles, fold(without_md(last_segment(name))) in stems] += number
    return ways[True, False] > ways[False, True] and ways[True, False] + ways[True, True] >= _FEWEST_LINKS
