"""The plain subset of YAML that nearly all pages keep to. A property test holds it equal to the library."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from wikiprobe.parse.frontmatter.recovery import merge_field

_ODD = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_QUOTED = rf"""(?:"[^"\\{_ODD}]*"|'[^'{_ODD}]*')"""
_FIRST = rf"""[^-?:,\[\]{{}}#&*!|>'"%@` {_ODD}]"""
_WORDS = rf"{_FIRST}[^:#{_ODD}]*(?::+[^ :#{_ODD}][^:#{_ODD}]*)*(?<! )"
_NOT_IN_FLOW = rf":#,\[\]{{}}?{_ODD}"
_FLOW_WORDS = rf"{_FIRST}[^{_NOT_IN_FLOW}]*(?::+[^ {_NOT_IN_FLOW}][^{_NOT_IN_FLOW}]*)*(?<! )"
_SCALAR = f"(?:{_QUOTED}|{_WORDS})"
_FLOW_ITEM = f"(?:{_QUOTED}|{_FLOW_WORDS})"
_KEY = "[A-Za-z_][A-Za-z0-9_-]{0,99}"
_INDENTED_ITEMS = rf"""(?:(?:  - "[^"\\{_ODD}]*"\n)+|  - {_SCALAR}\n)+"""  # The usual item has a loop of its own.
_VALUE = rf" {_SCALAR}\n| \[(?:{_FLOW_ITEM}(?:, ?{_FLOW_ITEM})*)?\]\n|\n(?:{_INDENTED_ITEMS}|(?:- {_SCALAR}\n)*)"
# It matches as far as it can and cannot fail, so it never backtracks into a list.
ENTRIES = re.compile(rf"\n*(?:{_KEY}:(?:{_VALUE})\n*)*")

_KEYS = re.compile(rf"\n({_KEY}):")
_END_OF_LIST = re.compile(r"\n(?!  - |- )")
_FLOW_ITEMS = re.compile(r""""[^"]*"|'[^']*'|[^, ][^,]*""")


class PlainFields(Mapping[str, Any]):
    """Parses a field when it is asked for: most of a block is dates and tags that no probe reads."""

    __slots__ = ("_head", "_keys")

    def __init__(self, head: str) -> None:
        """`head` is a match of ENTRIES between its two delimiter lines."""
        self._head = head
        self._keys = _KEYS.findall(head)

    def get(self, key: str, default: Any = None) -> Any:
        repeats = self._keys.count(key)
        if not repeats:
            return default
        opening = f"\n{key}:"
        if repeats == 1:
            return self._value_at(self._head.index(opening) + len(opening))[0]
        fields: dict[str, Any] = {}
        end = 0
        for _ in range(repeats):
            value, end = self._value_at(self._head.index(opening, end) + len(opening))
            merge_field(fields, key, value)
        return fields[key]

    def _value_at(self, start: int) -> tuple[str | list[str], int]:
        head = self._head
        if head[start] == " ":
            end = head.index("\n", start)
            if head[start + 1] != "[":
                return head[start + 2 : end - 1] if head[start + 1] in "\"'" else head[start + 1 : end], end
            items = _FLOW_ITEMS.findall(head, start + 2, end - 1)
        else:
            stop = _END_OF_LIST.search(head, start)
            end = stop.start() if stop else start
            if end == start:
                return "", end
            lines, dash = head[start:end], "\n  - " if head[start + 1] == " " else "\n- "
            quoted = lines[len(dash) + 1 : -1].split(f'"{dash}"')
            if len(quoted) == lines.count("\n") and lines[len(dash)] == '"' and lines.count('"') == 2 * len(quoted):
                return quoted, end
            items = lines.split(dash)[1:]
        return [item[1:-1] if item[0] in "\"'" else item for item in items], end

    def __getitem__(self, key: str) -> Any:
        value = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._keys))

    def __len__(self) -> int:
        return len(set(self._keys))
