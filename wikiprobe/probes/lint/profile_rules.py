"""Rules about the typed pages of an llmwiki profile."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from wikiprobe.parse.document import Document
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import ERROR, LLMWIKI, WARNING, Hit, Scope, page_rule
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.compilers.llmwiki.profile import PROFILE_FILE


def _without_profile(context: LintContext) -> str | None:
    if PROFILE_FILE in context.vault.compiler.corrupt:
        return f"{PROFILE_FILE} cannot be read"
    return LLMWIKI.why_not(context) or (None if context.vault.compiler.page_types else f"no {PROFILE_FILE}")


_PROFILE = Scope("llmwiki with a profile", _without_profile)


def _typed_pages(context: LintContext) -> list[Document]:
    return context.typed_pages


def _loaded_pages(context: LintContext) -> list[Document]:
    return [typed.page for typed in context.typed_at.values() if typed.is_loaded]


def _example(path: str, text: str, **rules: Any) -> dict[str, str]:
    profile = {"schemaVersion": 1, "profileId": "teas", "entities": {"teas": {"directory": "wiki/teas", **rules}}}
    return {PROFILE_FILE: json.dumps(profile), path: text}


def _shown(value: Any) -> str:
    return shorten(json.dumps(value, ensure_ascii=False, default=str), 60)


@page_rule(
    "profile/field-violation",
    WARNING,
    label="field[s] that break[s|] the profile",
    cost=1,
    scope=_PROFILE,
    on=_loaded_pages,
    example=_example("wiki/teas/sencha.md", "---\nheat: 120\n---", fields={"heat": {"type": "integer", "max": 100}}),
)
def field_violation(page: Document, context: LintContext) -> Iterator[Hit]:
    """A typed page lacks a required field, or has one of the wrong type, value or range."""
    _, page_type, values = context.typed_at[page.path]
    for name in page_type.required:
        if name not in values:
            yield Hit(page.path, 1, f"lacks `{name}`, which pages of type {page_type.name} need", name)
    for name, field in page_type.fields.items():
        if name in values and (fault := field.fault(values[name])):
            message = f"`{name}` is {_shown(values[name])}, which is {fault}"
            yield Hit(page.path, page.line_of_field(name), message, name)


@page_rule(
    "profile/non-slug-safe-filename",
    ERROR,
    label="file name[s] that the profile forbids",
    cost=1,
    scope=_PROFILE,
    on=_typed_pages,
    example=_example("wiki/teas/Earl Grey.md", "Black."),
)
def non_slug_safe_filename(page: Document, context: LintContext) -> Iterator[Hit]:
    """A typed page's name is not made of `a-z`, `0-9` and `-`.

    llmwiki does not load such a page, so its fields are not checked.
    """
    typed = context.typed_at[page.path]
    if not typed.has_safe_name:
        yield Hit(page.path, 1, "llmwiki does not load it; name it with a-z, 0-9 and - only")


@page_rule(
    "profile/slug-mismatch",
    ERROR,
    label="slug[s] unlike [its file name|their file names]",
    cost=1,
    scope=_PROFILE,
    on=_typed_pages,
    example=_example("wiki/teas/sencha.md", "---\nslug: matcha\n---"),
)
def slug_mismatch(page: Document, context: LintContext) -> Iterator[Hit]:
    """A typed page's `slug` is not its file's name.

    llmwiki does not load such a page, so its fields are not checked.
    """
    typed = context.typed_at[page.path]
    if typed.has_safe_name and not typed.has_own_slug:
        message = f"`slug` is {_shown(typed.fields['slug'])}; make it {page.stem}, or rename the file"
        yield Hit(page.path, page.line_of_field("slug"), message)


@page_rule(
    "invalid-lifecycle-state",
    WARNING,
    label="state[s] that the profile lacks",
    cost=1,
    scope=_PROFILE,
    on=_loaded_pages,
    example=_example(
        "wiki/teas/sencha.md",
        "---\nstage: spilt\n---",
        lifecycle={"field": "stage", "initial": "new", "terminal": ["drunk"], "transitions": {"new": ["drunk"]}},
    ),
)
def invalid_lifecycle_state(page: Document, context: LintContext) -> Iterator[Hit]:
    """A typed page is in a state that its type's lifecycle does not declare."""
    _, page_type, values = context.typed_at[page.path]
    name = page_type.lifecycle_field
    if name and name in values and values[name] not in page_type.states:
        message = f"`{name}` is {_shown(values[name])}, which is not one of {', '.join(page_type.states)}"
        yield Hit(page.path, page.line_of_field(name), message)
