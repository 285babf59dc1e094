"""Rules about links."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from wikiprobe.parse.markdown.sections import OWN_ZONES
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import ERROR, INFO, LLMWIKI, WARNING, Hit, Scope, rule
from wikiprobe.text.names import llmwiki_slug, nfc, stem_of
from wikiprobe.text.paths import folder_of, path_from
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.links.lookalikes import BY_PATH, BY_SIMILAR_NAME
from wikiprobe.vault.links.near import BY_NAME
from wikiprobe.vault.links.reader import Link, is_citation_number


def _links(context: LintContext) -> list[Link]:
    """Those of the pages and of the source pages."""
    documents = (*context.pages, *context.vault.source_pages, *context.maybe_pages)
    return [link for document in documents for link in context.vault.links(document) if link.zone in OWN_ZONES]


def _dead_links(context: LintContext) -> list[Link]:
    return [link for link in _links(context) if link.resolution.path is None]


@rule(
    "broken-wikilink",
    ERROR,
    label="dead link[s]",
    cost=4,
    example={"wiki/concepts/tea.md": "Boil water in a [[concepts/kettle]].", "wiki/entities/kettle.md": "A pot."},
)
def broken_wikilink(context: LintContext) -> Iterator[Hit]:
    """A link leads nowhere.

    These are the dead links that `rebuild` counts on pages and source pages, so none in a Mentions section. The
    finding names the page that is evidently meant, or else a note of that name that is not ingested yet.
    """
    drafts = _drafts(context)
    for link in _dead_links(context):
        if not drafts or llmwiki_slug(link.target) not in drafts:
            yield Hit(link.file, link.line, partial(_message, context, link), link.target)


def _message(context: LintContext, link: Link) -> str:
    written = f"[[{link.target}]]" if link.is_wikilink else f"the link to {link.target}"
    return f"{written} leads nowhere; {_mend(context, link)}"


def _mend(context: LintContext, link: Link) -> str:
    vault = context.vault
    if is_citation_number(link.target):
        return "use single brackets for a citation number"
    if guess := vault.lookalikes.meant_by(link):
        if guess.candidates == (link.file,):
            return "it names this very page, so remove the link"
        name = stem_of if context.is_llmwiki else vault.page_id  # llmwiki itself follows no link with a folder
        doubt = (
            ""
            if guess.via in (BY_NAME, BY_PATH)
            else f" (by {'a' if guess.via == BY_SIMILAR_NAME else 'its'} {guess.via})"
        )
        meant = [
            f"[[{name(path)}]]" if link.is_wikilink else path_from(folder_of(link.file), path)
            for path in guess.candidates[:3]
        ]
        return f"did you mean {' or '.join(meant)}{doubt}?"
    if context.waiting_notes and (notes := context.waiting_notes.named_by(link)):
        return f"ingest {notes[0]}"
    return (
        "write that page or remove the link" if vault.lookalikes.asks_for_a_page(link) else "correct or remove the link"
    )


def _drafts(context: LintContext) -> dict[str, str]:
    return {nfc(draft.slug): draft.id for draft in context.project.candidates if not draft.is_typed}


@rule(
    "pending-target",
    INFO,
    label="link[s] to [a draft|drafts]",
    cost=0,
    scope=LLMWIKI,
    example={
        "wiki/concepts/tea.md": "Boil water in a [[Kettle]].",
        ".llmwiki/candidates/kettle-0a1b2c3d.json": '{"id": "kettle-0a1b2c3d", "title": "Kettle", "slug": "kettle", '
        '"body": "A pot.", "sources": []}',
    },
)
def pending_target(context: LintContext) -> Iterator[Hit]:
    """A link leads to a draft that waits for review.

    It takes the place of `broken-wikilink`.
    """
    drafts = _drafts(context)
    if not drafts:
        return
    for link in _dead_links(context):
        if draft := drafts.get(llmwiki_slug(link.target)):
            yield Hit(link.file, link.line, f"[[{link.target}]] waits for the review of {draft}", link.target)


@rule(
    "ambiguous-link",
    WARNING,
    label="link[s] that fit[s|] several files",
    cost=0,
    example={
        "wiki/concepts/tea.md": "Some grows on [[java]].",
        "wiki/concepts/java.md": "A coffee.",
        "wiki/entities/java.md": "An island.",
    },
)
def ambiguous_link(context: LintContext) -> Iterator[Hit]:
    """A link fits more than one file."""
    for link in _links(context):
        if (found := link.resolution).ambiguous:
            message = f"[[{link.target}]] opens {found.path} but also fits {some(found.candidates)}; link by path"
            yield Hit(link.file, link.line, message, link.target)


def _without_schema(context: LintContext) -> str | None:
    return LLMWIKI.why_not(context) or (None if context.project.schema else "the schema cannot be read")


@rule(
    "schema-cross-link-minimum",
    WARNING,
    label="page[s] with too few links",
    cost=1,
    scope=Scope(LLMWIKI.label, _without_schema),
    example={"wiki/concepts/tea-or-coffee.md": "---\nkind: comparison\n---\nBoth are hot."},
)
def schema_cross_link_minimum(context: LintContext) -> Iterator[Hit]:
    """A page has fewer links than its `kind` needs.

    Unless the schema says otherwise, a concept needs none, an entity 1, a comparison 2 and an overview 3. Repeated
    and dead links count.
    """
    if schema := context.project.schema:
        for page in context.pages:
            kind = schema.kind(str(page.fields.get("kind")))
            needed = schema.minimums[kind]
            if needed and (found := sum(link.start >= 0 for link in context.vault.links(page))) < needed:
                message = f"has {count(found, 'link')}, and a page of kind {kind} needs {needed}"
                yield Hit(page.path, page.line_of_field("kind"), message)
