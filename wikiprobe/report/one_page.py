"""All that is known of one page."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.actions import FAULT, LEAD, Location
from wikiprobe.framework.probe import Results
from wikiprobe.output.json_text import Json
from wikiprobe.output.text import Text
from wikiprobe.parse.document import Document
from wikiprobe.probes import claim, lint
from wikiprobe.probes.claim.doubts import doubts_by_page
from wikiprobe.probes.claim.quotes import ABSENT, ALTERED, ELSEWHERE, QuoteVerdict
from wikiprobe.probes.claim.sentences import Unsupported
from wikiprobe.probes.claim.vault import VaultClaims
from wikiprobe.probes.lint.duplicate_rules import near_duplicate
from wikiprobe.probes.lint.rule import Finding
from wikiprobe.report.surroundings import Surroundings
from wikiprobe.text.names import fold, nfc, without_md
from wikiprobe.text.phrases import shorten, some
from wikiprobe.text.variants import root_of
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault
from wikiprobe.vault.sources.origins import UNRESOLVED

_SHOWN = 20
_OF_A_QUOTE = {
    ABSENT: "this quote stands in no note",
    ALTERED: "the note words this quote otherwise",
    ELSEWHERE: "this quote stands in another note than the one it is given for",
}


class PageDoubt(NamedTuple):
    line: int | None
    text: str | None
    sentence: str
    passage: Location | None
    message: str

    def to_json(self) -> Json:
        return {**self._asdict(), "passage": self.passage and self.passage.to_json()}


@dataclass(frozen=True)
class OnePage:
    page: Document
    origins: list[tuple[str, str]]  # kind and name
    links_in: list[Link]
    links_out: list[Link]
    findings: list[Finding]
    doubts: list[PageDoubt] | None  # None if it could not be checked against a note
    lookalikes: dict[str, str]  # page -> why

    def to_json(self) -> Json:
        return {
            "page": self.page.path,
            "title": self.page.title,
            "aliases": self.page.aliases,
            "origins": [{"kind": kind, "name": name} for kind, name in self.origins],
            "links_in": [{"file": link.file, "line": link.line} for link in self.links_in],
            "links_out": [
                {"line": one.line, "target": one.target, "opens": one.resolution.path} for one in self.links_out
            ],
            "findings": [finding.to_json() for finding in self.findings],
            "doubts": None if self.doubts is None else [doubt.to_json() for doubt in self.doubts],
            "lookalikes": [{"page": page, "why": why} for page, why in self.lookalikes.items()],
        }


def measure_page(vault: Vault, name: str, today: str | None = None) -> OnePage:
    documents = {document.path: document for document in (*vault.pages, *vault.source_pages)}
    page, results = _find(vault, documents, name), Results(vault)
    linted = results.measure(lint.PROBE, only={page.path}, **({"today": today} if today else {}))
    linking = (
        link
        for other in (*documents.values(), *vault.other_documents)
        if other is not page
        for link in vault.links(other)
    )
    of_source_page = [("note", note) for note in vault.origins.notes_behind(page.path)]
    return OnePage(
        page=page,
        origins=sorted(vault.origins.of_page.get(page.path, of_source_page)),
        links_in=[link for link in linking if link.resolution.path == page.path],
        links_out=list(vault.links(page)),
        findings=linted.findings,
        doubts=_doubts(results, page),
        lookalikes=_lookalikes(vault, page, near_duplicate.findings(linted.context)),
    )


def _find(vault: Vault, documents: dict[str, Document], typed: str) -> Document:
    """Find a page by its path, by the name that a link would use, or by its title or an alias."""
    given = os.path.relpath(typed, vault.root) if os.path.isfile(typed) and vault.holds(typed) else typed
    name = nfc(given).strip().removeprefix("[[").removesuffix("]]").replace("\\", "/").removeprefix("./")
    paths = vault.resolver.paths
    candidates = (
        paths.from_root(name) if "/" in name else [],
        paths.by_tail(name),
        [
            path
            for path, document in documents.items()
            if fold(without_md(name)) in map(fold, (document.stem, document.title))
        ],
        [path for path, document in documents.items() if fold(name) in map(fold, document.aliases)],
    )
    for listed in candidates:
        found = [path for path in listed if path in vault.page_at] or [path for path in listed if path in documents]
        if len(found) > 1:
            raise CannotMeasure(f"--page {typed} fits several pages; name one by its path: {some(found, 10)}")
        if found:
            return documents[found[0]]
    stems = {fold(document.stem): path for path, document in documents.items()}
    nearest = [stems[stem] for stem in get_close_matches(fold(without_md(name).rpartition("/")[2]), stems)]
    raise CannotMeasure(
        f"--page {typed}: no such page" + (f"; did you mean {' or '.join(nearest)}?" if nearest else "")
    )


def _doubts(results: Results, page: Document) -> list[PageDoubt] | None:
    with suppress(CannotMeasure):
        claims = results.measure(claim.PROBE, only=[page.path])
        if any(checked.file == page.path for checked in (*claims.pages, *claims.source_pages)):
            surroundings, places = Surroundings(results.vault), doubts_by_page(claims).get(page.path, [])
            return [_explained(place, claims, surroundings) for place in places]
    return None


def _explained(place: Location, claims: VaultClaims, surroundings: Surroundings) -> PageDoubt:
    sentence, key = surroundings.sentence(place), (place.line, place.sentence or place.text)
    found: list[Unsupported | QuoteVerdict] = [*claims.unsupported, *claims.quotes]
    one = next(one for one in found if (one.line, one.text) == key)
    message = one.doubt if isinstance(one, Unsupported) else _OF_A_QUOTE[one.verdict]
    passage = Location(one.note, one.note_line, one.passage or one.text) if one.note else None
    return PageDoubt(place.line, place.text, sentence, passage or surroundings.in_the_notes(place, sentence), message)


def _lookalikes(vault: Vault, page: Document, pairs: list[Finding]) -> dict[str, str]:
    names = {root_of(name) for name in page.names} - {""}
    found = {
        other.path: f"it is also called {shared[0]}"
        for other in vault.pages
        if other is not page and (shared := [name for name in other.names if root_of(name) in names])
    }
    for pair in pairs:
        if page.path in (pair.file, pair.subject):
            found[pair.subject if pair.file == page.path else pair.file] = "the two are on one subject"
    return found


def show_page(result: OnePage, text: Text) -> None:
    page = result.page
    also = f", also called {some(page.aliases, 8)}" if page.aliases else ""
    text.block()
    text.line(f"{page.path}: {page.title}{also}")
    sources = [name + " (names no file in the vault)" * (kind == UNRESOLVED) for kind, name in result.origins]
    _show_list("Sources", sources, text)
    for title, level in (("Faults", FAULT), ("Leads", LEAD)):
        found = [one for one in result.findings if one.level == level]
        _show_list(title, [f"line {one.line}: {one.message} ({one.rule})" for one in found], text)
    if result.doubts is None:
        text.block("Not found in its notes: not checked, as that takes a page with a note that can be read")
    else:
        _show_list("Not found in its notes", list(map(_doubt, result.doubts)), text)
    _show_list("Pages like it", [f"{path}: {why}" for path, why in result.lookalikes.items()], text)
    _show_list("Links to it", [link.where for link in result.links_in], text)
    leads = [f"line {one.line}: {one.resolution.path or f'[[{one.target}]] leads nowhere'}" for one in result.links_out]
    _show_list("Links from it", leads, text)


def _doubt(doubt: PageDoubt) -> str:
    nearest = f"; nearest is {doubt.passage.where}" if doubt.passage else ""
    within = "" if len(doubt.text or "") > 40 else f', in "{shorten(doubt.sentence, 160)}"'
    return f'line {doubt.line}: "{shorten(doubt.text or "", 160)}"{within}{nearest}'


def _show_list(title: str, lines: list[str], text: Text) -> None:
    text.block(f"{title}: {len(lines):,}" if lines else f"{title}: none")
    for line in text.first(lines, _SHOWN):
        text.line(f"  {line}")
