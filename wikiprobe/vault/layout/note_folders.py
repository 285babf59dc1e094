"""Which of the files outside the wiki are notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.parse.places import FIELD, entries
from wikiprobe.text.names import last_segment, stem_of, without_md
from wikiprobe.text.paths import folder_of, folders_above, index_by, is_markdown, needs_conversion, prefix
from wikiprobe.vault.compilers.llmwiki.mark import llmwiki_note_folders
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import declared, navigation, set_aside, usual_names
from wikiprobe.vault.layout.linked import FolderLinks
from wikiprobe.vault.layout.model import (
    ANOTHER_FORM,
    LLMWIKI,
    NAVIGATION,
    NOTE,
    OTHER,
    PAGE,
    SOURCE_PAGE,
    Conventions,
    FileRole,
)
from wikiprobe.vault.layout.pointers import sample_of
from wikiprobe.vault.layout.stated import IN_THE_TABLE, Stated
from wikiprobe.vault.sources.note_finder import NoteFinder, form_key
from wikiprobe.vault.sources.origins import Origins

_MANY = 0.2
_SAMPLE = 150  # So many pages, and as many source pages, show which folders the wiki cites.
_SHORT_README = 1500  # A README of fewer bytes says what its folder is for, and was not saved from elsewhere.
_ALL_OUTSIDE, _BY_FLAG = "outside the wiki", "--notes"
_ELSEWHERE = FileRole(OTHER, "outside the wiki and the folders of notes")
_EMPTY = FileRole(OTHER, "an empty file")


class Wiki(NamedTuple):
    """What is known of a wiki before its notes are."""

    path: str
    compiler: str | None
    documents: Sequence[Document]
    roles: Mapping[str, FileRole]
    conventions: Conventions
    links: FolderLinks | None
    is_a_plain_folder: bool

    def origins(self, store: Store, notes: Sequence[str], folders: Sequence[str], most: int) -> Origins:
        """Trace at most so many pages, and as many source pages, to these notes."""
        paths = (
            [one.path for one in self.documents if self.roles[one.path].role == role] for role in (PAGE, SOURCE_PAGE)
        )
        pages, source_pages = (set(sample_of(of_a_role, most)) for of_a_role in paths)
        left_out = store.listing.files.keys() - set(notes) - {one.path for one in self.documents}
        return Origins(
            [one for one in self.documents if one.path in pages],
            [one for one in self.documents if one.path in source_pages],
            NoteFinder(notes, folders, left_out, store),
            self.conventions,
        )

    def entries_in_fields(self) -> set[str]:
        """Collect what each file names in its main field of sources, which is quick to read."""
        places = {PAGE: self.conventions.origins, SOURCE_PAGE: self.conventions.note_names}
        fields = {role: [one.name for one in named if one.kind == FIELD] for role, named in places.items()}
        values: set[str] = set()
        for document in self.documents:
            values.update(next(filter(None, map(document.field, fields.get(self.roles[document.path].role, ()))), ()))
        return set(entries(values))


class FoundNotes(NamedTuple):
    folders: list[str]
    roles: dict[str, FileRole]
    only_if_cited: set[str]
    find_ingested: Callable[[], Collection[str]]


def find_notes(store: Store, wiki: Wiki, files: Sequence[str], stated: Stated) -> FoundNotes:
    """`files` are all that lie outside the wiki and may hold text."""
    in_fields = wiki.entries_in_fields()
    folders, cited = _choose_folders(store, wiki, [p for p in files if stated.role_of(p) in (None, NOTE)], stated)
    roles, folder_of_note = dict.fromkeys(files, _ELSEWHERE), {}
    is_open = not (stated.note_folders or stated.without_notes or wiki.compiler or wiki.is_a_plain_folder)
    for path in files:
        line, folder = stated.line_for(path), next((one for one in folders if _lies_in(path, one, folders)), None)
        if line and not (stated.note_folders and (folder is not None or line.role == NOTE)):
            roles[path], folder = FileRole(line.role, IN_THE_TABLE), line.folder
        elif folder is not None:
            roles[path] = FileRole(NOTE, folders[folder])
        if roles[path].role == NOTE:
            folder_of_note[path] = folder or ""
        elif is_open and not usual_names.is_scaffolding(path) and not in_fields.isdisjoint((path, without_md(path))):
            roles[path] = roles[path] if line else FileRole(NOTE, "the wiki cites it")

    names = {stem_of(entry) for entry in in_fields} | set(map(last_segment, in_fields))
    for path in folder_of_note:
        if store.size(path) == 0 and needs_conversion(path):
            roles[path] = _EMPTY
        elif stem_of(path) in names or stated.names_the_file(path):
            continue
        elif set_aside.opens_like_our_output(store.listing.files[path]):
            roles[path] = set_aside.OUR_OUTPUT
        elif _is_an_index(store, path):
            roles[path] = FileRole(NAVIGATION, "an index of the notes")
    notes = {path: folder for path, folder in folder_of_note.items() if roles[path].role == NOTE}
    if wiki.compiler:  # The plugin saves what it read in `tea.pdf` as `tea.pdf.md`, and goes on citing the PDF.
        copies = [path + ".md" for path in notes if needs_conversion(path) and path + ".md" in notes]
        doubtful = {path for path in notes if not is_markdown(path) or usual_names.is_scaffolding(path)}
    else:
        copies = list(_other_forms(notes))
        doubtful = set(_doubtful_notes(store, notes, cited | in_fields))
    doubtful.update(path for path in notes if store.size(path) == 0)
    roles.update({path: ANOTHER_FORM for path in copies if not stated.names_the_file(path)})
    doubtful = {path for path in doubtful if roles[path].role == NOTE and not stated.names_the_file(path)}
    named = sorted({folder for path, folder in notes.items() if folder != path}.union(folders))
    named = [] if folders.get("") == _ALL_OUTSIDE else named

    def find_ingested() -> Collection[str]:
        return wiki.origins(
            store, [path for path in files if roles[path].role == NOTE], named, len(wiki.documents)
        ).ingested

    return FoundNotes(named, roles, doubtful, find_ingested)


def _lies_in(path: str, folder: str, why: Mapping[str, str]) -> bool:
    """The vault's root stands for its loose files only, unless it was chosen as all that lies outside the wiki."""
    if folder or why[folder] == _BY_FLAG:
        return path.startswith(prefix(folder))
    return not usual_names.is_scaffolding(path) and (why[folder] == _ALL_OUTSIDE or "/" not in path)


def _choose_folders(store: Store, wiki: Wiki, files: Sequence[str], stated: Stated) -> tuple[dict[str, str], set[str]]:
    """Return the folders of notes, each with the reason for it, and the files that the wiki was seen to cite."""
    if stated.note_folders or stated.without_notes or wiki.is_a_plain_folder:
        return dict.fromkeys(stated.note_folders, _BY_FLAG), set()
    if wiki.compiler == LLMWIKI and wiki.path:
        return dict.fromkeys(llmwiki_note_folders(store), declared.BY_NAME), set()
    if wiki.compiler and not wiki.path:
        return dict.fromkeys({path.partition("/")[0] for path in files if "/" in path}, declared.BY_NAME), set()
    raw = {folder: declared.BY_NAME for path in files if (folder := declared.raw_folder(folder_of(path)))}
    published = _published_copies(files, wiki)
    files = [path for path in files if path not in published]
    others = [path for path in files if not declared.raw_folder(folder_of(path))]
    if wiki.compiler:
        ingested = wiki.origins(store, files, [], len(wiki.documents)).ingested if raw else set()
        return raw if len(raw) == 1 and ingested and ingested.isdisjoint(others) else {"": _ALL_OUTSIDE}, set()

    origins = wiki.origins(store, files, list(raw), _SAMPLE)
    others = [path for path in others if "/" in path or not usual_names.is_scaffolding(path)]
    others = [path for path in others if stated.role_of(path) is None]
    if not origins.names_any_source:
        by_name = {top for path in others if (top := path.partition("/")[0]).lower() in usual_names.ROOT_NOTES}
        raw = raw or {one: declared.BY_NAME for one in store.listing.folders if one == declared.raw_folder(one)}
        return (raw or {"": _ALL_OUTSIDE}) if wiki.path else dict.fromkeys([*raw, *by_name], declared.BY_NAME), set()
    # A log or a report may bear the name of a source, but links into the wiki. Sources are older than their wiki.
    reports = wiki.links.linking_to(wiki.roles) if wiki.links else set()
    certain = origins.cited_by_path | (origins.cited_first - reports)
    cited = [certain.intersection(notes) for notes in origins.notes_of_each()]
    of_the_wiki = {folder for holder in set(map(folder_of, wiki.roles)) for folder in folders_above(holder + "/")}
    found = _cited_folders(others, cited, of_the_wiki, bool(raw))
    return {**{one: f"the wiki cites files in {prefix(one) or 'the root'}" for one in found}, **raw}, set(certain)


def _published_copies(files: Sequence[str], wiki: Wiki) -> set[str]:
    """Find the web pages that were made from the wiki: most of those in their folder bear the name of a page."""
    names = {stem_of(path) for path, (role, _) in wiki.roles.items() if role == PAGE}
    web_pages = index_by((folder_of(path), path) for path in files if path.endswith(".html"))
    return {
        path
        for folder, paths in web_pages.items()
        if not declared.raw_folder(folder) and 2 * sum(stem_of(one) in names for one in paths) > len(paths)
        for path in paths
    }


def _is_an_index(store: Store, path: str) -> bool:
    document = store.look_at(path, keep=False) if stem_of(path).lower() == "index" and is_markdown(path) else None
    return document is not None and navigation.is_a_listing_index(document)


def _areas_of(path: str, of_the_wiki: Container[str]) -> list[str]:
    """List the folders that hold a file, from the widest that does not hold the wiki too."""
    above = [folder for folder in folders_above(path) if folder not in of_the_wiki]
    return above[::-1] or [folder_of(path)]


def _cited_folders(
    files: Sequence[str], cited: Sequence[Collection[str]], of_the_wiki: Container[str], has_raw: bool
) -> list[str]:
    """`cited` holds the notes of each sampled file that names a source. One stray citation makes no folder of notes."""
    areas = {path: _areas_of(path, of_the_wiki) for path in files}
    all_cited = areas.keys() & set().union(*cited)
    sizes = Counter(area for path in files if is_markdown(path) or path in all_cited for area in areas[path])
    hits = Counter(area for path in all_cited for area in areas[path])
    citers = Counter(area for notes in cited for area in {areas[path][0] for path in notes if path in areas})

    def holds_notes(area: str, is_widest: bool) -> bool:
        name = usual_names.plain(last_segment(area))
        is_named = is_widest and (name in usual_names.NOTE_FOLDERS or (not has_raw and "raw" in name.split()))
        if is_named and (hits[area] or not (has_raw or all_cited)):
            return True
        is_main = citers[area] > (2 * _MANY if hits[area] == 1 else _MANY) * len(cited)
        return is_main or (bool(area) and hits[area] >= max((0.5 if has_raw else _MANY) * sizes[area], 2))

    chains = set(map(tuple, areas.values()))
    found = (next((area for area in chain if holds_notes(area, area == chain[0])), None) for chain in chains)
    return sorted({area for area in found if area is not None})


def _is_about_the_folder(path: str, folder: str) -> bool:
    """Whether a file is the README of a folder of notes, or a text among its pictures."""
    inner = path.removeprefix(prefix(folder))
    if "/" not in inner:
        return usual_names.is_scaffolding(inner) or inner.startswith("_")
    return is_markdown(path) and usual_names.has_folder(folder_of(inner), usual_names.ATTACHMENT_FOLDERS)


def _doubtful_notes(store: Store, notes: Mapping[str, str], cited: Iterable[str]) -> Iterable[str]:
    """Find the files that are notes only if cited. `notes` maps each file to its folder of notes.

    A web page, or a text file deep in a folder, is as often a part of some program, unless its like are cited.
    """
    with_cited = {(folder_of(path), path.rpartition(".")[2]) for path in cited}
    for path, folder in notes.items():
        is_a_document = is_markdown(path) or path.lower().endswith((".pdf", ".docx"))
        is_near = bool(folder) and not needs_conversion(path) and path.removeprefix(prefix(folder)).count("/") <= 1
        is_among_cited = (folder_of(path), path.rpartition(".")[2]) in with_cited
        is_a_short_readme = stem_of(path).lower() == "readme" and (store.size(path) or 0) < _SHORT_README
        if is_a_short_readme or _is_about_the_folder(path, folder) or not (is_a_document or is_near or is_among_cited):
            yield path


def _other_forms(notes: Collection[str]) -> Iterable[str]:
    """Of `tea.pdf`, `tea.en.vtt` and `tea.md` the Markdown is the note, as it is the quickest to read."""
    others = [path for path in notes if not is_markdown(path)]
    markdown = index_by((form_key(path), path) for path in notes if is_markdown(path)) if others else {}
    keys = Counter((form_key(path), path.rpartition(".")[2]) for path in others)
    for path in others:
        twins = markdown.get(form_key(path), [])
        is_the_only_pair = len(twins) == keys[form_key(path), path.rpartition(".")[2]] == 1
        is_beside_its_pdf = path.endswith(".html") and path.removesuffix(".html") + ".pdf" in notes
        if is_the_only_pair or is_beside_its_pdf or folder_of(path) in map(folder_of, twins):
            yield path
