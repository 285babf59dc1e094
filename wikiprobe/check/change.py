"""What a change did: which files it added, edited, renamed and removed, and which sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.parse.document import Document
from wikiprobe.parse.statements import statements
from wikiprobe.report.losses import Loss, find_losses
from wikiprobe.report.page_map import PageMap, map_pages
from wikiprobe.report.snapshot import build_of
from wikiprobe.text.names import stem_of
from wikiprobe.text.passages import Passage, as_sentences
from wikiprobe.text.paths import index_by, needs_conversion
from wikiprobe.vault.model import Vault


class PageChange(NamedTuple):
    """A new page has no `before`, and a removed one no `after`."""

    before: Document | None
    after: Document | None
    added: list[Passage]
    removed: list[Passage]  # Their file and lines are those from before.


class Change:
    """`added`, `edited` and `removed` hold the wiki's files and the notes. A renamed file is in none of them."""

    def __init__(self, before: Vault | None, after: Vault) -> None:
        self.before, self.after = before, after
        then, now = _measured_files(before) if before else set(), _measured_files(after)
        # A file that only one side could read, or took for a note, is neither new nor gone.
        come = {path for path in now if not before or path not in before.files}
        gone = then - after.files.keys()
        common = (then | now) - come - gone
        self.edited = {path for path in common if before and _differs(before, after, path)}
        # Each old path has its new one.
        self.renamed = dict(_renamed(before, after, gone, come)) if before else {}
        self.added = come.difference(self.renamed.values())
        self.removed = gone.difference(self.renamed)

    @cached_property
    def touched(self) -> set[str]:
        """These are the changed files that are there afterwards."""
        return {*self.added, *self.edited, *self.renamed.values()}

    @cached_property
    def _old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.renamed.items()}

    def old_path(self, path: str) -> str:
        return self._old_paths.get(path, path)

    def new_path(self, path: str) -> str:
        return self.renamed.get(path, path)

    def lost_origins(self) -> list[Loss]:
        """Only the pages that have lost a source as it was spelled are compared closely."""
        if not (before := self.before):
            return []
        then, now = before.origins.of_page, self.after.origins.of_page
        pairs = [(page.before, page.after) for page in self.pages if page.before and page.after]
        pairs = [(old, new) for old, new in pairs if not then.get(old.path, set()) <= now.get(new.path, set())]
        old, new = build_of(before, [old for old, _ in pairs]), build_of(self.after, [new for _, new in pairs])
        pages = PageMap({number: number for number in range(len(pairs))}, {}, [], {}, [], frozenset())
        return [loss for loss in find_losses(old, new, pages) if loss.kind == "origins"]

    @cached_property
    def new_notes(self) -> list[str]:
        return [path for path in sorted(self.added) if path in self.after.notes]

    @cached_property
    def pages(self) -> list[PageChange]:
        """List the changed pages and source pages. A sentence that only moved between two of them is left out."""
        pairs: list[tuple[Document | None, Document | None]] = [
            (self.before.document_at(self.old_path(page.path)) if self.before else None, page)
            for page in _pages_among(self.after, self.touched)
        ]
        if self.before:
            pairs += [(page, None) for page in _pages_among(self.before, self.removed)]
        own = [_page_change(before, after) for before, after in pairs]
        moved = wordings(one for page in own for one in page.added)
        moved &= wordings(one for page in own for one in page.removed)
        return [page._replace(added=_without(moved, page.added), removed=_without(moved, page.removed)) for page in own]

    @property
    def added_sentences(self) -> list[Passage]:
        return [sentence for page in self.pages for sentence in page.added]

    def to_json(self) -> dict[str, Any]:
        renamed = [{"old": old, "new": new} for old, new in sorted(self.renamed.items())]
        return {
            "added": sorted(self.added),
            "edited": sorted(self.edited),
            "removed": sorted(self.removed),
            "renamed": renamed,
        }


def sentences_of(page: Document | None) -> list[Passage]:
    return as_sentences(page.path, statements(page)) if page else []


def wording(sentence: str) -> str:
    return "".join(sentence.casefold().split()).rstrip(".。")


def wordings(sentences: Iterable[Passage]) -> set[str]:
    return {wording(sentence.text) for sentence in sentences}


def _without(known: set[str], sentences: list[Passage]) -> list[Passage]:
    return [sentence for sentence in sentences if wording(sentence.text) not in known]


def _page_change(before: Document | None, after: Document | None) -> PageChange:
    old, new = sentences_of(before), sentences_of(after)
    return PageChange(before, after, _without(wordings(old), new), _without(wordings(new), old))


def _measured_files(vault: Vault) -> set[str]:
    return {document.path for document in (*vault.pages, *vault.source_pages, *vault.other_documents)}.union(
        vault.notes.paths
    )


def _pages_among(vault: Vault, paths: set[str]) -> list[Document]:
    return [page for page in (*vault.pages, *vault.source_pages) if page.path in paths]


def _differs(before: Vault, after: Vault, path: str) -> bool:
    if before.files[path] == after.files[path]:
        return False
    return _content(before, path) != _content(after, path)


def _content(vault: Vault, path: str) -> bytes:
    """Text is the same whatever its line ends."""
    try:
        return vault.raw(path) if needs_conversion(path) else decode(vault.raw(path)).text.encode("utf-8", "replace")
    except Unreadable:
        return b""


def _renamed(before: Vault, after: Vault, gone: set[str], come: set[str]) -> Iterator[tuple[str, str]]:
    if gone and come:
        old, new = build_of(before, _pages_among(before, gone)), build_of(after, _pages_among(after, come))
        for number, heir in map_pages(old, new).successors.items():
            if old.is_page(number) and new.is_page(heir):
                yield old.files[number], new.files[heir]
        yield from _moved_notes(before, after, gone, come)


def _moved_notes(before: Vault, after: Vault, gone: set[str], come: set[str]) -> Iterator[tuple[str, str]]:
    """A note has moved if exactly one new note has its content, or else its name."""
    old = sorted(path for path in gone if path in before.notes)
    new = sorted(path for path in come if path in after.notes) if old else []
    by_content = index_by((sha256(_content(after, path)).hexdigest(), path) for path in new)
    copies = {path: by_content.get(sha256(_content(before, path)).hexdigest(), []) for path in old}
    yield from ((path, heirs[0]) for path, heirs in copies.items() if len(heirs) == 1)
    # Many notes may bear one name, so a name counts only if one note on each side is left with it.
    taken = {heir for heirs in copies.values() for heir in heirs}
    by_name = index_by((stem_of(path), path) for path in new if path not in taken)
    for name, paths in index_by((stem_of(path), path) for path in old if not copies[path]).items():
        if len(paths) == len(by_name.get(name, ())) == 1:
            yield paths[0], by_name[name][0]
