"""How many mentions became recorded sources?

Two layers over pairs of a page and a note: the note holds one of the page's names (case-sensitive, at word
boundaries, URLs removed); the note is among the page's origins. Read the control first. It is the share of
the recorded pairs that the literal search finds, and what it misses there it misses everywhere.

An unrecorded mention need not be a fault: the gap is the material that extraction had to choose from.
It cannot see synonyms, inflections or translations that are not aliases.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.basis import Basis, pages_with_notes
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.flags import MIN_ALIAS
from wikiprobe.framework.probe import Probe
from wikiprobe.framework.unchecked import rests_on_the_notes
from wikiprobe.output.text import Text
from wikiprobe.stats import share
from wikiprobe.text.phrases import NO_NOTE_REACHED, count, figure, part_of, percent
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault

WEAK_CONTROL = 0.8


class PageCoverage(NamedTuple):
    file: str
    name: str
    title: str
    mentions: list[str]  # notes, by path
    sources: list[str]
    checked: int  # of the sources, those whose text could be read
    found: int  # of those, the ones that mention the page

    @property
    def gap(self) -> int:
        return len(self.mentions) - self.found


@dataclass(frozen=True)
class Coverage:
    pages: list[PageCoverage]
    note_names: dict[str, str]
    origins_without_note: list[tuple[str, str]]  # page, origin
    has_origins: bool  # something leads to a note
    traced: Basis  # of the pages

    @property
    def mentions(self) -> int:
        return sum(len(page.mentions) for page in self.pages)

    @property
    def control_total(self) -> int | None:
        return sum(page.checked for page in self.pages) if self.has_origins else None

    @property
    def recorded(self) -> int | None:
        """Count the pairs in both layers. They are the control's hits, and also the mentions that are recorded."""
        return sum(page.found for page in self.pages) if self.has_origins else None

    @property
    def control_share(self) -> float | None:
        return share(self.recorded, self.control_total)

    @property
    def basis(self) -> Basis:
        """Say what the recorded share rests on. A page whose notes are unknown records none of its mentions."""
        if not self.traced.holds:
            return self.traced
        untraced = sum(not page.sources and bool(page.mentions) for page in self.pages)
        caveats = [f"though {count(untraced, 'mentioned page')} could not be traced to a note"] * bool(untraced)
        if self.control_share is not None and self.control_share < WEAK_CONTROL:
            caveats.append("and the search by name misses many mentions")
        return Basis(", ".join(caveats))

    @property
    def unrecorded(self) -> int | None:
        return None if self.recorded is None else self.basis.keep(self.mentions - self.recorded)

    @property
    def not_checked(self) -> int:
        return sum(len(page.sources) - page.checked for page in self.pages)

    @property
    def never_mentioned(self) -> list[str]:
        return [page.file for page in self.pages if not page.mentions]

    @property
    def warnings(self) -> list[str]:
        control = self.control_share
        if control is None or control >= WEAK_CONTROL:
            return []
        return [
            f"only {percent(control)} of the notes that pages list as sources use the page's name, "
            "so many mentions are missed"
        ]

    def gaps_by_page(self) -> list[PageCoverage]:
        return sorted((page for page in self.pages if page.gap and self.has_origins), key=lambda page: -page.gap)

    def gaps_by_note(self) -> list[tuple[str, int]]:
        gaps = Counter(note for page in self.gaps_by_page() for note in set(page.mentions).difference(page.sources))
        return sorted(gaps.items(), key=lambda row: (-row[1], row[0]))

    def to_json(self) -> dict[str, Any]:
        names = self.note_names
        return {
            "control_found": self.recorded,
            "control_total": self.control_total,
            "control_share": self.control_share,
            "not_checked": self.not_checked,
            "origins_without_note": len(self.origins_without_note),
            "mentions": self.mentions,
            "recorded": self.recorded,
            "recorded_share": self.basis.keep(share(self.recorded, self.mentions)),
            "unrecorded": self.unrecorded,
            "never_mentioned": len(self.never_mentioned),
            "gaps_by_note": self.gaps_by_note(),
            "origins_without_note_list": [{"file": file, "origin": name} for file, name in self.origins_without_note],
            "pages": {
                page.name: {
                    "title": page.title,
                    "file": page.file,
                    "mentions": [names[note] for note in page.mentions],
                    "sources": [names[note] for note in page.sources],
                }
                for page in self.pages
            },
        }


def measure_coverage(vault: Vault, min_alias: int) -> Coverage:
    vault.require_notes()
    by_note = vault.mentioned_pages(min_alias)
    if not by_note:
        raise CannotMeasure("no note has text that can be read (a scanned PDF has none): check --notes")
    by_page: list[list[str]] = [[] for _ in vault.pages]
    for note, numbers in by_note.items():
        for number in numbers:
            by_page[number].append(note)
    names = vault.short_names(vault.page_at)
    pages = []
    for page, mentions in zip(vault.pages, by_page):
        sources = vault.origins.notes_of_page(page.path)
        checked, found = sum(note in by_note for note in sources), len(set(sources).intersection(mentions))
        pages.append(PageCoverage(page.path, names[page.path], page.title, mentions, sources, checked, found))
    lost = [
        (path, o.name) for path, origins in vault.origins.of_page.items() for o in sorted(origins) if o.kind != NOTE
    ]
    has_origins = any(page.sources for page in pages)
    return Coverage(pages, vault.short_names(vault.notes.paths), lost, has_origins, pages_with_notes(vault))


def _show(result: Coverage, text: Text) -> None:
    no_control = "no recorded note can be read" if result.has_origins else NO_NOTE_REACHED
    no_mentions = (result.basis.why_not or "no mentions") if result.has_origins else NO_NOTE_REACHED
    text.figures(
        [
            ("control: recorded pairs found", part_of(result.recorded, result.control_total, no_control)),
            ("  origins that led to no note", figure(len(result.origins_without_note))),
            ("  pairs not checked (no text)", figure(result.not_checked)),
            ("mentions", figure(result.mentions)),
            ("  recorded", result.basis.state(part_of(result.recorded, result.mentions, no_mentions))),
            ("  not recorded", part_of(result.unrecorded, result.mentions, no_mentions)),
            ("pages never mentioned", part_of(len(result.never_mentioned), len(result.pages))),
        ]
    )
    text.worst(
        "Largest gaps by page",
        ["not recorded", "mentions", "page"],
        result.gaps_by_page(),
        lambda page: [page.gap, len(page.mentions), page.file],
    )
    text.worst("Largest gaps by note", ["not recorded", "note"], result.gaps_by_note(), lambda row: [row[1], row[0]])
    if text.verbose:
        text.worst("Never mentioned", [""], result.never_mentioned, lambda path: [path])
        text.worst("Origins that led to no note", ["page", "origin"], result.origins_without_note, lambda row: row)


def _tables(result: Coverage) -> Iterator[Table]:
    def row(page: PageCoverage) -> list[object]:
        gap = sorted(result.note_names[note] for note in set(page.mentions).difference(page.sources))
        return [page.file, len(page.mentions), len(page.sources), page.gap, gap]

    header = ["page", "mentions", "sources", "not recorded", "in these notes"]
    yield table("Pages, largest gap first", "pages", header, map(row, sorted(result.pages, key=lambda page: -page.gap)))


@question("coverage", "Do pages use the notes that mention them?", tables=_tables, rank=70)
def _question(result: Coverage) -> Answer:
    """A mention is a page's name or alias in a note. A note counts once for each page that it mentions."""
    if not result.mentions:
        return Answer.unknown("no note mentions a page")
    if result.recorded is None:
        return Answer.unknown("no page's sources lead to a note")
    reading = "the others may be passing mentions, or material that the page lacks"
    reading = reading if result.recorded < result.mentions else ""
    answer = Answer.of_share(result.recorded, result.mentions, "mention", "[is|are] cited by the page", reading)
    cases = f"{result.recorded:,} of {count(result.mentions, 'case')} ({answer.headline})"
    sentence = f"Where a note mentions a page's subject, the page cites that note in {cases}"
    return answer._replace(figure=sentence).resting_on(result.basis)


PROBE = Probe(
    measure=measure_coverage,
    show=_show,
    settings=[MIN_ALIAS],
    unchecked=rests_on_the_notes("recorded_share", "unrecorded", "control_share"),
    questions=[_question],
    headlines={"recorded_share": "recorded_share"},
)
