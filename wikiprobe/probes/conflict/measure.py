"""The pairs of figures that disagree, and which of them the notes bear out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.framework.unchecked import unread_sources
from wikiprobe.parse.document import Document
from wikiprobe.parse.statements import statements
from wikiprobe.probes.conflict.matching import Matcher
from wikiprobe.progress import progress
from wikiprobe.text.languages import likeliest_language
from wikiprobe.text.passages import PassageIndex, as_sentences
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.figures import NEAR, Figure, figures_in
from wikiprobe.text.terms import Rarity, terms
from wikiprobe.vault.model import Vault

_SAMPLED_PAGES = 1000
_MOST_NOTES = 50
_LONGEST = 500  # characters of a sentence
_DIGIT = re.compile("[0-9]")
_CLOSE = 0.85  # of the weight that the nearest sentence shares


class Version(NamedTuple):
    """What one of the two pages says."""

    figure: Figure
    in_notes: bool | None  # None if it has no note, or a source that cannot be read

    def to_json(self) -> dict[str, Any]:
        file, line, text, value, *_ = self.figure
        return {"file": file, "line": line, "text": text, "value": value, "in_notes": self.in_notes}


@dataclass(frozen=True)
class Conflicts:
    figures: int
    compared: int  # pairs that are about the same thing
    conflicts: list[tuple[Version, Version]]  # One side departs from its notes. The likest sentences come first.
    candidates: list[tuple[Version, Version]]  # Neither does, so they are most often about two occasions.

    def to_json(self) -> dict[str, Any]:
        lists = {"conflicts": self.conflicts, "candidates": self.candidates}
        pairs = {key: [{"a": one.to_json(), "b": other.to_json()} for one, other in lists[key]] for key in lists}
        return {"figures": self.figures, "compared": self.compared, **pairs}


def measure_conflicts(vault: Vault) -> Conflicts:
    pages = (*vault.pages, *vault.source_pages)
    stated = {page.path: list(_figures_of(page)) for page in progress(pages, "finding figures")}
    figures = [figure for found in stated.values() for figure in found]
    rarity = Rarity(terms(page.body) for page in pages[:: len(pages) // _SAMPLED_PAGES + 1])
    titles = {page.path: terms(page.title) for page in pages if stated[page.path]}
    pairs = sorted(Matcher(figures, titles, rarity).pairs(), key=lambda pair: -pair[2])
    differing = [
        (one, other)
        for one, other, _ in pairs
        if not one.agrees_with(other) and not (_has(stated[one.file], other) and _has(stated[other.file], one))
    ]
    versions = [(_version(vault, one), _version(vault, other)) for one, other in _each_once(differing)]
    conflicts = [pair for pair in versions if any(side.in_notes is False for side in pair)]
    return Conflicts(len(figures), len(pairs), conflicts, [pair for pair in versions if pair not in conflicts])


def _figures_of(page: Document) -> Iterator[Figure]:
    """Tables are passed over, since what a figure measures there stands in the head of its column."""
    text = statements(page)
    language = likeliest_language(text)
    for sentence, line in sentences(text) if _DIGIT.search(text) else ():
        if len(sentence) <= _LONGEST and _DIGIT.search(sentence) and " | " not in sentence:
            yield from (figure for figure in figures_in(sentence, page.path, line, language) if figure.measure)


def _has(of_page: Sequence[Figure], figure: Figure) -> bool:
    """Where each page has the other's value too, they are the values of two things."""
    return any(own.measure == figure.measure and own.agrees_with(figure) for own in of_page)


def _each_once(differing: Sequence[tuple[Figure, Figure]]) -> Iterator[tuple[Figure, Figure]]:
    """A sentence that comes with four values or more is a form, which each page fills in for itself."""
    against: dict[Figure, set[tuple[float, float]]] = {}
    for one, other in differing:
        against.setdefault(one, set()).add((other.low, other.high))
        against.setdefault(other, set()).add((one.low, one.high))
    told: set[Figure] = set()
    for one, other in differing:
        if max(len(against[one]), len(against[other])) < 3 and not told.issuperset((one, other)):
            yield one, other
        told.update((one, other))


def _version(vault: Vault, figure: Figure) -> Version:
    """What the notes that were read do not bear out may come from a source that was not."""
    in_notes = _is_in_notes(vault, figure)
    return Version(figure, None if not in_notes and unread_sources(vault, figure.file) else in_notes)


def _is_in_notes(vault: Vault, figure: Figure) -> bool | None:
    """Whether the sentences of its notes that are nearest to it, and have such a figure, give its value.
    Where none has, a note named for its subject may give it as a field: `stars: 20`.
    """
    notes = list(filter(None, map(vault.notes.read, vault.origins.notes_behind(figure.file)[:_MOST_NOTES])))
    if not notes:
        return None
    wanted = {*figure.before, *figure.after}
    index = PassageIndex((one for note in notes for one in as_sentences(note.path, note.text)), only=wanted)
    near = {one: len(wanted & terms(one.text)) for one in index.best(figure.text, 8)}
    close = [sentence for sentence in near if near[sentence] >= _CLOSE * max(near.values())]
    theirs = [
        found
        for sentence in close
        for found in figures_in(sentence.text, sentence.file, sentence.line, likeliest_language(sentence.text))
        if found.measure == figure.measure
    ]
    if theirs:
        led_up_to = {found: len(set(found.before[-NEAR:]) & set(figure.before[-NEAR:])) for found in theirs}
        return any(figure.agrees_with(found) for found in theirs if led_up_to[found] == max(led_up_to.values()))
    asked = terms(f"{figure.written} {figure.measure}")
    subject = {*figure.before[-NEAR:]}
    on_its_subject = (note for note in notes if subject <= terms(f"{note.stem} {note.title}"))
    return any(asked <= terms(line) for note in on_its_subject for line in note.text.split("\n"))
