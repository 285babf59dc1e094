"""The roles and conventions of a wiki that no known compiler wrote, from what points where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.places import FIELD, Place
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.paths import folder_of, index_by, top_folder
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import conventional, usual_names
from wikiprobe.vault.layout.folders import named_folder
from wikiprobe.vault.layout.leads import Files, WikiSurvey
from wikiprobe.vault.layout.lists import may_be_home_pages, note_places, origin_places, related_places, tally_places
from wikiprobe.vault.layout.manifests import read_manifests
from wikiprobe.vault.layout.model import NAVIGATION, OTHER, PAGE, SOURCE_PAGE, Conventions, Doubt, FileRole
from wikiprobe.vault.layout.non_pages import find_non_pages
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.source_pages import SourcePages

_FEWEST_LINKS = 3
_TEMPLATE = FileRole(OTHER, "a template or a test")


class Reading(NamedTuple):
    roles: dict[str, FileRole]
    conventions: Conventions
    doubts: list[Doubt]


def under_flags(conventions: Conventions, options: VaultOptions) -> Conventions:
    if options.provenance_field:
        conventions = replace(conventions, origins=[Place(FIELD, options.provenance_field)], manifest={})
    if options.source_field:
        conventions = replace(conventions, note_names=[Place(FIELD, options.source_field)])
    return conventions


def read_from_links(
    store: Store,
    files: Files,
    documents: Sequence[Document],
    wiki: str,
    usual: Mapping[str, FileRole],
    options: VaultOptions,
) -> Reading:
    """`usual` is the conventional reading, which stands where the links show nothing else."""
    roles = dict(usual)
    survey = WikiSurvey(files, documents, {folder_of(document.path) for document in documents})

    def having(*wanted: str) -> list[str]:
        return [path for path, verdict in roles.items() if verdict.role in wanted]

    roles.update(_by_their_sources(survey, wiki, usual))
    doubts = []
    if options.sources_folder is None:
        undecided = [
            path for path, verdict in roles.items() if verdict.role == PAGE or verdict is conventional.NOT_CHOSEN
        ]
        found = SourcePages(survey, wiki, undecided, having(SOURCE_PAGE))
        chosen = {named_folder(store, "--page-folders", name, [wiki, ""]) for name in options.page_folders} - {wiki}
        for path, why in found.why.items():
            if roles[path] is not conventional.CHOSEN or folder_of(path) not in chosen:
                roles[path] = FileRole(SOURCE_PAGE, why)
        doubts = [] if options.page_folders else found.doubts

    pages, source_pages = having(PAGE), set(having(SOURCE_PAGE))
    sample = [path for path in pages if path in survey.sampled] or pages
    tallies = tally_places(survey, sample, source_pages)
    titles = SectionTitles(options.related, options.mentions)
    conventions = Conventions(
        origin_places(tallies, len(sample), titles), note_places(survey, sorted(source_pages)), are_inferred=True
    )
    related = related_places(survey, tallies, len(sample), under_flags(conventions, options).origins, titles)
    if options.related:
        related = [place for place in related if place.kind == FIELD or titles.is_related(place.name)]
    conventions = under_flags(replace(conventions, related=related), options)
    roles.update(find_non_pages(survey, wiki, pages, source_pages, conventions, bool(options.page_folders)))

    main = conventions.origins[0] if conventions.origins and not options.provenance_field else None
    if main and may_be_home_pages(main, tallies[main]):
        text = f"the URLs in {main} are taken for the pages' sources; --provenance-field names another field"
        doubts.append(Doubt("pages_with_origin", text))
    tables = [survey.documents[path] for path in having(NAVIGATION, OTHER)]
    manifest = {} if options.provenance_field else read_manifests(store, survey, wiki, tables)
    by_title = _links_by_title([survey.documents[path] for path in sample if roles[path].role == PAGE], documents)
    return Reading(roles, replace(conventions, manifest=manifest, links_by_title=by_title), doubts)


def _by_their_sources(survey: WikiSurvey, wiki: str, usual: Mapping[str, FileRole]) -> Iterator[tuple[str, FileRole]]:
    """A wiki on software may well have a folder of pages about tests or a schema. Those have real sources."""
    named = [path for path, found in usual.items() if found not in (conventional.CHOSEN, conventional.NOT_CHOSEN)]
    for folder, paths in index_by((top_folder(path, wiki), path) for path in named).items():
        is_scaffolding = usual_names.is_scaffolding(folder + "/")
        if is_scaffolding or folder.lower() == "schema":
            are_pages = 2 * sum(_has_a_real_source(survey, path) for path in paths) > len(paths)
            if is_scaffolding != are_pages:
                yield from ((path, conventional.IN_THE_WIKI if are_pages else _TEMPLATE) for path in paths)


def _has_a_real_source(survey: WikiSurvey, path: str) -> bool:
    leads = [lead for place, leads in survey.leads[path].items() if place.kind == FIELD for lead in leads]
    return any(lead.inside or lead.outside in survey.files for lead in leads)


def _links_by_title(pages: Sequence[Document], documents: Sequence[Document]) -> bool:
    """Where a page's title and file name differ, links go by the title more often than not."""
    titles, stems = {fold(one.title) for one in documents}, {fold(one.stem) for one in documents}
    names = Counter(entry.text for page in pages for entry in page.references.entries if entry.is_link)
    ways: Counter[tuple[bool, bool]] = Counter()
    for name, number in names.items():
        ways[fold(name) in titles, fold(without_md(last_segment(name))) in stems] += number
    return ways[True, False] > ways[False, True] and ways[True, False] + ways[True, True] >= _FEWEST_LINKS
