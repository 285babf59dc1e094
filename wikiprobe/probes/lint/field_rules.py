"""Rules about fields that are unlike the wiki's habits, or cannot be right."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, timedelta

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import stray_fields
from wikiprobe.probes.lint.context import LintContext, is_front_page
from wikiprobe.probes.lint.damage_rules import wrapping_fence
from wikiprobe.probes.lint.dates import CREATED, UPDATED, date_in
from wikiprobe.probes.lint.rule import MINOR, WARNING, Hit, page_rule, vault_rule
from wikiprobe.text.paths import Index, folder_of, index_by
from wikiprobe.text.phrases import count, some

_NEARLY_ALL, _ALL_BUT_A_SLIP = 0.9, 0.97
_FEWEST_NEIGHBOURS, _ENOUGH_FOR_A_HABIT = 5, 9
_FAR_COMMONER = 3
_PLURAL = re.compile(r"(?<=...)(?:ies|y|(?<!s)e?s|(?<=ss)es|e)\Z")
_VOWEL = re.compile("[aeiouy]")
_TIME_ZONES = timedelta(days=1)
_LONG_BEFORE = timedelta(days=180)


@page_rule(
    "missing-field",
    WARNING,
    label="missing field[s] that nearly all other pages have",
    cost=0,
    level=LEAD,
    example={
        "wiki/concepts/tea.md": "---\ntype: pot\n---\nFor tea.",
        **{
            f"wiki/concepts/{name}.md": "---\ntype: pot\nsize: 1\n---\nFor tea."
            for name in ("pot", "cup", "urn", "jug", "mug")
        },
    },
)
def missing_field(page: Document, context: LintContext) -> Iterator[Hit]:
    """A page lacks a field that nine in ten of the others of its folder and type have.

    Many such fields are optional, so the lead is minor unless there are nine others and hardly one of them lacks it.
    """
    neighbours, fields = context.fields_of_neighbours(page)
    if neighbours < _FEWEST_NEIGHBOURS:
        return
    usual = max(_NEARLY_ALL * neighbours, 1)
    missing = sorted(name for name, pages in fields.items() if pages >= usual and name not in page.fields)
    if not missing or page.frontmatter_problem or page.is_stub or page.is_blank or stray_fields(page.body):
        return
    if is_front_page(page.path) or page.path in context.pages_about_the_wiki or wrapping_fence(page) is not None:
        return
    names = some([f"`{name}`" for name in missing], 5)
    for name in missing:
        message = f"lacks `{name}`, which {fields[name]:,} of the {neighbours:,} pages beside it have; add it"
        cause = f"lacks {names}, unlike nearly all pages beside it; add what is missing"
        is_a_habit = fields[name] >= max(_ALL_BUT_A_SLIP * neighbours, _ENOUGH_FOR_A_HABIT)
        yield Hit(page.path, 1, message, name, cause=cause, standing=None if is_a_habit else MINOR)


@vault_rule(
    "odd-spelling",
    WARNING,
    label="tag[s], type[s] or folder[s] spelled unlike the usual one",
    cost=0,
    level=LEAD,
    example={
        "wiki/concepts/tea.md": "---\ntags: [drinks]\n---\nA leaf.",
        **{f"wiki/concepts/{name}.md": "---\ntags: [drink]\n---\nHot." for name in ("coffee", "cocoa", "mate")},
    },
)
def odd_spelling(context: LintContext) -> Iterator[Hit]:
    """A tag, a type or a folder differs only by case or a plural from one that is three times as common.

    Each spelling is one finding. Obsidian ignores a tag's case, so that alone is minor.
    """
    pages = {page.path: page for page in context.documents}
    uses = {
        "tag": index_by((tag, path) for path, page in pages.items() for tag in page.tags),
        "type": index_by((page.text_field("type"), path) for path, page in pages.items()),
        "folder": index_by((folder_of(path), path) for path in pages),
    }
    for what, users in uses.items():
        for odd, usual in _odd_spellings(users):
            first, *others = users[odd]
            slash = "/" * (what == "folder")
            message = (
                f"the {what} {odd}{slash} has {count(len(users[odd]), 'page')}, "
                f"and {usual}{slash} has {len(users[usual]):,}; use one spelling"
            )
            line = 1 if slash else pages[first].line_of_field("tags" if what == "tag" else what)
            standing = MINOR if what == "tag" and odd.casefold() == usual.casefold() else None
            yield Hit(first, line, message, odd, list(map(Location, others)), standing=standing)


def _odd_spellings(users: Index) -> Iterator[tuple[str, str]]:
    for spellings in index_by((_singular(name.casefold()), name) for name in users).values():
        usual = max(spellings, key=lambda name: len(users[name]))
        yield from ((name, usual) for name in spellings if _FAR_COMMONER * len(users[name]) <= len(users[usual]))


def _singular(name: str) -> str:
    """A word has a vowel before its ending, which keeps `http` and `https` apart."""
    stem = _PLURAL.sub("", name)
    return stem if _VOWEL.search(stem) else name


@page_rule(
    "impossible-date",
    WARNING,
    label="page[s] with a date that cannot be right",
    cost=0,
    level=LEAD,
    example={"wiki/concepts/tea.md": "---\ncreated: 2024-05-01\nupdated: 2023-05-01\n---\nA leaf."},
)
def impossible_date(page: Document, context: LintContext) -> Iterator[Hit]:
    """`created` or `updated` is no day of the calendar, or lies in the future. Or the page was updated before it was
    created, or half a year before the date of every one of its notes.
    """
    created, updated = date_in(page, CREATED), date_in(page, UPDATED)
    for dated in filter(None, (updated, created)):
        if dated.day is None:
            why = "is no day of the calendar"
        elif dated.day - context.today > _TIME_ZONES:
            why = "lies in the future"
        elif dated is updated and created and created.day and created.day - dated.day > _TIME_ZONES:
            why = f"is before `{created.field}`"
        elif dated is (updated or created) and _is_long_before_its_notes(page, dated.day, context):
            why = "is long before every one of the page's notes"
        else:
            continue
        message = f"`{dated.field}` is {dated.written}, which {why}; correct it"
        cause = f"`{dated.field}` {why}; correct it"
        yield Hit(page.path, page.line_of_field(dated.field), message, dated.field, cause=cause)
        return


def _is_long_before_its_notes(page: Document, day: date, context: LintContext) -> bool:
    notes = context.vault.origins.notes_behind(page.path)
    return bool(notes) and all(
        (written := context.date_of_note(note)) and written - day > _LONG_BEFORE for note in notes
    )
