"""How much of a vault a figure rests on. That stands on the figure's own line, and under half there is no figure."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from wikiprobe.registry import Reads
from wikiprobe.text.phrases import NO_NOTE_REACHED, count, not_available
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault

T = TypeVar("T")
NAME_THE_FIELD = (
    "`wikiprobe layout` shows where sources were looked for, and --provenance-field or --sources-folder corrects it"
)
NAME_THE_NOTES = "if there are notes elsewhere, give their folder to --notes"


class Basis(NamedTuple):
    caveat: str = ""  # empty if the figure rests on all that it should
    why_not: str | None = None  # with the setting that would settle it

    @classmethod
    def of(cls, known: int, whole: int, noun: str, how: str, remedy: str) -> Basis:
        """`how` is a phrase such as `could be checked`."""
        if 2 * known < whole:
            return cls(why_not=f"{f'only {known:,}' if known else 'none'} of {count(whole, noun)} {how}; {remedy}")
        return cls(f"on the {known:,} of {count(whole, noun)} that {how}" if known < whole else "")

    def in_other_words(self, caveat: str) -> Basis:
        """Reword the caveat for a figure that names its base already."""
        return self._replace(caveat=caveat) if self.caveat else self

    @property
    def holds(self) -> bool:
        return self.why_not is None

    def keep(self, value: T) -> T | None:
        """Withhold a value that rests on too little from the JSON, so that no gate passes on it either."""
        return value if self.holds else None

    def state(self, figure: str) -> str:
        if figure.startswith("n/a") or self == Basis():
            return figure
        return f"{figure}, {self.caveat}" if self.why_not is None else not_available(self.why_not)


def pages_with_origins(vault: Vault) -> Basis:
    known = sum(map(bool, vault.origins.of_page.values()))
    return Basis.of(known, len(vault.pages), "page", "could be traced to a source", NAME_THE_FIELD)


def pages_with_notes(vault: Vault) -> Basis:
    known = sum(any(origin.kind == NOTE for origin in origins) for origins in vault.origins.of_page.values())
    return Basis.of(known, len(vault.pages), "page", "could be traced to a note", remedy_for_notes(vault))


def remedy_for_notes(vault: Vault) -> str:
    return NAME_THE_NOTES if pages_with_origins(vault).holds else NAME_THE_FIELD


def ingested_notes(vault: Vault) -> Basis:
    """Each source that led to no note may be one of those that count as not ingested."""
    origins, notes = vault.origins, len(vault.notes)
    if not vault.ingested:
        return Basis(why_not=NO_NOTE_REACHED if notes or not origins.names_any_source else vault.why_no_notes)
    waiting = notes - len(vault.ingested)
    unread = len(vault.layout.wiki_files.intersection(vault.problems(Reads.WIKI).skipped)) if waiting else 0
    not_read = f"{count(unread, 'file')} of the wiki could not be read"
    if unread > len(vault.pages) + len(vault.source_pages):
        return Basis(why_not=f"{not_read}, and may name any of the notes")
    if waiting and not vault.source_pages and not (traced := pages_with_origins(vault)).holds:
        return traced
    loose = origins.unmatched
    unmatched = f"{count(len(loose), 'source')} could not be matched with a note"
    if 2 * min(waiting, len(loose)) > notes:
        return Basis(why_not=f"{unmatched}; --source-field or --provenance-field names the field with the path")
    causes = [unmatched] * bool(waiting and loose) + [not_read] * bool(unread)
    return Basis(f"and perhaps more, as {' and '.join(causes)}" if causes else "")
