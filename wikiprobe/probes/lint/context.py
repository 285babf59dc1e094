"""A vault as the rules see it: what several of them need, worked out once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

from wikiprobe.framework.basis import ingested_notes
from wikiprobe.parse.anchors import Anchors
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.citations import Citation
from wikiprobe.parse.markdown.sections import OWN_ZONES
from wikiprobe.parse.prose import prose
from wikiprobe.probes.lint.freshness import Drift, drift_by_source_pages, drift_by_state
from wikiprobe.text.names import nfc
from wikiprobe.text.paths import folder_of, is_markdown
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.cited_files import CitedFiles
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

NO_NOTES = "the vault has no notes; see --notes"
_FEW = 0.2


class LintContext:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.cited = CitedFiles(vault)
        self.pages = vault.compiler.pages
        self.typed_at = {typed.page.path: typed for typed in vault.compiler.typed_pages}
        self.typed_pages = [typed.page for typed in self.typed_at.values()]
        self.drafts = {nfc(draft.slug): draft.id for draft in vault.compiler.candidates if not draft.is_typed}
        self.anchors_of, self.paragraphs = cache(self._anchors_of), cache(self.cited.paragraphs)

    @cached_property
    def documents(self) -> list[Document]:
        """All that a model wrote. Doubt about the layout never narrows it."""
        written = [*self.vault.pages, *self.vault.source_pages, *self.typed_pages, *self.vault.maybe_pages]
        return list({document.path: document for document in written}.values())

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

    def dead_links(self, page: Document) -> list[Link]:
        return [link for link in self.vault.links(page) if link.resolution.path is None and link.zone in OWN_ZONES]

    def _anchors_of(self, path: str) -> Anchors | None:
        target = self.vault.document_at(path) if is_markdown(path) else None
        return Anchors(target) if target else None

    def citations_in(self, page: Document) -> list[tuple[int, Citation]]:
        """List each with its offset in the page."""
        return [(start, citation) for start, _, entries in self.cited.markers(page) for citation in entries]

    @cached_property
    def cited_names(self) -> list[str]:
        return sorted({citation.file for page in self.pages for _, citation in self.citations_in(page)})

    @cached_property
    def folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self.vault.folders}

    @cached_property
    def waiting_notes(self) -> WaitingNotes | None:
        """None where it is not known what is ingested."""
        return self.vault.shared(WaitingNotes) if ingested_notes(self.vault).holds else None

    @property
    def skipped(self) -> dict[str, str]:
        """Every page and note that cannot be read, whether or not a rule needs it."""
        return self.vault.problems().skipped

    @property
    def why_no_citations(self) -> str | None:
        return (
            None if self.vault.compiler.cites_by_markers or self.cited_names else "no citation markers in this layout"
        )

    @property
    def citing_pages(self) -> Sequence[Document]:
        """All pages, or none in a layout without citations."""
        return [] if self.why_no_citations else self.pages

    @property
    def why_citations_go_unchecked(self) -> str | None:
        """A wiki that is exported or published without its notes has not lost each of them."""
        travels_alone = not self.vault.compiler.has_project or any(page.is_llmwiki_export for page in self.pages)
        return self.why_no_citations or (NO_NOTES if travels_alone and not self.vault.notes else None)

    @cached_property
    def drift(self) -> list[Drift]:
        if not self.vault.compiler.has_project:
            return list(drift_by_source_pages(self.vault))
        state = self.vault.compiler.state
        return list(drift_by_state(self.vault, self.pages, state, self.cited)) if state else []
