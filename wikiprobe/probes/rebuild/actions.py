"""What to do about links: point them at the page that they mean, write that page, or remove them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.probe import Results
from wikiprobe.parse.places import is_file_name
from wikiprobe.probes.rebuild.certainty import Certainty
from wikiprobe.probes.rebuild.measure import Rebuild
from wikiprobe.probes.rebuild.relinking import Relinker
from wikiprobe.text.names import fold, without_md
from wikiprobe.text.paths import is_attachment
from wikiprobe.text.phrases import count, some
from wikiprobe.text.variants import root_of
from wikiprobe.vault.links.near import BY_ALIAS, BY_NAME, Guess
from wikiprobe.vault.links.reader import Link, is_citation_number
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.waiting_notes import WaitingNotes

REPAIR = ActionKind(
    "repair-links", "Repair links", "{} would make {} work", "replacement", "dead link",
    "Each means one existing file. Run again with `--patch FILE`, and `git apply FILE` makes them all.",
    rank=10, is_sure=True,
)  # fmt: skip
FOR_OBSIDIAN = ActionKind(
    "obsidian-links", "Make links open in Obsidian", "{} would make {} open there", "replacement", "link",
    "Obsidian needs a file's exact name. `--patch FILE` holds these too.",
    rank=15, is_sure=True,
)  # fmt: skip
CONFIRM = ActionKind(
    "confirm-links", "Confirm likely links", "{} could make {} work", "guess", "link",
    "Each matches a title, an alias, a similar name or a page elsewhere, so look before you change it.", rank=20,
)  # fmt: skip
WRITE = ActionKind(
    "write-page", "Write the missing pages", "{} would make {} work", "new page", "dead link",
    "Write each from your notes, or remove its links: an empty page would only hide the gap.",
    rank=30, needs_notes=True,
)  # fmt: skip
REMOVE = ActionKind(
    "remove-links", "Restore files, or remove links", "{1} that no new page would mend", "name", "dead link",
    "They point at a missing picture or note, at the page that they are on, or at no real name.", rank=35,
)  # fmt: skip
LINK_KINDS = (REPAIR, FOR_OBSIDIAN, CONFIRM, WRITE, REMOVE)
_DEAD_LINK_RULE = "broken-wikilink"


def link_actions(rebuild: Rebuild, results: Results) -> Iterator[Action]:
    """Left to other actions: a link that waits for a note to be ingested, and a citation number."""
    vault, accepted = results.vault, results.accepted
    advice, certainty = _Advice(results), Certainty(vault)
    waiting = None if rebuild.frontier is None else vault.shared(WaitingNotes)
    for link in (*rebuild.dead, *rebuild.dead_on_source_pages):
        if is_citation_number(link.target) or accepted.covers(_DEAD_LINK_RULE, link.file, link.target):
            continue
        if guess := vault.lookalikes.meant_by(link):
            advice.relink(REPAIR if certainty.is_sure(link, guess) else CONFIRM, link, guess)
        elif not (waiting and waiting.named_by(link)):
            advice.add(WRITE if vault.lookalikes.asks_for_a_page(link) else REMOVE, link)
    loose = (*rebuild.loose, *rebuild.loose_on_source_pages)
    for link in loose if os.path.isdir(os.path.join(vault.root, ".obsidian")) else ():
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
        self._lookalikes = results.vault.lookalikes
        self._acts: dict[tuple[ActionKind, str, str], _Act] = {}  # by kind, new target and old name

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
            span = link.target_span if written else None
            if not span or link.document.is_in_a_heading(link.start):  # other links may name a heading by its words
                kind = CONFIRM
            act = self._acts.setdefault((kind, target, "" if kind.is_sure else link.name), _Act(link, guess))
            act.places.append(Location(link.file, link.line, link.target, written or target, span))

    def actions(self) -> Iterator[Action]:
        """Among equals, the one that reaches more pages leads."""
        for (kind, target, _), act in sorted(self._acts.items(), key=lambda item: -item[1].pages):
            effect = f"{count(len(act.places), 'link')} on {count(act.pages, 'page')}"
            details = (
                {"page": act.guess.candidates[0], "replacement": target, **act.guess._asdict()} if act.guess else {}
            )
            yield Action(kind, self._title(kind, act), len(act.places), effect, act.places, details)

    def _title(self, kind: ActionKind, act: _Act) -> str:
        if kind == WRITE:
            found = act.link.resolution
            alias = f", so far only an alias of {some(found.candidates, 1)}" if found.via == BY_ALIAS else ""
            return f"Write a page on {self._lookalikes.page_name(act.link)}{alias}"
        if not act.guess and (is_attachment(act.link.target) or is_file_name(act.link.target)):
            return f"Restore the file {act.link.target}, or remove its links"
        if not act.guess:
            return f"Correct or remove {act.spellings}"
        new = f"[[{act.places[0].replacement}]]" if act.link.is_wikilink else act.places[0].replacement
        if kind.is_sure:
            return f"Change {act.spellings} to {new}"
        others = list(act.guess.candidates[1:])
        return f"For {act.spellings}, did you mean {new}{f' or {some(others, 1)}' if others else ''}?"
