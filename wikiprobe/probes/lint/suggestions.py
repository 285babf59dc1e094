"""The house rules that a wiki already keeps on nearly all of its pages."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wikiprobe.parse.document import Document
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.house_rules import breaches
from wikiprobe.text.paths import folder_of, index_by, prefix
from wikiprobe.text.phrases import count
from wikiprobe.vault.layout.house import FILE_NAMES, HOUSE_KEYS, House

_NEARLY_ALL = 0.9
_FEWEST_PAGES = 3
_FIELDS_WITH_CHOICES = ("type", "status")
_MOST_CHOICES = 8


class Suggestion(NamedTuple):
    files: str
    pages: int
    rules: dict[str, Any]  # They go by the keys of a [[house]] table.
    exceptions: dict[str, int]  # So many pages break each of the rules.

    def lines(self) -> Iterator[str]:
        yield f"[[house]]  # {count(self.pages, 'page')}"
        if self.files:
            yield f"files = {_toml(self.files)}"
        for key, value in self.rules.items():
            yield f"{key} = {_toml(value)}  # {count(self.exceptions[key], 'exception')}"


class Suggestions(NamedTuple):
    tables: list[Suggestion]

    def to_json(self) -> dict[str, Any]:
        return {"suggested_rules": [table._asdict() for table in self.tables]}


def suggest_rules(context: LintContext) -> Suggestions:
    """The first table is about all pages. Each folder's table adds what only its own pages keep."""
    wiki = prefix(context.vault.layout.wiki)
    tops = {folder_of(page.path.removeprefix(wiki)).partition("/")[0] for page in context.documents} - {""}
    of_all: dict[str, Any] = {}
    all_pages, tables = context.files_of(House()), []
    for files in ["", *(re.sub(r"[\[*?]", r"[\g<0>]", wiki + top) + "/*" for top in sorted(tops))]:
        paths = context.files_of(House(files))
        pages = [page for page in context.documents if page.path in paths]
        rules = _kept_by(pages, of_all if paths <= all_pages else {}) if len(pages) >= _FEWEST_PAGES else {}
        of_all = of_all if files else rules
        if rules:
            houses = {key: House(**{HOUSE_KEYS[key]: value}) for key, value in rules.items()}
            exceptions = {
                key: sum(any(breaches(page, house, context)) for page in pages) for key, house in houses.items()
            }
            tables.append(Suggestion(files, len(pages), rules, exceptions))
    return Suggestions(tables)


def _kept_by(pages: Sequence[Document], known: dict[str, Any]) -> dict[str, Any]:
    enough = _NEARLY_ALL * len(pages)

    def usual(names: Counter[str], key: str) -> list[str]:
        return [name for name, times in names.items() if times >= enough and name not in known.get(key, ())]

    fields = Counter(name for page in pages for name in page.fields if page.field(name))
    titles = Counter(
        title for page in pages for title in dict.fromkeys(one.title for one in page.headings if one.level > 1)
    )
    allow = {}
    for name in _FIELDS_WITH_CHOICES:
        values = Counter(page.text_field(name) for page in pages)
        # A value that only one page has may be a slip, unless it is the only one in that page's folder.
        in_folders = index_by((folder_of(page.path), page.text_field(name)) for page in pages).values()
        sole = {held[0] for held in in_folders if len(set(held)) == 1}
        choices = [one for one, times in values.most_common(_MOST_CHOICES) if one and (times > 1 or one in sole)]
        is_new = set(choices) != set(known.get("allow", {}).get(name, ()))
        if is_new and sum(values[value] for value in choices) >= enough:
            allow[name] = choices
    styles = (style for style, fits in FILE_NAMES.items() if sum(fits(page.stem) for page in pages) >= enough)
    rules = {
        "require": usual(fields, "require"),
        "allow": allow,
        "sections": usual(titles, "sections"),
        "file-name": "" if "file-name" in known else next(styles, ""),
    }
    return {key: value for key, value in rules.items() if value}


def _toml(value: Any) -> str:
    """JSON's texts and lists are TOML too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(values)}" for name, values in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
