"""Checks on the shape of parsed JSON, with messages that name the key."""

from __future__ import annotations

from typing import Any, TypeVar

from wikiprobe.inputs.files import Unreadable

T = TypeVar("T")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}


def expect(value: Any, kind: type[T], name: str) -> T:
    if kind is int and type(value) is float and value.is_integer():  # JavaScript has one kind of number
        value = int(value)
    if type(value) is not kind:
        raise Unreadable(f"{name} is {'missing' if value is None else 'not ' + _KINDS[kind]}")
    return value


def expect_texts(value: Any, name: str) -> list[str]:
    return [expect(item, str, f"an entry of {name}") for item in expect(value, list, name)]
