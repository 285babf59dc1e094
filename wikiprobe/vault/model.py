"""A vault as the measures see it. Nothing changes it; its parts are worked out once, when first asked for."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Callable, TypeVar

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import opens_with_another_block
from wikiprobe.parse.markdown import citations
from wikiprobe.text.names import nfc, stem_of, without_md
from wikiprobe.text.paths import is_markdown, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.model import NOTE, PAGE, SOURCE_PAGE, Layout
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.set_aside import OUR_OUTPUT
from wikiprobe.vault.layout.settings import SettingsFile
from wikiprobe.vault.links.addresses import Addresses
from wikiprobe.vault.links.lookalikes import Lookalikes
from wikiprobe.vault.links.reader import Link, LinkReader
from wikiprobe.vault.links.resolver import DEFAULT, OBSIDIAN, Resolver
from wikiprobe.vault.sources.note_finder import NoteFinder
from wikiprobe.vault.sources.notes import Notes
from wikiprobe.vault.sources.origins import Origins

T = TypeVar("T")


class Vault:
    """Files are identified by their vault-relative path, and every sequence is sorted by it."""

    def __init__(
        self,
        store: Store,
        options: VaultOptions,
        layout: Layout,
        documents: Sequence[Document],
        warnings: Sequence[str],
        settings: SettingsFile | None,
    ) -> None:
        """`documents` are the wiki's Markdown files."""
        self.store = store
        self.options = options
        self.layout = layout
        self.settings = settings
        roles = [(layout.roles[document.path].role, document) for document in documents]
        self.pages = tuple(document for role, document in roles if role == PAGE)
        self.source_pages = tuple(document for role, document in roles if role == SOURCE_PAGE)
        self.other_documents = tuple(document for role, document in roles if role not in (PAGE, SOURCE_PAGE))
        self._wiki_files = layout.wiki_files
        self._note_files = layout.files(NOTE)
        self._layout_warnings = warnings
        self._links: dict[str, list[Link]] = {}
        self._shared: dict[object, Any] = {}
        self._mentions: dict[int, dict[str, list[int]]] = {}

    def shared(self, work_out: Callable[[Vault], T]) -> T:
        """What several probes would each work out from the vault."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        value: T = self._shared[work_out]
        return value

    @cached_property
    def page_at(self) -> dict[str, Document]:
        return {page.path: page for page in self.pages}

    @cached_property
    def page_numbers(self) -> dict[str, int]:
        return {page.path: number for number, page in enumerate(self.pages)}

    @cached_property
    def _wiki_documents(self) -> dict[str, Document]:
        return {document.path: document for document in (*self.pages, *self.source_pages, *self.other_documents)}

    def document_at(self, path: str) -> Document | None:
        """A Markdown file of the wiki, or a note."""
        return self._wiki_documents.get(path) or (self.notes.read(path) if path in self.notes else None)

    def page_id(self, path: str) -> str:
        """`concepts/tea`: the path from the wiki's root, without `.md`."""
        return without_md(path.removeprefix(prefix(self.layout.wiki)))

    def short_names(self, paths: Iterable[str]) -> dict[str, str]:
        """Path -> its stem, or its id where stems repeat."""
        stems = {path: stem_of(path) for path in paths}
        repeats = Counter(stem.lower() for stem in stems.values())
        return {path: stem if repeats[stem.lower()] == 1 else self.page_id(path) for path, stem in stems.items()}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(
            self.store.listing.files,
            self._wiki_files,
            self.pages,
            self.source_pages,
            lambda name: self.notes.called(name),
            Addresses(self.store.root, self.store.listing, self.layout.wiki),
            rules=self.options.links or DEFAULT,
            llmwiki=self.layout.is_llmwiki,
            by_title=self.layout.conventions.links_by_title,
        )

    @cached_property
    def lookalikes(self) -> Lookalikes:
        others = (*self.other_documents, *self.source_pages)
        return Lookalikes(self.resolver.paths, self.store.listing.folders, self.pages, others)

    @cached_property
    def _link_reader(self) -> LinkReader:
        as_llmwiki = self.layout.is_llmwiki and self.options.links != OBSIDIAN
        return LinkReader(self.resolver, self.layout.conventions, as_llmwiki=as_llmwiki)

    def links(self, document: Document) -> Sequence[Link]:
        """The one table of links. Those of the wiki's files are kept; a note's would keep the note in memory."""
        if document.path not in self._wiki_files:
            return self._link_reader.read(document, from_wiki=False)
        if document.path not in self._links:
            self._links[document.path] = self._link_reader.read(document, from_wiki=True)
        return self._links[document.path]

    def may_link_to_a_note(self, note: Document) -> bool:
        """A quick test, by a live link or by a note's name."""
        return any(
            any(path in self.notes for path in (link.resolution.path, *link.resolution.candidates))
            or (link.resolution.path is None and self.notes.named_by(link.name))
            for link in self._link_reader.unmasked(note)
        )

    def links_in_prose(self, page: Document) -> Sequence[Link]:
        return self._link_reader.in_prose(page)

    def mentioned_pages(self, min_alias: int) -> dict[str, list[int]]:
        """Each note that could be read -> the numbers of the pages that it names."""
        from wikiprobe.vault.sources.mentions import (
            find_mentions,  # its matcher is a package that most probes do without
        )

        if min_alias not in self._mentions:
            self._mentions[min_alias] = find_mentions(self.pages, self.notes, min_alias)
        return self._mentions[min_alias]

    @cached_property
    def origins(self) -> Origins:
        left_out = self.store.listing.files.keys() - self._wiki_files - set(self._note_files)
        notes = NoteFinder(self._note_files, self.layout.note_folders, left_out, self.store)
        return Origins(self.pages, self.source_pages, notes, self.layout.conventions)

    @cached_property
    def notes(self) -> Notes:
        others = set(self.layout.notes_only_if_cited)
        if others:
            others -= self.origins.ingested
        if others and self.layout.is_llmwiki:
            cited = {c.file for page in self.pages for marker in citations.markers(page.body) for c in marker.citations}
            others -= {prefix(folder) + nfc(file) for folder in self.layout.note_folders for file in cited}
        return Notes(self.store, [path for path in self._note_files if path not in others])

    @property
    def ingested(self) -> frozenset[str]:
        """The notes that a source page or a page's provenance leads to."""
        return self.origins.ingested

    @property
    def why_no_notes(self) -> str:
        if not self.origins.names_any_source:
            return "found no notes in this vault: name their folder with --notes"
        if kinds := self.origins.formats_not_read:
            return (
                f"the wiki's notes are in a format that is not read ({some(kinds)}); save their text beside them as .md"
            )
        return "the wiki's notes are not in this vault; name their folder with --notes"

    def require_notes(self) -> None:
        if not self.notes.paths:
            raise CannotMeasure(self.why_no_notes)

    @property
    def notes_were_read(self) -> bool:
        return "notes" in self.__dict__ and self.notes.were_read

    @property
    def key(self) -> str:
        """Stands for its place on this machine, without showing it."""
        return hashlib.sha256(os.fsencode(os.path.realpath(self.store.root))).hexdigest()[:12]

    @cached_property
    def sha256(self) -> str:
        documents = (*self.pages, *self.source_pages, *self.other_documents)
        return self.store.hash_of(document.path for document in documents)

    @property
    def skipped(self) -> dict[str, str]:
        """Path -> why it could not be read."""
        return dict(sorted(self.store.skipped.items()))

    def reads(self, location: str) -> bool:
        """Whether the file at this location is one of the vault's inputs."""
        if not os.path.exists(location):
            return False
        in_the_wiki = (path for path in self._wiki_files if is_markdown(path) and self.layout.roles[path] != OUR_OUTPUT)
        paths = [*in_the_wiki, *self.notes.paths]
        inputs = [self.store.listing.files[path] for path in paths]
        inputs += [os.path.join(self.store.root, path) for path in self.store.writer_files]
        inputs += [self.settings.location] if self.settings else []
        status = os.stat(location)
        return any(os.path.exists(place) and os.path.samestat(os.stat(place), status) for place in inputs)

    def warnings(self) -> list[str]:
        """About what has been read so far."""
        store, found = self.store, list(self._layout_warnings)
        if store.skipped:
            named = some([f"{path} ({why})" for path, why in self.skipped.items()], 10)
            found.append(f"{count(len(store.skipped), 'file')} skipped, so the figures are incomplete: {named}")
        if store.listing.repeats:
            found.append(f"symlink loop or second path to a folder, read only once: {some(store.listing.repeats)}")
        if invalid := sorted(store.invalid_frontmatter):
            found.append(
                f"invalid frontmatter in {count(len(invalid), 'file')}, recovered line by line: {some(invalid)}"
            )
        if doubled := [page.path for page in self.pages if opens_with_another_block(page.body)]:
            is_inferred = self.layout.conventions.are_inferred
            read = "which is read only for sources and Related pages" if is_inferred else "whose fields are not read"
            opening = f"the text of {count(len(doubled), 'page')} opens with a block of frontmatter"
            found.append(f"{opening}, {read}: {some(doubled)}")
        if guessed := sorted(store.guessed_encoding):
            found.append(f"{count(len(guessed), 'file')} not sound UTF-8, so the encoding was guessed: {some(guessed)}")
        if store.without_text:
            named = some([f"{path} ({why})" for path, why in sorted(store.without_text.items())])
            found.append(f"what rests on {count(len(store.without_text), 'note')} without text is not checked: {named}")
        if store.cautions:
            named = some([f"{path} {caution}" for path, caution in sorted(store.cautions.items())])
            found.append(f"the text of {count(len(store.cautions), 'note')} may be incomplete: {named}")
        if self.notes_were_read and not self.layout.note_folders and (doubtful := self._notes_elsewhere()):
            found.append(
                f"{count(len(doubtful), 'file')} counted as notes, but in no folder of an ingested note: "
                f"{some(doubtful)}. Name the notes with --notes"
            )
        return found

    def _notes_elsewhere(self) -> list[str]:
        def area(path: str) -> str:
            return path.partition("/")[0] if "/" in path else ""

        if set(map(area, self.notes.paths)) == set(map(area, self.origins.with_source_page)):
            return []
        used = set(map(area, self.origins.ingested))
        return [path for path in self.notes.paths if area(path) not in used] if used else []
