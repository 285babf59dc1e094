"""The rule that holds pages to the owner's [[house]] tables."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from wikiprobe.inputs.git import is_blob
from wikiprobe.parse.document import Document
from wikiprobe.parse.frontmatter import lookup
from wikiprobe.parse.markdown.sections import plain_title
from wikiprobe.parse.prose import prose
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.dates import UPDATED, date_in
from wikiprobe.probes.lint.rule import ERROR, Hit, Scope, page_rule
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.words import tokens
from wikiprobe.vault.layout.house import FILE_NAMES, House


@page_rule(
    "house-rule",
    ERROR,
    label="breach[es] of the house rules",
    cost=1,
    scope=Scope(
        "vaults with `[[house]]`", lambda context: None if context.houses else "the settings have no [[house]]"
    ),
    example={"wiki/concepts/tea.md": "A leaf.", "wikiprobe.toml": '[[house]]\nrequire = ["type"]'},
)
def house_rule(page: Document, context: LintContext) -> Iterator[Hit]:
    """A page breaks one of the [house rules](#house-rules)."""
    houses = [house for house, paths in context.houses if page.path in paths]
    yield from {hit.subject: hit for house in houses for hit in breaches(page, house, context)}.values()


def breaches(page: Document, house: House, context: LintContext) -> Iterator[Hit]:
    yield from _in_fields(page, house)
    titles = {plain_title(heading.title) for heading in page.headings} if house.sections else set()
    for section in house.sections:
        if plain_title(section) not in titles:
            yield Hit(page.path, 1, f'lacks the section "{section}"', f"section {section}")
    if house.file_name and not FILE_NAMES[house.file_name](page.stem):
        yield Hit(page.path, 1, f"its file name is not in {house.file_name}", "file-name")
    if house.min_words and (words := len(tokens(prose(page)))) < house.min_words:
        yield _too_few(page, words, house.min_words, "word", "min-words")
    if house.min_links:
        linked = {link.resolution.path for link in context.vault.links(page)} - {page.path}
        if (links := len(linked & context.vault.layout.wiki_files)) < house.min_links:
            yield _too_few(page, links, house.min_links, "link", "min-links")
    most = house.max_age_days
    if most is not None and (day := _last_updated(page, context, most)) and (context.today - day).days > most:
        cause = f"has not been updated for more than {count(most, 'day')}"
        yield Hit(page.path, 1, f"{cause}, since {day}", "max-age-days", cause=cause)


def _in_fields(page: Document, house: House) -> Iterator[Hit]:
    for name in house.require:
        if lookup(page.fields, name) is None:
            yield Hit(page.path, 1, f"lacks the field `{name}`", name)
        elif not page.field(name):
            yield Hit(page.path, page.line_of_field(name), f"the field `{name}` is empty", name)
    for name, allowed in house.allow.items():
        for value in page.tags if name == "tags" else page.field(name):
            if value not in allowed:
                message = (
                    f"`{name}` has {shorten(value, 60)}, which is not one of {some(allowed, 8) or 'an empty list'}"
                )
                yield Hit(page.path, page.line_of_field(name), message, f"{name} {value}")


def _too_few(page: Document, found: int, needed: int, noun: str, key: str) -> Hit:
    cause = f"has fewer than {count(needed, noun)}"
    return Hit(page.path, 1, f"has {count(found, noun)}, and needs {needed:,}", key, cause=cause)


def _last_updated(page: Document, context: LintContext, most_days: int) -> date | None:
    """The first commit of a shallow clone only shows that a page is no newer, which settles it if that is too old."""
    if (updated := date_in(page, UPDATED)) and updated.day:
        return updated.day
    if not context.history:
        return None
    version = context.history.latest(page.path)
    if not version or not is_blob(context.vault.raw(page.path), version.blob):
        return context.today
    return None if version.is_cut_off and (context.today - version.day).days <= most_days else version.day


def pages_of_unknown_age(context: LintContext) -> list[str]:
    return [
        page.path
        for page in context.documents
        if any(
            house.max_age_days is not None
            and page.path in paths
            and not _last_updated(page, context, house.max_age_days)
            for house, paths in context.houses
        )
    ]
