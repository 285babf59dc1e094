"""YAML with the types that llmwiki sees: `0.3` is a number, `"0.3"` is text, and so is `yes` (YAML 1.2)."""

from __future__ import annotations

import math
import re
from datetime import date
from typing import Any

from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter.recovery import InvalidYaml

_WORDS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_DATE = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[Tt ][0-9]{1,2}:[0-9]{2}:[0-9]{2}\S*)?")


def plain_value(text: str) -> Any:
    """Give the value that a scalar without quotes stands for."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    if day := _DATE.fullmatch(text):
        try:
            return date.fromisoformat(day[1])
        except ValueError:
            return text
    return text


def is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def typed_pairs(block: str) -> list[tuple[str, Any]]:
    """List the keys and values of a mapping, repeats included. Raises InvalidYaml."""
    import yaml  # It is slow to import, and most runs need no types.

    from wikiprobe.parse.frontmatter.yaml_text import parse_mapping

    def typed(node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return dict(pairs(node))
        if isinstance(node, yaml.SequenceNode):
            return [typed(item) for item in node.value]
        return node.value if getattr(node, "style", None) else plain_value(node.value)

    def pairs(node: yaml.Node) -> list[tuple[str, Any]]:
        if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise InvalidYaml("a key that is not text")
        return [(key.value, typed(value)) for key, value in node.value]

    if not parse_mapping(block):  # That also holds the block to the limits on depth and aliases.
        return []
    root = yaml.compose(block, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return pairs(root) if root else []


def typed_fields(document: Document) -> dict[str, Any]:
    """Read a page's frontmatter. Fields recovered from invalid YAML have lost their quotes, and count as bare."""

    block = document.head.partition("\n")[2].rstrip("\n").rpartition("\n")[0]
    try:
        fields = None if document.frontmatter_problem else dict(typed_pairs(block + "\n"))
    except InvalidYaml:
        fields = None
    if fields is None:
        return {name: plain_value(v) if isinstance(v, str) else v for name, v in document.fields.items()}
    exported = fields.get("x-llmwiki")
    return {**fields, **exported} if isinstance(exported, dict) else fields


def typed_field(document: Document, name: str) -> Any:
    """Read one field, without a second parse where its line leaves no doubt."""
    text = document.fields.get(name)
    if not isinstance(text, str):
        return text
    value = plain_value(text)
    return value if value is text or f"\n{name}: {text}\n" in document.head else typed_fields(document).get(name)
