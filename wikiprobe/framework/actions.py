"""What a probe advises an owner to do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wikiprobe.text.phrases import count


class Location(NamedTuple):
    file: str
    line: int | None = None
    text: str | None = None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def where_and_what(self) -> str:
        return f"{self.where} · {self.text}" if self.text else self.where


class ActionKind(NamedTuple):
    id: str
    title: str
    sentence: str  # takes the count of `item`, then that of `unit`
    item: str
    unit: str
    advice: str
    rank: int = 1000  # kinds differ in their units, so their order is fixed: the cheapest and surest is lowest

    def effect(self, actions: Sequence[Action]) -> str:
        total = sum(action.size for action in actions)
        items = count(len(actions), self.item)
        return self.sentence.format(items, count(total, self.unit)) if total else f"{items} left"


class Action(NamedTuple):
    kind: ActionKind
    title: str
    size: int  # of its effect, in the unit of its kind
    effect: str
    files: Sequence[Location]  # at least one
    details: Mapping[str, Any] = {}  # further keys of its JSON

    def to_json(self) -> dict[str, Any]:
        head = {"kind": self.kind.id, "title": self.title, "effect": self.effect, "count": self.size}
        return {**head, **self.details, "files": [location._asdict() for location in self.files]}
