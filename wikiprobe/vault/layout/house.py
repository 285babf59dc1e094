"""The [[house]] tables of wikiprobe.toml, in which an owner says what every page must have."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from wikiprobe.text.names import nfc
from wikiprobe.text.words import is_in_words


def _is_lower_case(stem: str, between: str) -> bool:
    """Letters of any script count, and a dot may stand in a version number."""
    parts = re.split(f"[{between}.]", stem)
    return stem == stem.lower() and all(part and all(map(is_in_words, part)) for part in parts)


FILE_NAMES: dict[str, Callable[[str], bool]] = {
    "kebab-case": lambda stem: _is_lower_case(stem, "-"),
    "snake_case": lambda stem: _is_lower_case(stem, "_"),
    "PascalCase": lambda stem: not stem[:1].islower() and all(map(is_in_words, stem)),
}


class House(NamedTuple):
    files: str = ""
    require: Sequence[str] = ()
    allow: Mapping[str, Sequence[str]] = {}
    sections: Sequence[str] = ()
    file_name: str = ""
    min_words: int = 0
    min_links: int = 0
    max_age_days: int | None = None


HOUSE_KEYS = {name.replace("_", "-"): name for name in House._fields}


def house_value(key: str, value: Any) -> Any:
    """Check the value of one key. Raises ValueError with what was expected."""
    if key in ("require", "sections"):
        return _texts(value)
    if key == "allow":
        if not isinstance(value, dict):
            raise ValueError('expected fields with their values, as in { type = ["concept"] }')
        return {nfc(name): _texts(values) for name, values in value.items()}
    if key == "file-name":
        if not isinstance(value, str) or value not in FILE_NAMES:
            raise ValueError(f"expected one of {', '.join(FILE_NAMES)}, in quotes")
    elif key == "files":
        if not isinstance(value, str) or not value.strip():
            raise ValueError("expected a path or a glob in quotes")
        return value.strip()
    elif isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise ValueError("expected a whole number, without quotes")
    return value


def _texts(value: Any) -> list[str]:
    """The values of a page's fields are all read as text, so a number or `true` here stands for its spelling."""
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, (str, int, float)) and str(item).strip() for item in items):
        raise ValueError("expected a list of texts in quotes")
    return [nfc(item.strip()) if isinstance(item, str) else str(item).lower() for item in items]
