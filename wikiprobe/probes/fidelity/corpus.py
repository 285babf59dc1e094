"""The pages of one side, each with its concepts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.parse.prose import prose
from wikiprobe.text.concepts import PhraseFinder, capitalised_runs, concept
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.paths import folder_of, is_attachment, is_markdown
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.links.resolver import Resolution
from wikiprobe.vault.model import Vault


class Page(NamedTuple):
    document: Document
    id: str
    concepts: frozenset[str]

    @property
    def path(self) -> str:
        return self.document.path


class ConceptReader:
    """It knows both sides, since a link to a source page is no concept even in a copy that lacks that page."""

    def __init__(self, *vaults: Vault) -> None:
        self._vaults = vaults
        self._source_pages = {page.path for vault in vaults for page in vault.source_pages}
        paths = [*self._source_pages, *(note for vault in vaults for note in vault.notes.paths)]
        pages = [page.path for vault in vaults for page in vault.pages]
        self._source_folders = ({"sources", "raw"} | _folder_names(paths)) - _folder_names(pages)
        self._known: dict[tuple[Vault, str, Resolution], str] = {}

    def pages(self, vault: Vault, documents: Iterable[Document]) -> list[Page]:
        return [
            Page(page, vault.page_id(page.path), self.concepts(vault, page, vault.links(page))) for page in documents
        ]

    def concepts(self, vault: Vault, document: Document, links: Sequence[Link]) -> frozenset[str]:
        found = capitalised_runs(prose(document, link_text=False))
        found.update(map(concept, document.tags))
        for link in links:
            is_wikilink = link.start < 0 or document.body.startswith("]]", link.end - 2)
            if link.zone != MENTIONS and (is_wikilink or link.resolution.path in vault.page_at):
                key = (vault, link.target, link.resolution)
                if key not in self._known:
                    self._known[key] = self._concept_of(*key)
                found.add(self._known[key])
        return frozenset(found - {""})

    def _concept_of(self, vault: Vault, target: str, resolution: Resolution) -> str:
        """Give an empty string for a link to a source page, a note or an attachment."""
        if resolution.path is not None:
            left_out = self._is_source(vault, resolution.path)
        else:
            folder = last_segment(folder_of(target)).lower()
            left_out = folder in self._source_folders or is_attachment(target)
            left_out = left_out or any(self._means_source(side, target) for side in self._vaults)
        return "" if left_out else concept(without_md(last_segment(target)))

    def _means_source(self, vault: Vault, target: str) -> bool:
        resolution = vault.resolver.resolve(target, vault.layout.wiki)
        meant = resolution.path or next(iter(resolution.candidates), None)
        return meant is not None and self._is_source(vault, meant)

    def _is_source(self, vault: Vault, path: str) -> bool:
        return path not in vault.page_at and (
            path in self._source_pages or path in vault.notes or not is_markdown(path)
        )


def _folder_names(paths: Iterable[str]) -> set[str]:
    return {last_segment(folder_of(path)).lower() for path in paths} | {""}


def on_topic(vault: Vault, topic: str | None) -> Sequence[Document]:
    if topic is None:
        return vault.pages
    if not fold(topic):
        raise CannotMeasure("--topic is empty: give a word, or leave the flag out")
    finder = PhraseFinder([topic])
    pages = [page for page in vault.pages if finder.found_in("\0".join([*page.names, *page.tags, page.body]))]
    if not pages:
        raise CannotMeasure(f"--topic {topic} matches no page: none has that whole word in its name, tags or text")
    return pages
