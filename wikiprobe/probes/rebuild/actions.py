"""What to do about links: point them at the page that they mean, write that page, or remove them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from wikiprobe.framework.actions import FAULT, Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.parse.markdown.sections import RELATED
from wikiprobe.parse.places import is_file_name
from wikiprobe.probes import lint
from wikiprobe.probes.lint.link_rules import broken_wikilink
from wikiprobe.probes.rebuild.certainty import Certainty
from wikiprobe.probes.rebuild.measure import Rebuild
from wikiprobe.probes.rebuild.relinking import Relinker, label_to_keep
from wikiprobe.text.names import fold, last_segment, without_md
from wikiprobe.text.paths import folder_of, is_attachment
from wikiprobe.text.phrases import count, some
from wikiprobe.text.variants import root_of
from wikiprobe.vault.links.lookalikes import BY_SIMILAR_NAME
from wikiprobe.vault.links.near import BY_ALIAS, BY_NAME, Guess
from wikiprobe.vault.links.reader import Link, is_citation_number
from wikiprobe.vault.links.resolver import LOOSE, NEAR
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.mentions import notes_naming
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

REPAIR = ActionKind(
    "repair-links", "Repair links", "{} would make {} work", "replacement", "dead link",
    "Each means one existing file. Run again with `--patch FILE`, and `git apply FILE` makes them all.",
    rank=10, level=FAULT, is_sure=True,
)  # fmt: skip
FOR_OBSIDIAN = ActionKind(
    "obsidian-links", "Make links open in Obsidian", "{} would make {} open there", "replacement", "link",
    "Obsidian needs a file's exact name. Run again with `--patch FILE`, and `git apply FILE` makes them all.",
    rank=15, level=FAULT, is_sure=True,
)  # fmt: skip
CONFIRM = ActionKind(
    "confirm-links", "Confirm likely links", "{} could make {} work", "guess", "link",
    "If the guess is wrong, write the page or remove the link.", rank=20,
)  # fmt: skip
# A name that is merely like those of several pages seldom means any of them.
FAR_GUESS = CONFIRM._replace(title="Look at links that resemble several pages", is_minor=True)
WRITE = ActionKind(
    "write-page", "Write or relink what is missing", "{1} to {0}", "missing page", "dead link",
    "A page may cover the subject under another name. An empty page would only hide the gap.",
    rank=30, level=FAULT, needs_notes=True,
)  # fmt: skip
REMOVE = ActionKind(
    "remove-links", "Restore files, or remove links", "{1} that no new page would mend", "name", "dead link",
    "They point at a missing picture or note, at the page that they are on, or at no real name.",
    rank=35, level=FAULT,
)  # fmt: skip
LINK_KINDS = (REPAIR, FOR_OBSIDIAN, CONFIRM, WRITE, REMOVE)
_MOST_ONE_BY_ONE = 3
_Key = tuple[ActionKind, str, str]  # The kind, the new target and the old name.


def unaccepted_dead_links(rebuild: Rebuild, results: Results) -> list[Link]:
    """List those of the pages and of the source pages, less what the owner accepts or has lint ignore."""
    linted = results.of(lint.PROBE)
    if linted and broken_wikilink.id in linted.not_run:
        return []
    dead = (*rebuild.dead, *rebuild.dead_on_source_pages)
    return [link for link in dead if not results.accepted.covers(broken_wikilink.id, link.file, link.target)]


def closed_in_obsidian(rebuild: Rebuild, results: Results) -> list[Link]:
    loose = (link for link in (*rebuild.loose, *rebuild.loose_on_source_pages) if is_closed(link, results.vault))
    return [link for link in loose if not results.accepted.covers(FOR_OBSIDIAN.id, link.file, link.target)]


def is_closed(link: Link, vault: Vault) -> bool:
    """Where we go by a page's title, Obsidian may still open a note that has the very name."""
    return link.resolution.status == LOOSE and not vault.resolver.paths.matches(link.target, folder_of(link.file))


def is_read_in_obsidian(vault: Vault) -> bool:
    return os.path.isdir(os.path.join(vault.root, ".obsidian"))


def accepted_shares(rebuild: Rebuild, results: Results) -> dict[str, float]:
    """Give the part of each figure that the owner accepts."""
    on_pages, on_source_pages = (
        [link for link in links if results.accepted.covers(broken_wikilink.id, link.file, link.target)]
        for links in (rebuild.dead, rebuild.dead_on_source_pages)
    )
    related = sum(link.zone == RELATED for link in on_pages)
    near = sum(link.resolution.status == NEAR for link in on_pages)
    return {
        "dead": len(on_pages),
        "dead_share": len(on_pages) / (rebuild.links or 1),
        "dead_related": related,
        "dead_prose": len(on_pages) - related,
        "dead_near": near,
        "dead_missing": len(on_pages) - near,
        "dead_on_source_pages": len(on_source_pages),
    }


def link_actions(rebuild: Rebuild, results: Results) -> Iterator[Action]:
    """Left to other actions: a link that waits for a note to be ingested, and a citation number."""
    vault = results.vault
    advice, certainty = _Advice(results), Certainty(vault)
    waiting = None if rebuild.frontier is None else vault.shared(WaitingNotes)
    for link in unaccepted_dead_links(rebuild, results):
        if is_citation_number(link.target):
            continue
        if guess := vault.lookalikes.meant_by(link):
            is_far = guess.via == BY_SIMILAR_NAME and len(guess.candidates) > 1
            advice.relink(REPAIR if certainty.is_sure(link, guess) else FAR_GUESS if is_far else CONFIRM, link, guess)
        elif not (waiting and waiting.named_by(link)):
            advice.add(WRITE if vault.lookalikes.asks_for_a_page(link) else REMOVE, link)
    for link in closed_in_obsidian(rebuild, results) if is_read_in_obsidian(vault) else ():
        if link.target_span and link.resolution.path in vault.files:
            guess = _opened_by(vault, link)
            advice.relink(FOR_OBSIDIAN if certainty.is_sure(link, guess) else CONFIRM, link, guess)
    return advice.actions()


def _opened_by(vault: Vault, link: Link) -> Guess:
    found = link.resolution
    page = vault.document_at(found.path or "")
    by_name = page and fold(without_md(link.target)) == fold(page.stem)
    return Guess((found.path or "", *found.candidates), BY_NAME if by_name else BY_ALIAS)


@dataclass
class _Act:
    """The links that one act would mend."""

    link: Link  # the first
    guess: Guess | None
    places: list[Location] = field(default_factory=list)

    @property
    def pages(self) -> int:
        return len({place.file for place in self.places})

    def as_a_link(self, target: str | None) -> str:
        return f"[[{target}]]" if self.link.is_wikilink else f"the link to {target}"

    @property
    def spellings(self) -> str:
        first, *others = dict.fromkeys(place.text for place in self.places)
        return self.as_a_link(first) + (f" and {count(len(others), 'other spelling')}" if others else "")


class _Advice:
    def __init__(self, results: Results) -> None:
        self._accepted, self._relinker = results.accepted, Relinker(results.vault)
        self._vault, self._lookalikes = results.vault, results.vault.lookalikes
        self._acts: dict[_Key, _Act] = {}

    def add(self, kind: ActionKind, link: Link) -> None:
        if not self._accepted.covers(kind.id, link.file, link.target):
            act = self._acts.setdefault(
                (kind, "", root_of(link.name) if kind == WRITE else link.name), _Act(link, None)
            )
            act.places.append(Location(link.file, link.line, link.target))

    def relink(self, kind: ActionKind, link: Link, guess: Guess) -> None:
        page = guess.candidates[0]
        target = self._relinker.target_for(link, page) if page != link.file else None
        if target is None:
            if link.resolution.path is None:
                self.add(REMOVE, link)
        elif not self._accepted.covers(kind.id, link.file, link.target):
            written = self._relinker.as_written(link, page, target)
            if written and kind is FOR_OBSIDIAN:
                written += label_to_keep(link, written)
            span = link.target_span if written else None
            if not span or link.document.is_in_a_heading(link.start):  # other links may name a heading by its words
                kind = CONFIRM if kind.is_sure else kind
            act = self._acts.setdefault((kind, target, "" if kind.is_sure else link.name), _Act(link, guess))
            act.places.append(Location(link.file, link.line, link.target, written or target, span))

    def actions(self) -> Iterator[Action]:
        """Among equals, the one that reaches more pages leads."""
        acts = dict(self._acts)
        for folder, keys in self._by_folder_of_lost_files().items():
            places = [place for key in keys for place in acts.pop(key).places]
            title = f"Restore {count(len(keys), 'file')} in {folder}/, or remove their links"
            effect = f"{count(len(places), 'link')} on {count(len({place.file for place in places}), 'page')}"
            yield Action(REMOVE, title, len(places), effect, places, {"folder": folder}, len(keys))
        for (kind, target, _), act in sorted(acts.items(), key=lambda item: -item[1].pages):
            effect = f"{count(len(act.places), 'link')} on {count(act.pages, 'page')}"
            details: dict[str, object] = (
                {"page": act.guess.candidates[0], "replacement": target, **act.guess._asdict()} if act.guess else {}
            )
            if kind == REMOVE and (own := self._lookalikes.meant_by(act.link)) and own.candidates == (act.link.file,):
                effect += "; it names the page that it is on"
            if kind == WRITE and (nearest := self._lookalikes.nearest_to(act.link)) not in (None, act.link.file):
                effect += f"; the nearest name is {nearest}"
            if kind == WRITE and (notes := self._naming_notes.get(act.link.name)):
                is_waiting = self._vault.ingested and self._vault.ingested.isdisjoint(notes)
                effect += f"; named in {some(notes, 1)}" + ", which no page cites yet" * bool(is_waiting)
                details["notes"] = notes
            yield Action(kind, self._title(kind, act), len(act.places), effect, act.places, details)

    def _by_folder_of_lost_files(self) -> dict[str, list[_Key]]:
        """Many files that are gone from one folder have one cause: it was moved, or never came with the wiki."""
        page_folders = {last_segment(folder_of(page.path)) for page in self._vault.pages}
        by_folder: dict[str, list[_Key]] = {}
        for key, act in self._acts.items():
            folder = folder_of(act.link.target).lstrip("./")
            if key[0] == REMOVE and folder and last_segment(folder) not in page_folders:
                by_folder.setdefault(folder, []).append(key)
        return {folder: keys for folder, keys in by_folder.items() if len(keys) > _MOST_ONE_BY_ONE}

    @cached_property
    def _naming_notes(self) -> dict[str, list[str]]:
        subjects = {act.link.name for (kind, _, _), act in self._acts.items() if kind == WRITE}
        return notes_naming(subjects, self._vault.notes.readable("searching notes"))

    def _title(self, kind: ActionKind, act: _Act) -> str:
        if kind == WRITE:
            found = act.link.resolution
            alias = f", so far only an alias of {some(found.candidates, 1)}" if found.via == BY_ALIAS else ""
            return f"Write a page on {self._lookalikes.page_name(act.link)}{alias}, or link to one that covers it"
        if not act.guess and (is_attachment(act.link.target) or is_file_name(act.link.target)):
            return f"Restore the file {act.link.target}, or remove its links"
        if not act.guess:
            return f"Correct or remove {act.spellings}"
        new = f"[[{act.places[0].replacement}]]" if act.link.is_wikilink else act.places[0].replacement
        if kind.is_sure:
            return f"Change {act.spellings} to {new}"
        others = list(act.guess.candidates[1:])
        return f"For {act.spellings}, did you mean {new}{f' or {some(others, 1)}' if others else ''}?"
