"""Rules about one page's text and fields."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import is_number, typed_field
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import ERROR, LLMWIKI, PROVIDER_JUDGEMENT, WARNING, Hit, Scope, rule
from wikiprobe.text.names import utf16_length
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, shorten

_SHORTEST_BODY = 50
_LOWEST_CONFIDENCE = 0.5


@rule(
    "duplicate-concept",
    ERROR,
    label="page[s] that share[s|] a title",
    cost=4,
    example={"wiki/concepts/tea.md": "# Tea\n\nA leaf.", "wiki/entities/tea-plant.md": "# tea\n\nA shrub."},
)
def duplicate_concept(context: LintContext) -> Iterator[Hit]:
    """Two pages have the same title, ignoring case.

    Each of them is a finding. In an llmwiki project only the `title` field is a title.
    """
    titles = {page.path: _declared_title(page) if context.is_llmwiki else page.title for page in context.pages}
    for title, paths in index_by((title.lower(), path) for path, title in titles.items()).items():
        if len(paths) < 2:
            continue
        for path in paths:
            page, other = context.vault.page_at[path], paths[1] if path == paths[0] else paths[0]
            more = f" and {len(paths) - 2:,} more" if len(paths) > 2 else ""
            heading = None if "title" in page.fields else page.title_heading
            line = page.line_at(heading.start) if heading else page.line_of_field("title")
            message = f'"{shorten(titles[path])}" is also the title of {other}{more}; give each its own title'
            yield Hit(path, line, message, title)


def _declared_title(page: Document) -> str:
    title = typed_field(page, "title")
    return title.strip() if isinstance(title, str) else ""


@rule(
    "empty-page",
    WARNING,
    label="empty page[s]",
    cost=1,
    example={"wiki/concepts/tea.md": "---\ntitle: Tea\n---\nTo do."},
)
def empty_page(context: LintContext) -> Iterator[Hit]:
    """The body is under 50 characters.

    A typed page without a `title` may consist of fields alone.
    """
    typed = [page for page, _, _ in context.project.well_named_pages if _declared_title(page) or not page.fields]
    for page in (*context.pages, *typed):
        length = utf16_length(page.body.strip()[:_SHORTEST_BODY])
        if length < _SHORTEST_BODY:
            yield Hit(page.path, 1, f"the body has {count(length, 'character')}; write the page or delete it")


@rule(
    "stub-page",
    WARNING,
    label="stub page[s]",
    cost=0,
    example={"wiki/concepts/tea.md": "# Tea\n\n> Stub created by Fix Dead Links."},
)
def stub_page(context: LintContext) -> Iterator[Hit]:
    """A page is a placeholder: it has `stub: true`, or one of the plugin's stub notices."""
    for page in context.vault.pages:
        if page.is_stub:
            yield Hit(page.path, 1, "a placeholder; ingest a note about it, or delete it")


@rule(
    "missing-summary",
    WARNING,
    label="page[s] without a summary",
    cost=1,
    scope=LLMWIKI,
    example={"wiki/concepts/tea.md": "---\ntitle: Tea\n---\nA leaf."},
)
def missing_summary(context: LintContext) -> Iterator[Hit]:
    """`summary` is absent or blank."""
    for page in context.pages:
        summary = typed_field(page, "summary")
        if page.is_llmwiki_export:
            summary = summary or page.text_field("description")
        if not (summary.strip() if isinstance(summary, str) else summary):
            yield Hit(page.path, page.line_of_field("summary"), "has no `summary`, which the index and search show")


def _without_confidence(context: LintContext) -> str | None:
    stated = context.is_llmwiki or any("confidence" in page.fields for page in context.pages)
    return None if stated else "no page has a `confidence`"


@rule(
    "low-confidence",
    WARNING,
    label="page[s] marked as low in confidence",
    cost=1,
    scope=Scope("llmwiki, or pages with the field", _without_confidence),
    tier=PROVIDER_JUDGEMENT,
    example={"wiki/concepts/tea.md": "---\nconfidence: 0.3\n---\nTea may be a leaf."},
)
def low_confidence(context: LintContext) -> Iterator[Hit]:
    """`confidence` is a number below 0.5.

    Outside llmwiki projects the word `low` counts too. A typed page is checked if its type declares `confidence` as a
    number.
    """
    typed = [
        page
        for page, page_type, _ in context.project.well_named_pages
        if "confidence" in page_type.fields and page_type.fields["confidence"].type == "number"
    ]
    for page in (*context.pages, *typed):
        value = typed_field(page, "confidence")
        if value < _LOWEST_CONFIDENCE if is_number(value) else not context.is_llmwiki and str(value).lower() == "low":
            message = f"its confidence is {value}; check it against its sources"
            yield Hit(page.path, page.line_of_field("confidence"), message)


@rule(
    "invalid-frontmatter",
    WARNING,
    label="page[s] with unreadable frontmatter",
    cost=0,
    example={"wiki/concepts/tea.md": "---\nsummary: Tea: a history\n---\nA leaf."},
)
def invalid_frontmatter(context: LintContext) -> Iterator[Hit]:
    """The frontmatter is not valid YAML.

    The other rules see the fields that could be recovered. Obsidian and llmwiki see none.
    """
    for document in context.documents:
        if problem := document.frontmatter_problem:
            from wikiprobe.parse.frontmatter.faults import locate_fault  # the YAML parser is slow to import

            line, mend = locate_fault(document.head, problem)
            yield Hit(
                document.path, line, f"Obsidian and other tools cannot read the frontmatter; {mend} (YAML: {problem})"
            )
