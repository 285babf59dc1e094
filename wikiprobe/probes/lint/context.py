"""A vault as the rules see it: what several of them need, worked out once."""

from __future__ import annotations

from functools import cached_property

from wikiprobe.framework.basis import ingested_notes
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.citations import Citation
from wikiprobe.parse.markdown.sections import OWN_ZONES
from wikiprobe.parse.prose import prose
from wikiprobe.probes.lint.freshness import Drift, drift_by_source_pages, drift_by_state
from wikiprobe.text.paths import folder_of
from wikiprobe.vault.compilers.llmwiki.project import Project
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.cited_files import CitedFiles, Paragraph
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

NO_NOTES = "the vault has no notes; see --notes"
_FEW = 0.2


class LintContext:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.is_llmwiki = vault.layout.is_llmwiki
        self.project = Project(vault)
        self.cited = CitedFiles(vault)
        self.pages = self.project.pages  # without a profile's typed pages, which have rules of their own

    @cached_property
    def documents(self) -> list[Document]:
        """All that a model wrote: pages, typed pages and source pages."""
        written = [
            *self.vault.pages,
            *self.vault.source_pages,
            *(typed.page for typed in self.project.typed_pages),
            *self.maybe_pages,
        ]
        return list({document.path: document for document in written}.values())

    @cached_property
    def maybe_pages(self) -> list[Document]:
        """Doubt about the layout never narrows what lint reads."""
        paths = sorted({path for doubt in self.vault.layout.doubts for path in doubt.maybe_pages})
        return [page for path in paths if (page := self.vault.document_at(path) or self.vault.store.document(path))]

    @cached_property
    def not_linted(self) -> list[str]:
        """The Markdown files of the wiki that are neither checked as pages nor set aside by the owner."""
        linted = {document.path for document in self.documents}
        return [document.path for document in self.vault.other_documents if document.path not in linted]

    @cached_property
    def own_words(self) -> dict[str, str]:
        """Of each of the documents: its prose, with no heading, code, Related list or quote from a note."""
        return {document.path: prose(document).strip() for document in self.documents}

    @cached_property
    def pages_about_the_wiki(self) -> set[str]:
        """Overviews and working lists: the few pages beside the page folders, and those whose name starts with `_`."""
        in_root = {page.path for page in self.pages if folder_of(page.path) == self.vault.layout.wiki}
        are_few = len(in_root) < _FEW * len(self.pages)
        return {page.path for page in self.pages if page.stem.startswith("_")} | (in_root if are_few else set())

    @cached_property
    def links(self) -> list[Link]:
        return [
            link
            for page in (*self.pages, *self.maybe_pages)
            for link in self.vault.links(page)
            if link.zone in OWN_ZONES
        ]

    @cached_property
    def dead_links(self) -> list[Link]:
        return [link for link in self.links if link.resolution.path is None]

    @cached_property
    def citations(self) -> list[tuple[Document, int, Citation]]:
        return self.citations_in(self.pages)

    def citations_in(self, pages: list[Document]) -> list[tuple[Document, int, Citation]]:
        """Each with its page and its offset there."""
        return [(page, start, c) for page in pages for start, _, entries in self.cited.markers(page) for c in entries]

    @cached_property
    def folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self.vault.store.listing.folders}

    @cached_property
    def waiting_notes(self) -> WaitingNotes | None:
        """None where it is not known what is ingested."""
        return self.vault.shared(WaitingNotes) if ingested_notes(self.vault).holds else None

    @property
    def skipped(self) -> dict[str, str]:
        """Every page and note that cannot be read, whether or not a rule needs it."""
        self.vault.notes.read_all()
        return self.vault.skipped

    @property
    def why_no_citations(self) -> str | None:
        return None if self.is_llmwiki or self.citations else "no citation markers in this layout"

    @property
    def citing_pages(self) -> list[Document]:
        """All pages, or none in a layout without citations."""
        return [] if self.why_no_citations else self.pages

    @property
    def why_citations_go_unchecked(self) -> str | None:
        """A wiki that is exported or published without its notes has not lost each of them."""
        travels_alone = not self.is_llmwiki or any(page.is_llmwiki_export for page in self.pages)
        return self.why_no_citations or (NO_NOTES if travels_alone and not self.vault.notes else None)

    @cached_property
    def paragraphs(self) -> dict[str, list[Paragraph]]:
        return {page.path: self.cited.paragraphs(page) for page in self.pages}

    @cached_property
    def drift(self) -> list[Drift]:
        if not self.is_llmwiki:
            return list(drift_by_source_pages(self.vault))
        state = self.project.state
        return list(drift_by_state(self.vault, self.pages, state, self.cited)) if state else []
