"""What to do about links: point them at the page that they mean, write that page, or remove them."""

from __future__ import annotations

import os
from collections.abc import Iterator

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.probes.rebuild.measure import Rebuild
from wikiprobe.probes.rebuild.relinking import Relinker
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.links import Link, is_citation_number
from wikiprobe.vault.model import Vault
from wikiprobe.vault.near import BY_ALIAS, BY_NAME, Guess
from wikiprobe.vault.waiting_notes import notes_to_ingest

REPAIR = ActionKind(
    "repair-links", "Repair links", "{} would make {} work", "replacement", "dead link",
    "Each names one existing file under another folder or spelling. --patch FILE writes them all as a patch.",
    rank=10, is_sure=True,
)  # fmt: skip
FOR_OBSIDIAN = ActionKind(
    "obsidian-links", "Make links open in Obsidian", "{} would make {} open there", "replacement", "link",
    "Obsidian follows a link by the file's exact name only. --patch FILE writes them all as a patch.",
    rank=15, is_sure=True,
)  # fmt: skip
CONFIRM = ActionKind(
    "confirm-links", "Confirm likely links", "{} could make {} work", "decision", "link",
    "Each matches an alias, a similar name or several pages, so look before you change it.", rank=20,
)  # fmt: skip
WRITE = ActionKind(
    "write-page", "Write the missing pages", "{} would make {} work", "new page", "dead link",
    "No page has such a name. Write it from your notes, or remove the links: an empty page would only hide the gap.",
    rank=30, needs_notes=True,
)  # fmt: skip
REMOVE = ActionKind(
    "remove-links", "Correct or remove links", "{1} that no new page would mend", "name", "dead link",
    "Each names a file that is gone, its own page, or nothing at all.", rank=35,
)  # fmt: skip
LINK_KINDS = (REPAIR, FOR_OBSIDIAN, CONFIRM, WRITE, REMOVE)
_DEAD_LINK_RULE = "broken-wikilink"


def link_actions(rebuild: Rebuild, results: Results) -> Iterator[Action]:
    """Left to other actions: a link that waits for a note to be ingested, and a citation number."""
    vault, accepted = results.vault, results.accepted
    advice = _Advice(results)
    frontier = {ghost.name: ghost.note for ghost in rebuild.ghosts if ghost.note}
    waiting = notes_to_ingest(vault) if frontier else set()
    for link in rebuild.dead:
        if is_citation_number(link.target) or accepted.covers(_DEAD_LINK_RULE, link.file, link.target):
            continue
        if guess := vault.lookalikes.meant_by(link):
            advice.relink(REPAIR if vault.lookalikes.is_sure(link, guess) else CONFIRM, link, guess)
        elif frontier.get(link.name) not in waiting:
            advice.add(WRITE if vault.lookalikes.asks_for_a_page(link) else REMOVE, link)
    for link in rebuild.loose if os.path.isdir(os.path.join(vault.store.root, ".obsidian")) else ():
        if link.target_span:
            guess = _opened_by(vault, link)
            advice.relink(FOR_OBSIDIAN if vault.lookalikes.is_sure(link, guess) else CONFIRM, link, guess)
    return advice.actions()


def _opened_by(vault: Vault, link: Link) -> Guess:
    found = link.resolution
    page = vault.document_at(found.path or "")
    by_name = page and fold(without_md(link.target)) in (fold(page.stem), fold(page.title))
    return Guess((found.path or "", *found.candidates), BY_NAME if by_name else BY_ALIAS)


class _Advice:
    """Gathers the links that one act would mend."""

    def __init__(self, results: Results) -> None:
        self._accepted, self._relinker = results.accepted, Relinker(results.vault)
        self._places: dict[tuple[ActionKind, str, str], list[Location]] = {}  # by kind, new target and old name
        self._guesses: dict[tuple[ActionKind, str, str], Guess] = {}

    def add(self, kind: ActionKind, link: Link) -> None:
        if not self._accepted.covers(kind.id, link.file, link.target):
            self._places.setdefault((kind, "", link.name), []).append(Location(link.file, link.line, link.target))

    def relink(self, kind: ActionKind, link: Link, guess: Guess) -> None:
        page = guess.candidates[0]
        target = self._relinker.target_for(link, page) if page != link.file else None
        if target is None:
            if link.resolution.path is None:
                self.add(REMOVE, link)
        elif not self._accepted.covers(kind.id, link.file, link.target):
            written = self._relinker.as_written(link, page, target)
            span = link.target_span if written else None
            kind = kind if span else CONFIRM
            key = kind, target, "" if kind.is_sure else link.name
            self._places.setdefault(key, []).append(
                Location(link.file, link.line, link.target, written or target, span)
            )
            self._guesses.setdefault(key, guess)

    def actions(self) -> Iterator[Action]:
        """Among equals, the one that reaches more pages leads."""
        for key, places in sorted(self._places.items(), key=lambda item: -_pages(item[1])):
            kind, target, _ = key
            effect = f"{count(len(places), 'link')} on {count(_pages(places), 'page')}"
            if guess := self._guesses.get(key):
                details = {"page": guess.candidates[0], "replacement": target, **guess._asdict()}
                yield Action(kind, _relink_title(kind, places, target, guess), len(places), effect, places, details)
            elif kind == WRITE:
                name = last_segment(without_md(places[0].text or ""))
                yield Action(kind, f"Write a page on {name}", len(places), effect, places)
            else:
                yield Action(kind, f"Correct or remove {_spellings(places)}", len(places), effect, places)


def _relink_title(kind: ActionKind, places: list[Location], target: str, guess: Guess) -> str:
    if kind.is_sure:
        return f"Change {_spellings(places)} to [[{target}]]"
    others = f", or {some(guess.candidates[1:], 1)}" if len(guess.candidates) > 1 else ""
    return f"{_spellings(places)}: did you mean [[{target}]]{others}?"


def _pages(places: list[Location]) -> int:
    return len({place.file for place in places})


def _spellings(places: list[Location]) -> str:
    first, *others = dict.fromkeys(place.text for place in places)
    return f"[[{first}]]" + (f" and {count(len(others), 'other spelling')}" if others else "")
