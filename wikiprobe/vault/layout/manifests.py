"""Records beside the pages of which source went into which page: a JSON file, or a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from contextlib import suppress
from typing import Any

from wikiprobe.inputs.files import Unreadable, decode
from wikiprobe.inputs.json_values import parse_json
from wikiprobe.parse.document import Document
from wikiprobe.parse.places import URL
from wikiprobe.text.paths import folder_of, may_be_a_note
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.declared import raw_folder
from wikiprobe.vault.sources.note_finder import NoteFinder

_DEEPEST = 6
_FEWEST_RECORDS = 2


def read_manifests(
    store: Store, finder: NoteFinder, wiki: str, in_the_wiki: Container[str], tables: Collection[Document]
) -> dict[str, list[str]]:
    """Map files of the wiki to the paths of their sources. A record names one source, and the files made from it."""
    found: dict[str, list[str]] = defaultdict(list)

    def take(records: Iterator[list[str]], folder: str) -> None:
        pairs = [pair for record in records if (pair := _paired(finder, in_the_wiki, record, folder))]
        for source, pages in pairs if len(pairs) >= _FEWEST_RECORDS else ():
            for page in pages:
                found[page].append(source)

    for path in store.listing.files:
        if path.endswith(".json") and _may_be_a_manifest(path, wiki):
            with suppress(Unreadable):
                take(_records(parse_json(decode(store.raw(path)).text), ""), folder_of(path))
    for document in tables:
        take(_rows(document), folder_of(document.path))
    return dict(found)


def _may_be_a_manifest(path: str, wiki: str) -> bool:
    """Among the notes, JSON is mostly data. A manifest there is hidden, or is called one."""
    folder, _, name = path.rpartition("/")
    return folder in ("", wiki) or (raw_folder(folder) == folder and (name[0] in "._" or "manifest" in name.lower()))


def _paired(
    finder: NoteFinder, in_the_wiki: Container[str], record: list[str], folder: str
) -> tuple[str, list[str]] | None:
    sources, pages = set(), []
    for text in record:
        inside = [path for path in finder.fitting(text, folder) if path in in_the_wiki]
        if len(inside) == 1:
            pages += inside
        elif "/" in text and may_be_a_note(text) and not URL.match(text):
            sources.add(text)
    return (min(sources), pages) if len(sources) == 1 and pages else None


def _records(value: Any, key: str, depth: int = 0) -> Iterator[list[str]]:
    """Yield the paths in each object, with the key under which it stands."""
    if depth > _DEEPEST or not isinstance(value, (dict, list)):
        return
    parts = list(value.values()) if isinstance(value, dict) else value
    flat = [item for part in parts for item in (part if isinstance(part, list) and isinstance(value, dict) else [part])]
    yield [text for text in (key, *flat) if isinstance(text, str) and ("/" in text or may_be_a_note(text))]
    for name, part in value.items() if isinstance(value, dict) else (("", part) for part in value):
        yield from _records(part, name, depth + 1)


def _rows(document: Document) -> Iterator[list[str]]:
    for start, entries in document.references.by_line():
        if document.body.startswith("|", start):
            yield [entry.text for entry in entries]
