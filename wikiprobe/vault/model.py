"""A vault as the measures see it. It cannot be changed, and no answer depends on what was asked before."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Callable, TypeVar

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import opens_with_another_block
from wikiprobe.parse.markdown import citations
from wikiprobe.parse.markdown.sections import PROSE
from wikiprobe.registry import Reads
from wikiprobe.text.names import nfc, stem_of, without_md
from wikiprobe.text.paths import index_by, is_markdown, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.compilers.compiler import Compiler
from wikiprobe.vault.files.problems import Problems
from wikiprobe.vault.files.store import FileRecord, Store
from wikiprobe.vault.layout.model import ANOTHER_FORM, NOTE, Layout
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.set_aside import OUR_OUTPUT
from wikiprobe.vault.layout.settings import SettingsFile
from wikiprobe.vault.links.addresses import Addresses
from wikiprobe.vault.links.lookalikes import Lookalikes
from wikiprobe.vault.links.reader import Link, LinkReader
from wikiprobe.vault.links.resolver import DEFAULT, OBSIDIAN, Resolver
from wikiprobe.vault.sources.note_finder import NoteFinder, form_key
from wikiprobe.vault.sources.notes import Notes
from wikiprobe.vault.sources.origins import Origins

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Vault:
    """Files are identified by their vault-relative path, and every sequence is sorted by it."""

    _store: Store
    options: VaultOptions
    layout: Layout
    settings: SettingsFile | None
    pages: tuple[Document, ...]
    source_pages: tuple[Document, ...]
    other_documents: tuple[Document, ...]  # These are the wiki's indexes, logs and the like.
    compiler: Compiler
    _records: Mapping[str, FileRecord]  # These are of the wiki's files, and of those that are known to be unreadable.
    _layout_warnings: Sequence[str]
    _links: dict[str, list[Link]] = field(default_factory=dict)
    _shared: dict[object, Any] = field(default_factory=dict)
    copy_of: str | None = None  # A git revision is read from a temporary copy, which stands for this folder.

    @property
    def root(self) -> str:
        return self._store.root

    @property
    def files(self) -> Mapping[str, str]:
        """Every file in the vault, with its location on disk."""
        return self._store.listing.files

    @property
    def folders(self) -> AbstractSet[str]:
        return self._store.listing.folders

    def holds(self, location: str) -> bool:
        return self._store.holds(location)

    def raw(self, path: str) -> bytes:
        """Read a file as it is on disk. Raises Unreadable."""
        return self._store.raw(path)

    def size(self, path: str) -> int | None:
        return self._store.size(path)

    @cached_property
    def maybe_pages(self) -> tuple[Document, ...]:
        """These files are pages if the layout is wrong where it is unsure."""
        paths = sorted({path for doubt in self.layout.doubts for path in doubt.maybe_pages} - self.page_at.keys())
        return tuple(page for path in paths if (page := self.document_at(path) or self._store.document(path)))

    @cached_property
    def _note_files(self) -> list[str]:
        return self.layout.files(NOTE)

    def shared(self, work_out: Callable[[Vault], T]) -> T:
        """Work out just once what several probes need."""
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
        """Give the Markdown file of the wiki, or the note, that lies at this path."""
        return self._wiki_documents.get(path) or (self.notes.read(path) if path in self.notes else None)

    def other_forms(self, note: str) -> list[Document]:
        """Read a note in its other forms, such as the PDF that its Markdown was made from."""
        return list(filter(None, map(self._store.document, self._other_forms.get(form_key(note), ()))))

    @cached_property
    def _other_forms(self) -> dict[str, list[str]]:
        return index_by((form_key(path), path) for path, role in self.layout.roles.items() if role == ANOTHER_FORM)

    def page_id(self, path: str) -> str:
        """`concepts/tea`: the path from the wiki's root, without `.md`."""
        return without_md(path.removeprefix(prefix(self.layout.wiki)))

    def short_names(self, paths: Iterable[str]) -> dict[str, str]:
        """Map each path to its stem, or to its id where stems repeat."""
        stems = {path: stem_of(path) for path in paths}
        repeats = Counter(stem.lower() for stem in stems.values())
        return {path: stem if repeats[stem.lower()] == 1 else self.page_id(path) for path, stem in stems.items()}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(
            self._store.listing.files,
            self.layout.wiki_files,
            self.pages,
            self.source_pages,
            lambda name: self.notes.called(name),
            Addresses(self._store.root, self._store.listing, self.layout.wiki),
            rules=self.options.links or DEFAULT,
            llmwiki=self.compiler.links_by_slug,
            by_title=self.layout.conventions.links_by_title,
        )

    @cached_property
    def lookalikes(self) -> Lookalikes:
        others = (*self.other_documents, *self.source_pages)
        return Lookalikes(self.resolver.paths, self._store.listing.folders, self.pages, others)

    @cached_property
    def _link_reader(self) -> LinkReader:
        as_llmwiki = self.compiler.links_by_slug and self.options.links != OBSIDIAN
        return LinkReader(self.resolver, self.layout.conventions, as_llmwiki=as_llmwiki)

    def links(self, document: Document) -> Sequence[Link]:
        """All links are read here. Those of the wiki's files are kept; a note's would keep the note in memory."""
        if document.path not in self.layout.wiki_files:
            return self._link_reader.read(document, from_wiki=False)
        if document.path not in self._links:
            self._links[document.path] = self._link_reader.read(document, from_wiki=True)
        return self._links[document.path]

    def links_in_prose(self, page: Document) -> Sequence[Link]:
        return [link for link in self.links(page) if link.zone == PROSE and link.start >= 0]

    def mentioned_pages(self, min_alias: int) -> dict[str, list[int]]:
        """Map each note that could be read to the numbers of the pages that it names."""
        from wikiprobe.vault.sources.mentions import find_mentions  # Most probes do without its matcher's package.

        key = find_mentions, min_alias
        if key not in self._shared:
            self._shared[key] = find_mentions(self.pages, self.notes.readable("searching notes"), min_alias)
        mentions: dict[str, list[int]] = self._shared[key]
        return mentions

    @cached_property
    def origins(self) -> Origins:
        left_out = self._store.listing.files.keys() - self.layout.wiki_files - set(self._note_files)
        notes = NoteFinder(self._note_files, self.layout.note_folders, left_out, self._store)
        return Origins(self.pages, self.source_pages, notes, self.layout.conventions)

    @cached_property
    def notes(self) -> Notes:
        others = set(self.layout.notes_only_if_cited)
        if others:
            others -= self.origins.ingested
        if others and self.compiler.cites_by_markers:
            cited = {c.file for page in self.pages for marker in citations.markers(page.body) for c in marker.citations}
            others -= {prefix(folder) + nfc(file) for folder in self.layout.note_folders for file in cited}
        return Notes(self._store, [path for path in self._note_files if path not in others])

    @property
    def ingested(self) -> frozenset[str]:
        """These are the notes that a source page or a page's provenance leads to."""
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
    def key(self) -> str:
        """This stands for the vault's place on this machine, without showing it."""
        return hashlib.sha256(os.fsencode(os.path.realpath(self.copy_of or self.root))).hexdigest()[:12]

    @cached_property
    def sha256(self) -> str:
        documents = (*self.pages, *self.source_pages, *self.other_documents)
        return self._store.hash_of(document.path for document in documents)

    def problems(self, reads: Reads = Reads.NOTES) -> Problems:
        """Say what could not be read in so much of the vault."""
        notes = {} if reads is Reads.WIKI else self.notes.records(converted=reads is Reads.ALL)
        return Problems({**notes, **self._records})

    def reads(self, location: str) -> bool:
        """Whether the file at this location is one of the vault's inputs."""
        if not os.path.exists(location):
            return False
        in_the_wiki = (
            path for path in self.layout.wiki_files if is_markdown(path) and self.layout.roles[path] != OUR_OUTPUT
        )
        paths = [*in_the_wiki, *self.notes.paths]
        inputs = [self._store.listing.files[path] for path in paths]
        inputs += [os.path.join(self._store.root, path) for path in self.compiler.files]
        inputs += [self.settings.location] if self.settings else []
        status = os.stat(location)
        return any(os.path.exists(place) and os.path.samestat(os.stat(place), status) for place in inputs)

    def warnings(self, reads: Reads = Reads.NOTES, only_about: Container[str] | None = None) -> list[str]:
        problems = self.problems(reads) if only_about is None else self.problems(reads).about(only_about)
        found = [*self._layout_warnings, *problems.warnings()]
        if repeats := self._store.listing.repeats:
            found.append(f"symlink loop or second path to a folder, read only once: {some(repeats)}")
        pages = [page for page in self.pages if only_about is None or page.path in only_about]
        if doubled := [page.path for page in pages if opens_with_another_block(page.body)]:
            is_inferred = self.layout.conventions.are_inferred
            read = "which is read only for sources and Related pages" if is_inferred else "whose fields are not read"
            opening = f"the text of {count(len(doubled), 'page')} opens with a block of frontmatter"
            found.append(f"{opening}, {read}: {some(doubled)}")
        if reads is not Reads.WIKI and not self.layout.note_folders and (doubtful := self._notes_elsewhere()):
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
