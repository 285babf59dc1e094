"""The indexes, hubs and logs of a wiki, which name no source of their own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, SECTION, Place
from wikiprobe.text.paths import folder_of
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import NAVIGATION, Conventions, FileRole
from wikiprobe.vault.layout.pointers import Pointers

_FEWEST_WITH_ORIGIN = 4
_MOST = 0.6
_FEWEST_LINKS, _FEWEST_LINKS_IN_THE_ROOT = 5, 2
_DATED = re.compile(r"\W{0,3}20\d\d-\d\d-\d\d")
LISTS = FileRole(NAVIGATION, "mostly links, and no source of its own")
BESIDE_THE_WIKI = FileRole(NAVIGATION, "the wiki's index or log, which lies beside it")
_CONTENTS = FileRole(NAVIGATION, "named or tagged as an index, and no source of its own")
_LOG = FileRole(NAVIGATION, "dated entries, and no source of its own")


def is_a_listing_index(document: Document) -> bool:
    """This much holds in every layout."""
    return usual_names.is_contents(document.path) and not document.field("sources") and _is_mostly_links(document, ())


def find_navigation(
    pages: Sequence[Document], source_pages: Sequence[Document], wiki: str, conventions: Conventions, pointers: Pointers
) -> dict[str, FileRole]:
    """The lack of a source tells something only where most files of the same role have one."""
    lists = {*conventions.origins, *conventions.related}

    def is_a_hub(document: Document) -> bool:
        is_prominent = folder_of(document.path) == wiki or usual_names.is_contents(document.path)
        fewest = _FEWEST_LINKS_IN_THE_ROOT if is_prominent else _FEWEST_LINKS
        return _is_mostly_links(document, lists) and len(pointers.linked_from(document)) >= fewest

    def has_a_source(document: Document, places: Sequence[Place]) -> bool:
        """An index may well list the source pages under a heading."""
        if any(place.kind == FIELD and document.fields.get(place.name) for place in places):
            return True
        used = [place for place in places if document.entries_at(place, or_stray=True)]
        return any(place.kind != SECTION for place in used) or (bool(used) and not is_a_hub(document))

    def is_only_prose(document: Document) -> bool:
        """A page called "index" may be about indexes. One that a query fills has a block of code."""
        has_text = not document.is_blank and "```" not in document.body
        return document.stem.lower() == "index" and has_text and not pointers.linked_from(document)

    roles, sizes = {}, Counter(folder_of(document.path) for document in (*pages, *source_pages))
    for documents, places in ((pages, conventions.origins), (source_pages, conventions.note_names)):
        without = [document for document in documents if not has_a_source(document, places)]
        most_have_one = len(documents) - len(without) >= max(_FEWEST_WITH_ORIGIN, len(without))
        for document in without:
            is_tagged = folder_of(document.path) == wiki and not {"index", "moc"}.isdisjoint(document.tags)
            is_index = is_tagged or usual_names.is_contents(document.path)
            if (most_have_one or is_index) and is_a_hub(document):
                roles[document.path] = LISTS
            elif most_have_one and documents is pages and _is_a_log(document):
                roles[document.path] = _LOG
            elif is_index and (most_have_one or (sizes[folder_of(document.path)] > 1 and not is_only_prose(document))):
                roles[document.path] = _CONTENTS
    return roles


def _is_mostly_links(document: Document, lists: Collection[Place]) -> bool:
    """The `lists` that any page has are left out of the count."""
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
    return dated >= 2 and 2 * dated >= len(document.headings)
