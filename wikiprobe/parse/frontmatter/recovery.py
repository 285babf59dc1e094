"""Read fields line by line from a block that is not valid YAML."""

from __future__ import annotations

import re
from typing import Any

_KEY = re.compile(r"( *)([^\W\d][\w.-]*):(?:[ \t]+|$|(?=[\[\"]))(.*)")
_ITEM = re.compile(r"[ \t]*-(?!--)[ \t]*(.*)")
_WIKILINK = re.compile(r"\[\[(?!\[)[^\[\]\n]+\]\]")
_LINK_AND_WORDS = re.compile(_WIKILINK.pattern + r" *[^\s,;#\[\]]")
_FLOW_ITEM = re.compile(r"""\s*(?:"([^"]*)"\s*(?:,|$)|'([^']*)'\s*(?:,|$)|([^,]*)(?:,|$))""")
_FIELD_LINE = re.compile(r"(?:[^\W\d][\w.-]*:(?:[ \t].*)?|[ \t]+\S.*|- .*)(?:\n|\Z)|[ \t]*\n")
_BLOCK_SCALAR = re.compile(r"[>|][-+]?")
_HEADING = re.compile(r"^#{1,6} ", re.M)


class InvalidYaml(Exception):
    """The message is the cause."""

    def __init__(self, cause: str, line: int = -1) -> None:
        super().__init__(cause)
        self.line = line  # The parser gave up on this line of the block, counted from 0.


def end_of_fields(text: str, start: int, limit: int) -> int:
    """Find where the lines stop looking like fields."""
    position = start
    while line := _FIELD_LINE.match(text, position, limit):
        position = line.end()
    return position


def runs_into_body(block: str) -> bool:
    """True if the block's own closing line is missing, so that it swallowed a heading and the text under it."""
    heading = _HEADING.search(block)
    if not heading:
        return False
    # A YAML comment looks like a heading too, but a field follows it.
    below = (line for line in block[heading.start() :].split("\n") if line.strip() and not line.startswith("#"))
    following = next(below, None)
    return following is not None and not _KEY.match(following) and not following.startswith(" ")


def recover_fields(block: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    holder, key, parent = fields, "", ""
    for line in _logical_lines(block):
        if field := _KEY.match(line):
            indent, name, value = field.groups()
            if not indent:
                holder, parent = fields, "" if value.strip() else name
            elif parent and (fields[parent] == "" or isinstance(fields[parent], dict)):
                holder = fields[parent] = fields[parent] or {}
            elif parent or key:
                continue
            key = name
            merge_field(holder, key, _value(value.strip()))
        elif key and (item := _ITEM.match(line)) and item[1].strip():
            merge_field(holder, key, [_scalar(item[1].strip())])
    return fields


def _logical_lines(block: str) -> list[str]:
    """Join the lines of a folded text, and those of an inline list that is wrapped."""
    lines: list[list[str]] = []
    continued = False
    for line in block.split("\n"):
        if continued and line[:1] in (" ", "\t", "]", ""):
            lines[-1].append(line.strip())
            continue
        field = _KEY.match(line)
        value = field[3].strip() if field and not field[1] else ""
        folded = bool(_BLOCK_SCALAR.fullmatch(value))
        continued = folded or (value.startswith("[") and not value.endswith("]"))
        lines.append([line.rstrip().removesuffix(value) if folded else line])
    return [" ".join(parts) for parts in lines]


def merge_field(fields: dict[str, Any], key: str, value: Any) -> None:
    """Repeated keys: lists are joined, an empty value changes nothing, and of two scalars the later stands."""
    earlier = fields.get(key, "")
    if earlier == "":
        fields[key] = list(value) if isinstance(value, list) else value
    elif isinstance(earlier, list) or isinstance(value, list) or (key in ("sources", "aliases", "tags") and value):
        if not isinstance(earlier, list):
            fields[key] = earlier = [earlier]
        earlier.extend(value if isinstance(value, list) else [value] if value else [])
    elif value != "":
        fields[key] = value


def _value(text: str) -> Any:
    if not text.startswith("["):
        return _scalar(text)
    if _WIKILINK.fullmatch(text) or _LINK_AND_WORDS.match(text):
        return text
    links = _WIKILINK.findall(text)
    rest = _WIKILINK.sub("\0", text).strip("[] ")
    items, remaining = [], iter(links)
    for match in _FLOW_ITEM.finditer(rest):
        item = match[1] or match[2] or (match[3] or "").partition(" #")[0].strip("\"'[] ")
        if "\0" in item:
            items += [next(remaining, "") for _ in range(item.count("\0"))]
        elif item:
            items.append(item)
    return items


def _scalar(text: str) -> str:
    if text[:1] in ('"', "'"):
        closed = len(text) > 1 and text.endswith(text[0])
        text = text[1:-1] if closed else text if text.count(text[0]) % 2 == 0 else text[1:]
        return text.replace('\\"', '"')
    return text if "[[" in text else text.partition(" #")[0].strip()
