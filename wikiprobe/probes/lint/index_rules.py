"""The rule about an index that has fallen behind its pages."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.parse.document import Document
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import DERIVED_VIEW, WARNING, Hit, vault_rule
from wikiprobe.text.names import last_segment, stem_of
from wikiprobe.text.paths import folder_of, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

_MEANT_TO_BE_WHOLE = 0.75


@vault_rule(
    "stale-index",
    WARNING,
    label="missing or dead entr[y|ies] in the index",
    cost=0,
    tier=DERIVED_VIEW,
    example={"wiki/index.md": "- [[tea]]", "wiki/concepts/tea.md": "A leaf.", "wiki/concepts/pot.md": "For tea."},
)
def stale_index(context: LintContext) -> Iterator[Hit]:
    """An `index` that lists at least half of the pages in and below its folder has dead entries, or lacks pages.

    What a further index or a map of contents lists counts as listed. A folder with no entry at all is left out.
    An index that lists under three quarters of its pages may be a selection, so what it lacks is a lead.
    """
    vault = context.vault
    for index in vault.other_documents:
        if usual_names.plain(index.stem) != "index":
            continue
        below = [page.path for page in vault.pages if page.path.startswith(prefix(folder_of(index.path)))]
        entries = [link for link in vault.links(index) if link.start >= 0]
        dead = [link for link in entries if link.resolution.path is None]
        listed = {link.resolution.path for link in entries}.intersection(below)
        if not below or 2 * (len(listed) + len(dead)) < len(below):
            continue
        if dead:
            places = [Location(index.path, link.line, link.target) for link in dead]
            names = some(list(dict.fromkeys(f"[[{link.target}]]" for link in dead)))
            message = f"{count(len(dead), 'dead entry', 'dead entries')}: {names}; correct or delete what leads nowhere"
            yield Hit(index.path, dead[0].line, message, "dead entries", places[1:], size=len(dead))
        if unlisted := [
            path for path in _unlisted(vault, index, below, dead) if path not in context.pages_about_the_wiki
        ]:
            message = f"{count(len(unlisted), 'page')} not listed: {some(unlisted)}; add what is missing"
            places = list(map(Location, unlisted))
            standing = None if len(listed) >= _MEANT_TO_BE_WHOLE * len(below) else LEAD
            yield Hit(index.path, 1, message, "pages not listed", places, size=len(unlisted), standing=standing)


def _unlisted(vault: Vault, index: Document, pages: list[str], dead: list[Link]) -> list[str]:
    reached = _reached(vault, index)
    folders = set(map(folder_of, reached))
    folder_names = {last_segment(folder_of(link.target)) for link in dead}
    reached.update(path for link in dead for path in link.resolution.candidates[:1])
    reached.update(path for path in pages if "#" in path and stem_of(path) in index.body)  # no link can name these
    covered = (path for path in pages if folder_of(path) in folders or last_segment(folder_of(path)) in folder_names)
    return [path for path in covered if path not in reached and not vault.page_at[path].is_blank]


def _reached(vault: Vault, index: Document) -> set[str]:
    """The log names every page that was ever written, and is no list of contents."""
    lists = {one.path: one for one in vault.other_documents if not usual_names.plain(one.stem).startswith("log")}
    reached, waiting = {index.path}, [index]
    while waiting:
        opened = {link.resolution.path or "" for link in vault.links(waiting.pop())} - reached - {""}
        reached |= opened
        waiting += [lists[path] for path in opened if path in lists]
    return reached
