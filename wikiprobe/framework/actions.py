"""What a probe advises an owner to do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wikiprobe.text.phrases import count

# A fault is plain from the files, so anyone who opens them agrees. A lead is worth a look, and shows its evidence.
FAULT, LEAD = LEVELS = ("fault", "lead")


class Location(NamedTuple):
    file: str
    line: int | None = None
    text: str | None = None
    replacement: str | None = None  # for `text`, as it is to be written there
    span: tuple[int, int] | None = None  # of what is replaced, in the file's text as it was read
    sentence: str | None = None  # in which `text` stands, where that says nothing without it

    def to_json(self, usual_replacement: str | None = None) -> dict[str, Any]:
        replaced = {} if self.replacement in (None, usual_replacement) else {"replacement": self.replacement}
        within = {"sentence": self.sentence} if self.sentence else {}
        return {"file": self.file, "line": self.line, "text": self.text, **replaced, **within}

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def where_and_what(self) -> str:
        within = f', in "{self.sentence}"' if self.sentence else ""
        return f"{self.where} · {self.text}{within}" if self.text else self.where


class ActionKind(NamedTuple):
    id: str
    title: str
    sentence: str  # takes the count of `item`, then that of `unit`
    item: str
    unit: str
    advice: str
    rank: int = 1000  # kinds differ in their units, so their order is fixed: the cheapest and surest is lowest
    level: str = LEAD
    is_minor: bool = False  # It is too seldom worth an owner's time, so the report shows it only under -v.
    is_sure: bool = False  # so --patch makes its replacements unasked
    needs_notes: bool = False  # so the work list shows what they say

    def effect(self, actions: Sequence[Action]) -> str:
        total = sum(action.size for action in actions)
        return self.sentence.format(
            _counted(sum(action.stands_for for action in actions), self.item), _counted(total, self.unit)
        )


class Action(NamedTuple):
    kind: ActionKind
    title: str
    size: int  # of its effect, in the unit of its kind
    effect: str
    files: Sequence[Location]  # at least one
    details: Mapping[str, Any] = {}  # further keys of its JSON
    stands_for: int = 1  # So many items of its kind have one cause, and are told as one.

    def to_json(self) -> dict[str, Any]:
        head = {
            "kind": self.kind.id,
            "level": self.kind.level,
            "title": self.title,
            "effect": self.effect,
            "count": self.size,
        }
        return {
            **head,
            **self.details,
            "files": [place.to_json(self.details.get("replacement")) for place in self.files],
        }


def _counted(number: int, noun: str) -> str:
    return count(number, noun, noun + "es" if noun.endswith("s") else "")
