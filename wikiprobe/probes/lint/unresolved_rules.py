"""The rule about a source that names no file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from wikiprobe.framework.actions import FAULT, Location
from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import MENTIONS
from wikiprobe.parse.places import FIELD, MARKERS, is_file_name
from wikiprobe.parse.quotes import mention_quotes
from wikiprobe.probes.lint.context import NO_NOTES, LintContext
from wikiprobe.probes.lint.freshness import missing_note, note_meant_by
from wikiprobe.probes.lint.rule import MINOR, WARNING, Hit, Scope, vault_rule
from wikiprobe.text.paths import folder_of, index_by, is_markdown
from wikiprobe.text.phrases import count, shorten
from wikiprobe.vault.layout.model import SOURCE_PAGE
from wikiprobe.vault.sources.origins import UNRESOLVED, Cited

_HOST_AND_PATH = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/\S*(?<!\.md)")
_MOST_MISCOPIED = 3  # Where more cited files lie in a folder that does not exist, the folder is what is missing.


def _without_notes(context: LintContext) -> str | None:
    """Pages that name their source pages can be checked without the notes. Others name what is elsewhere."""
    vault = context.vault
    kinds = Counter(origin.kind for origins in vault.origins.of_page.values() for origin in origins)
    by_source_pages = bool(vault.source_pages) and (
        not vault.layout.conventions.are_inferred or kinds[SOURCE_PAGE] >= kinds[UNRESOLVED]
    )
    return None if vault.notes or by_source_pages else NO_NOTES


@vault_rule(
    "unresolved-source",
    WARNING,
    label="cited source[s] that [is|are] not in the vault",
    cost=0,
    scope=Scope("vaults with notes or source pages", _without_notes),
    example={"wiki/concepts/tea.md": "---\nsources: [harvest.md]\n---\nA leaf.", "Notes/leaves.md": "Tea is a leaf."},
)
def unresolved_source(context: LintContext) -> Iterator[Hit]:
    """One of a page's sources is neither a source page, a note nor a URL. Or a source page's note, or a quote's
    credit, names no file while the other notes are there.

    It is a fault where a link or the name of a Markdown file leads nowhere. A book, a PDF or code may well be kept
    elsewhere, so that is a minor lead, and a whole folder that is not in the vault is one such finding.
    """
    yield from _listed_sources(context)
    if context.vault.ingested:
        yield from _notes_of_source_pages(context)
        yield from _credits(context)


def _notes_of_source_pages(context: LintContext) -> Iterator[Hit]:
    """A note that is gone, with none like it in its place, is `orphaned-page`'s to report."""
    vault = context.vault
    orphaned = {drift.page.path for drift in context.drift if drift.orphaned}
    for page in vault.source_pages:
        name = None if vault.origins.note_of[page.path] or page.path in orphaned else missing_note(vault, page)
        if name and (place := vault.origins.named_by(page)[0]):
            meant = note_meant_by(vault, name, page.stem)
            message = f"its note {shorten(name)} is no file; {_mend(meant)}"
            standing = None if meant else _standing(context, name, is_link=True)
            yield Hit(page.path, page.line_of_field(place.name), message, name, standing=standing)


def _credits(context: LintContext) -> Iterator[Hit]:
    """One miscopied name is one finding, however many quotes bear it."""
    vault = context.vault
    credited: dict[str, list[Location]] = {}
    for page in context.pages:
        dead = {link.target for link in vault.links(page) if link.zone == MENTIONS and link.resolution.path is None}
        origins = {target: vault.origins.origin(target, folder_of(page.path)) for target in dead}
        listed = {one.entry.text for one in vault.origins.cited_by.get(page.path, ())}
        lost = {target for target, origin in origins.items() if origin and origin.kind == UNRESOLVED} - listed
        for quote in mention_quotes(page) if lost else ():
            if quote.cites in lost:
                credited.setdefault(quote.cites, []).append(Location(page.path, quote.line, quote.cites))
    for name, (first, *others) in credited.items():
        quotes = f"{len(others) + 1:,} quotes are" if others else "a quote is"
        message = f"{quotes} credited to [[{shorten(name)}]], which is no file; {_mend(note_meant_by(vault, name))}"
        yield Hit(first.file, first.line or 1, message, name, others)


def _standing(context: LintContext, entry: str, is_link: bool) -> str:
    if context.absent_folder(entry):
        return MINOR
    return FAULT if is_markdown(entry) or (is_link and not is_file_name(entry)) else MINOR


def _mend(meant: str | None) -> str:
    return f"did you mean {meant}?" if meant else "correct the name, or restore the note"


def _listed_sources(context: LintContext) -> Iterator[Hit]:
    found = [(page, cited) for page in context.pages for cited in _unresolved(context, page)]
    absent = index_by((_absent_folder(context, cited.entry.text), cited.entry.text) for _, cited in found)
    absent = {folder: entries for folder, entries in absent.items() if len(set(entries)) > _MOST_MISCOPIED}
    reported = set()
    for page, cited in found:
        entry, where = cited.entry.text, f"`{cited.place.name}`" if cited.place.kind == FIELD else cited.place
        folder = _absent_folder(context, entry)
        if folder not in absent:
            message = f"{where} lists {shorten(entry)}, which leads to no source page or note; "
            meant = note_meant_by(context.vault, entry)
            lost = f"{where} lists files that are not in {shorten(folder_of(entry))}/; {_mend(None)}"
            cause = lost if "/" in entry and not meant else ""
            standing = None if meant and is_file_name(entry) else _standing(context, entry, cited.entry.is_link)
            yield Hit(page.path, cited.line_in(page), message + _mend(meant), entry, cause=cause, standing=standing)
        elif folder not in reported:
            reported.add(folder)
            files = count(len(set(absent[folder])), "file")
            message = f"this page and others cite {files} in {shorten(folder)}/, which is not in the vault; see --notes"
            yield Hit(page.path, cited.line_in(page), message, folder, size=len(set(absent[folder])), standing=MINOR)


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
        and not (_is_free_text(one) and "://" in page.head)
        and f"://{entry}" not in page.head  # That is a site's name beside its address.
    ]


def _is_free_text(cited: Cited) -> bool:
    """Free text beside a URL describes what is there."""
    return " " in cited.entry.text and not cited.entry.is_link and not is_file_name(cited.entry.text)


def _absent_folder(context: LintContext, entry: str) -> str:
    """Give the first folder of a file's path, if the vault has none of that name."""
    folder = entry.lstrip("./").partition("/")[0] if "/" in entry and is_file_name(entry) else ""
    return "" if folder in context.folder_names else folder


def _is_elsewhere(context: LintContext, entry: str) -> bool:
    """Whether it is on the web, or in a file that is there but is not measured."""
    is_url = (markdown.URL_SCHEME.match(entry) and " " not in entry) or _HOST_AND_PATH.fullmatch(entry)
    return bool(is_url or context.vault.resolver.paths.matches(entry, ""))
