"""Work out a vault's layout: flags first, then a known compiler's rules, then what points where, then names."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import plain_title
from wikiprobe.progress import progress
from wikiprobe.text.names import fold
from wikiprobe.text.paths import is_markdown, may_be_a_note, needs_conversion, prefix, top_folder
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.compilers.llmwiki.mark import has_llmwiki_mark, has_state, llmwiki_note_folders
from wikiprobe.vault.compilers.plugin.mark import has_plugin_mark, plugin_settings, wiki_folder_setting
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout import conventional, folders, non_pages, set_aside, usual_names
from wikiprobe.vault.layout.folder_sample import sample_folders
from wikiprobe.vault.layout.from_links import Reading, read_from_links, under_flags
from wikiprobe.vault.layout.leads import Files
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
from wikiprobe.vault.layout.note_folders import NoteFolders, find_notes, no_notes, notes_in
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.weave import Weaves
from wikiprobe.vault.layout.wiki_folder import WikiFolder, about_the_wiki, choose_wiki, folders_apart
from wikiprobe.vault.sources.note_finder import NoteFinder
from wikiprobe.vault.sources.origins import Origins

_PLAIN_FOLDER = WikiFolder("", "no wiki was found, so every Markdown file is a page")
_EMPTY = FileRole(OTHER, "an empty file")


class Inference:
    def __init__(self, store: Store, options: VaultOptions) -> None:
        self.warnings: list[str] = []
        self._store, self._options = store, options
        self._plugin_settings = plugin_settings(store, self.warnings if options.wiki is None else [])
        self._named_notes = sorted({folders.note_folder(store, name) for name in options.notes})
        excluded = set_aside.exclusion(options.exclude_path)
        texts = sorted(filter(may_be_a_note, store.listing.files))
        self._aside = dict.fromkeys(set_aside.conflict_copies(store, texts), set_aside.CONFLICT_COPY)
        self._aside.update(dict.fromkeys(filter(excluded, texts), set_aside.EXCLUDED))
        others = [path for path in texts if path not in self._aside]
        self._aside.update(dict.fromkeys(set_aside.our_output(store, others), set_aside.OUR_OUTPUT))
        self._documents: dict[tuple[str, ...], tuple[list[str], list[Document]]] = {}
        self._texts = [path for path in texts if path not in self._aside]
        if options.exclude_path and not any(map(excluded, store.listing.files)):
            self.warnings.append("--exclude-path matches no file")

    def layout(self, *, or_plain_folder: bool, may_be_empty: bool) -> Layout:
        """Raises CannotMeasure."""
        wiki = self._stated_wiki() or self._marked_wiki() or self._woven_wiki(or_plain_folder)
        if wiki is None and may_be_empty:
            wiki = WikiFolder(usual_names.WIKI, "it is yet to be written")
        if wiki is None and not or_plain_folder:
            raise folders.no_wiki(self._store)
        if wiki and wiki.path in self._named_notes:
            raise CannotMeasure("--notes names the wiki's own folder: name the folder that holds the notes")
        return self._within(wiki or _PLAIN_FOLDER)

    def _stated_wiki(self) -> WikiFolder | None:
        if self._options.wiki is not None:
            return WikiFolder(folders.named_folder(self._store, "--wiki", self._options.wiki, [""]), "--wiki")
        if (name := wiki_folder_setting(self._plugin_settings)) is not None:
            if (folder := folders.locate(self._store, name, "")) is not None:
                return WikiFolder(folder, "the plugin's wikiFolder setting")
            self.warnings.append("the plugin's wikiFolder setting names a folder that does not exist; it was ignored")
        return None

    def _marked_wiki(self) -> WikiFolder | None:
        """The usual folder, if a known compiler wrote it. Flags that name folders in the wiki mean that one too."""
        usual, options = folders.usual_wiki(self._store), self._options
        if usual is None:
            return None
        if usual and (options.page_folders or options.sources_folder):
            return WikiFolder(usual, "it has the usual name")
        compiler = self._compiler(usual, self._files_of(usual, self._usual_notes(usual))[1])
        return WikiFolder(usual, f"{compiler} writes there") if compiler else None

    def _woven_wiki(self, or_plain_folder: bool) -> WikiFolder | None:
        usual = folders.usual_wiki(self._store)
        if usual is None and or_plain_folder and not any("/" in path for path in self._texts):
            return None
        return choose_wiki(self._weaves, usual)

    @cached_property
    def _files(self) -> Files:
        return Files(self._store.listing.files)

    @cached_property
    def _weaves(self) -> Weaves:
        return Weaves(sample_folders(self._files, self._texts, self._store))

    def _compiler(self, wiki: str, documents: Sequence[Document]) -> str | None:
        has_source_pages = bool(folders.existing(self._store, [prefix(wiki) + "sources"])) and any(
            top_folder(document.path, wiki).lower() == "sources" for document in documents
        )
        if has_llmwiki_mark(self._store, wiki, documents, has_source_pages):
            return LLMWIKI
        return PLUGIN if self._plugin_settings is not None or has_plugin_mark(documents) else None

    def _usual_notes(self, wiki: str) -> list[str]:
        """By flags, or by their names where the wiki is the root."""
        if self._named_notes or wiki:
            return self._named_notes
        usual = folders.existing(self._store, [*usual_names.ROOT_NOTE_FOLDERS, *["sources"] * has_state(self._store)])
        return self._unless_chosen(usual, wiki)

    def _unless_chosen(self, apart: Sequence[str], wiki: str) -> list[str]:
        names = [name.strip("/") for name in (*self._options.page_folders, self._options.sources_folder or "") if name]
        chosen = [prefix(base + name) for name in names for base in ("", prefix(wiki))]
        return [folder for folder in apart if not any(name.startswith(prefix(folder)) for name in chosen)]

    def _inside(self, wiki: str, apart: Sequence[str]) -> list[str]:
        start = prefix(wiki)
        inner = tuple(prefix(folder) for folder in apart if folder and prefix(folder).startswith(start))
        paths = [path for path in self._store.listing.files if path.startswith(start) and not path.startswith(inner)]
        return self._without_second_names(sorted(paths))

    def _without_second_names(self, paths: list[str]) -> list[str]:
        """A link to a file that is listed anyway is a link target, but is not counted again."""
        linked = set(self._store.listing.linked_files).intersection(paths)
        if not linked:
            return paths
        first_names: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: path in linked):
            first_names.setdefault(os.path.realpath(self._store.listing.files[path]), path)
        return sorted(first_names.values())

    def _files_of(self, wiki: str, apart: Sequence[str]) -> tuple[list[str], list[Document]]:
        """All of the wiki's files, and those that can be read as Markdown."""
        if (key := (wiki, *apart)) not in self._documents:
            inside = self._inside(wiki, apart)
            measured = [path for path in inside if is_markdown(path) and path not in self._aside]
            self._documents[key] = inside, list(filter(None, map(self._store.look_at, progress(measured, "reading"))))
        return self._documents[key]

    def _within(self, wiki: WikiFolder) -> Layout:
        is_plain = wiki is _PLAIN_FOLDER
        apart = self._named_notes if is_plain else self._usual_notes(wiki.path)
        inside, documents = self._files_of(wiki.path, apart)
        compiler = self._compiler(wiki.path, documents)
        if not (compiler or is_plain) and (by_links := folders_apart(self._weaves, wiki.path)) is not None:
            apart = [*self._named_notes, *self._unless_chosen(by_links, wiki.path)]
            inside, documents = self._files_of(wiki.path, apart)
        reading = self._reading(wiki, documents, compiler)
        roles = reading.roles
        unread = [path for path in inside if is_markdown(path) and path not in self._aside and path not in roles]
        roles.update(dict.fromkeys(unread, FileRole(OTHER, "it cannot be read")))

        start, inner = prefix(wiki.path), tuple(prefix(folder) for folder in apart if folder)
        outside = self._without_second_names([p for p in self._texts if not p.startswith(start) or p.startswith(inner)])
        notes = self._notes(wiki, reading, compiler, outside)
        roles.update(notes.roles)
        self._hide_as_obsidian_does(reading, notes.folders)
        self._warn_of_conflict_copies(wiki.path, notes.folders, compiler)
        return Layout(
            wiki=wiki.path,
            why_wiki=wiki.why,
            compiler=compiler,
            roles={**roles, **self._aside},
            wiki_files=frozenset(inside),
            page_folders=sorted({top_folder(path, wiki.path) for path, (role, _) in roles.items() if role == PAGE}),
            note_folders=notes.folders,
            notes_only_if_cited=frozenset(notes.only_if_cited),
            conventions=reading.conventions,
            doubts=[
                *wiki.doubts,
                *reading.doubts,
                *notes.doubts,
                *_idle_settings(self._options, documents),
                *_apart(roles),
            ],
            unlisted=sorted(path for path, role in roles.items() if role is conventional.NOT_CHOSEN),
        )

    def _reading(self, wiki: WikiFolder, documents: Sequence[Document], compiler: str | None) -> Reading:
        conventions = under_flags(Conventions(), self._options)
        if wiki is _PLAIN_FOLDER:
            return Reading({document.path: FileRole(PAGE, wiki.why) for document in documents}, conventions, [])
        usual = conventional.sort_out(self._store, documents, wiki.path, self._options)
        if compiler:
            return Reading(usual, conventions, [])
        return read_from_links(self._store, self._files, documents, wiki.path, usual, self._options)

    def _notes(self, wiki: WikiFolder, reading: Reading, compiler: str | None, outside: list[str]) -> NoteFolders:
        empty = {path for path in outside if self._store.size(path) == 0}
        files = [path for path in outside if not (path in empty and needs_conversion(path))]
        if (
            compiler
            or self._named_notes
            or wiki is _PLAIN_FOLDER
            or not (origins := self._origins(reading, files, [])).names_any_source
        ):
            named = self._usual_notes(wiki.path)
            if compiler == LLMWIKI and wiki.path and not named:
                named = llmwiki_note_folders(self._store)
            if named or (wiki.path and compiler != LLMWIKI):
                found = notes_in(files, named, by_flag=bool(self._named_notes), by_known_rules=bool(compiler))
            else:
                found = no_notes(files)
        else:
            by_path = origins.cited_by_path
            reports = about_the_wiki(self._weaves, reading.roles)
            found = find_notes(files, (origins.cited_first - reports) | by_path, by_path, reading.roles)
        found.roles.update(dict.fromkeys(empty.difference(files), _EMPTY))
        found.only_if_cited.update(path for path in empty if found.roles[path].role == NOTE)
        return found

    def _origins(self, reading: Reading, notes: list[str], note_folders: list[str]) -> Origins:
        def having(role: str) -> list[Document]:
            return [
                one
                for path, found in reading.roles.items()
                if found.role == role and (one := self._store.look_at(path))
            ]

        in_the_wiki = {path for path, found in reading.roles.items() if found.role in (PAGE, SOURCE_PAGE, NAVIGATION)}
        left_out = self._store.listing.files.keys() - set(notes) - in_the_wiki
        finder = NoteFinder(notes, note_folders, left_out, self._store)
        return Origins(having(PAGE), having(SOURCE_PAGE), finder, reading.conventions)

    def _hide_as_obsidian_does(self, reading: Reading, note_folders: list[str]) -> None:
        """Owners also hide their raw files, or the whole wiki, only to keep them out of Obsidian's search and graph."""
        roles = reading.roles
        filters = list(set_aside.hidden_in_obsidian(self._store, sorted(roles), self.warnings))
        if not filters:
            return
        pages, sources, notes = (
            {p for p, (role, _) in roles.items() if role == one} for one in (PAGE, SOURCE_PAGE, NOTE)
        )
        needed = sources | self._origins(reading, sorted(notes), note_folders).ingested
        for hidden in filters:
            if needed.isdisjoint(hidden) and 2 * len(hidden & pages) <= len(pages):
                roles.update(dict.fromkeys(hidden & (pages | notes), set_aside.HIDDEN_IN_OBSIDIAN))

    def _warn_of_conflict_copies(self, wiki: str, note_folders: list[str], compiler: str | None) -> None:
        measured = tuple(map(prefix, [wiki, *(note_folders or [""] * (compiler == PLUGIN))]))
        copies = [
            p for p, verdict in self._aside.items() if verdict is set_aside.CONFLICT_COPY and p.startswith(measured)
        ]
        if copies:
            self.warnings.append(
                f"{count(len(copies), 'copy', 'copies')} from a sync conflict left out: {some(copies)}"
            )


def _apart(roles: Mapping[str, FileRole]) -> Iterator[Doubt]:
    if paths := sorted(path for path, role in roles.items() if role is non_pages._APART):
        text = f"{some(paths)} in the wiki may be pages; --page-folders or --exclude-path settles it"
        yield Doubt("pages", text, paths)


def _idle_settings(options: VaultOptions, documents: Sequence[Document]) -> Iterator[Doubt]:
    """A misspelt name would otherwise give a plausible zero."""
    for flag, field in (("--provenance-field", options.provenance_field), ("--source-field", options.source_field)):
        if field and not any(document.field(field) for document in documents):
            yield Doubt("pages_with_origin", f"no file of the wiki has the field {field}, which {flag} names")
    titles = [fold(plain_title(title)) for title in options.related]
    if titles and not any(
        title in text for text in (fold(document.body) for document in documents) for title in titles
    ):
        yield Doubt(
            "pages_with_related", f"no file of the wiki has a title that --related names: {some(options.related)}"
        )
