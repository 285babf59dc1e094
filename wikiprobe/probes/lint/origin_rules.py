"""Rules about pages that nothing in the notes accounts for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache

from wikiprobe.framework.actions import LEAD
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import LABELLED_LINE, MENTIONS, SOURCE_LISTS, plain_title
from wikiprobe.probes.lint.context import LintContext, is_front_page
from wikiprobe.probes.lint.rule import MINOR, WARNING, Hit, page_rule, vault_rule
from wikiprobe.text.languages import languages_in
from wikiprobe.text.paths import folder_of, needs_conversion
from wikiprobe.text.phrases import some
from wikiprobe.vault.layout.model import NAVIGATION, NOTE
from wikiprobe.vault.layout.usual_names import PAGE_FOLDERS, has_folder, is_a_synthesis, is_contents
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.notes import is_empty_note
from wikiprobe.vault.sources.origins import Cited

_MOST = 0.75
_SOURCED = "---\nsources: [leaves.md]\n---\n"


@vault_rule(
    "unsourced-page",
    WARNING,
    label="page[s] that name[s|] no source",
    cost=0,
    level=LEAD,
    example={"wiki/concepts/tea.md": f"{_SOURCED}Tea came to Bremen in 1673.", "Notes/leaves.md": ""},
)
def unsourced_page(context: LintContext) -> Iterator[Hit]:
    """A page names no source, though three in four of the others do, in the wiki and in its folder; a synthesis
    or an overview need not. Or its only sources are empty notes, or the wiki's own index or log.
    """
    vault = context.vault
    origins = vault.origins
    pages = [page for page in context.pages if page.path in origins.of_page and not page.is_stub and not page.is_blank]
    sizes = Counter(folder_of(page.path) for page in pages)
    sourced = Counter(folder_of(page.path) for page in pages if origins.cited_by[page.path])
    most_are_sourced = sum(sourced.values()) >= max(_MOST * (len(pages) - 1), 2)
    why_hollow = cache(lambda name: _why_hollow(vault, name))
    for page in pages:
        cited, folder = origins.cited_by[page.path], folder_of(page.path)
        if not cited:
            mates = sizes[folder] - 1
            is_usual = most_are_sourced and (
                sourced[folder] >= _MOST * mates if mates else has_folder(folder, PAGE_FOLDERS)
            )
            if is_usual and _should_name_a_source(context, page):
                yield Hit(page.path, 1, "names no source, though most pages do; add its sources, or check it by hand")
        elif all(reasons := [why_hollow(_file_of(vault, page, one)) for one in cited]):
            message = (
                f"rests only on {some(list(dict.fromkeys(reasons)))}; it may be invented, so check it or delete it"
            )
            yield Hit(page.path, cited[0].line_in(page), message)


def _should_name_a_source(context: LintContext, page: Document) -> bool:
    """Unreadable frontmatter may hide its sources, and a quote's credit names one."""
    if page.frontmatter_problem or is_a_synthesis(page) or page.path in context.pages_about_the_wiki:
        return False
    if is_front_page(page.path) or "://" in page.head or _has_a_list_of_sources(context, page):
        return False
    return not any(link.zone == MENTIONS for link in context.vault.links(page))


def _has_a_list_of_sources(context: LintContext, page: Document) -> bool:
    """What it lists may be no note at all, but code, a book or a conversation."""
    titles = {*SOURCE_LISTS, *(place.name for place in context.vault.layout.conventions.origins)}
    labels = [label["label"] for label in LABELLED_LINE.finditer(page.visible)]
    return any(plain_title(title) in titles for title in (*labels, *(heading.title for heading in page.headings)))


def _file_of(vault: Vault, page: Document, cited: Cited) -> str:
    if cited.origin and cited.origin.kind == NOTE:
        return cited.origin.name
    found = vault.resolver.paths.matches(cited.entry.text, folder_of(page.path))
    path = found[0] if len(found) == 1 else ""
    return _navigation_behind(vault, path) or path


def _navigation_behind(vault: Vault, path: str) -> str | None:
    """A source page may sum up the wiki's own index."""
    source_page = vault.document_at(path) if path in vault.origins.note_of else None
    named = vault.origins.named_by(source_page)[1][:1] if source_page else []
    return next((file for name in named for file in vault.resolver.paths.from_root(name)), None)


def _why_hollow(vault: Vault, path: str) -> str:
    role = vault.layout.roles.get(path)
    if role and role.role == NAVIGATION and path in vault.layout.wiki_files and is_contents(path):
        return f"the wiki's own {path}"
    note = vault.notes.read(path) if path in vault.notes and not needs_conversion(path) else None
    return f"the empty note {path}" if note and is_empty_note(note) else ""


@page_rule(
    "odd-language",
    WARNING,
    label="page[s] in the wrong language",
    cost=0,
    level=MINOR,
    example={
        "wiki/concepts/tea.md": f"{_SOURCED}Der Tee ist ein Blatt.",
        "wiki/concepts/pot.md": "It is the home of the tea that we make.",
        "wiki/concepts/cup.md": "It is the end of the tea that we make.",
        "Notes/leaves.md": "It is the leaf of a shrub.",
    },
)
def odd_language(page: Document, context: LintContext) -> Iterator[Hit]:
    """A page is in another language than both its notes and most of the wiki. Without its notes nothing is said."""
    vault = context.vault
    if language := context.other_language(page):
        notes = [
            None if needs_conversion(path) else vault.notes.read(path) for path in vault.origins.notes_behind(page.path)
        ]
        if notes and all(note and (found := languages_in(note.body)) and language not in found for note in notes):
            message = (
                f"is in {language}, unlike its notes, and most of the wiki is in {context.language}; compile it again"
            )
            yield Hit(page.path, page.line_at(len(page.body) - len(page.body.lstrip())), message)
