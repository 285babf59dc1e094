"""Where each section of the ingested notes left a trace."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.basis import Basis, pages_with_notes
from wikiprobe.framework.controls import Controls
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import language_of_page
from wikiprobe.probes.omission.key_words import KeyWords, key_words, nearby_holders
from wikiprobe.probes.omission.sections import NoteSection, sections_of
from wikiprobe.probes.omission.traces import Traces
from wikiprobe.progress import progress
from wikiprobe.stats import count_each, share
from wikiprobe.text.languages import Language
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import NO_NOTE_REACHED
from wikiprobe.text.terms import Rarity, stem
from wikiprobe.text.words import spaced_words
from wikiprobe.vault.model import Vault

REACHED, SOURCE_PAGE, OTHER_PAGES, DROPPED, UNCHECKED = FATES = (
    "reached", "only_source_page", "only_other_pages", "dropped", "unchecked",
)  # fmt: skip
_IN_MANY_NOTES = 3
_SURE = 0.4
_LONG_NOTE, _FEWEST_IN_A_HALF = 10_000, 3  # characters, and sections


class Traced(NamedTuple):
    file: str
    line: int
    heading: str
    size: int
    depth: float
    fate: str
    by_chance: bool | None = None  # whether it also reaches the pages of another note, if there is one
    words: Sequence[str] = ()  # the key words that its pages lack
    gap: float = 0  # how far the whole wiki lacks its subject, from 0 to 1

    @property
    def is_sure(self) -> bool:
        return self.gap >= _SURE

    def to_json(self) -> dict[str, Any]:
        keys = ("file", "line", "heading", "words", "size")
        return {**{key: getattr(self, key) for key in keys}, "sure": self.is_sure}


@dataclass(frozen=True)
class Omissions:
    sections: list[Traced]
    cut_short: list[str]
    traced: Basis  # of the pages

    @cached_property
    def checked(self) -> list[Traced]:
        return [section for section in self.sections if section.fate != UNCHECKED]

    @cached_property
    def counts(self) -> dict[str, int]:
        return count_each(FATES, (section.fate for section in self.sections))

    @property
    def basis(self) -> Basis:
        if not self.traced.holds:
            return self.traced
        remedy = "the others are in a language that cannot be compared with their pages"
        return Basis.of(len(self.checked), len(self.sections), "section", "could be checked", remedy)

    @property
    def control(self) -> tuple[int, int]:
        others = [section.by_chance for section in self.checked if section.by_chance is not None]
        return sum(others), len(others)

    @property
    def position(self) -> list[float | None]:
        """The share that reached the pages, in each fifth of the notes."""
        fifths = [[one.fate == REACHED for one in self.checked if int(5 * one.depth) == fifth] for fifth in range(5)]
        return [share(sum(reached), len(reached)) for reached in fifths]

    def having(self, fate: str) -> list[Traced]:
        """List the sure ones first, then by gap and size. No note has a third turn before the others had theirs."""
        turns: Counter[str] = Counter()

        def rank(section: Traced) -> tuple[bool, int]:
            turns[section.file] += 1
            return not section.is_sure, (turns[section.file] - 1) // 2

        found = [section for section in self.sections if section.fate == fate]
        return sorted(sorted(found, key=lambda one: (not one.is_sure, -(one.gap + 0.05) * one.size**0.5)), key=rank)

    def to_json(self) -> dict[str, Any]:
        return {
            "sections": len(self.checked),
            "reached_share": self.basis.keep(share(self.counts[REACHED], len(self.checked))),
            "control_share": self.basis.keep(share(*self.control)),
            "counts": self.counts,
            "position": self.position,
            "cut_short": self.cut_short,
            "unchecked_notes": sorted({section.file for section in self.sections if section.fate == UNCHECKED}),
            **{fate: [one.to_json() for one in self.having(fate)] for fate in (DROPPED, SOURCE_PAGE, OTHER_PAGES)},
        }


class _Pages(NamedTuple):
    """The pages in which the sections of one note are looked for."""

    own: set[str]
    with_source_pages: set[str]
    control: set[str]  # empty if no other note has pages of its own


def measure_omissions(vault: Vault, *, only_fates: bool = False) -> Omissions:
    """`only_fates` does not say which words a section lost, nor how surely."""
    vault.require_notes()
    documents = {page.path: page for page in (*vault.pages, *vault.source_pages)}
    built = index_by((note, path) for path in documents for note in vault.origins.notes_behind(path))
    lengths = {path: length for path, length in vault.notes.lengths().items() if path in built}
    if not lengths:
        raise CannotMeasure(f"{NO_NOTE_REACHED} that has text")
    traced = _trace(vault, documents, {note: built[note] for note in lengths}, explain=not only_fates)
    return Omissions(traced, _cut_short(traced, lengths), pages_with_notes(vault))


def dropped_sections(vault: Vault, note: str, also: Collection[str] = ()) -> list[Traced]:
    """List the sections of one note that left no trace on the pages that cite it, nor on the pages in `also`."""
    pages = (*vault.pages, *vault.source_pages)
    documents = {one.path: one for one in pages if one.path in also or note in vault.origins.notes_behind(one.path)}
    if not any(note in vault.origins.notes_behind(path) for path in documents):
        return []
    return [one for one in _trace(vault, documents, {note: list(documents)}, explain=True) if one.fate == DROPPED]


def _trace(
    vault: Vault, documents: Mapping[str, Document], built: Mapping[str, list[str]], *, explain: bool
) -> list[Traced]:
    """Look for each note's sections in the pages that `built` lists for it, and then in the other documents."""
    languages = {path: language_of_page(page) for path, page in documents.items()}
    usual = Counter(language.name for language in languages.values()).most_common(1)[0][0]
    by_note = _sections(vault, built, usual)
    rarity = Rarity(section.counts.keys() for sections in by_note.values() for section in sections)
    keys: dict[tuple[str, int], KeyWords] = {}
    for note, sections in by_note.items():
        written_in = Counter(languages[path] for path in built[note])
        in_the_note = nearby_holders(sections)
        for number, section in enumerate(sections):
            if _can_be_compared(section, written_in):
                keys[note, number] = key_words(section, rarity, in_the_note)
    traces = Traces(
        vault, list(documents.values()), {key for own in keys.values() for weights in own for key in weights}, usual
    )
    pages_of = {note: {path for path in built[note] if path in vault.page_at} for note in built}
    chooser = Controls({note: sum(len(documents[path].body) for path in pages) for note, pages in pages_of.items()})
    traced: list[Traced] = []
    for note, sections in by_note.items():
        others = [pages_of[other] - pages_of[note] for other in chooser.instead_of([note])]
        pages = _Pages(pages_of[note], set(built[note]), others[0] if others else set())
        for number, section in enumerate(sections):
            own = keys.get((note, number))
            one = _traced(section, own, pages, traces)
            traced.append(one if not explain or own is None else _explained(one, section, own, pages, traces, usual))
    return traced


def _sections(vault: Vault, notes: Collection[str], language: str | None) -> dict[str, list[NoteSection]]:
    """A section that stands in several notes is their site's boilerplate."""
    read = filter(None, map(vault.notes.read, progress(sorted(notes), "cutting notes")))
    by_note = {note.path: list(sections_of(note, language)) for note in read}
    repeats = Counter(text for sections in by_note.values() for text in {section.text for section in sections})
    return {note: [one for one in found if repeats[one.text] < _IN_MANY_NOTES] for note, found in by_note.items()}


def _can_be_compared(section: NoteSection, written_in: Counter[Language]) -> bool:
    """A section must be in the language of three in four of its pages, which `written_in` counts."""
    language = Language.of(section.text)
    comparable = sum(pages for other, pages in written_in.items() if language.can_be_compared([other]))
    return 4 * comparable >= 3 * sum(written_in.values())


def _traced(section: NoteSection, keys: KeyWords | None, pages: _Pages, traces: Traces) -> Traced:
    where = section.file, section.line, section.heading, section.size, section.depth
    if keys is None:
        return Traced(*where, UNCHECKED)
    telling = keys.telling
    by_chance = traces.are_in(telling, pages.control) if pages.control else None
    if traces.are_in(telling, pages.own):
        return Traced(*where, REACHED, by_chance)
    if traces.are_in(telling, pages.with_source_pages):
        return Traced(*where, SOURCE_PAGE, by_chance)
    return Traced(*where, OTHER_PAGES if traces.are_elsewhere(telling) else DROPPED, by_chance)


def _explained(
    traced: Traced, section: NoteSection, keys: KeyWords, pages: _Pages, traces: Traces, language: str | None
) -> Traced:
    if traced.fate == REACHED:
        return traced
    if traced.fate == SOURCE_PAGE:
        return traced._replace(words=_as_written(traces.lacking(keys.telling, pages.own), section.text, language))
    lacking = _as_written(traces.lacking(keys.telling, pages.with_source_pages) or keys.telling, section.text, language)
    return traced._replace(words=lacking, gap=_gap(section, keys, traces) if traced.fate == DROPPED else 0)


def _gap(section: NoteSection, keys: KeyWords, traces: Traces) -> float:
    """Most sections without a trace were condensed. One is surely lost if no page speaks of its subject or heading."""
    if not section.stands_alone or len(keys.subject) < 2 or not keys.heading:
        return 0
    return (1 - traces.most_together(keys.subject)) * (1 - 0.75 * traces.most_together(keys.heading))


def _as_written(keys: Iterable[str], text: str, language: str | None) -> list[str]:
    spelled = {stem(word, language): word for word, _ in reversed(Counter(spaced_words(text)).most_common())}
    return [spelled.get(key, key) for key in keys]


def _cut_short(sections: Iterable[Traced], lengths: Mapping[str, int]) -> list[str]:
    """List the long notes of which most of the first half reached the wiki, and nothing of the second."""
    halves: dict[str, tuple[list[bool], list[bool]]] = {}
    for section in sections:
        if section.fate != UNCHECKED and lengths[section.file] >= _LONG_NOTE:
            halves.setdefault(section.file, ([], []))[section.depth >= 0.5].append(section.fate in FATES[:2])
    return [
        note
        for note, (early, late) in halves.items()
        if min(len(early), len(late)) >= _FEWEST_IN_A_HALF and 2 * sum(early) > len(early) and not any(late)
    ]
