"""Rules about pages whose sources have changed, gone, or disagree."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.places import entries
from wikiprobe.parse.typed_yaml import typed_field, typed_fields
from wikiprobe.probes.lint.commits import History
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.freshness import edits_by_git, named_note
from wikiprobe.probes.lint.rule import (
    DERIVED_VIEW,
    MINOR,
    PROVIDER_JUDGEMENT,
    WARNING,
    Hit,
    Scope,
    page_rule,
    plain_pages,
    vault_rule,
)
from wikiprobe.text.paths import needs_conversion, prefix
from wikiprobe.text.phrases import NO_NOTE_REACHED, count, some
from wikiprobe.vault.compilers.llmwiki.state import STATE_FILE
from wikiprobe.vault.model import Vault

_CONTRADICTION_HEADING = "Potential Contradiction"
_CLOSED = ("resolved", "suppressed")


def _without_hashes_or_git(context: LintContext) -> str | None:
    why_not = _without_hashes(context)
    return None if why_not and _history(context) else why_not


def _history(context: LintContext) -> History | None:
    vault = context.vault
    return context.history if vault.ingested and not vault.compiler.has_project else None


def _without_hashes(context: LintContext) -> str | None:
    if context.vault.compiler.has_project:
        if STATE_FILE in context.vault.compiler.corrupt:
            return f"{STATE_FILE} cannot be read"
        return None if context.vault.compiler.state else f"no {STATE_FILE}"
    if not any("contentHash" in page.fields for page in context.vault.source_pages):
        return "no git history of ingested notes, and no source page has a `contentHash`"
    return None if context.vault.ingested else NO_NOTE_REACHED


@vault_rule(
    "stale-page",
    WARNING,
    label="page[s] older than [its|their] notes",
    cost=1,
    scope=Scope("`state.json`, `contentHash`, or git", _without_hashes_or_git),
    tier=DERIVED_VIEW,
    example={
        "wiki/concepts/tea.md": "A leaf.",
        "wiki/sources/leaves.md": '---\nsource_file: "[[Notes/leaves.md]]"\ncontentHash: b-594d29c7\n---\nOn tea.',
        "Notes/leaves.md": "Edited since.",
    },
)
def stale_page(context: LintContext) -> Iterator[Hit]:
    """A source has changed since the page was compiled, or some of its sources are gone.

    llmwiki's hashes are in `state.json`. The plugin's are in its source pages, and there the finding is on the source
    page and on each page that lists it. An edit that only `contentHash` sees, and `linkHash` does not, is no change.
    A note without a hash has changed if its words differ from those at the page's last commit. That is a lead, and
    costs no health. It is minor unless the note has grown by ten words, or has lost one that the page uses.
    """
    for page, changed, deleted, orphaned in () if _without_hashes(context) else context.drift:
        if not orphaned and not _is_marked_orphaned(page):
            events = [f"{some(names)} {event}" for names, event in ((changed, "changed"), (deleted, "went")) if names]
            yield Hit(page.path, 1, f"since it was compiled, {' and '.join(events)}; compile it again")
    if history := _history(context):
        yield from _stale_by_git(context, history)


def _stale_by_git(context: LintContext, history: History) -> Iterator[Hit]:
    vault = context.vault
    hashed = {vault.origins.note_of[page.path] for page in vault.source_pages if page.text_field("contentHash")}
    reported = {drift.page.path for drift in context.drift}
    pages = [page for page in context.asked if page.path not in reported]
    for path, edits in edits_by_git(vault, pages, history).items():
        if unhashed := [edit for edit in edits if edit.note not in hashed]:
            note, since, added, removed, bears = max(unhashed, key=lambda edit: (edit.bears_on_the_page, edit.added))
            message = (
                f"since its last commit on {since}, {note} has gained {count(added, 'word')} and lost {removed:,}; "
                "see whether the page still holds"
            )
            cause = f"{note} has changed since the pages that rest on it were committed; ingest it again"
            yield Hit(path, 1, message, note, cause=cause, standing=LEAD if bears else MINOR, cost=0)


def _is_marked_orphaned(page: Document) -> bool:
    return typed_field(page, "orphaned") is True


def _without_named_notes(context: LintContext) -> str | None:
    """A wiki that is published without its notes has not lost each of them."""
    vault = context.vault
    if context.vault.compiler.has_project:
        return None
    names = [name for page in vault.source_pages if (name := named_note(vault, page))]
    if not names:
        return "no source page names a note"
    folders = {name.partition("/")[0] for name in names}
    return None if vault.ingested or folders & vault.folders else NO_NOTE_REACHED


@vault_rule(
    "orphaned-page",
    WARNING,
    label="page[s] whose notes are not in the vault",
    cost=1,
    scope=Scope("llmwiki, or source pages that name notes", _without_named_notes),
    example={
        "wiki/concepts/tea.md": "A leaf.",
        ".llmwiki/state.json": '{"version": 1, "indexHash": "", "sources": {"leaves.md": '
        '{"hash": "", "concepts": ["tea"], "compiledAt": ""}}}',
    },
)
def orphaned_page(context: LintContext) -> Iterator[Hit]:
    """All of a page's sources are gone, or it has `orphaned: true`.

    A page that no link leads to is not orphaned: that is `unlinked-page`. Outside llmwiki projects this is a lead,
    and a minor one where the note is a PDF or the like, or is in no folder of the vault: those are often kept
    elsewhere.
    """
    for page in filter(_is_marked_orphaned, context.pages):
        yield Hit(page.path, page.line_of_field("orphaned"), "is marked as orphaned; delete it, or restore its sources")
    for page, _, deleted, orphaned in context.drift:
        if orphaned and not _is_marked_orphaned(page):
            if context.vault.compiler.has_project:
                yield Hit(page.path, 1, f"all its sources are gone ({some(deleted)}); restore them, or else delete it")
                continue
            is_elsewhere = all(
                needs_conversion(name) or context.absent_folder(name) or "/" not in name for name in deleted
            )
            mend = "restore them, correct their names, or see --notes"
            message = f"all its sources are gone ({some(deleted)}); {mend}"
            cause = f"the notes that it rests on are not in the vault; {mend}"
            yield Hit(page.path, 1, message, cause=cause, standing=MINOR if is_elsewhere else LEAD)


@page_rule(
    "contradicted-page",
    WARNING,
    label="page[s] marked as contradicted",
    cost=2,
    level=LEAD,
    tier=PROVIDER_JUDGEMENT,
    on=plain_pages,
    example={"wiki/concepts/tea.md": "---\ncontradictedBy: [coffee]\n---\nTea has the most caffeine."},
)
def contradicted_page(page: Document, context: LintContext) -> Iterator[Hit]:
    """The compiler has marked a page as contradicted.

    The marks are llmwiki's `contradictedBy`, and the plugin's `contradictions` field, its "Potential Contradiction"
    section, and its records in `contradictions/` that are neither resolved nor suppressed.
    """
    vault = context.vault
    by_the_plugin = not vault.compiler.has_project or bool(vault.source_pages)
    if hit := _llmwikis_mark(page) or (by_the_plugin and _plugins_mark(page, vault.shared(_open_records))):
        yield hit


def _llmwikis_mark(page: Document) -> Hit | None:
    listed = typed_fields(page).get("contradictedBy") if "contradictedBy" in page.fields else None
    if isinstance(listed, list):
        slugs = [item.get("slug") if isinstance(item, dict) else item for item in listed]
        if names := [slug for slug in slugs if isinstance(slug, str) and slug.strip()]:
            return Hit(page.path, page.line_of_field("contradictedBy"), f"is contradicted by {some(names)}")
    return None


def _plugins_mark(page: Document, records: dict[str, list[str]]) -> Hit | None:
    if "contradictions" in page.fields and (names := list(entries(page.field("contradictions")))):
        return Hit(page.path, page.line_of_field("contradictions"), f"is contradicted by {some(names)}")
    if _CONTRADICTION_HEADING in page.body:
        for heading in page.headings:
            if heading.title.endswith(_CONTRADICTION_HEADING) and heading != page.title_heading:
                return Hit(page.path, page.line_at(heading.start), "has a section on a potential contradiction")
    if page.path in records:
        return Hit(page.path, 1, f"has an open contradiction: see {some(records[page.path])}")
    return None


def _open_records(vault: Vault) -> dict[str, list[str]]:
    """Map each page to the open records about it."""
    folder = prefix(vault.layout.wiki) + "contradictions"
    records: dict[str, list[str]] = {}
    for record in vault.other_documents:
        if record.path.startswith(prefix(folder)) and record.text_field("status").lower() not in _CLOSED:
            for target in entries(record.field("source_page")):
                records.setdefault(vault.resolver.resolve(target, folder).path or "", []).append(record.path)
    return records
