"""Records beside the pages of which source went into which page: a JSON file, or a table."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from wikiprobe.inputs.files import Unreadable, decode, read_bytes
from wikiprobe.inputs.json_values import parse_json
from wikiprobe.parse.document import Document
from wikiprobe.parse.places import URL
from wikiprobe.text.paths import folder_of, may_be_a_note
from wikiprobe.vault.files.store import Store
from wikiprobe.vault.layout.leads import WikiSurvey

_DEEPEST = 6
_FEWEST_RECORDS = 2


def read_manifests(store: Store, survey: WikiSurvey, wiki: str, tables: Collection[Document]) -> dict[str, list[str]]:
    """A file of the wiki -> the paths of its sources. A record names one source, and the files made from it."""
    found: dict[str, list[str]] = defaultdict(list)

    def take(records: Iterator[list[str]], folder: str) -> bool:
        pairs = [pair for record in records if (pair := _paired(survey, record, folder))]
        if len(pairs) < _FEWEST_RECORDS:
            return False
        for source, pages in pairs:
            for page in pages:
                found[page].append(source)
        return True

    for path, location in store.listing.files.items():
        if path.endswith(".json") and folder_of(path) in ("", wiki) and os.path.isfile(location):
            with suppress(Unreadable):
                if take(_records(parse_json(decode(read_bytes(location)).text), ""), folder_of(path)):
                    store.writer_text(path)  # so that its hash is in the stamp
    for document in tables:
        take(_rows(document), folder_of(document.path))
    return dict(found)


def _paired(survey: WikiSurvey, record: list[str], folder: str) -> tuple[str, list[str]] | None:
    sources, pages = set(), []
    for text in record:
        inside = [path for path in survey.files.fitting(text, folder) if path in survey.documents]
        if len(inside) == 1:
            pages += inside
        elif "/" in text and may_be_a_note(text) and not URL.match(text):
            sources.add(text)
    return (min(sources), pages) if len(sources) == 1 and pages else None


def _records(value: Any, key: str, depth: int = 0) -> Iterator[list[str]]:
    """Each object's paths, with the key under which it stands."""
    if depth > _DEEPEST or not isinstance(value, (dict, list)):
        return
    parts = list(value.values()) if isinstance(value, dict) else value
    flat = [item for part in parts for item in (part if isinstance(part, list) and isinstance(value, dict) else [part])]
    yield [text for text in (key, *flat) if isinstance(text, str) and ("/" in text or may_be_a_note(text))]
    for name, part in value.items() if isinstance(value, dict) else (("", part) for part in value):
        yield from _records(part, name, depth + 1)


def _rows(document: Document) -> Iterator[list[str]]:
    body = document.body
    for start, entries in groupby(document.references.entries, key=lambda entry: body.rfind("\n", 0, entry.start) + 1):
        if body.startswith("|", start):
            yield [entry.text for entry in entries]
