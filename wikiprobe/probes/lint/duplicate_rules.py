"""The rule about two pages on one subject."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.duplicates import Duplicate, find_duplicates
from wikiprobe.probes.lint.rule import WARNING, Hit, vault_rule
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
    """
    vault = context.vault
    of_pages, of_source_pages = (
        find_duplicates(documents, context.own_words, vault.layout.wiki)
        for documents in (vault.pages, vault.source_pages)
    )
    for first, second, why in (*of_pages, *(pair for pair in of_source_pages if _sum_up_one_note(vault, pair))):
        message = f"it and {second.path} have {why}; merge them, and keep the other name as an alias"
        yield Hit(first.path, 1, message, second.path, [Location(second.path)])


def _sum_up_one_note(vault: Vault, pair: Duplicate) -> bool:
    """Each note has a source page of its own, however like another note it is."""
    origins = vault.origins
    one, other = (origins.note_of[page.path] or origins.named_by(page)[1][:1] for page in (pair.first, pair.second))
    return one == other
