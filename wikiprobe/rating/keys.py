"""A sheet's key: which arm each numbered item came from."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, parse_json

GRAPH, COOCCURRENCE, EMBEDDING, REWIRED = ARMS = ("A graph", "B co-occurrence", "C embedding", "0 rewired")
_KEY_SUFFIX = "-key.json"


class Sides(NamedTuple):
    left: str  # an arm
    right: str


Arms = TypeVar("Arms", str, Sides)


@dataclass(frozen=True)
class Key(Generic[Arms]):
    arms: dict[int, Arms]  # by the item's number
    pairs: dict[int, tuple[str, str]]  # a duel key also records what was shown, left and right

    @property
    def identity(self) -> str:
        return sheet_id(self.arms)


def in_usual_order(arms: Iterable[str]) -> list[str]:
    return sorted(set(arms), key=lambda arm: (ARMS.index(arm) if arm in ARMS else len(ARMS), arm))


def key_path(sheet: str) -> str:
    return os.path.splitext(sheet)[0] + _KEY_SUFFIX


def sheet_path(key: str) -> str:
    """Guess the sheet's name from its key's, for use in a hint."""
    return key.removesuffix(_KEY_SUFFIX) + ".md" if key.endswith(_KEY_SUFFIX) else "blind-pairs.md"


def key_text(entries: Sequence[Mapping[str, object]]) -> str:
    return "[\n" + ",\n".join(" " + json.dumps(entry, ensure_ascii=False) for entry in entries) + "\n]\n"


def sheet_id(key: Mapping[int, str] | Mapping[int, Sides]) -> str:
    """A sheet shows this id, so that another round's key is noticed although its numbers would fit."""
    return hashlib.sha256(json.dumps(sorted(key.items())).encode()).hexdigest()[:8]


def read_blind_key(text: str, source: str) -> Key[str]:
    """`source` names the file in messages."""
    return Key({number: entry["arm"] for number, entry in _entries(text, source, ["arm"]).items()}, {})


def read_duel_key(text: str, source: str) -> Key[Sides]:
    entries = _entries(text, source, ["L", "R"])
    key = {number: Sides(entry["L"], entry["R"]) for number, entry in entries.items()}
    first = next(iter(key.values()))
    for number, sides in key.items():
        if sides.left == sides.right or set(sides) != set(first):
            raise CannotMeasure(
                f"{source}: duel {number} sets {sides.left} against {sides.right}; a round is between two arms"
            )
    shown = {number: (str(entry.get("left_pair")), str(entry.get("right_pair"))) for number, entry in entries.items()}
    return Key(key, shown)


def _entries(text: str, source: str, arm_fields: list[str]) -> dict[int, dict[str, Any]]:
    mend = "name the …-key.json that was written beside the sheet"
    try:
        data = parse_json(text)
    except NotJson as error:
        if error.line:
            raise CannotMeasure(f"{source}, line {error.line}: not JSON ({error.cause}); {mend}") from None
        data = None
    if not (data and isinstance(data, list) and all(isinstance(entry, dict) for entry in data)):
        raise CannotMeasure(f"{source} holds no list of numbered items; {mend}")
    if arm_fields[0] not in data[0] and ("arm" in data[0] or "L" in data[0]):
        kind, command = ("a blind list", "score-blind") if "arm" in data[0] else ("a duel sheet", "score-duels")
        raise CannotMeasure(f"{source} is the key of {kind}, which {command} scores")
    entries: dict[int, dict[str, Any]] = {}
    for place, entry in enumerate(data, 1):
        number = _whole_number(entry.get("nr"))
        if number is None or not all(isinstance(entry.get(field), str) and entry[field] for field in arm_fields):
            raise CannotMeasure(f"{source}: entry {place} lacks a valid {' or '.join(['nr', *arm_fields])}; {mend}")
        if number in entries:
            raise CannotMeasure(f"{source} holds number {number} twice; each round is scored with its own key")
        entries[number] = {**entry, **{field: " ".join(entry[field].split()) for field in arm_fields}}
    return dict(sorted(entries.items()))


def _whole_number(value: object) -> int | None:
    digits = str(value).removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
