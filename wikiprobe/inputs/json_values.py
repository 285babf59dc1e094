"""Text to JSON values, and the one account of what is wrong with them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from wikiprobe.inputs.files import Unreadable

_NOT_BLANK = re.compile(r"\S")
_OPENS_AN_OBJECT = re.compile(r'\{\s*"')
_MOST_STARTS = 100
T = TypeVar("T")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}


class NotJson(Unreadable):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"not JSON: {cause}" + (f" at line {line}" if line else ""))
        self.cause, self.line = cause, line


def parse_json(text: str | bytes, *, allow_nan: bool = True) -> Any:
    """Raises NotJson."""
    with _explained():
        return json.loads(text, parse_constant=None if allow_nan else _refuse)


def parse_json_values(text: str) -> list[Any]:
    """Read one value, or several in a row as in JSON Lines. A string may hold a line break. Raises NotJson."""
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    with _explained():
        while start := _NOT_BLANK.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    return values


def value_from(text: str, start: int) -> tuple[Any, int]:
    """Give the value that starts at this offset, and the offset of its end. Raises NotJson."""
    with _explained():
        return json.JSONDecoder(strict=False).raw_decode(text, start)


def objects_in(prose: str) -> list[Any]:
    """Find the first two different JSON objects in a text. Give none after very many false starts."""
    decoder, position = json.JSONDecoder(parse_constant=_refuse), 0
    found: list[Any] = []
    for _ in range(_MOST_STARTS):
        if len(found) > 1 or not (start := _OPENS_AN_OBJECT.search(prose, position)):
            return found
        try:
            value, position = decoder.raw_decode(prose, start.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, start.end())
        except (NotJson, RecursionError, ValueError):
            return []
        else:
            found += [] if value in found else [value]
    return []


def value_at(value: Any, *keys: str | int) -> Any:
    """What nested objects and lists hold under these keys, or None."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _refuse(constant: str) -> None:
    raise NotJson(f"it holds {constant}")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise NotJson(error.msg.lower().removesuffix(" at"), error.lineno) from None
    except (RecursionError, ValueError):
        raise NotJson("nested too deeply, or a number too long") from None


def expect(value: Any, kind: type[T], name: str) -> T:
    if kind is int and type(value) is float and value.is_integer():  # JavaScript has one kind of number
        value = int(value)
    if type(value) is not kind:
        raise Unreadable(f"{name} is {'missing' if value is None else 'not ' + _KINDS[kind]}")
    return value


def expect_texts(value: Any, name: str) -> list[str]:
    return [expect(item, str, f"an entry of {name}") for item in expect(value, list, name)]
