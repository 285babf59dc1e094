"""Rules about two pages with one subject or one name."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.duplicates import Duplicate, find_duplicates
from wikiprobe.probes.lint.rule import WARNING, Hit, vault_rule
from wikiprobe.text.names import fold
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.model import Vault


@vault_rule(
    "near-duplicate",
    WARNING,
    label="pair[s] of pages on one subject",
    cost=0,
    level=LEAD,
    example={
        "wiki/concepts/teapot.md": "A clay vessel with a spout, in which leaves steep.",
        "wiki/concepts/teapots.md": "Leaves steep in these. Each has a spout, and is of clay.",
    },
)
def near_duplicate(context: LintContext) -> Iterator[Hit]:
    """Two pages, or two source pages of one note, have nearly the same text. Or their text is similar, and their names
    differ only by a plural, a spelling or an abbreviation.

    Names that differ by a number stay apart, as do the like-named files of different folders (`a/index.md`).
    Aliases are not compared, nor are sentences that more than four pages share.
    """
    vault = context.vault
    of_pages, of_source_pages = (find_duplicates(documents, vault) for documents in (vault.pages, vault.source_pages))
    for first, second, why in (*of_pages, *(pair for pair in of_source_pages if _sum_up_one_note(vault, pair))):
        message = f"it and {second.path} have {why}; merge them, and keep the other name as an alias"
        yield Hit(first.path, 1, message, second.path, [Location(second.path)])


@vault_rule(
    "borrowed-alias",
    WARNING,
    label="page[s] with another page's name as an alias",
    cost=0,
    level=LEAD,
    example={"wiki/concepts/tea.md": "---\naliases: [Coffee]\n---\nA leaf.", "wiki/concepts/coffee.md": "A bean."},
)
def borrowed_alias(context: LintContext) -> Iterator[Hit]:
    """A page's alias is the file name of another page, so a link by that name never reaches it."""
    named = {fold(page.stem): page.path for page in context.pages}
    for page in (page for page in context.pages if "alias" in page.head):
        own = fold(page.stem)
        if taken := {alias: named[name] for alias in page.aliases if (name := fold(alias)) in named and name != own}:
            (alias, other), *_ = taken.items()
            mend = "delete the alias, unless the two are one subject"
            message = f'its alias "{shorten(alias, 60)}" is the name of {other}; {mend}'
            cause = f"an alias is the name of another page; {mend}"
            yield Hit(page.path, page.line_of_field("aliases"), message, alias, cause=cause)


def _sum_up_one_note(vault: Vault, pair: Duplicate) -> bool:
    """Each note has a source page of its own, however like another note it is."""
    origins = vault.origins
    one, other = (origins.note_of[page.path] or origins.named_by(page)[1][:1] for page in (pair.first, pair.second))
    return one == other
