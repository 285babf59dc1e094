"""Was a page that bears a note's name created from that note? Only a paragraph ledger can tell."""

from __future__ import annotations

from typing import Any, NamedTuple

from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.places import entries
from wikiprobe.text.names import fold, nfc, without_md
from wikiprobe.vault.model import Vault


class Birth(NamedTuple):
    own: list[str]
    foreign: list[str]
    unrecorded: list[str]


def measure_birth(vault: Vault) -> tuple[Birth | None, list[str]]:
    """The result, or None without a ledger that can be read; and warnings."""
    path = vault.compiler.ledger_file
    try:
        ledger = vault.compiler.read_json(path)
    except Unreadable as error:
        return None, [f"{path}: {error}; birth is n/a"]
    if ledger is None:
        return None, []
    if not isinstance(ledger, dict) or not isinstance(ledger.get("pages"), dict):
        return None, [f"{path} has no `pages` object; birth is n/a"]
    sources = {vault.page_id(nfc(page)): _first_source(history) for page, history in ledger["pages"].items()}
    birth = Birth([], [], [])
    for page in vault.pages:
        if namesakes := vault.notes.by_name.get(fold(page.stem)):
            source = next(entries([sources.get(vault.page_id(page.path), "")]), None)
            origin = vault.origins.origin(source, "") if source else None
            if source is None:
                birth.unrecorded.append(page.path)
            elif (origin and origin.name in namesakes) or without_md(source) in map(without_md, namesakes):
                birth.own.append(page.path)
            else:
                birth.foreign.append(page.path)
    return birth, []


def _first_source(history: Any) -> str:
    if not isinstance(history, list):
        return ""
    for step in history:
        if isinstance(step, dict) and step.get("route") == "createNewPage":
            return nfc(str(step.get("source") or ""))
    return ""
