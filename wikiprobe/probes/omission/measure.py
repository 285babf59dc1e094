"""Where each section of the ingested notes left a trace."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.basis import Basis, pages_with_notes
from wikiprobe.framework.controls import Controls
from wikiprobe.probes.omission.sections import NoteSection, sections_of
from wikiprobe.progress import progress
from wikiprobe.stats import count_each, share
from wikiprobe.text.languages import Tongue, tongue_of
from wikiprobe.text.phrases import NO_NOTE_REACHED
from wikiprobe.text.terms import Rarity, term_of, terms
from wikiprobe.text.words import words
from wikiprobe.vault.layout.model import NOTE
from wikiprobe.vault.model import Vault
from wikiprobe.vault.paths import index_by
from wikiprobe.vault.prose import prose_spans

REACHED, SOURCE_PAGE, OTHER_PAGES, DROPPED, UNCHECKED = FATES = (
    "reached", "only_source_page", "only_other_pages", "dropped", "unchecked",
)  # fmt: skip
_KEY_WORDS = 10
# Of the key words. Among all the other pages one has a few by chance, unless it may well be from this note.
_IN_ITS_PAGES, _IN_ONE_UNTRACED_PAGE, _IN_ONE_OTHER_PAGE = 3, 4, 5
_MOST_HOLDERS = 200
_IN_MANY_NOTES = 3
_RARE = 8  # sections
_LONG_NOTE, _FEWEST_IN_A_HALF = 10_000, 3  # characters, and sections


class Traced(NamedTuple):
    file: str
    line: int
    heading: str
    size: int
    depth: float
    words: list[str]  # its key words; of a dropped one, those that the pages lack
    fate: str
    by_chance: bool | None  # whether it also reaches the pages of another note. None if there is none

    def to_json(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line, "heading": self.heading, "words": self.words, "size": self.size}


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
        remedy = "the others are in another language than their pages"
        return Basis.of(len(self.checked), len(self.sections), "section", "could be checked", remedy)

    @property
    def control(self) -> tuple[int, int]:
        lent = [section.by_chance for section in self.checked if section.by_chance is not None]
        return sum(lent), len(lent)

    @property
    def position(self) -> list[float | None]:
        """The share that reached the pages, in each fifth of the notes."""
        fifths = [[one.fate == REACHED for one in self.checked if int(5 * one.depth) == fifth] for fifth in range(5)]
        return [share(sum(reached), len(reached)) for reached in fifths]

    def having(self, fate: str) -> list[Traced]:
        """The largest first, but one of each note before any note's second: one long note would fill the list."""
        turns: Counter[str] = Counter()

        def turn(section: Traced) -> int:
            turns[section.file] += 1
            return turns[section.file]

        return sorted(sorted((one for one in self.sections if one.fate == fate), key=lambda one: -one.size), key=turn)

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


class _Keyed(NamedTuple):
    section: NoteSection
    keys: list[str]
    tongue: Tongue


class _Wiki:
    """Which pages and source pages hold each key word."""

    def __init__(self, vault: Vault, sections: Sequence[_Keyed]) -> None:
        keys = {key for section in sections for key in section.keys}
        self._untraced = {
            path for path, own in vault.origins.of_page.items() if not own or any(one.kind != NOTE for one in own)
        }
        self._holders: dict[str, set[str]] = {}
        for page in progress((*vault.pages, *vault.source_pages), "reading pages"):
            for key in keys.intersection(map(term_of, words(page.body))):
                self._holders.setdefault(key, set()).add(page.path)

    def lacking(self, keys: Iterable[str], pages: set[str]) -> list[str]:
        return [key for key in keys if pages.isdisjoint(self._holders.get(key, ()))]

    def reaches(self, keys: Sequence[str], pages: set[str]) -> bool:
        return len(keys) - len(self.lacking(keys, pages)) >= _IN_ITS_PAGES

    def reaches_any_page(self, keys: Iterable[str]) -> bool:
        holders = [self._holders[key] for key in keys if key in self._holders]
        few = {page for pages in holders if len(pages) <= _MOST_HOLDERS for page in pages}
        return any(
            sum(page in pages for pages in holders)
            >= (_IN_ONE_UNTRACED_PAGE if page in self._untraced else _IN_ONE_OTHER_PAGE)
            for page in few
        )


def measure_omissions(vault: Vault) -> Omissions:
    vault.require_notes()
    documents = {page.path: page for page in (*vault.pages, *vault.source_pages)}
    built = index_by((note, path) for path in documents for note in vault.origins.notes_behind(path))
    lengths = {path: length for path, length in vault.notes.lengths().items() if path in built}
    if not lengths:
        raise CannotMeasure(f"{NO_NOTE_REACHED} that has text")
    tongues = {
        path: tongue_of("".join(page.body[start:end] for start, end in prose_spans(page)))
        for path, page in documents.items()
    }
    by_note = _keyed_sections(vault, lengths)
    wiki = _Wiki(vault, [section for sections in by_note.values() for section in sections])
    pages_of = {note: {path for path in built[note] if path in vault.page_at} for note in lengths}
    chooser = Controls({note: sum(len(documents[path].body) for path in pages) for note, pages in pages_of.items()})
    traced: list[Traced] = []
    for note, sections in by_note.items():
        own, written_in = pages_of[note], Counter(tongues[path] for path in built[note])
        lent = [pages_of[other] - own for other in chooser.instead_of([note])]
        traced += [_traced(one, wiki, own, set(built[note]), lent, written_in) for one in sections]
    return Omissions(traced, _cut_short(traced, lengths), pages_with_notes(vault))


def _keyed_sections(vault: Vault, notes: Collection[str]) -> dict[str, list[_Keyed]]:
    """A section that stands in several notes is their site's boilerplate."""
    read = filter(None, map(vault.notes.read, progress(sorted(notes), "cutting notes")))
    by_note = {note.path: list(sections_of(note)) for note in read}
    repeats = Counter(text for sections in by_note.values() for text in {section.text for section in sections})
    rarity = Rarity(section.counts.keys() for sections in by_note.values() for section in sections)
    found = {}
    for note, sections in by_note.items():
        in_the_note = Counter(term for section in sections for term in section.counts)
        found[note] = [
            _Keyed(section, _key_words(section, rarity, in_the_note), tongue_of(section.text))
            for section in sections
            if repeats[section.text] < _IN_MANY_NOTES
        ]
    return found


def _key_words(section: NoteSection, rarity: Rarity, in_the_note: Mapping[str, int]) -> list[str]:
    """By TF-IDF. A word of its heading counts double, and one that the note's other sections have too counts less.
    The rarest words weigh no more than the rare: what one section alone says once is mostly its author's style.
    """
    in_heading, most = terms(section.heading), math.log(2 + rarity.size / _RARE)
    weights = {
        term: times**0.75 * min(most, rarity[term]) * (2 if term in in_heading else 1) / in_the_note[term] ** 0.25
        for term, times in section.counts.items()
        if not term.isdigit() or 2 < len(term) < 7
    }
    return nlargest(_KEY_WORDS, weights, key=weights.__getitem__)


def _traced(
    keyed: _Keyed, wiki: _Wiki, own: set[str], built: set[str], lent: list[set[str]], written_in: Counter[Tongue]
) -> Traced:
    section, keys, tongue = keyed
    comparable = sum(pages for other, pages in written_in.items() if tongue.can_be_compared([other]))
    if 4 * comparable < 3 * len(built):
        fate = UNCHECKED
    elif wiki.reaches(keys, own):
        fate = REACHED
    elif wiki.reaches(keys, built):
        fate = SOURCE_PAGE
    else:
        fate = OTHER_PAGES if wiki.reaches_any_page(keys) else DROPPED
    lacking = [] if fate in (REACHED, UNCHECKED) else wiki.lacking(keys, own if fate == SOURCE_PAGE else built)
    shown = _as_written(lacking, section.text) if lacking else []
    by_chance = wiki.reaches(keys, lent[0]) if lent else None
    return Traced(section.file, section.line, section.heading, section.size, section.depth, shown, fate, by_chance)


def _as_written(keys: Iterable[str], text: str) -> list[str]:
    spelled = {term_of(word): word for word, _ in reversed(Counter(words(text)).most_common())}
    return [spelled[key] for key in keys]


def _cut_short(sections: Iterable[Traced], lengths: Mapping[str, int]) -> list[str]:
    """The long notes of which most of the first half reached the wiki, and nothing of the second."""
    halves: dict[str, tuple[list[bool], list[bool]]] = {}
    for section in sections:
        if section.fate != UNCHECKED and lengths[section.file] >= _LONG_NOTE:
            halves.setdefault(section.file, ([], []))[section.depth >= 0.5].append(section.fate in FATES[:2])
    return [
        note
        for note, (early, late) in halves.items()
        if min(len(early), len(late)) >= _FEWEST_IN_A_HALF and 2 * sum(early) > len(early) and not any(late)
    ]
