"""Work out a vault's layout: first the wiki's folder, then the roles within it, then its conventions and its notes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from posixpath import commonpath

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles, plain_title
from wikiprobe.parse.places import FIELD, Place
from wikiprobe.progress import progress
from wikiprobe.text.names import fold
from wikiprobe.text.paths import folder_of, is_markdown, may_be_a_note, prefix, top_folder
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.compilers.llmwiki.mark import has_llmwiki_mark, has_state
from wikiprobe.vault.compilers.plugin.mark import has_plugin_mark, plugin_settings, wiki_folder_setting
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import conventions, declared, folders, navigation, roles, set_aside, usual_names
from wikiprobe.vault.layout.linked import FolderLinks
from wikiprobe.vault.layout.manifests import read_manifests
from wikiprobe.vault.layout.model import (
    LLMWIKI,
    NAVIGATION,
    NOTE,
    OTHER,
    PAGE,
    PLUGIN,
    SOURCE_PAGE,
    Conventions,
    Doubt,
    FileRole,
    Layout,
)
from wikiprobe.vault.layout.note_folders import Wiki, find_notes
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.pointers import Pointers, sample_of
from wikiprobe.vault.layout.samples import Folder, sample_folders
from wikiprobe.vault.layout.stated import NOT_CHOSEN, Stated
from wikiprobe.vault.layout.wiki_folder import WikiFolder, holds, rival_wikis, several_wikis, wiki_by_links
from wikiprobe.vault.sources.note_finder import NoteFinder

_PLAIN_FOLDER = WikiFolder("", "no wiki was found, so every Markdown file is a page")
_SAMPLE = 200  # A large wiki shows its conventions in so many pages.


class Inference:
    def __init__(self, store: Store, options: VaultOptions) -> None:
        self.warnings: list[str] = []
        self._store, self._options = store, options
        self._plugin_settings = plugin_settings(store, self.warnings if options.wiki is None else [])
        self._stated = Stated(store, options)
        excluded = set_aside.exclusion(options.exclude_path)
        texts = sorted(filter(may_be_a_note, store.listing.files))
        self._aside = dict.fromkeys(set_aside.conflict_copies(store, texts), set_aside.CONFLICT_COPY)
        self._aside.update(dict.fromkeys(filter(excluded, texts), set_aside.EXCLUDED))
        self._texts = [path for path in texts if path not in self._aside]
        self._finder = NoteFinder(texts, [], (), store)
        if options.exclude_path and not any(map(excluded, store.listing.files)):
            self.warnings.append("--exclude-path matches no file")
        if idle := self._stated.table.idle_keys([*store.listing.folders, *texts]):
            self.warnings.append(f"[roles] names what is not in the vault: {some(idle)}")

    def layout(self, *, or_plain_folder: bool, may_be_empty: bool) -> Layout:
        """Raises CannotMeasure."""
        wiki = self._stated_wiki() or self._declared_wiki()
        if wiki is None and not (or_plain_folder and not any("/" in path for path in self._texts)):
            wiki = wiki_by_links(self._links(""))
        if wiki is None and (usual := folders.usual_wiki(self._store)) is not None:
            wiki = WikiFolder(usual, "it has the usual name")
        if wiki is None and may_be_empty:
            wiki = WikiFolder(usual_names.WIKI, "it is yet to be written")
        if wiki is None and not or_plain_folder:
            raise folders.no_wiki(self._store)
        if wiki and wiki.path in self._stated.note_folders:
            raise CannotMeasure("--notes names the wiki's own folder: name the folder that holds the notes")
        if wiki and not all(holds(wiki.path, folder) for folder in self._stated.wiki_folders):
            wiki = WikiFolder(commonpath([wiki.path, *self._stated.wiki_folders]), "it holds the pages in [roles]")
        return self._within(wiki or _PLAIN_FOLDER)

    def _stated_wiki(self) -> WikiFolder | None:
        if self._options.wiki is not None:
            return WikiFolder(folders.named_folder(self._store, "--wiki", self._options.wiki, [""]), "--wiki")
        if (name := wiki_folder_setting(self._plugin_settings)) is not None:
            if (folder := folders.locate(self._store, name, "")) is not None:
                return WikiFolder(folder, "the plugin's wikiFolder setting")
            self.warnings.append("the plugin's wikiFolder setting names a folder that does not exist; it was ignored")
        return None

    def _declared_wiki(self) -> WikiFolder | None:
        paths = [path for path in self._texts if self._stated.role_of(path) not in (NOTE, OTHER)]
        found = declared.wiki_folders(paths)
        if len(found) > 1 and (usual := [folder for folder in found if folder.lower() == usual_names.WIKI]):
            found = usual
        if len(found) > 1:
            raise several_wikis((folder, sum(path.startswith(folder + "/") for path in paths)) for folder in found)
        if found:
            return WikiFolder(found[0], "it has the usual name" if found[0] else "the usual folders are there")
        if self._stated.wiki_folders:
            return WikiFolder(commonpath(self._stated.wiki_folders), "it holds the pages in [roles]")
        return None

    def _read(self, path: str) -> Document | None:
        """Our own output is recognised here, in a file that is read anyway."""
        document = self._store.look_at(path)
        if document and set_aside.is_our_output(document.head or document.body):
            self._aside[path] = set_aside.OUR_OUTPUT
            return None
        return document

    def _is_a_known_note(self, path: str) -> bool:
        role = self._stated.role_of(path)
        return role == NOTE or (role is None and declared.raw_folder(folder_of(path)) is not None)

    def _links(self, wiki: str) -> FolderLinks:
        raw = set(filter(self._is_a_known_note, self._texts))
        paths = [path for path in self._texts if path not in raw and self._stated.role_of(path) != OTHER]
        return FolderLinks(sample_folders(paths, wiki, self._store, self._finder, self._read), raw)

    def _documents(self, files: Collection[str], known: Iterable[Document] = ()) -> list[Document]:
        found = {document.path: document for document in known if document.path in files}
        rest = [path for path in files if path not in found and is_markdown(path) and path not in self._aside]
        found.update({one.path: one for one in map(self._read, progress(sorted(rest), "reading")) if one})
        return [found[path] for path in sorted(found)]

    def _within(self, wiki: WikiFolder) -> Layout:
        self._stated.locate_folders(wiki.path)
        is_plain = wiki is _PLAIN_FOLDER
        files = self._files_by_names(wiki.path, is_plain)
        # In the vault's root, much that lies beside the wiki would be read in vain if no compiler wrote it.
        documents = self._documents(files if wiki.path or is_plain else sample_of(filter(is_markdown, files), _SAMPLE))
        compiler = self._compiler(wiki.path, documents)
        doubts: list[Doubt] = []
        links = None if compiler or is_plain else self._links(wiki.path)
        if is_plain:
            found = {document.path: FileRole(PAGE, wiki.why) for document in documents}
        elif links is None:
            documents = self._documents(files, documents)
            found = {document.path: roles.IN_THE_WIKI for document in documents}
            found.update(roles.declared_roles(documents, wiki.path, is_compiled=True))
        else:
            members = roles.folders_of_the_wiki(links, wiki.path, self._is_stated)
            files = self._files_by_links(wiki.path, links, members)
            documents = self._documents(files, documents)
            stated = {document.path for document in documents if self._stated.settles(document.path)}
            joined = roles.JoinedRoles(documents, wiki.path, links, members, stated)
            found, doubts = joined.roles, joined.doubts
            others = [one for one in links.folders if one.files.isdisjoint(files)]
            if self._options.wiki is None and not self._options.page_folders:
                doubts += rival_wikis(links, members, others) or roles.left_outside(links, members, others)
        found = {one.path: self._stated.over(one, found[one.path]) for one in documents}

        usual = _under_flags(Conventions(), self._options)
        used = usual if links is None else self._conventions(wiki.path, documents, found, doubts)
        for document in documents if not is_plain else ():
            if self._may_be_navigation(document.path, found) and navigation.is_a_listing_index(document):
                found[document.path] = navigation.LISTS
        unread = [path for path in files if is_markdown(path) and path not in found]
        found.update(dict.fromkeys(unread, FileRole(OTHER, "it cannot be read")))

        if links is not None and wiki.path:
            beside = self._navigation_beside(wiki.path, files)
            found.update(dict.fromkeys(beside, navigation.BESIDE_THE_WIKI))
            files = files.union(beside)

        outside = self._without_second_names([path for path in self._texts if path not in files])
        compiled = Wiki(wiki.path, compiler, documents, found, used, links, is_plain)
        notes = find_notes(self._store, compiled, [path for path in outside if path not in self._aside], self._stated)
        found.update(notes.roles)
        found.update(set_aside.hidden_in_obsidian(self._store, found, notes.find_ingested, self.warnings))
        self._warn_of_conflict_copies(wiki.path, notes.folders, compiler)
        self._warn_of_unlisted_folders(found)
        return Layout(
            wiki=wiki.path,
            why_wiki=f"{compiler} writes there" if compiler and "usual" in wiki.why else wiki.why,
            compiler=compiler,
            roles={**found, **self._aside},
            wiki_files=files,
            page_folders=sorted({top_folder(path, wiki.path) for path, (role, _) in found.items() if role == PAGE}),
            note_folders=notes.folders,
            notes_only_if_cited=frozenset(notes.only_if_cited),
            conventions=used,
            doubts=[*doubts, *_idle_settings(self._options, documents)],
            unlisted=sorted(path for path, role in found.items() if role is NOT_CHOSEN),
        )

    def _navigation_beside(self, wiki: str, files: Collection[str]) -> list[str]:
        """Many vaults keep `index.md` and `log.md` beside the wiki's folder. Their links show whose they are."""
        own = {path.lower() for path in files}
        lacking = (name for name in ("index.md", "log.md") if f"{wiki}/{name}".lower() not in own)
        wanted = {prefix(folder_of(wiki)).lower() + name for name in lacking}
        paths = [path for path in self._texts if path.lower() in wanted]
        paths = [p for p in paths if not self._stated.names_the_file(p) or self._stated.role_of(p) == NAVIGATION]
        pointers = Pointers(self._finder, (), ())
        linked = (pointers.linked_from(document) for document in map(self._read, paths) if document)
        return paths if any(2 * len(targets.intersection(files)) > len(targets) for targets in linked) else []

    def _is_stated(self, folder: Folder) -> bool:
        return self._stated.role_of(min(folder.files)) in (PAGE, SOURCE_PAGE, NAVIGATION)

    def _files_by_names(self, wiki: str, is_plain: bool) -> frozenset[str]:
        apart: list[str] = []
        if not (wiki or is_plain or self._stated.note_folders):
            apart = folders.existing(self._store, [*usual_names.ROOT_NOTES, *["sources"] * has_state(self._store)])
        return self._files(wiki, dict.fromkeys(apart, False), is_plain)

    def _files_by_links(self, wiki: str, links: FolderLinks, members: Collection[Folder]) -> frozenset[str]:
        belongs = {folder.path: folder in members for folder in links.folders if folder.path != wiki}
        if not wiki:
            tops = {folder.top for folder in members}
            belongs.update({top: top in tops for top in self._store.listing.folders if top and "/" not in top})
            # A folder that holds only pictures or an index does no harm, and the wiki's links may need it.
            sampled = {folder.top for folder in links.folders}
            belongs.update({top: True for top in belongs if declared.role_of_folder(top, "") and top not in sampled})
        return self._files(wiki, belongs, False)

    def _files(self, wiki: str, belongs: Mapping[str, bool], is_plain: bool) -> frozenset[str]:
        """List the wiki's files with its attachments. `belongs` says for some folders whether they are a part of it."""
        known = {wiki: True, **belongs}

        def folder_belongs(folder: str) -> bool:
            if folder not in known:
                known[folder] = folder_belongs(folder_of(folder))
            return known[folder] and (is_plain or not _is_raw_within(folder, wiki))

        def file_belongs(path: str) -> bool:
            role = self._stated.role_of(path)
            if role is None or (role == OTHER and (wiki or "/" not in path)):
                return folder_belongs(folder_of(path))
            return role not in (NOTE, OTHER)

        inside = [path for path in self._store.listing.files if path.startswith(prefix(wiki)) and file_belongs(path)]
        return frozenset(self._without_second_names(inside))

    def _without_second_names(self, paths: list[str]) -> list[str]:
        """A link to a file that is listed anyway is a link target, but is not counted again."""
        linked = set(self._store.listing.linked_files).intersection(paths)
        if not linked:
            return paths
        first_names: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: (path in linked, path)):
            first_names.setdefault(os.path.realpath(self._store.listing.files[path]), path)
        return sorted(first_names.values())

    def _compiler(self, wiki: str, documents: Sequence[Document]) -> str | None:
        has_source_pages = any(top_folder(document.path, wiki).lower() == "sources" for document in documents)
        if has_llmwiki_mark(self._store, wiki, documents, has_source_pages):
            return LLMWIKI
        return PLUGIN if self._plugin_settings is not None or has_plugin_mark(documents) else None

    def _may_be_navigation(self, path: str, found: Mapping[str, FileRole]) -> bool:
        return found[path].role in (PAGE, SOURCE_PAGE) and not self._stated.names_the_file(path)

    def _conventions(
        self, wiki: str, documents: Sequence[Document], found: dict[str, FileRole], doubts: list[Doubt]
    ) -> Conventions:
        """Learn where this wiki names its sources and Related pages. That also shows which files are navigation."""
        options, by_path = self._options, {document.path: document for document in documents}
        pages, source_pages = ([path for path in found if found[path].role == role] for role in (PAGE, SOURCE_PAGE))
        # A source page that sums up a batch of notes is rare, and lists them in its text.
        without_a_path = (path for path in source_pages if "/" not in by_path[path].head)
        sources = {*sample_of(source_pages, _SAMPLE // 4), *sample_of(without_a_path, _SAMPLE)}
        sample, source_sample = ([by_path[p] for p in paths] for paths in (sample_of(pages, _SAMPLE), sorted(sources)))
        by_title = conventions.links_by_title(sample, [*sample, *source_sample])
        titled = documents if by_title else [*sample, *source_sample]
        pointers = Pointers(self._finder, titled, set(map(folder_of, by_path)))

        counted = conventions.count_places(sample, pointers, by_path, set(source_pages))
        titles = SectionTitles(options.related, options.mentions)
        origins = conventions.origin_places(counted, len(sample), titles)
        note_names = conventions.note_places(source_sample, pointers, by_path)
        used = _under_flags(Conventions(origins, note_names, links_by_title=by_title, are_inferred=True), options)
        related = conventions.related_places(counted, len(sample), used.origins, titles)
        related = [one for one in related if not options.related or one.kind == FIELD or titles.is_related(one.name)]
        used = replace(used, related=related)
        main = origins[0] if origins and not options.provenance_field else None
        are_urls = main and counted[main].is_on_the_web and not usual_names.names_sources(main)
        if are_urls and any(map(self._is_a_known_note, self._texts)):
            text = f"the URLs in {main} are taken for the pages' sources; --provenance-field names another field"
            doubts.append(Doubt("pages_with_origin", text))

        open_pages, open_source_pages = (
            [by_path[path] for path in paths if self._may_be_navigation(path, found)] for paths in (pages, source_pages)
        )
        found.update(navigation.find_navigation(open_pages, open_source_pages, wiki, used, pointers))
        tables = [document for document in documents if found[document.path].role in (NAVIGATION, OTHER)]
        if options.provenance_field:
            return used
        return replace(used, manifest=read_manifests(self._store, self._finder, wiki, by_path, tables))

    def _warn_of_conflict_copies(self, wiki: str, note_folders: list[str], compiler: str | None) -> None:
        measured = tuple(map(prefix, [wiki, *(note_folders or [""] * (compiler == PLUGIN))]))
        copies = [path for path, role in self._aside.items() if role is set_aside.CONFLICT_COPY]
        if copies := [path for path in copies if path.startswith(measured)]:
            number = count(len(copies), "copy", "copies")
            self.warnings.append(f"{number} from a sync conflict left out: {some(copies)}")

    def _warn_of_unlisted_folders(self, found: Mapping[str, FileRole]) -> None:
        if self._stated.table.lines:
            lacking = {folder_of(path): role for path, (role, _) in found.items() if not self._stated.settles(path)}
            if named := [f"{prefix(folder) or 'the root'} ({role})" for folder, role in sorted(lacking.items())]:
                self.warnings.append(f"[roles] has no line for {some(named, 8)}, so that role was detected")


def _is_raw_within(folder: str, wiki: str) -> bool:
    return len(declared.raw_folder(folder) or "") > len(wiki)


def _under_flags(used: Conventions, options: VaultOptions) -> Conventions:
    if options.provenance_field:
        used = replace(used, origins=[Place(FIELD, options.provenance_field)])
    if options.source_field:
        used = replace(used, note_names=[Place(FIELD, options.source_field)])
    return used


def _idle_settings(options: VaultOptions, documents: Sequence[Document]) -> Iterator[Doubt]:
    """A misspelt name would otherwise give a plausible zero."""
    for flag, field in (("--provenance-field", options.provenance_field), ("--source-field", options.source_field)):
        if field and not any(document.field(field) for document in documents):
            yield Doubt("pages_with_origin", f"no file of the wiki has the field {field}, which {flag} names")
    titles = [fold(plain_title(title)) for title in options.related]
    texts = (fold(document.body) for document in documents)
    if titles and not any(title in text for text in texts for title in titles):
        named = some(options.related)
        yield Doubt("pages_with_related", f"no file of the wiki has a title that --related names: {named}")
