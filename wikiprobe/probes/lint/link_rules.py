"""Rules about links."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import OWN_ZONES
from wikiprobe.probes.lint.context import LintContext, is_front_page
from wikiprobe.probes.lint.rule import (
    ERROR,
    INFO,
    LLMWIKI,
    MINOR,
    WARNING,
    Hit,
    Scope,
    page_rule,
    plain_pages,
    vault_rule,
)
from wikiprobe.text.names import llmwiki_slug, stem_of
from wikiprobe.text.paths import folder_of, path_from, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout.usual_names import is_a_synthesis, plain
from wikiprobe.vault.links.lookalikes import BY_PATH, BY_SIMILAR_NAME
from wikiprobe.vault.links.near import BY_NAME
from wikiprobe.vault.links.reader import Link, is_citation_number

_FEW_ASKED = 50
_LINK_TO_IT = "link to it from a page on a related subject"
ONLY_LISTED = f"no page links to it, though an index lists it; {_LINK_TO_IT}"


def _linking(context: LintContext) -> list[Document]:
    return [*context.pages, *context.vault.source_pages, *context.vault.maybe_pages]


@page_rule(
    "broken-wikilink",
    ERROR,
    label="dead link[s]",
    cost=4,
    on=_linking,
    example={"wiki/concepts/tea.md": "Boil water in a [[concepts/kettle]].", "wiki/entities/kettle.md": "A pot."},
)
def broken_wikilink(page: Document, context: LintContext) -> Iterator[Hit]:
    """A link leads nowhere.

    These are the dead links that `rebuild` counts on pages and source pages, so none in a Mentions section. The
    finding names the page that is evidently meant, or else a note of that name that is not ingested yet.
    """
    for link in context.dead_links(page):
        if not context.drafts or llmwiki_slug(link.target) not in context.drafts:
            folder = context.absent_folder(link.target) if "/" in link.target else ""
            cause = folder and f"a link leads into {folder}/, and the vault has no such folder"
            yield Hit(link.file, link.line, partial(_message, context, link), link.target, cause=cause)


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
        name = stem_of if vault.compiler.links_by_slug else vault.page_id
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


@page_rule(
    "pending-target",
    INFO,
    label="link[s] to [a draft|drafts]",
    cost=0,
    level=LEAD,
    scope=LLMWIKI,
    on=_linking,
    example={
        "wiki/concepts/tea.md": "Boil water in a [[Kettle]].",
        ".llmwiki/candidates/kettle-0a1b2c3d.json": '{"id": "kettle-0a1b2c3d", "title": "Kettle", "slug": "kettle", '
        '"body": "A pot.", "sources": []}',
    },
)
def pending_target(page: Document, context: LintContext) -> Iterator[Hit]:
    """A link leads to a draft that waits for review.

    It takes the place of `broken-wikilink`.
    """
    for link in context.dead_links(page):
        if draft := context.drafts.get(llmwiki_slug(link.target)):
            yield Hit(link.file, link.line, f"[[{link.target}]] waits for the review of {draft}", link.target)


@page_rule(
    "ambiguous-link",
    WARNING,
    label="link[s] that fit[s|] several files",
    cost=0,
    level=MINOR,
    on=_linking,
    example={
        "wiki/people/ada.md": "She grows tea on [[java]].",
        "wiki/concepts/java.md": "A coffee.",
        "wiki/entities/java.md": "An island.",
    },
)
def ambiguous_link(page: Document, context: LintContext) -> Iterator[Hit]:
    """A link fits more than one page, and neither its path nor the linking page's own folder settles which."""
    vault = context.vault
    for link in vault.links(page):
        found = link.resolution
        if not (found.path and found.candidates and link.zone in OWN_ZONES):
            continue
        is_near = found.path.startswith(prefix(folder_of(page.path))) and folder_of(page.path) != vault.layout.wiki
        if is_near or folder_of(found.path) == folder_of(page.path) or vault.resolver.paths.from_root(link.target):
            continue
        if others := [path for path in found.candidates if path in vault.page_at and path != page.path]:
            message = f"[[{link.target}]] opens {found.path} but also fits {some(others)}; link by path"
            yield Hit(link.file, link.line, message, link.target)


@vault_rule(
    "unlinked-page",
    WARNING,
    label="page[s] that no other page links to",
    cost=0,
    level=LEAD,
    example={
        "wiki/concepts/tea.md": "Use a [[pot]].",
        "wiki/concepts/pot.md": "For [[tea]].",
        "wiki/concepts/urn.md": "For [[tea]].",
    },
)
def unlinked_page(context: LintContext) -> Iterator[Hit]:
    """No page or source page links to a page. The finding names an index that does.

    Where that is most pages, it is one finding. A folder's front page is passed over, and so is a synthesis or a
    saved answer that an index lists.
    """
    vault = context.vault
    if context.only is not None and len(context.asked) <= _FEW_ASKED:
        asked = [page for page in context.asked if page.path in vault.page_at]
        if all(_is_linked_by_name(page, context) for page in asked):
            return
    pages = [page for page in context.pages if page.path not in context.pages_about_the_wiki]
    unlinked = [page for page in pages if page.path not in context.linked_pages and not is_front_page(page.path)]
    if not unlinked or len(pages) < 2:
        return
    lists = [one for one in vault.other_documents if not plain(one.stem).startswith(("log", "changelog"))]
    listed = {link.resolution.path: one.path for one in reversed(lists) for link in vault.links(one)}
    paths = [page.path for page in unlinked if not (page.path in listed and is_a_synthesis(page))]
    if 2 * len(paths) > len(pages) and len(paths) > 2:
        message = (
            f"no other page links to {len(paths):,} of the {len(pages):,} pages, of which an index lists "
            f"{sum(path in listed for path in paths):,}; have the compiler link related pages"
        )
        yield Hit(paths[0], 1, message, "most pages", list(map(Location, paths[1:])), size=len(paths))
        return
    has_a_query = any("```dataview" in one.body for one in lists)  # It may list any page.
    for path in paths:
        index = f", though {listed[path]} lists it" if path in listed else ""
        cause = ONLY_LISTED if path in listed or has_a_query else ""
        yield Hit(path, 1, f"no page links to it{index}; {_LINK_TO_IT}", cause=cause)


def _is_linked_by_name(page: Document, context: LintContext) -> bool:
    """For a few pages this spares reading the links of all the others."""
    naming = (other for other in context.documents if page.stem in other.body and other is not page)
    return any(link.resolution.path == page.path for other in naming for link in context.vault.links(other))


def _without_schema(context: LintContext) -> str | None:
    return LLMWIKI.why_not(context) or (None if context.vault.compiler.schema else "the schema cannot be read")


@page_rule(
    "schema-cross-link-minimum",
    WARNING,
    label="page[s] with too few links",
    cost=1,
    scope=Scope(LLMWIKI.label, _without_schema),
    on=plain_pages,
    example={"wiki/concepts/tea-or-coffee.md": "---\nkind: comparison\n---\nBoth are hot."},
)
def schema_cross_link_minimum(page: Document, context: LintContext) -> Iterator[Hit]:
    """A page has fewer links than its `kind` needs.

    Unless the schema says otherwise, a concept needs none, an entity 1, a comparison 2 and an overview 3. Repeated
    and dead links count.
    """
    if schema := context.vault.compiler.schema:
        kind = schema.kind(str(page.fields.get("kind")))
        needed = schema.minimums[kind]
        if needed and (found := sum(link.start >= 0 for link in context.vault.links(page))) < needed:
            message = f"has {count(found, 'link')}, and a page of kind {kind} needs {needed}"
            yield Hit(page.path, page.line_of_field("kind"), message)
