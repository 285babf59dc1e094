"""Which pages were compiled from notes that have since changed or gone."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.inputs.git import is_blob
from wikiprobe.parse import markdown
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import prose
from wikiprobe.probes.lint.commits import History
from wikiprobe.text.names import last_segment, stem_of, without_hash_suffix
from wikiprobe.text.paths import may_be_a_note, needs_conversion, prefix
from wikiprobe.text.words import tokens
from wikiprobe.vault.compilers.llmwiki.state import State, source_hash
from wikiprobe.vault.compilers.plugin.hashes import content_hash
from wikiprobe.vault.layout.model import NOTE, SOURCE_PAGE, SOURCES
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.cited_files import CitedFiles
from wikiprobe.vault.sources.origins import Origin

_A_PASSAGE = 10  # words
_IN_GIT_LFS = "version https://git-lfs"
_OUTSIDE_THE_VAULT = re.compile(r"[/~]|\.\./|[A-Za-z][A-Za-z0-9+.-]*:")


class Drift(NamedTuple):
    """What has happened to a page's sources. Only pages with some have one."""

    page: Document
    changed: list[str]
    deleted: list[str]
    orphaned: bool  # all of them are deleted


def drift_by_state(vault: Vault, pages: Sequence[Document], state: State, cited: CitedFiles) -> Iterator[Drift]:
    changes = {source: _change(vault, cited, source, recorded) for source, recorded in state.hashes.items()}
    gone = {source for source in state.hashes if cited.find(source) is None}
    for page in _compiled(vault, pages):
        owners = state.owners.get(page.stem, ())
        deleted = [source for source in owners if source in gone]
        changed = [change for source in owners if (change := changes[source])]
        if changed or deleted:
            yield Drift(page, changed, deleted, len(deleted) == len(owners))


class Edit(NamedTuple):
    """A note whose words have changed since a page's last commit."""

    note: str
    since: date
    added: int
    removed: int
    bears_on_the_page: bool  # The note has grown by a passage, or has lost a word that the page uses.


def edits_by_git(vault: Vault, pages: Sequence[Document], history: History) -> dict[str, list[Edit]]:
    """A page with changes that are not committed is being worked on, and so is not stale."""

    @cache
    def differs(path: str, blob: str) -> bool:
        try:
            return not is_blob(vault.raw(path), blob)
        except Unreadable:
            return False

    suspects = []
    for page in pages:
        if written := history.latest(page.path):
            for note in vault.origins.notes_behind(page.path):
                then = None if needs_conversion(note) else history.at(note, written.age)
                if then and differs(note, then.blob):
                    suspects.append((page, written, note, then.blob))
    blobs = [blob for *_, blob in suspects] + [one.blob for page, one, *_ in suspects if differs(page.path, one.blob)]
    contents = history.contents(blobs)

    @cache
    def words_changed(path: str, blob: str) -> tuple[int, int, set[str]]:
        """Count the words that came and went, and list those that are gone altogether.

        Fields, line ends, markup and the targets of links are no part of a text's words.
        """
        now = vault.document_at(path)
        try:
            old = decode(contents[blob]).text
        except (KeyError, Unreadable):
            return 0, 0, set()
        if now is None or old.startswith(_IN_GIT_LFS):
            return 0, 0, set()
        before, after = (
            Counter(tokens(prose(one, code=True, headings=True, link_items=True, left_out=())))
            for one in (Document(path, old, now.section_titles), now)
        )
        return sum((after - before).values()), sum((before - after).values()), before.keys() - after.keys()

    edits: dict[str, list[Edit]] = {}
    for page, written, note, blob in suspects:
        added, removed, gone = words_changed(note, blob)
        if (added or removed) and not any(words_changed(page.path, written.blob)):
            bears = added - removed >= _A_PASSAGE or not gone.isdisjoint(tokens(page.body))
            edits.setdefault(page.path, []).append(Edit(note, written.day, added, removed, bears))
    return edits


def unverified(vault: Vault, pages: Sequence[Document], state: State | None) -> list[str]:
    """The pages, or without llmwiki's state the source pages, whose notes may have changed unnoticed."""
    if state:
        return [page.path for page in _compiled(vault, pages) if page.stem not in state.owners]
    return [p.path for p in vault.source_pages if vault.origins.note_of[p.path] and not _hashed_note(vault, p)]


def _compiled(vault: Vault, pages: Sequence[Document]) -> list[Document]:
    """A saved answer has no sources."""
    queries = prefix(vault.layout.wiki) + "queries/"
    return [page for page in pages if not page.path.startswith(queries)]


def _change(vault: Vault, cited: CitedFiles, source: str, recorded: str) -> str | None:
    path = cited.find(source)
    if path is None or cited.sha256(path) in (recorded, None):
        return None
    if not recorded:
        return f"{source} (its last extraction failed)"
    unix = vault.raw(path).replace(b"\r\n", b"\n")
    same_text = recorded in (source_hash(unix), source_hash(unix.replace(b"\n", b"\r\n")))
    return f"{source} (only its line ends)" if same_text else source


def drift_by_source_pages(vault: Vault) -> Iterator[Drift]:
    """A source page shows that its note changed or went. The pages that list it follow."""
    changed: dict[Origin, str] = {}
    deleted: dict[Origin, str] = {}
    current = set()
    for page in vault.source_pages:
        if note := vault.origins.note_of[page.path]:
            if _hashed_note(vault, page) and _has_changed(vault, page, note):
                changed[Origin(NOTE, note)] = note
                yield Drift(page, [note], [], False)
            elif "contentHash" in page.fields:
                current.add(Origin(NOTE, note))
        elif (name := missing_note(vault, page)) and not note_meant_by(vault, name, page.stem):
            deleted[Origin(SOURCE_PAGE, page.path)] = name
            yield Drift(page, [], [name], True)
    if not (changed or deleted):
        return
    for page in vault.pages:
        origins = vault.origins.of_page[page.path]
        edited = sorted(changed[origin] for origin in origins - current if origin in changed)
        gone = sorted(deleted[origin] for origin in origins if origin in deleted)
        if edited or gone:
            yield Drift(page, edited, gone, len(gone) == len(origins))


def _hashed_note(vault: Vault, source_page: Document) -> str | None:
    """The note whose `contentHash` can be checked. That of a PDF is over text that the plugin extracted."""
    note = vault.origins.note_of[source_page.path]
    usable = note and not needs_conversion(note) and os.path.isfile(vault.files[note])
    return note if usable and source_page.text_field("contentHash") else None


def _has_changed(vault: Vault, source_page: Document, note: str) -> bool:
    try:
        text = vault.raw(note).decode("utf-8", "replace")
    except Unreadable:
        return False
    spellings = [text[1:], text] if text.startswith("\ufeff") else [text]
    if any(content_hash(spelling) == source_page.text_field("contentHash") for spelling in spellings):
        return False
    # Renaming a note makes Obsidian rewrite the links to it, which `linkHash` sees through.
    recorded = source_page.text_field("linkHash")
    return not recorded or all(content_hash(_flatten_links(text)) != recorded for text in spellings)


def _flatten_links(text: str) -> str:
    def shown(link: re.Match[str]) -> str:
        target, _, label = link[1].partition("|")
        path, mark, heading = target.partition("#")
        return label or path.rpartition("/")[2] + mark + heading

    return markdown.WIKILINK.sub(shown, text.replace("![[", "[["))


def named_note(vault: Vault, source_page: Document) -> str | None:
    """The file in the vault that a source page says it is about; None for a URL, a chat or a book."""
    place, named = vault.origins.named_by(source_page)
    if not place or (place == SOURCES and not vault.options.source_field) or _OUTSIDE_THE_VAULT.match(named[0]):
        return None
    is_file = may_be_a_note(named[0]) or (
        place.name != "source" and any(one.is_link for one in source_page.entries_at(place))
    )
    return named[0] if is_file else None


def missing_note(vault: Vault, source_page: Document) -> str | None:
    name = named_note(vault, source_page)
    if name is None:
        return None
    # The file may be there and only not count as a note. But a bare `[[tea]]` does not mean the wiki's own tea.md.
    namesakes = vault.resolver.paths.matches(name, source_page.path.rpartition("/")[0])
    others = [path for path in namesakes if path != source_page.path and path not in vault.page_at]
    return None if others or (namesakes and "/" in name) else name


def note_meant_by(vault: Vault, name: str, own_name: str = "") -> str | None:
    """Models miscopy paths. `own_name` is that of a source page, which can only stand for a note that has none."""
    taken = vault.origins.with_source_page if own_name else frozenset()
    for wanted in filter(None, [without_hash_suffix(own_name), stem_of(name) if may_be_a_note(name) else name]):
        if free := [
            note
            for note in vault.notes.spelled_like(last_segment(wanted))
            if note not in taken and needs_conversion(note) == needs_conversion(name)
        ]:
            return free[0] if len(free) == 1 or own_name else None
    return None
