"""What to do about dead links: point them at the page that they mean, or write the page."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.probes.rebuild.measure import Rebuild
from wikiprobe.text.names import last_segment, skeleton, without_md
from wikiprobe.text.phrases import count
from wikiprobe.vault import markdown
from wikiprobe.vault.links import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.near import BY_NAME
from wikiprobe.vault.paths import folder_of, is_attachment
from wikiprobe.vault.resolver import EXACT

REPAIR = ActionKind(
    "repair-links", "Repair links", "{} would revive {}", "replacement", "link",
    "Each names one existing page by its stem or title, under another folder or spelling.", rank=10,
)  # fmt: skip
CONFIRM = ActionKind(
    "confirm-links", "Confirm likely links", "{} could revive {}", "decision", "link",
    "These match an alias, or several pages. Models hand out aliases freely, so look first.", rank=20,
)  # fmt: skip
WRITE = ActionKind(
    "write-page", "Write the missing pages", "{} would revive {}", "new page", "link",
    "An empty stub would only hide the gap.", rank=30,
)  # fmt: skip


def link_actions(rebuild: Rebuild, results: Results) -> Iterator[Action]:
    """Left out: a link that names its own page, one that waits for a note to be ingested, and `[[...]]`."""
    replacement = cache(partial(_target_that_opens, results.vault))
    sure: dict[tuple[str, str], list[Link]] = {}
    likely: dict[tuple[str, str, str], list[Link]] = {}
    unanswered: dict[str, list[Link]] = {}
    frontier = {ghost.name for ghost in rebuild.ghosts if ghost.note}
    for link in rebuild.dead:
        name, candidates, by_name = link.name, link.resolution.candidates, link.resolution.via == BY_NAME
        page = next((page for page in candidates if page != link.file), None)
        if page is None and not by_name and name not in frontier and skeleton(name):
            unanswered.setdefault(name, []).append(link)
        elif page and (target := replacement(page, folder_of(link.file))):
            if by_name and len(candidates) == 1:
                sure.setdefault((page, target), []).append(link)
            else:
                likely.setdefault((page, target, name), []).append(link)

    for (page, target), links in sure.items():
        yield _relink(REPAIR, f"Point {_spellings(links)} at [[{target}]]", page, target, links)
    for (page, target, _), links in likely.items():
        yield _relink(CONFIRM, f"Does {_spellings(links)} mean [[{target}]]?", page, target, links)
    for links in sorted(unanswered.values(), key=_pages, reverse=True):
        wanted, pages = last_segment(without_md(links[0].target)), _pages(links)
        title = f"{'Restore the file' if is_attachment(wanted) else 'Write'} {wanted}"
        effect = f"revives {count(len(links), 'link')} on {count(pages, 'page')}"
        yield Action(WRITE, title, len(links), effect, _places(links))


def _relink(kind: ActionKind, title: str, page: str, target: str, links: list[Link]) -> Action:
    found = links[0].resolution
    details = {"page": page, "replacement": target, "candidates": found.candidates, "via": found.via}
    return Action(kind, title, len(links), f"revives {count(len(links), 'link')}", _places(links), details)


def _pages(links: list[Link]) -> int:
    return len({link.file for link in links})


def _places(links: list[Link]) -> list[Location]:
    return [Location(link.file, link.line, link.target) for link in links]


def _spellings(links: list[Link]) -> str:
    first, *others = dict.fromkeys(link.target for link in links)
    return f"[[{first}]]" + (f" (+{count(len(others), 'spelling')})" if others else "")


def _target_that_opens(vault: Vault, page: str, folder: str) -> str | None:
    """Tried on the real reader, so the effect is a promise. A file name with `#` or `|` in it has none."""
    text = f"[[{without_md(page)}]]"
    if [markdown.link_target(raw) for _, _, raw in markdown.links(text, markdown.mask(text).text)] != [text[2:-2]]:
        return None
    short = vault.resolver.resolve(vault.page_id(page), folder)
    if (short.status, short.path, short.ambiguous) == (EXACT, page, False):
        return vault.page_id(page)
    return without_md(page) if vault.resolver.resolve(without_md(page), folder).path == page else None
