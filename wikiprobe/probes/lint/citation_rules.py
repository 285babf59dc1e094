"""Rules about citation markers and provenance."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from wikiprobe.probes.lint.context import NO_NOTES, LintContext
from wikiprobe.probes.lint.rule import ERROR, LLMWIKI, PROVIDER_JUDGEMENT, WARNING, Hit, Scope, rule
from wikiprobe.text.phrases import count, shorten
from wikiprobe.vault import markdown
from wikiprobe.vault.document import Document
from wikiprobe.vault.layout.model import SOURCE_PAGE
from wikiprobe.vault.markdown.citations import Citation
from wikiprobe.vault.origins import UNRESOLVED, Cited
from wikiprobe.vault.paths import index_by
from wikiprobe.vault.places import FIELD, MARKERS, is_file_name

_CITING = "llmwiki, or pages with markers"
_HOST_AND_PATH = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/\S*(?<!\.md)")
_MOST_MISCOPIED = 3  # files in a folder that does not exist
_MOST_UNCITED = 2


@rule(
    "broken-citation",
    ERROR,
    cost=4,
    scope=Scope(_CITING, lambda context: context.why_citations_go_unchecked),
    example={"wiki/concepts/tea.md": "Tea is a leaf. ^[leaves.md:1-9]", "sources/leaves.md": "Tea is a leaf."},
)
def broken_citation(context: LintContext) -> Iterator[Hit]:
    """A citation names a file that is not among the sources, or lines past its end.

    Pages with `provenanceState: imported` are passed over: their sources stayed behind.
    """
    for page, start, citation in context.citations:
        if citation.file and (fault := _fault(context, citation)) and page.text_field("provenanceState") != "imported":
            yield Hit(page.path, page.line_at(start), f"^[{shorten(citation.text)}] {fault}", citation.text)


def _fault(context: LintContext, citation: Citation) -> str | None:
    path = context.cited.find(citation.file)
    if path is None:
        meant = context.cited.meant_by(citation.file)
        return "names no source" + (f"; did you mean {meant}?" if meant else "")
    if citation.malformed:
        return None
    for _, last in citation.ranges:
        if context.cited.ends_before(path, last):
            return f"runs past the end of {path}, which has {count(context.cited.line_count(path) or 0, 'line')}"
    return None


@rule(
    "malformed-claim-citation",
    ERROR,
    cost=1,
    scope=Scope(_CITING, lambda context: context.why_no_citations),
    example={"wiki/concepts/tea.md": "Tea is a leaf. ^[leaves.md#Harvest]", "sources/leaves.md": "Tea is a leaf."},
)
def malformed_claim_citation(context: LintContext) -> Iterator[Hit]:
    """A citation is empty, or its lines cannot be read.

    The forms are `a.md`, `a.md:3`, `a.md:3-5`, `a.md:3-5,12`, `a.md#L3` and `a.md#L3-L5`, with commas between files.
    """
    typed = context.citations_in([typed.page for typed in context.project.typed_pages])
    for page, start, citation in (*context.citations, *typed):
        if citation.malformed:
            if citation.ranges:
                fault = "has an impossible range: lines count from 1, and the lower comes first"
            else:
                fault = "cannot be read; write a.md, a.md:3-5, a.md:3-5,12 or a.md#L3-L5"
            yield Hit(page.path, page.line_at(start), f"^[{shorten(citation.text)}] {fault}", citation.text)


@rule(
    "excess-inferred-paragraphs",
    WARNING,
    cost=1,
    scope=LLMWIKI,
    tier=PROVIDER_JUDGEMENT,
    example={"wiki/concepts/tea.md": "Tea is a leaf.\n\nIt is picked by hand.\n\nIt is dried in the sun."},
)
def excess_inferred_paragraphs(context: LintContext) -> Iterator[Hit]:
    """More than two prose paragraphs have no citation marker."""
    for page in context.pages:
        uncited = [paragraph for paragraph in context.paragraphs[page.path] if not paragraph.markers]
        if len(uncited) > _MOST_UNCITED:
            message = f"{len(uncited):,} prose paragraphs cite nothing; at most {_MOST_UNCITED} may"
            yield Hit(page.path, page.line_at(uncited[0].start), message)


def _without_notes(context: LintContext) -> str | None:
    """Pages that name their source pages can be checked without the notes. Others name what is elsewhere."""
    vault = context.vault
    kinds = Counter(origin.kind for origins in vault.origins.of_page.values() for origin in origins)
    by_source_pages = bool(vault.source_pages) and (
        not vault.layout.habits.are_inferred or kinds[SOURCE_PAGE] >= kinds[UNRESOLVED]
    )
    return None if vault.notes or by_source_pages else NO_NOTES


@rule(
    "unresolved-source",
    WARNING,
    cost=0,
    scope=Scope("vaults with notes or source pages", _without_notes),
    example={"wiki/concepts/tea.md": "---\nsources: [harvest.md]\n---\nA leaf.", "Notes/leaves.md": "Tea is a leaf."},
)
def unresolved_source(context: LintContext) -> Iterator[Hit]:
    """One of a page's sources is neither a source page, a note nor a URL.

    A folder of notes that is not in the vault at all, as when git ignores it, is one finding.
    """
    found = [(page, cited) for page in context.pages for cited in _unresolved(context, page)]
    absent = index_by((_absent_folder(context, cited.entry.text), cited.entry.text) for _, cited in found)
    absent = {folder: entries for folder, entries in absent.items() if len(set(entries)) > _MOST_MISCOPIED}
    reported = set()
    for page, cited in found:
        entry, where = cited.entry.text, f"`{cited.place.name}`" if cited.place.kind == FIELD else cited.place
        folder = _absent_folder(context, entry)
        if folder not in absent:
            message = f"{where} lists {shorten(entry)}, which leads to no source page or note"
            yield Hit(page.path, cited.line_in(page), message, entry)
        elif folder not in reported:
            reported.add(folder)
            files = count(len(set(absent[folder])), "file")
            message = f"this page and others cite {files} in {shorten(folder)}/, which is not in the vault; see --notes"
            yield Hit(page.path, cited.line_in(page), message, folder)


def _unresolved(context: LintContext, page: Document) -> list[Cited]:
    """A dead link in the text and a citation marker have rules of their own."""
    cited = context.vault.origins.cited_by[page.path]
    distinct = {one.entry.text: one for one in cited if one.origin and one.origin.kind == UNRESOLVED}
    return [
        one
        for entry, one in distinct.items()
        if (one.place.kind == FIELD or not one.entry.is_link)
        and one.place.kind != MARKERS
        and not _is_elsewhere(context, entry)
    ]


def _absent_folder(context: LintContext, entry: str) -> str:
    """The first folder of a file's path, if the vault has none of that name."""
    folder = entry.lstrip("./").partition("/")[0] if "/" in entry and is_file_name(entry) else ""
    return "" if folder in context.folder_names else folder


def _is_elsewhere(context: LintContext, entry: str) -> bool:
    """On the web, or in a file that is there but is not measured."""
    is_url = (markdown.URL_SCHEME.match(entry) and " " not in entry) or _HOST_AND_PATH.fullmatch(entry)
    return bool(is_url or context.vault.resolver.paths.matches(entry, ""))
