"""Rules about one page's text and fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import typed_field
from wikiprobe.probes.lint.context import LintContext, is_front_page
from wikiprobe.probes.lint.damage_rules import wrapping_fence
from wikiprobe.probes.lint.rule import (
    ERROR,
    LLMWIKI,
    MINOR,
    PROVIDER_JUDGEMENT,
    WARNING,
    Hit,
    Scope,
    page_rule,
    plain_pages,
    vault_rule,
)
from wikiprobe.text.names import last_segment, utf16_length
from wikiprobe.text.paths import index_by, prefix
from wikiprobe.text.phrases import count, shorten

_SHORTEST_BODY = 50
_A_STUB = "it is marked as a stub; ingest a note about it, or take the mark off if it is complete"
_MERGE_OR_RETITLE = "merge them if they are one subject, or else give each its own title"


@vault_rule(
    "duplicate-concept",
    ERROR,
    label="page[s] that share[s|] a title",
    cost=4,
    level=LEAD,
    example={"wiki/concepts/tea.md": "# Tea\n\nA leaf.", "wiki/entities/tea-plant.md": "# tea\n\nA shrub."},
)
def duplicate_concept(context: LintContext) -> Iterator[Hit]:
    """Two pages have the same title, ignoring case.

    Each of them is a finding. In an llmwiki project only the `title` field is a title. Elsewhere a folder's
    front page is passed over, and so are the like-named files of subfolders (`projects/a/plan.md`).
    """
    titles = {page.path: context.vault.compiler.title_of(page) for page in context.pages}
    for title, paths in index_by((title.lower(), path) for path, title in titles.items()).items():
        if len(paths) > 1 and not context.vault.compiler.has_project:
            paths = _without_each_folders_own(paths, context.vault.layout.wiki)
        if len(paths) < 2:
            continue
        for path in paths:
            page, other = context.vault.page_at[path], paths[1] if path == paths[0] else paths[0]
            more = f" and {len(paths) - 2:,} more" if len(paths) > 2 else ""
            heading = None if "title" in page.fields else page.title_heading
            line = page.line_at(heading.start) if heading else page.line_of_field("title")
            message = f'"{shorten(titles[path])}" is also the title of {other}{more}; {_MERGE_OR_RETITLE}'
            cause = f'"{shorten(titles[paths[0]])}" is the title of several pages; {_MERGE_OR_RETITLE}'
            yield Hit(path, line, message, title, cause=cause)


def _without_each_folders_own(paths: list[str], wiki: str) -> list[str]:
    deep = {path for path in paths if path.removeprefix(prefix(wiki)).count("/") > 1}
    names = Counter(map(last_segment, deep))
    return [path for path in paths if not (is_front_page(path) or (path in deep and names[last_segment(path)] > 1))]


def _with_a_body(context: LintContext) -> list[Document]:
    """A typed page without a `title` may consist of fields alone."""
    compiler = context.vault.compiler
    loaded = [typed.page for typed in compiler.typed_pages if typed.is_loaded]
    return [*context.pages, *(page for page in loaded if compiler.title_of(page) or not page.fields)]


@page_rule(
    "empty-page",
    WARNING,
    label="empty page[s]",
    cost=1,
    on=_with_a_body,
    example={"wiki/concepts/tea.md": "---\ntitle: Tea\n---\nTo do."},
)
def empty_page(page: Document, _: LintContext) -> Iterator[Hit]:
    """The body is under 50 characters.

    That is a fault if it holds nothing but headings, and otherwise a minor lead. A typed page without a `title` may
    consist of fields alone.
    """
    length = utf16_length(page.body.strip()[:_SHORTEST_BODY])
    if length < _SHORTEST_BODY:
        message = f"the body has {count(length, 'character')}; write the page or delete it"
        cause = "the page is empty, or nearly so; write it or delete it"
        yield Hit(page.path, 1, message, cause=cause, standing=None if page.is_blank else MINOR)


@page_rule(
    "stub-page",
    WARNING,
    label="page[s] that [is|are] only a placeholder",
    cost=0,
    level=LEAD,
    on=lambda context: context.vault.pages,
    example={"wiki/concepts/tea.md": "# Tea\n\n> Stub created by Fix Dead Links."},
)
def stub_page(page: Document, _: LintContext) -> Iterator[Hit]:
    """A page is a placeholder: its fields or a notice in its text call it a stub."""
    if page.is_stub:
        yield Hit(page.path, 1, _A_STUB, cause=_A_STUB)


@page_rule(
    "missing-summary",
    WARNING,
    label="page[s] without a summary",
    cost=1,
    scope=LLMWIKI,
    on=plain_pages,
    example={"wiki/concepts/tea.md": "---\ntitle: Tea\n---\nA leaf."},
)
def missing_summary(page: Document, _: LintContext) -> Iterator[Hit]:
    """`summary` is absent or blank."""
    summary = typed_field(page, "summary")
    if page.is_llmwiki_export:
        summary = summary or page.text_field("description")
    if not (summary.strip() if isinstance(summary, str) else summary):
        yield Hit(page.path, page.line_of_field("summary"), "has no `summary`, which the index and search show")


def _with_confidence(context: LintContext) -> list[Document]:
    loaded = [typed for typed in context.vault.compiler.typed_pages if typed.is_loaded]
    fields = [(typed.page, typed.type.fields.get("confidence")) for typed in loaded]
    return [*context.pages, *(page for page, field in fields if field and field.type == "number")]


def _without_confidence(context: LintContext) -> str | None:
    stated = context.vault.compiler.has_project or any("confidence" in page.fields for page in context.pages)
    return None if stated else "no page has a `confidence`"


@page_rule(
    "low-confidence",
    WARNING,
    label="page[s] marked as low in confidence",
    cost=1,
    level=MINOR,
    scope=Scope("llmwiki, or pages with the field", _without_confidence),
    tier=PROVIDER_JUDGEMENT,
    on=_with_confidence,
    example={"wiki/concepts/tea.md": "---\nconfidence: 0.3\n---\nTea may be a leaf."},
)
def low_confidence(page: Document, context: LintContext) -> Iterator[Hit]:
    """`confidence` is a number below 0.5.

    Outside llmwiki projects the word `low` counts too. A typed page is checked if its type declares `confidence` as a
    number.
    """
    value = typed_field(page, "confidence")
    if context.vault.compiler.is_low_confidence(value):
        message = f"its confidence is {value}; check it against its sources"
        yield Hit(page.path, page.line_of_field("confidence"), message)


@page_rule(
    "invalid-frontmatter",
    WARNING,
    label="page[s] whose frontmatter cannot be read",
    cost=0,
    example={"wiki/concepts/tea.md": "---\nsummary: Tea: a history\n---\nA leaf."},
)
def invalid_frontmatter(page: Document, _: LintContext) -> Iterator[Hit]:
    """The frontmatter is not valid YAML.

    The other rules see the fields that could be recovered. Obsidian and llmwiki see none.
    """
    if (problem := page.frontmatter_problem) and wrapping_fence(page) is None:
        from wikiprobe.parse.frontmatter.faults import locate_fault  # the YAML parser is slow to import

        line, mend = locate_fault(page.head, problem)
        if page.text.startswith("---\n```"):
            line, mend = 2, "delete this code fence and the line above it"
        yield Hit(page.path, line, f"Obsidian and other tools cannot read the frontmatter; {mend} (YAML: {problem})")
