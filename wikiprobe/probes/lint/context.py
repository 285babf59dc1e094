"""A vault as the rules see it: what several of them need, worked out once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from datetime import date
from functools import cache, cached_property
from itertools import chain

from wikiprobe.framework.basis import ingested_notes
from wikiprobe.parse.anchors import Anchors
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.citations import Citation
from wikiprobe.parse.markdown.sections import OWN_ZONES
from wikiprobe.parse.prose import prose
from wikiprobe.probes.lint.commits import History, read_history
from wikiprobe.probes.lint.dates import earliest_date
from wikiprobe.probes.lint.freshness import Drift, drift_by_source_pages, drift_by_state
from wikiprobe.text.languages import language_of, languages_in
from wikiprobe.text.names import fold, last_segment, nfc, stem_of
from wikiprobe.text.paths import folder_of, is_markdown, needs_conversion
from wikiprobe.vault.layout.house import House
from wikiprobe.vault.layout.set_aside import exclusion
from wikiprobe.vault.layout.usual_names import is_main_file
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.cited_files import CitedFiles
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

NO_NOTES = "the vault has no notes; see --notes"
_FEW = 0.2
_SAMPLED_PAGES = 200


def is_front_page(path: str) -> bool:
    """It stands for its folder, as `tea/index.md` and `tea/tea.md` do."""
    return is_main_file(path) or fold(stem_of(path)) == fold(last_segment(folder_of(path)))


class LintContext:
    def __init__(self, vault: Vault, today: date | None = None, only: Container[str] | None = None) -> None:
        """With `only`, a rule about the whole vault may pass over what can give no finding on these files."""
        self.vault, self.only = vault, only
        self.today = today or date.today()
        self.cited = CitedFiles(vault)
        self.pages = vault.compiler.pages
        self.typed_at = {typed.page.path: typed for typed in vault.compiler.typed_pages}
        self.typed_pages = [typed.page for typed in self.typed_at.values()]
        self.drafts = {nfc(draft.slug): draft.id for draft in vault.compiler.candidates if not draft.is_typed}
        self.anchors_of, self.paragraphs = cache(self._anchors_of), cache(self.cited.paragraphs)
        self._fields_in, self.date_of_note = cache(self._count_fields), cache(self._date_of_note)
        self._fields_besides = cache(self._count_fields_besides)
        self.other_language = cache(self._other_language)

    @cached_property
    def documents(self) -> list[Document]:
        """These are all the files that a model wrote. Doubt about the layout never narrows them."""
        written = [*self.vault.pages, *self.vault.source_pages, *self.typed_pages, *self.vault.maybe_pages]
        return list({document.path: document for document in written}.values())

    @cached_property
    def asked(self) -> list[Document]:
        """These are the documents whose findings are wanted."""
        return [page for page in self.documents if self.only is None or page.path in self.only]

    @cached_property
    def not_linted(self) -> list[str]:
        """List the Markdown files of the wiki that are neither checked as pages nor set aside by the owner."""
        linted = {document.path for document in self.documents}
        return [document.path for document in self.vault.other_documents if document.path not in linted]

    @cached_property
    def houses(self) -> list[tuple[House, set[str]]]:
        """List each [[house]] table with the files that it is about."""
        return [(house, self.files_of(house)) for house in (self.vault.settings.houses if self.vault.settings else ())]

    def files_of(self, house: House) -> set[str]:
        """A table is about source pages only if its `files` names them."""
        if not house.files:
            return {page.path for page in self.documents} - {page.path for page in self.vault.source_pages}
        return set(filter(exclusion([house.files]), (page.path for page in self.documents)))

    @cached_property
    def language(self) -> str | None:
        """This is the language of most pages, if there is one."""
        sample = self.documents[:: len(self.documents) // _SAMPLED_PAGES + 1]
        languages = Counter(filter(None, (language_of(prose(page).strip()) for page in sample)))
        return next((name for name, pages in languages.most_common(1) if 2 * pages >= sum(languages.values())), None)

    def _other_language(self, page: Document) -> str | None:
        """Taking the markup out of every page is slow, so one that starts in the usual language passes at once."""
        if not self.language or language_of(page.body) == self.language:
            return None
        text = prose(page).strip()
        language = language_of(text)
        return language if language != self.language and self.language not in languages_in(text) else None

    @cached_property
    def history(self) -> History | None:
        """It is None where git knows none of the vault's files."""
        return read_history(self.vault.root)

    def fields_of_neighbours(self, page: Document) -> tuple[int, Counter[str]]:
        """Count the other pages of a page's folder and type, and how many of them have each field."""
        kind = folder_of(page.path), page.text_field("type")
        pages = len(self._pages_of_kind.get(kind, ()))
        if page.frontmatter_problem or page.path not in self.vault.files:  # check asks this of the earlier vault.
            return pages, self._fields_in(kind)
        return pages - 1, self._fields_besides(kind, tuple(page.fields))

    def _count_fields_besides(self, kind: tuple[str, str], own: tuple[str, ...]) -> Counter[str]:
        return self._fields_in(kind) - Counter(own)

    def _count_fields(self, kind: tuple[str, str]) -> Counter[str]:
        return Counter(chain.from_iterable(page.fields for page in self._pages_of_kind.get(kind, ())))

    @cached_property
    def _pages_of_kind(self) -> dict[tuple[str, str], list[Document]]:
        """A page without a type is compared with the whole folder, as the type may be the field that it lacks."""
        found: dict[tuple[str, str], list[Document]] = {}
        for page in self.documents:
            for page_type in () if page.frontmatter_problem else {"", page.text_field("type")}:
                found.setdefault((folder_of(page.path), page_type), []).append(page)
        return found

    def _date_of_note(self, path: str) -> date | None:
        note = None if needs_conversion(path) else self.vault.notes.read(path)
        return earliest_date(note) if note else None

    @cached_property
    def linked_pages(self) -> set[str]:
        """These are the files that another page or a source page links to, or lists among its sources.

        A link that fits several files counts for each, as any of them may be meant.
        """
        vault, linked = self.vault, set()
        for page in self.documents:
            found = {link.resolution for link in vault.links(page)}
            paths = {path for one in found if one.path for path in (one.path, *one.candidates)}
            for cited in vault.origins.cited_by.get(page.path, ()):
                if cited.origin is None:
                    paths.add(vault.resolver.resolve(cited.entry.text, folder_of(page.path)).path or "")
            linked.update(paths - {page.path})
        return linked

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

    def absent_folder(self, path: str) -> str:
        """Give the path as far as its first folder whose name no folder of the vault bears, or else nothing."""
        folders = path.split("/")[:-1]
        absent = (n for n, name in enumerate(folders, 1) if name.strip(".") and name not in self.folder_names)
        return "/".join(folders[: next(absent, 0)])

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
        """These are all the pages, or none in a layout without citations."""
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
