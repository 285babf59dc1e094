"""Split a file into frontmatter and body, and read the fields. All values are text."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from wikiprobe.vault import frontmatter_recovery as recovery

Fields = dict[str, Any]  # values are text, or lists and mappings of such values
MAX_BLOCK_BYTES = 2 * 1024 * 1024

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---+|\.\.\.)[ \t]*(?:\n|\Z)")

# The plain subset of YAML that nearly all pages keep to. A property test holds it equal to the library.
_ODD = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_QUOTED = rf'"[^"\\{_ODD}]*"'
_FIRST = rf"""[^-?:,\[\]{{}}#&*!|>'"%@` {_ODD}]"""
_WORDS = rf"{_FIRST}[^:#{_ODD}]*(?::[^ :#{_ODD}][^:#{_ODD}]*)*(?<! )"
_FLOW_WORDS = rf"""{_FIRST}[^:#,\[\]{{}}?"{_ODD}]*(?<! )"""
_SCALAR = f"(?:{_QUOTED}|{_WORDS})"
_FLOW_ITEM = f"(?:{_QUOTED}|{_FLOW_WORDS})"
_ENTRY = re.compile(
    rf"([A-Za-z_][A-Za-z0-9_-]{{0,99}}):"
    rf"(?: ({_SCALAR})\n| (\[(?:{_FLOW_ITEM}(?:, ?{_FLOW_ITEM})*)?\])\n"
    rf"|\n((?:  - {_SCALAR}\n)+|(?:- {_SCALAR}\n)*))\n*|[\s\S]+"
)
_BLOCK_ITEM = re.compile(r"- (.*)")
_FLOW_ITEMS = re.compile(r'"[^"]*"|[^", ][^,]*')


class Frontmatter(NamedTuple):
    fields: Fields
    end: int  # where the body starts
    problem: str | None = None  # why the block is not valid YAML


def read_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter({}, 0)
    start = opening.end()
    closing = _CLOSING.search(text, start - 1)
    if not closing:
        return _recover_unclosed(text, start, len(text)) or Frontmatter({}, 0)
    block = text[start : closing.start() + 1]
    if len(block) > MAX_BLOCK_BYTES // 4 and len(block.encode("utf-8")) > MAX_BLOCK_BYTES:
        return Frontmatter({}, closing.end(), "over 2 MiB")
    fields = parse_plain(block)
    if fields is not None:
        return Frontmatter(fields, closing.end())

    from wikiprobe.vault.yaml_text import InvalidYaml, parse_mapping  # slow to import, and seldom needed

    try:
        return Frontmatter(parse_mapping(block), closing.end())
    except InvalidYaml as error:
        if recovery.runs_into_body(block):
            return _recover_unclosed(text, start, closing.start() + 1) or Frontmatter({}, 0)
        fields = recovery.recover_fields(block)
        return Frontmatter(fields, closing.end() if fields else 0, str(error))


def _recover_unclosed(text: str, start: int, limit: int) -> Frontmatter | None:
    end = recovery.end_of_fields(text, start, min(limit, start + MAX_BLOCK_BYTES))
    fields = recovery.recover_fields(text[start:end])
    return Frontmatter(fields, end, "the closing --- is missing") if fields else None


def parse_plain(block: str) -> Fields | None:
    """The fields of a block in the plain subset; None for any other block."""
    fields: Fields = {}
    for key, scalar, flow, items in _ENTRY.findall(block.lstrip("\n")):
        if not key or key in fields:
            return None
        if scalar:
            fields[key] = scalar[1:-1] if scalar[0] == '"' else scalar
        elif items or flow:
            found = _BLOCK_ITEM.findall(items) if items else _FLOW_ITEMS.findall(flow[1:-1])
            fields[key] = [item[1:-1] if item[0] == '"' else item for item in found]
        else:
            fields[key] = ""
    return fields


def lookup(fields: Fields, name: str) -> Any:
    """A field's value, or None. A dot in the name descends into a mapping."""
    if name in fields or "." not in name:
        return fields.get(name)
    value: Any = fields
    for part in name.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def texts(value: Any) -> list[str]:
    """The non-empty texts in a value. A scalar stands for a list of one."""
    if isinstance(value, str):
        value = value.strip()
        return [value] if value and value not in ("null", "~") else []
    if isinstance(value, list):
        try:
            return [text for text in map(str.strip, value) if text and text not in ("null", "~")]
        except TypeError:
            return [text for item in value for text in texts(item)]
    return texts(list(value.values())) if isinstance(value, dict) else []
