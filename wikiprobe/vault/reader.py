"""Open a vault."""

from __future__ import annotations

import os
from dataclasses import replace

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import PROSE, RELATED, SectionTitles
from wikiprobe.parse.places import LINE, SECTION
from wikiprobe.text.paths import is_markdown, prefix
from wikiprobe.vault.compilers.compiler import Compiler
from wikiprobe.vault.compilers.llmwiki.mark import has_state
from wikiprobe.vault.compilers.llmwiki.project import Llmwiki
from wikiprobe.vault.files.problems import Problems
from wikiprobe.vault.files.store import FileRecord, Overlay, Store
from wikiprobe.vault.layout import folders
from wikiprobe.vault.layout.folders import NoSuchFolder
from wikiprobe.vault.layout.infer import Inference
from wikiprobe.vault.layout.model import LLMWIKI, NOTE, PAGE, PLUGIN, SOURCE_PAGE, Conventions, Doubt, Layout
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.set_aside import SET_ASIDE, exclusion
from wikiprobe.vault.layout.settings import LAYOUT_KEYS, read_settings
from wikiprobe.vault.links.reader import are_mostly_markdown_links
from wikiprobe.vault.links.resolver import DEFAULT, LINK_RULES, WEB
from wikiprobe.vault.model import Vault


def read_vault(
    root: str,
    options: VaultOptions,
    flag: str = "--vault",
    *,
    config: str | bool = True,
    or_plain_folder: bool = False,
    may_be_empty: bool = False,
    overlay: Overlay | None = None,
) -> Vault:
    """With `or_plain_folder`, a folder that holds no wiki is read as one in which every .md is a page.

    With `may_be_empty`, there need be no pages yet, if there are notes or llmwiki's state.
    `config` is a settings file's path, or whether to read the vault's own.
    """
    location = _existing_folder(root, flag)
    settings = read_settings(location, config)
    flags, options = options, options.over(settings.layout() if settings else {})
    if options.links not in LINK_RULES:
        raise CannotMeasure(f"--links {options.links}: choose default, obsidian or web")
    store = Store(location, SectionTitles(options.related, options.mentions), overlay)
    try:
        inference = Inference(store, options)
        layout = inference.layout(or_plain_folder=or_plain_folder, may_be_empty=may_be_empty)
    except NoSuchFolder as error:
        key = error.flag.removeprefix("--")
        if settings and not getattr(flags, LAYOUT_KEYS[key]):
            raise settings.problem(key, error.cause) from None
        raise
    measured = [path for path in sorted(layout.wiki_files) if is_markdown(path) and layout.roles[path] not in SET_ASIDE]
    titles = _section_titles(options, layout.conventions)
    documents = [document.with_titles(titles) for path in measured if (document := store.document(path))]
    notes = layout.files(NOTE)
    is_excluded = exclusion(options.exclude_path)
    unreadable = {path: why for path, why in store.listing.unreadable.items() if not is_excluded(path)}
    unreadable.update(store.placeholders(path for path in notes if path not in layout.notes_only_if_cited))
    records = {path: store.record(path) for path in measured}
    records.update({path: FileRecord(skipped=why) for path, why in unreadable.items()})
    warnings = inference.warnings
    if not (layout.wiki or or_plain_folder or notes) and folders.lies_in_a_vault(store.root):
        warnings.append(f"this looks like the wiki's folder, so links to notes count as dead: give {flag} its parent")
        layout = replace(layout, doubts=[*layout.doubts, Doubt("notes", warnings[-1])])
    if options.links == DEFAULT and _is_read_on_the_web(store.root, layout, documents):
        options = options._replace(links=WEB)
    roles = [(layout.roles[document.path].role, document) for document in documents]
    pages, source_pages = (tuple(one for role, one in roles if role == wanted) for wanted in (PAGE, SOURCE_PAGE))
    others = tuple(document for role, document in roles if role not in (PAGE, SOURCE_PAGE))
    if not pages and not (may_be_empty and (notes or has_state(store))):
        raise CannotMeasure(_why_no_pages(Problems(records).skipped, layout.wiki, measured, flag, root))
    if layout.compiler == LLMWIKI:
        compiler: Compiler = Llmwiki(store, layout.wiki, pages, documents)
    else:
        compiler = Compiler(store, layout.wiki, pages)
    return Vault(store, options, layout, settings, pages, source_pages, others, compiler, records, warnings)


def _is_read_on_the_web(root: str, layout: Layout, documents: list[Document]) -> bool:
    places = (root, os.path.join(root, layout.wiki), os.path.dirname(os.path.abspath(root)))
    if layout.compiler == PLUGIN or any(os.path.isdir(os.path.join(place, ".obsidian")) for place in places):
        return False
    return are_mostly_markdown_links([one for one in documents if layout.roles[one.path].role in (PAGE, SOURCE_PAGE)])


def _section_titles(options: VaultOptions, conventions: Conventions) -> SectionTitles:
    """A heading such as "Related sources" opens no Related list where its links lead to sources."""
    learnt = {place.name: PROSE for place in conventions.origins if place.kind == SECTION and not options.related}
    learnt.update({place.name: RELATED for place in conventions.related if place.kind == SECTION})
    labels = {place.name for place in conventions.related if place.kind == LINE}
    return SectionTitles(options.related, options.mentions, learnt=learnt, labels=labels)


def _existing_folder(root: str, flag: str) -> str:
    location = os.path.expanduser(root)
    if not os.path.isdir(location):
        problem = "is a file, not a folder" if os.path.exists(location) else "no such folder"
        raise CannotMeasure(f"{flag} {root or repr(root)}: {problem}")
    return location


def _why_no_pages(skipped: dict[str, str], wiki: str, measured: list[str], flag: str, root: str) -> str:
    where = f"the wiki in {prefix(wiki)}" if wiki else f"{flag} {root}"
    if skipped:
        path, why = min(skipped.items())
        return f"{where} has no pages that can be read ({path}: {why})"
    if measured:
        return f"{where} has no pages, only source pages and navigation: check --wiki and --page-folders"
    return f"{where} has no pages: compile it first, or check --wiki and --exclude-path"
