"""The schema: how many links a page of each kind needs."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect
from wikiprobe.parse.frontmatter.recovery import InvalidYaml
from wikiprobe.parse.typed_yaml import is_number, typed_pairs
from wikiprobe.vault.files.store import Store

_FILES = (
    ".llmwiki/schema.json",
    ".llmwiki/schema.yaml",
    ".llmwiki/schema.yml",
    "wiki/.schema.yaml",
    "wiki/.schema.yml",
)
_USUAL_MINIMUMS = {"concept": 0, "entity": 1, "comparison": 2, "overview": 3}


class Schema(NamedTuple):
    minimums: dict[str, float]
    default_kind: str

    def kind(self, declared: str) -> str:
        return declared if declared in self.minimums else self.default_kind


def schema_file(store: Store) -> str:
    return next((path for path in _FILES if os.path.lexists(os.path.join(store.root, path))), _FILES[0])


def read_schema(store: Store) -> Schema:
    """The usual minimums are in force without a file too."""
    path = schema_file(store)
    data = store.writer_json(path) if path.endswith(".json") else _yaml(store.writer_text(path) or "")
    return parse_schema({} if data is None else data)


def parse_schema(data: Any) -> Schema:
    """As in llmwiki, an unknown kind and a minimum that is no number are passed over."""
    kinds = expect(expect(data, dict, "the file").get("kinds") or {}, dict, "`kinds`")
    minimums: dict[str, float] = {}
    for kind, usual in _USUAL_MINIMUMS.items():
        stated = expect(kinds.get(kind) or {}, dict, f"`kinds.{kind}`").get("minWikilinks", usual)
        minimums[kind] = stated if is_number(stated) else usual
    default = str(data.get("defaultKind"))
    return Schema(minimums, default if default in minimums else "concept")


def _yaml(text: str) -> dict[str, Any]:
    try:
        return dict(typed_pairs(text))
    except InvalidYaml as error:
        raise Unreadable(f"not YAML: {error}") from None
