"""What to do about dead links: point them at the page that they mean, or write the page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from wikiprobe.framework.actions import CONFIRM, REPAIR, WRITE, Action, place
from wikiprobe.output.json_text import Json
from wikiprobe.text.names import last_segment, skeleton, without_md
from wikiprobe.text.phrases import count
from wikiprobe.vault import markdown
from wikiprobe.vault.links import target_name
from wikiprobe.vault.model import Vault
from wikiprobe.vault.near import BY_NAME
from wikiprobe.vault.paths import folder_of
from wikiprobe.vault.resolver import EXACT

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|wav|canvas|base)\Z", re.I)


def link_actions(vault: Vault, rebuild: Json) -> Iterator[Action]:
    """Left out: a link that names its own page, one that waits for a note to be ingested, and `[[...]]`."""

    @cache
    def replacement(page: str, folder: str) -> str | None:
        return _target_that_opens(vault, page, folder)

    sure: dict[tuple[str, str], list[Json]] = {}
    likely: dict[tuple[str, str, str], list[Json]] = {}
    unanswered: dict[str, list[Json]] = {}
    frontier = {ghost["name"] for ghost in rebuild["ghosts"] if ghost["note"]}
    for link in rebuild["dead_links"]:
        name = target_name(link["target"])
        page = next((page for page in link["candidates"] if page != link["file"]), None)
        if page is None and link["via"] != BY_NAME and name not in frontier and skeleton(name):
            unanswered.setdefault(name, []).append(link)
        elif page and (target := replacement(page, folder_of(link["file"]))):
            if link["via"] == BY_NAME and len(link["candidates"]) == 1:
                sure.setdefault((page, target), []).append(link)
            else:
                likely.setdefault((page, target, name), []).append(link)

    for (page, target), links in sure.items():
        yield _relink(REPAIR, f"Point {_spellings(links)} at [[{target}]]", page, target, links)
    for (page, target, _), links in likely.items():
        yield _relink(CONFIRM, f"Does {_spellings(links)} mean [[{target}]]?", page, target, links)
    for links in sorted(unanswered.values(), key=_pages, reverse=True):
        wanted, pages = last_segment(without_md(links[0]["target"])), _pages(links)
        title = f"{'Restore the file' if _ATTACHMENT.search(wanted) else 'Write'} {wanted}"
        effect = f"revives {count(len(links), 'link')} on {count(pages, 'page')}"
        yield Action(WRITE, title, len(links), effect, _places(links), {})


def _relink(kind: str, title: str, page: str, target: str, links: list[Json]) -> Action:
    details = {"page": page, "replacement": target, "candidates": links[0]["candidates"], "via": links[0]["via"]}
    return Action(kind, title, len(links), f"revives {count(len(links), 'link')}", _places(links), details)


def _pages(links: list[Json]) -> int:
    return len({link["file"] for link in links})


def _places(links: list[Json]) -> list[Json]:
    return [place(link["file"], link["line"], link["target"]) for link in links]


def _spellings(links: list[Json]) -> str:
    first, *others = dict.fromkeys(link["target"] for link in links)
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
