"""A judge says of each pair of differing figures whether both can be true."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

from wikiprobe.parse.statements import statements
from wikiprobe.probes.conflict.measure import Conflicts, Version
from wikiprobe.review.items import CONFLICT, Item, Review, review_of
from wikiprobe.review.outcome import Outcome
from wikiprobe.review.texts import Texts, text_of_note
from wikiprobe.text.passages import Passage
from wikiprobe.vault.model import Vault


@dataclass(frozen=True)
class ReviewedConflicts:
    found: Conflicts
    outcome: Outcome | None  # It is None if no judge has answered.

    def to_json(self) -> dict[str, Any]:
        return {**self.found.to_json(), "review": self.outcome.to_json() if self.outcome else None}


def review_of_conflicts(vault: Vault, found: Conflicts) -> Review:
    items = [_item(vault, one, other) for one, other in (*found.conflicts, *found.candidates)]
    return review_of(items, Texts(partial(_text, vault)))


def _item(vault: Vault, one: Version, other: Version) -> Item:
    ours, theirs = one.figure, other.figure
    behind = [*vault.origins.notes_behind(ours.file), *vault.origins.notes_behind(theirs.file)]
    notes = tuple(filter(vault.notes.has_text, dict.fromkeys(behind)))
    page = vault.document_at(ours.file)
    opposite = Passage(theirs.file, theirs.line, theirs.text)
    return Item(CONFLICT, ours.file, ours.line, ours.text, notes, page.title if page else "", others=(opposite,))


def _text(vault: Vault, path: str) -> str:
    page = None if path in vault.notes else vault.document_at(path)
    return statements(page) if page else text_of_note(vault, path)
