"""Split a file into frontmatter and body, and read the fields. All values are text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from wikiprobe.parse.frontmatter import recovery
from wikiprobe.parse.frontmatter.plain import ENTRIES, PlainFields
from wikiprobe.parse.frontmatter.recovery import InvalidYaml

Fields = Mapping[str, Any]  # The values are text, or lists and mappings of such values.
MAX_BLOCK_BYTES, TOO_LONG = 2 * 1024 * 1024, "over 2 MiB"
LATE_OPENING, NOT_CLOSED = "the opening --- is not the first line", "the closing --- is missing"

_OPENING = re.compile(r"---[ \t]*\n")
_AFTER_BLANK_LINES = re.compile(r"\s+---[ \t]*\n(?=[\w-]+:\s)")
_SECOND_BLOCK = re.compile(r"\s{0,99}(?:```\w{0,20}\n)?---[ \t]*\n[a-z_]{1,40}:\s")
_STRAY_BLOCK = re.compile(r"\s{0,99}(?:(?:---\n)?```\w{0,20}\n)?(?:---[ \t]*\n)?(?=[a-z_]{1,40}:\s)")
_LONGEST_STRAY_BLOCK = 20_000
_MOST_PLAIN_FIELDS = 200  # PlainFields searches the block for each field, so with more the library is quicker.
_CLOSING = re.compile(r"\n(?:---+|\.\.\.)[ \t]*(?:\n|\Z)")


class Frontmatter(NamedTuple):
    fields: Fields
    head: str  # This is all that stands before the body.
    problem: str | None = None  # It says why the block is not valid.


_NONE = Frontmatter({}, "")


def read_frontmatter(text: str) -> Frontmatter:
    if opening := _OPENING.match(text):
        return _read_block(text, opening.end())
    if (opening := _AFTER_BLANK_LINES.match(text)) and (found := _read_block(text, opening.end())).fields:
        return found._replace(problem=found.problem or LATE_OPENING)
    return _NONE


def opens_with_another_block(body: str) -> bool:
    """Models repeat the frontmatter, bare or in a code fence. As in Obsidian, that is text, and sets no field."""
    return bool(_SECOND_BLOCK.match(body))


def stray_fields(body: str) -> Fields:
    """Read a block at the top of the text: a second one, a fenced one, or one without its opening line."""
    opening = _STRAY_BLOCK.match(body)
    closing = opening and _CLOSING.search(body, opening.end(), opening.end() + _LONGEST_STRAY_BLOCK)
    if not (opening and closing) or recovery.runs_into_body(block := body[opening.end() : closing.start() + 1]):
        return {}
    return recovery.recover_fields(block)


def _read_block(text: str, start: int) -> Frontmatter:
    plain = ENTRIES.match(text, start, start + MAX_BLOCK_BYTES)
    plain_end = plain.end() if plain else start
    closing = _CLOSING.search(text, plain_end - 1)
    if not closing:
        return _recover_unclosed(text, start, len(text))
    end, head = closing.start() + 1, text[: closing.end()]
    if end - start > MAX_BLOCK_BYTES // 4 and len(text[start:end].encode("utf-8")) > MAX_BLOCK_BYTES:
        return _recover_swallowed_body(text, start, end) or Frontmatter({}, head, TOO_LONG)
    if end == plain_end and len(plain_fields := PlainFields(head)) <= _MOST_PLAIN_FIELDS:
        return Frontmatter(plain_fields, head)

    from wikiprobe.parse.frontmatter.yaml_text import parse_mapping  # It is slow to import, and seldom needed.

    try:
        return Frontmatter(parse_mapping(text[start:end]), head)
    except InvalidYaml as error:
        if found := _recover_swallowed_body(text, start, end):
            return found
        fields = recovery.recover_fields(text[start:end])
        return Frontmatter(fields, head if fields else "", str(error))


def _recover_swallowed_body(text: str, start: int, end: int) -> Frontmatter | None:
    return _recover_unclosed(text, start, end) if recovery.runs_into_body(text[start:end]) else None


def _recover_unclosed(text: str, start: int, limit: int) -> Frontmatter:
    end = recovery.end_of_fields(text, start, min(limit, start + MAX_BLOCK_BYTES))
    fields = recovery.recover_fields(text[start:end])
    return Frontmatter(fields, text[:end], NOT_CLOSED) if fields else _NONE


def lookup(fields: Fields, name: str) -> Any:
    """Give a field's value, or None. A dot in the name descends into a mapping."""
    value = fields.get(name)
    if value is not None or "." not in name:
        return value
    value = fields
    for part in name.split("."):
        value = value.get(part) if isinstance(value, Mapping) else None
    return value


def texts(value: Any) -> list[str]:
    """List the non-empty texts in a value. A scalar stands for a list of one."""
    items = value if isinstance(value, list) else list(value.values()) if isinstance(value, dict) else [value]
    found = []
    for item in items:
        if not isinstance(item, str):
            found += texts(item) if item else []
        elif (text := item.strip()) not in ("", "null", "~"):
            found.append(text)
    return found
