"""What each place is for: where its entries lead tells a list of sources from a Related list, in any language."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container
from dataclasses import dataclass, field

from wikiprobe.parse.markdown.sections import MENTIONS, SOURCE_LISTS, SectionTitles
from wikiprobe.parse.places import FIELD, FOOTNOTES, INLINE, LINE, MARKERS, SECTION, Place, Shape
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.leads import WikiSurvey
from wikiprobe.vault.layout.model import RELATED_FIELD, SOURCE_FIELDS, SOURCES

_MOST = 0.6
_HALF = 0.5
_RECURRING = 0.05  # of the pages
_USUAL = 0.3
# Characters an item besides its links. Past the last, a list of links with remarks has become text with links.
_BARE, _SHORT_REMARK, _REMARK = 20, 60, 160
_ORDER = (FIELD, FOOTNOTES, MARKERS, INLINE, LINE, SECTION)


@dataclass
class Tally:
    """Of one place, over all the files that have it."""

    users: set[str] = field(default_factory=set)  # those in which it points somewhere
    without_entries: int = 0
    entries: int = 0
    to_sources: int = 0  # source pages, and files outside the wiki, there or gone
    sourcing: int = 0  # files in which most of its entries are such
    are_there: bool = False  # any of those
    to_pages: int = 0
    to_the_web: int = 0
    dead: int = 0
    pages: set[str] = field(default_factory=set)
    sources: set[str | None] = field(default_factory=set)
    shape: Shape = field(default_factory=Shape)

    @property
    def is_on_the_web(self) -> bool:
        return self.to_the_web >= _MOST * self.entries > 0

    def is_a_list(self, longest_remark: int) -> bool:
        return self.shape.led >= _MOST * self.shape.lines and self.shape.words <= longest_remark * self.shape.items


def tally_places(survey: WikiSurvey, files: Collection[str], source_pages: Container[str]) -> dict[Place, Tally]:
    tallies: dict[Place, Tally] = defaultdict(Tally)
    for path in files:
        in_text = survey.documents[path].references.places
        for place in in_text.keys() - survey.leads[path].keys():
            tallies[place].without_entries += 1
        for place, leads in survey.leads[path].items():
            tally = tallies[place]
            tally.entries += len(leads)
            before = tally.to_sources
            if place in in_text:
                tally.shape = tally.shape.plus(in_text[place].shape)
            for inside, outside, url, is_dead_link in leads:
                if outside or inside in source_pages:
                    tally.to_sources += 1
                    tally.sources.add(outside or inside)
                    tally.are_there |= bool(inside) or outside in survey.files
                if inside and inside not in source_pages:
                    tally.to_pages += 1
                    tally.pages.add(inside)
                tally.to_the_web += bool(url)
                tally.dead += is_dead_link
            tally.sourcing += 2 * (tally.to_sources - before) > len(leads)
            if any(map(any, leads)) or place == SOURCES:
                tally.users.add(path)
    return dict(sorted(tallies.items()))


def origin_places(tallies: dict[Place, Tally], pages: int, titles: SectionTitles) -> list[Place]:
    """`sources` and the other fields first. One with only URLs may hold home pages, so it is the last resort."""
    ranked, last_resort = [], []
    for place, tally in tallies.items():
        is_named = _is_named_for_sources(place)
        presents_sources = is_named or not place.name
        is_listed = place.kind != SECTION or is_named or tally.shape.items >= _USUAL * tally.shape.lines
        local = tally.entries - tally.to_the_web - tally.dead * presents_sources
        to_files = tally.to_sources >= max(_MOST * local, 1) and tally.to_sources > tally.to_pages
        if place.kind == FIELD:  # a synthesis cites pages there
            to_files |= tally.sourcing >= _MOST * len(tally.users) > 0
        to_the_web = tally.to_sources + tally.to_the_web >= _MOST * tally.entries > 0
        is_recurring = len(tally.users) >= min(max(2, 2 * _RECURRING * pages), pages)
        is_varied = len(tally.sources) > 1 or len(tally.users) >= _MOST * pages  # one word on a few pages is a category
        is_no_mention = tally.are_there or place.kind == FIELD or (place.kind == LINE and tally.is_a_list(_BARE))
        if place == SOURCES:
            ranked.append((False, -1, 0, place))
        elif not is_listed or (place.kind == SECTION and titles.kind(place.name) == MENTIONS):
            continue
        elif to_files and (presents_sources or (is_recurring and is_varied and is_no_mention)):
            ranked.append((False, _ORDER.index(place.kind), -len(tally.users), place))
        elif to_the_web and presents_sources:
            ranked.append((True, _ORDER.index(place.kind), -len(tally.users), place))
        elif tally.is_on_the_web and len(tally.users) >= max(2, _HALF * pages):
            last_resort.append((True, _ORDER.index(place.kind), -len(tally.users), place))
    if sum(len(tallies[place].users) for *_, place in ranked) < _USUAL * pages:
        ranked += last_resort
    return [place for *_, place in sorted(ranked)]


def may_be_home_pages(place: Place, tally: Tally) -> bool:
    return tally.is_on_the_web and bool(place.name) and not _is_named_for_sources(place)


def _is_named_for_sources(place: Place) -> bool:
    return usual_names.plain(place.name) in SOURCE_LISTS or place in SOURCE_FIELDS


def note_places(survey: WikiSurvey, source_pages: Collection[str]) -> list[Place]:
    """Where source pages name their notes: by path first, then by URL."""
    by_path: dict[Place, int] = defaultdict(int)
    by_url: dict[Place, int] = defaultdict(int)
    pointing: dict[Place, int] = defaultdict(int)  # at the wiki
    proven = set()
    named: dict[Place, set[str]] = defaultdict(set)
    for path in source_pages:
        for place, leads in survey.leads[path].items():
            files = {lead.outside for lead in leads if lead.outside}
            urls = {lead.url for lead in leads if lead.url}
            pointing[place] += any(lead.inside for lead in leads)
            leads_outside = 2 * sum(bool(lead.outside or lead.url) for lead in leads) > len(leads)
            if leads_outside if place.kind == FIELD else len(files or urls) == 1:
                by_path[place] += bool(files)
                by_url[place] += bool(urls)
                named[place] |= files | urls
                if place.kind != SECTION and any(file in survey.files for file in files):
                    proven.add(place)

    def usual(counts: dict[Place, int], anyway: Container[Place]) -> list[Place]:
        least = max(_USUAL * len(source_pages), 1)
        places = [place for place, number in counts.items() if number >= least or (number and place in anyway)]
        places = [place for place in places if len(named[place]) >= _HALF * counts[place]]  # else it is a category
        places = [place for place in places if counts[place] >= _HALF * pointing[place] or place.kind != FIELD]
        return sorted(places, key=lambda place: (_ORDER.index(place.kind), -counts[place]))

    fields = [place for place in by_url if place.kind == FIELD]
    return list(dict.fromkeys([*SOURCE_FIELDS, *usual(by_path, proven), *usual(by_url, fields)]))


def related_places(
    survey: WikiSurvey, tallies: dict[Place, Tally], pages: int, origins: Collection[Place], titles: SectionTitles
) -> list[Place]:
    """A page has one Related list as a rule, so a further one must be bare to count."""

    def is_named(place: Place) -> bool:
        return bool(place.name) and titles.is_related(place.name)

    found: list[Place] = []
    served: set[str] = set()
    for place, tally in sorted(tallies.items(), key=lambda item: (not is_named(item[0]), -len(item[1].users))):
        if place in origins or not place.name or not tally.users:
            continue
        if is_named(place):
            is_related = place.kind != LINE or (tally.to_pages + tally.dead > 0 and tally.is_a_list(_REMARK))
        elif tally.to_pages < max(_MOST * (tally.entries - tally.dead), _USUAL * tally.entries):
            continue
        else:
            is_further = len(tally.users & served) >= _MOST * len(tally.users)
            is_related = _is_a_related_list(survey, place, tally, pages, is_further, origins)
        if is_related:
            found.append(place)
            served |= tally.users
    return list(dict.fromkeys([*found, RELATED_FIELD]))


def _is_a_related_list(
    survey: WikiSurvey, place: Place, tally: Tally, pages: int, is_further: bool, origins: Collection[Place]
) -> bool:
    """`Parent: [[tea]]` is no list, and many pages that name a few are sorted into categories."""
    is_recurring = len(tally.users) >= max(3, _RECURRING * pages)
    if 2 * tally.entries < 3 * len(tally.users) or tally.without_entries > len(tally.users):
        return False
    if place.kind != SECTION:
        is_varied = len(tally.pages) >= _USUAL * len(tally.users)
        return is_recurring and is_varied and not is_further and tally.is_a_list(_SHORT_REMARK)
    if is_recurring:
        return tally.is_a_list(_BARE if is_further else _REMARK)

    def closes(path: str) -> bool:
        sections = survey.documents[path].references.sections
        return next((one for one, _, _ in reversed(sections) if one not in origins), None) == place

    return not is_further and tally.is_a_list(_SHORT_REMARK) and all(map(closes, tally.users))
