"""In a wiki whose pages name their sources, the files that name none and are not about a subject."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, SECTION, Place, links_in
from wikiprobe.text.paths import folder_of, top_folder
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.leads import WikiSurvey
from wikiprobe.vault.layout.model import NAVIGATION, OTHER, Conventions, FileRole

_FEWEST_WITH_ORIGIN = 4
_FEW, _HALF, _MOST = 0.25, 0.5, 0.6
_HUB = 5  # links to different files
_LISTS = FileRole(NAVIGATION, "mostly links, and no source of its own")
_CONTENTS = FileRole(NAVIGATION, "named like an index, and no source of its own")
_LOG = FileRole(NAVIGATION, "dated entries, and no source of its own")
_DATED = re.compile(r"\W{0,3}20\d\d-\d\d-\d\d")
_APART = FileRole(OTHER, "no source, no page links to it, and it is not written like a page")


def find_non_pages(
    survey: WikiSurvey,
    wiki: str,
    pages: Collection[str],
    source_pages: Collection[str],
    conventions: Conventions,
    chosen: bool,
) -> dict[str, FileRole]:
    """With `chosen`, the owner has named the page folders, so no whole folder is set aside."""
    documents, lists = survey.documents, {*conventions.origins, *conventions.related}
    links = cache(lambda path: survey.linked_from(documents[path]))

    def is_a_hub(path: str) -> bool:
        fewest = 2 if top_folder(path, wiki) == "." or usual_names.is_contents(path) else _HUB
        return len(links(path)) >= fewest and _is_mostly_links(documents[path], lists)

    def has_origin(path: str, places: Sequence[Place]) -> bool:
        """An index may well list the source pages under a heading."""
        used = [place for place in places if place in survey.leads[path]]
        return any(place.kind != SECTION for place in used) or (bool(used) and not is_a_hub(path))

    sourced = {path for path in pages if has_origin(path, conventions.origins) or path in conventions.manifest}
    summing_up = {path for path in source_pages if has_origin(path, conventions.note_names)}
    if len(sourced) < max(_FEWEST_WITH_ORIGIN, _HALF * len(pages)):
        indexes = (path for path in sorted(set(pages) - sourced) if usual_names.is_contents(path))
        return {path: _LISTS for path in indexes if _is_mostly_links(documents[path], lists)}

    @cache
    def linked() -> set[str | None]:
        in_fields = (leads for path in sourced for place, leads in survey.leads[path].items() if place.kind == FIELD)
        return {lead.inside for leads in in_fields for lead in leads}.union(*map(links, sourced | summing_up))

    sizes, with_origin = Counter(map(folder_of, pages)), Counter(map(folder_of, sourced))
    pages_have_fields = sum(bool(documents[path].head) for path in sourced) >= _MOST * len(sourced)

    def is_apart(path: str) -> bool:
        folder, is_loose = folder_of(path), top_folder(path, wiki) == "."
        if usual_names.has_folder(folder[len(wiki) :], usual_names.PAGE_FOLDERS):
            return False
        if pages_have_fields and not documents[path].head:
            return (is_loose or with_origin[folder] < _FEW * sizes[folder]) and path not in linked()
        is_unusual = is_loose and sizes[folder] < _HALF * len(pages)
        return is_unusual and not links_in(documents[path].body, documents[path].visible) and path not in linked()

    roles = {}
    for path in sorted({*pages, *source_pages} - sourced - summing_up):
        if chosen and path not in source_pages and not with_origin[folder_of(path)]:
            continue
        if is_a_hub(path) and (path not in source_pages or len(summing_up) >= _HALF * len(source_pages)):
            roles[path] = _LISTS
        elif path not in source_pages and _is_a_log(documents[path]):
            roles[path] = _LOG
        elif usual_names.is_contents(path):
            roles[path] = _CONTENTS
        elif path not in source_pages and is_apart(path):
            roles[path] = _APART
    return roles


def _is_mostly_links(document: Document, lists: Collection[Place]) -> bool:
    """Apart from the lists that any page has."""
    body = document.references
    whole = body.shape(0, len(document.body))
    lines, items, covered = whole.lines, whole.led, 0
    for place, start, end in body.sections:
        if place in lists and start >= covered:
            shape = body.shape(start, end)
            lines, items, covered = lines - shape.lines, items - shape.led, end
    return items >= max(_MOST * lines, 1)


def _is_a_log(document: Document) -> bool:
    dated = sum(bool(_DATED.match(heading.title)) for heading in document.headings)
    return dated >= max(2, _HALF * len(document.headings))
