"""`profile.json`: types of pages, each with its folder and the fields that its pages must have."""

from __future__ import annotations

import posixpath
import re
from datetime import date
from difflib import get_close_matches
from typing import Any, Callable, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.inputs.json_values import expect, expect_texts
from wikiprobe.parse.document import Document
from wikiprobe.parse.typed_yaml import is_number
from wikiprobe.text.names import nfc
from wikiprobe.vault.files.store import Store

PROFILE_FILE = ".llmwiki/profile.json"
SLUG = re.compile(r"[a-z0-9][a-z0-9-]*")
_RESERVED_FOLDERS = ("wiki/concepts", "wiki/queries", "wiki/graph")
# llmwiki takes whatever JavaScript can read as a date, which is nearly any text with a year in it.
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_FITS: dict[str, Callable[[Any], bool]] = {
    "string": lambda value: isinstance(value, str),
    "slug": lambda value: isinstance(value, str) and bool(SLUG.fullmatch(value)),
    "integer": lambda value: is_number(value) and value == int(value),
    "number": is_number,
    "boolean": lambda value: isinstance(value, bool),
    "date": lambda value: isinstance(value, date) or (isinstance(value, str) and bool(_YEAR.search(value))),
    "enum": lambda value: True,
    "string[]": _is_texts,
    "artifactRef": lambda value: isinstance(value, str),
    "artifactRef[]": _is_texts,
}


class Field(NamedTuple):
    type: str
    choices: list[str]
    low: float | None
    high: float | None

    def fault(self, value: Any) -> str | None:
        """What is wrong with a value, to follow "is"."""
        if not _FITS[self.type](value):
            return f"not of type {self.type}"
        if self.type == "enum" and value not in self.choices:
            return f"not one of {', '.join(self.choices) or 'an empty list'}"
        if is_number(value) and self.low is not None and value < self.low:
            return f"below the minimum of {self.low}"
        if is_number(value) and self.high is not None and value > self.high:
            return f"above the maximum of {self.high}"
        return None


class PageType(NamedTuple):
    name: str
    folder: str  # It counts from the project's root.
    required: list[str]
    fields: dict[str, Field]
    lifecycle_field: str | None
    states: list[str]


class TypedPage(NamedTuple):
    page: Document
    type: PageType
    fields: dict[str, Any]  # The values have YAML's types.

    @property
    def has_safe_name(self) -> bool:
        return bool(SLUG.fullmatch(self.page.stem))

    @property
    def has_own_slug(self) -> bool:
        slug = self.fields.get("slug")
        return not isinstance(slug, str) or slug == self.page.stem

    @property
    def is_loaded(self) -> bool:
        return self.has_safe_name and self.has_own_slug


def read_profile(store: Store) -> list[PageType]:
    data = store.writer_json(PROFILE_FILE)
    return [] if data is None else parse_profile(data)


def parse_profile(data: Any) -> list[PageType]:
    if expect(expect(data, dict, "the file").get("schemaVersion"), int, "`schemaVersion`") != 1:
        raise Unreadable("`schemaVersion` is not 1")
    expect(data.get("profileId"), str, "`profileId`")
    types = [_page_type(name, entry) for name, entry in expect(data.get("entities"), dict, "`entities`").items()]
    if len({page_type.folder for page_type in types}) < len(types):
        raise Unreadable("two entity types have the same `directory`")
    return types


def _page_type(name: str, entry: Any) -> PageType:
    key = f"entities.{name}"
    folder = posixpath.normpath(nfc(expect(expect(entry, dict, key).get("directory"), str, f"{key}.directory")))
    if folder in _RESERVED_FOLDERS or not folder.startswith("wiki/"):
        raise Unreadable(f"{key}.directory is reserved, or lies outside wiki/")
    _refuse_misspellings(entry, key, "requiredFields", "fields", "lifecycle")
    declared = expect(entry.get("fields", {}), dict, f"{key}.fields")
    fields = {field: _field(rules, f"{key}.fields.{field}") for field, rules in declared.items()}
    required = expect_texts(entry.get("requiredFields", []), f"{key}.requiredFields")
    required += [field for field, rules in declared.items() if rules.get("required") is True]
    return PageType(name, folder, list(dict.fromkeys(required)), fields, *_lifecycle(entry, f"{key}.lifecycle"))


def _field(rules: Any, key: str) -> Field:
    kind = expect(expect(rules, dict, key).get("type"), str, f"{key}.type")
    if kind not in _FITS:
        raise Unreadable(f"{key}.type is {kind}, which is none of {', '.join(_FITS)}")
    _refuse_misspellings(rules, key, "required", "enum", "min", "max")
    expect(rules.get("required", False), bool, f"{key}.required")
    for bound in ("min", "max"):
        if bound in rules and not is_number(rules[bound]):
            raise Unreadable(f"{key}.{bound} is not a number")
    choices = expect_texts(rules.get("enum", []), f"{key}.enum") if kind == "enum" else []
    return Field(kind, choices, rules.get("min"), rules.get("max"))


def _refuse_misspellings(entry: dict[str, Any], key: str, *meant: str) -> None:
    """A misspelt key would switch its check off. Other unknown keys may be a later llmwiki's."""
    for written in entry:
        if written not in meant and (close := get_close_matches(written.lower(), meant, 1, 0.8)):
            raise Unreadable(f"{key} has no key `{written}`; did you mean `{close[0]}`?")


def _lifecycle(entry: dict[str, Any], key: str) -> tuple[str | None, list[str]]:
    if "lifecycle" not in entry:
        return None, []
    lifecycle = expect(entry["lifecycle"], dict, key)
    states = [expect(lifecycle.get("initial"), str, f"{key}.initial")]
    for state, following in expect(lifecycle.get("transitions", {}), dict, f"{key}.transitions").items():
        states += [state, *expect_texts(following, f"{key}.transitions.{state}")]
    states += expect_texts(lifecycle.get("terminal", []), f"{key}.terminal")
    return expect(lifecycle.get("field"), str, f"{key}.field"), list(dict.fromkeys(states))
