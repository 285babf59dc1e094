"""What is doubtful in the sentences that a change added to some pages."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from wikiprobe.framework.unchecked import unread_sources
from wikiprobe.parse.document import Document
from wikiprobe.parse.statements import statements
from wikiprobe.probes.claim.figures import changed_figure, without_figures
from wikiprobe.probes.claim.pages import (
    entity_labels,
    page_specifics,
    page_text,
    read_again,
    readable_origins,
    text_with_name,
)
from wikiprobe.probes.claim.sentences import Unsupported, rank_sentences
from wikiprobe.probes.claim.stakes import FIGURE, NAMED, WORDING
from wikiprobe.probes.claim.text import Claim, check_specifics, look_up_specifics
from wikiprobe.probes.claim.vault import look_elsewhere
from wikiprobe.text.passages import Passage
from wikiprobe.text.paths import index_by
from wikiprobe.text.sentences import sentences
from wikiprobe.vault.model import Vault

FIGURE_DIFFERS, NOT_IN_NOTES, ADD_SOURCE, UNCHECKED = "figure-differs", "not-in-notes", "add-source", "unchecked"
_WORTH_TELLING = (FIGURE, NAMED, WORDING)


class Doubt(NamedTuple):
    kind: str  # UNCHECKED where it may come from a source that could not be read
    file: str
    line: int
    sentence: str
    message: str
    evidence: Passage | None  # from a note, or the sentence's earlier wording
    stake: str
    missing: list[str]


def sentences_of_page(page: Document) -> list[tuple[str, int]]:
    """List the sentences that the claim check reads, each with its line."""
    return list(sentences(statements(page)))


def doubts_in(
    vault: Vault,
    added: Mapping[str, Collection[str]],
    removed: Mapping[str, Collection[str]] | None = None,
    new_notes: Collection[str] = (),
) -> list[Doubt]:
    """Check the added sentences of these pages and source pages, as `sentences_of_page` gives them.

    `removed` has the sentences that each page lost, among which an added one may have its earlier wording.
    """
    origins, listed, earlier = readable_origins(vault, added), [], {}
    for path, notes in origins.items():
        page, texts = read_again(vault, path), [text_with_name(read_again(vault, note)) for note in notes]
        new = [(text, line) for text, line in sentences_of_page(page) if text in added[path]]
        edited = _edited_figures(path, new, (removed or {}).get(path, ()), texts)
        earlier.update({(path, one.text): one for one in edited})
        stated = page_text(page, notes, _unverified(vault, page, new, texts))
        found = rank_sentences(
            [stated], lambda note: read_again(vault, note).text, partial(_is_among, added[path])
        ).listed
        listed += [one for one in found if one.stake in _WORTH_TELLING and (path, one.text) not in earlier]
    marked = look_elsewhere(vault, [*listed, *earlier.values()], _WORTH_TELLING)
    for new_note in filter(None, map(vault.notes.read, new_notes)):
        marked = list(_less_what_it_holds(new_note, marked))
    return sorted((_doubt(vault, one) for one in marked), key=lambda doubt: (doubt.file, doubt.line))


def _less_what_it_holds(note: Document, listed: list[Unsupported]) -> Iterator[Unsupported]:
    """The note that is being ingested is the likely source of a name or figure, in whatever words it has it."""
    source = text_with_name(note)
    for one in listed:
        if not one.lacking or one.elsewhere or one.note_value:
            yield one
            continue
        held = {claim.text for claim in check_specifics(one.text, [source]).verified}
        if lacking := [claim for claim in one.lacking if claim.text not in held]:
            yield one._replace(lacking=lacking)


def _is_among(added: Collection[str], sentence: str, _: object) -> bool:
    return sentence in added


def _unverified(vault: Vault, page: Document, new: list[tuple[str, int]], notes: list[str]) -> list[Claim]:
    starts = sorted({line for _, line in sentences_of_page(page)})
    ends = dict(zip(starts, [*starts[1:], page.line_at(len(page.body))]))
    lines = {number for _, line in new for number in range(line, ends[line] + 1)}
    specifics = page_specifics(page, entity_labels(vault, page), lines)
    return look_up_specifics(specifics, notes or [""]).unverified


def _edited_figures(
    path: str, new: list[tuple[str, int]], removed: Collection[str], notes: list[str]
) -> Iterator[Unsupported]:
    """Find the sentences in which only a figure changed, to one that the notes lack."""
    alike = index_by((without_figures(old), old) for old in removed)
    for text, line in new:
        for old in alike.get(without_figures(text), ()):
            if changed := changed_figure(text, old):
                lacking = [one for one in check_specifics(text, notes or [""]).unverified if one.text in changed[0]]
                if lacking:
                    yield Unsupported(path, line, text, FIGURE, None, lacking, path, line, old, changed[1])
                break


def _doubt(vault: Vault, one: Unsupported) -> Doubt:
    evidence = Passage(one.note, one.note_line or 1, one.passage or "") if one.note else None
    message = one.doubt
    if one.note == one.file:
        kind, message = FIGURE_DIFFERS, f"{one.note_value} became {one.missing[0]}, which no note bears out"
    elif one.elsewhere:
        kind = ADD_SOURCE
    elif one.note_value:
        kind = FIGURE_DIFFERS
    else:
        kind = UNCHECKED if unread_sources(vault, one.file) else NOT_IN_NOTES
    return Doubt(kind, one.file, one.line, one.text, message, evidence, one.stake, one.missing)
