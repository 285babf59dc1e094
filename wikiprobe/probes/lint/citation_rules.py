"""Rules about citation markers."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.citations import Citation
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import (
    ERROR,
    LLMWIKI,
    PROVIDER_JUDGEMENT,
    WARNING,
    Hit,
    Scope,
    page_rule,
    plain_pages,
)
from wikiprobe.text.phrases import count, shorten

_CITING = "llmwiki, or pages with markers"
_MOST_UNCITED = 2


@page_rule(
    "broken-citation",
    ERROR,
    label="citation[s] that lead[s|] nowhere",
    cost=4,
    scope=Scope(_CITING, lambda context: context.why_citations_go_unchecked),
    on=plain_pages,
    example={"wiki/concepts/tea.md": "Tea is a leaf. ^[leaves.md:1-9]", "sources/leaves.md": "Tea is a leaf."},
)
def broken_citation(page: Document, context: LintContext) -> Iterator[Hit]:
    """A citation names a file that is not among the sources, or lines past its end.

    Pages with `provenanceState: imported` are passed over: their sources stayed behind.
    """
    for start, citation in context.citations_in(page):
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


@page_rule(
    "malformed-claim-citation",
    ERROR,
    label="citation[s] that cannot be read",
    cost=1,
    scope=Scope(_CITING, lambda context: context.why_no_citations),
    on=lambda context: [*context.pages, *context.typed_pages],
    example={"wiki/concepts/tea.md": "Tea is a leaf. ^[leaves.md#Harvest]", "sources/leaves.md": "Tea is a leaf."},
)
def malformed_claim_citation(page: Document, context: LintContext) -> Iterator[Hit]:
    """A citation is empty, or its lines cannot be read.

    The forms are `a.md`, `a.md:3`, `a.md:3-5`, `a.md:3-5,12`, `a.md#L3` and `a.md#L3-L5`, with commas between files.
    """
    for start, citation in context.citations_in(page):
        if citation.malformed:
            if citation.ranges:
                fault = "has an impossible range: lines count from 1, and the lower comes first"
            else:
                fault = "cannot be read; write a.md, a.md:3-5, a.md:3-5,12 or a.md#L3-L5"
            yield Hit(page.path, page.line_at(start), f"^[{shorten(citation.text)}] {fault}", citation.text)


@page_rule(
    "excess-inferred-paragraphs",
    WARNING,
    label="page[s] with uncited paragraphs",
    cost=1,
    level=LEAD,
    scope=LLMWIKI,
    tier=PROVIDER_JUDGEMENT,
    on=plain_pages,
    example={"wiki/concepts/tea.md": "Tea is a leaf.\n\nIt is picked by hand.\n\nIt is dried in the sun."},
)
def excess_inferred_paragraphs(page: Document, context: LintContext) -> Iterator[Hit]:
    """More than two prose paragraphs have no citation marker."""
    uncited = [paragraph for paragraph in context.paragraphs(page) if not paragraph.markers]
    if len(uncited) > _MOST_UNCITED:
        message = f"{len(uncited):,} prose paragraphs cite nothing; at most {_MOST_UNCITED} may"
        yield Hit(page.path, page.line_at(uncited[0].start), message)
