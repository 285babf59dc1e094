"""What a change says that the notes do not bear out, and what it left out of a new note.

An agent adds much that is merely well known, so the claim check finds far more than is worth an owner's time. The
weaker of its doubts are minor here, and a page with many is told once.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from wikiprobe.check.change import Change
from wikiprobe.check.finding import Finding
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.unchecked import Unchecked, unread_sources
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import language_of_page
from wikiprobe.probes.claim.added import (
    ADD_SOURCE,
    FIGURE_DIFFERS,
    NOT_IN_NOTES,
    UNCHECKED,
    Doubt,
    doubts_in,
    sentences_of_page,
)
from wikiprobe.probes.claim.figures import changed_figure
from wikiprobe.probes.claim.stakes import FIGURE, NAMED, STAKES, WORDING
from wikiprobe.probes.claim.text import check_specifics
from wikiprobe.probes.omission.measure import dropped_sections
from wikiprobe.stats import grouped
from wikiprobe.text.languages import Language
from wikiprobe.text.passages import Passage
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.terms import is_reworded, size_in_words, terms
from wikiprobe.vault.layout.usual_names import is_a_synthesis
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.model import Vault

_TOLD_SINGLY = 2  # A page with more doubts than this gets one finding for all of them.
_STANDING_OUT = 4  # If a change has more names or sentences from elsewhere than this, that is how its writer works.
_LONGEST_ABBREVIATION = 5  # letters
_FEWEST_WORDS = 6
_FEW_NOTES = 5
_SHORT_FIGURE = 4  # A figure of so few characters stands on a page by chance.
_LARGEST_STEP = 5  # One ingest moves a count that a page keeps by no more than this.
_LABEL = re.compile(r"[^:：]{1,60}[:：]")  # It is written with capitals, as a name is.
# A round number without a unit is a rule of thumb or an example, and a year is most often common knowledge.
_ROUND_OR_A_YEAR = re.compile(r"[15]00+|(?:19|20)\d\d")
_ADDRESS = re.compile(r"https?://[^\s\"']+/[^\s\"']+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Claims:
    def __init__(self, change: Change) -> None:
        self._change = change
        added, removed = {}, {}
        for page in change.pages:
            if page.after and page.added:
                added[page.after.path] = _as_claims(page.after, page.added, page.before)
            if page.before and page.after and page.removed:
                removed[page.before.path] = _as_claims(page.before, page.removed, page.after)
        earlier = doubts_in(change.before, removed) if change.before and removed else []
        # These removed sentences had no support in their notes.
        self.unfounded = {doubt.sentence for doubt in earlier if doubt.kind in (NOT_IN_NOTES, FIGURE_DIFFERS)}
        by_page = grouped((change.new_path(doubt.file), doubt) for doubt in earlier)
        reworded = {change.new_path(path): old for path, old in removed.items()}
        doubts = doubts_in(change.after, added, reworded, change.new_notes if _is_one_ingest(change) else ())
        self._doubts = [one for one in doubts if not any(_was_there(one, old) for old in by_page.get(one.file, ()))]

    def findings(self) -> Iterator[Finding]:
        telling = []
        for doubt in self._doubts:
            if doubt.kind == FIGURE_DIFFERS:
                is_upkeep = _may_be_upkeep(doubt) or not self._names_a_source(doubt.file)
                had_no_note = is_upkeep and self._was_in_no_note(doubt)
                yield _finding(doubt)._replace(level=LEAD if is_upkeep else FAULT, is_minor=had_no_note)
            elif doubt.kind != UNCHECKED and self._is_telling(doubt):
                telling.append(doubt)
            elif doubt.kind != UNCHECKED:
                yield _finding(doubt)._replace(is_minor=True)
        to_cite = [one for one in telling if one.kind == ADD_SOURCE and one.evidence]
        for first, *_ in grouped(((one.file, one.evidence and one.evidence.file), one) for one in to_cite).values():
            yield _finding(first)
        stakes = Counter(one.stake for one in self._doubts if one.kind == NOT_IN_NOTES)
        are_many = stakes[NAMED] + stakes[WORDING] > 2 * _STANDING_OUT
        usual_stakes = {stake for stake in (NAMED, WORDING) if are_many or stakes[stake] > _STANDING_OUT}
        by_sentence = grouped((one.sentence, one) for one in telling if one.kind == NOT_IN_NOTES)
        for doubts in grouped((first.file, first) for first, *_ in by_sentence.values()).values():
            if len(doubts) > _TOLD_SINGLY:
                yield _told_once(doubts)
            else:
                yield from (_finding(one)._replace(is_minor=one.stake in usual_stakes) for one in doubts)

    def unchecked(self) -> Iterator[Unchecked]:
        """Only a figure from a source that was not read could hide a fault."""
        vault, by_page = self._change.after, grouped((one.file, one) for one in self._doubts if one.kind == UNCHECKED)
        unread, sourceless, translated = Counter[str](), Counter[str](), Counter[str]()
        for _, page, added, _ in self._change.pages:
            stated = sum(size_in_words(terms(sentence.text)) >= _FEWEST_WORDS for sentence in added)
            if not page or not (stated or page.path in by_page):
                continue
            notes = list(filter(None, map(vault.notes.read, vault.origins.notes_behind(page.path))))
            if page.path in by_page or (not notes and unread_sources(vault, page.path)):
                unread[page.path] = max(0 if notes else stated, len(by_page.get(page.path, ())))
            elif not notes and not self._change.new_notes:
                sourceless[page.path] = stated
            elif notes and not language_of_page(page).can_be_compared({Language.of(note.body) for note in notes}):
                translated[page.path] = stated
        if unread:
            has_a_figure = any(doubt.stake == FIGURE for doubts in by_page.values() for doubt in doubts)
            pages = [f"{path} ({shorten(unread_sources(vault, path)[0], 60)})" for path in unread]
            what = f"{_sentences(unread)} may come from a source that was not read, on {some(pages)}"
            yield Unchecked(what, ["leads", *["faults"] * has_a_figure])
        if sourceless:
            yield Unchecked(f"no note is cited for {_sentences(sourceless)} on {some(list(sourceless))}", ["leads"])
        if translated:
            what = f"the wording of {_sentences(translated)} in another language than the notes"
            yield Unchecked(f"{what}, on {some(list(translated))}", ["leads"])

    def _names_a_source(self, path: str) -> bool:
        """A page that names none, such as a dashboard, keeps figures of its own."""
        vault = self._change.after
        return bool(vault.origins.notes_behind(path) or unread_sources(vault, path))

    def _was_in_no_note(self, doubt: Doubt) -> bool:
        """Whether the page's notes lack the earlier wording's figure too, so that it was the page's own."""
        vault = self._change.after
        notes = filter(None, map(vault.notes.read, vault.origins.notes_behind(doubt.file)))
        earlier = doubt.evidence.text if doubt.evidence else ""
        return bool(check_specifics(earlier, [note.text for note in notes] or [""]).unverified)

    def _is_telling(self, doubt: Doubt) -> bool:
        page = self._change.after.document_at(doubt.file)
        if page is None or page.stem.startswith("_"):
            return False
        is_a_statement = doubt.sentence.endswith((".", "。")) and size_in_words(terms(doubt.sentence)) >= _FEWEST_WORDS
        links = [link for link in self._change.after.links_in_prose(page) if link.line == doubt.line]
        if self._only_names_pages(links, doubt):
            return False
        if doubt.kind == ADD_SOURCE and doubt.evidence:
            return doubt.stake != NAMED and _is_near(doubt, 0.6) and self._lists_its_notes(page, doubt.evidence.file)
        if not (self._change.after.origins.notes_behind(page.path) or self._change.new_notes):
            return False
        linked = self._linked_by(links, doubt)
        if doubt.stake == FIGURE and all(map(_ROUND_OR_A_YEAR.fullmatch, doubt.missing)):
            return False
        if doubt.stake == FIGURE:
            return not any(
                all(len(text) > _SHORT_FIGURE and text in one.body for text in doubt.missing) for one in linked
            )
        if doubt.stake == NAMED:
            label = _LABEL.match(doubt.sentence)
            words = [word for name in doubt.missing if not (label and name in label[0]) for word in name.split()]
            return " | " not in doubt.sentence and any(self._is_a_new_word(word, doubt.file) for word in words)
        # A synthesis is there to say something new, and a sentence with a link most often only points to a page.
        return is_a_statement and not is_a_synthesis(page) and not linked

    def _only_names_pages(self, links: Sequence[Link], doubt: Doubt) -> bool:
        """What the notes lack may be no more than the name or number of a page that the sentence links to."""
        labels = [link.label for link in links if link.resolution.path in self._change.after.page_at]
        return bool(doubt.missing) and all(any(text in label for label in labels) for text in doubt.missing)

    def _lists_its_notes(self, page: Document, but_for: str) -> bool:
        """A source page sums up one note, and a source that we could not follow may be the very one."""
        vault = self._change.after
        if page.path not in vault.page_at or not vault.origins.notes_behind(page.path):
            return False
        return not unread_sources(vault, page.path) and not _points_to(page, but_for, vault)

    def _linked_by(self, links: Sequence[Link], doubt: Doubt) -> list[Document]:
        """List the pages that a sentence links to, as they were before the change."""
        paths = [link.resolution.path or "" for link in links if link.label in doubt.sentence]
        return list(filter(None, map(self._change.before.document_at, paths))) if self._change.before else []

    def _is_a_new_word(self, word: str, path: str) -> bool:
        """A name is not made up if the wiki knew it before, or if the notes have its words in another order."""
        if len(word) <= _LONGEST_ABBREVIATION and word[1:] != word[1:].lower():
            return False
        vault = self._change.after
        notes = filter(None, map(vault.notes.read, vault.origins.notes_behind(path)))
        texts = [note.text.casefold() for note in notes]
        new = [part for part in _parts(word) if part not in self._known_to_the_wiki]
        return any(all(part not in text for text in texts) for part in new)

    @cached_property
    def _known_to_the_wiki(self) -> set[str]:
        """These words of the doubted names stood in the wiki before the change."""
        before = self._change.before
        names = [name for one in self._doubts if one.stake == NAMED for name in one.missing]
        finder = Finder({part for name in names for part in _parts(name)})
        pages = (*before.pages, *before.source_pages) if before else ()
        return {part for page in pages for part in finder.offsets(page.text.casefold(), 1)}


def _is_one_ingest(change: Change) -> bool:
    return len(change.new_notes) <= _FEW_NOTES


def _points_to(page: Document, note: str, vault: Vault) -> bool:
    """A page may credit a note outside its list of sources, by a link to it or its source page, or by its address."""
    linked = {link.resolution.path or "" for link in vault.links(page)}
    through_source_pages = (vault.origins.notes_behind(path) for path in linked if path not in vault.page_at)
    addresses = _ADDRESS.findall(document.head) if (document := vault.notes.read(note)) else []
    is_linked = note in linked or any(note in notes for notes in through_source_pages)
    return is_linked or any(address in page.text for address in addresses)


def _parts(name: str) -> list[str]:
    return name.casefold().replace("-", " ").split()


def _sentences(by_page: Counter[str]) -> str:
    return count(sum(by_page.values()), "added sentence")


def _as_claims(page: Document, sentences: list[Passage], other: Document | None) -> list[str]:
    """Give these sentences of a page as the claim check spells them. `other` is the page on the other side."""
    lines, known = {one.line for one in sentences}, {text for text, _ in sentences_of_page(other)} if other else ()
    return [text for text, line in sentences_of_page(page) if line in lines and text not in known]


def _was_there(doubt: Doubt, old: Doubt) -> bool:
    return doubt.message == old.message and is_reworded(doubt.sentence, old.sentence)


def _may_be_upkeep(doubt: Doubt) -> bool:
    """A page keeps its own dates and counts up to date, such as that of its sources, and no note has those."""
    is_edited = doubt.evidence and doubt.evidence.file == doubt.file
    if not (doubt.evidence and is_edited and (changed := changed_figure(doubt.sentence, doubt.evidence.text))):
        return False
    new, old = changed
    is_a_count = new.isdecimal() and old.isdecimal() and 0 < abs(int(new) - int(old)) <= _LARGEST_STEP
    return is_a_count or bool(_ISO_DATE.search(doubt.missing[0]))


def _is_near(doubt: Doubt, share: float) -> bool:
    wanted = terms(doubt.sentence)
    return bool(doubt.evidence and len(wanted & terms(doubt.evidence.text)) >= share * len(wanted))


def _finding(doubt: Doubt) -> Finding:
    """The nearest passage of the notes is no evidence if it is about something else."""
    evidence = [doubt.evidence] if doubt.evidence and (doubt.kind != NOT_IN_NOTES or _is_near(doubt, 0.4)) else []
    subject = doubt.missing[0] if doubt.missing else doubt.sentence
    return Finding(LEAD, doubt.kind, doubt.file, doubt.line, doubt.message, subject, evidence, doubt.sentence)


def _told_once(doubts: Sequence[Doubt]) -> Finding:
    worst_first = sorted(doubts, key=lambda doubt: STAKES.index(doubt.stake))
    missing = list(dict.fromkeys(shorten(text, 40) for doubt in worst_first for text in doubt.missing))
    message = f"{len(doubts):,} added sentences are in no note" + f"; not found: {some(missing, 8)}" * bool(missing)
    sentences = [Passage(doubt.file, doubt.line, doubt.sentence) for doubt in worst_first]
    return Finding(LEAD, NOT_IN_NOTES, sentences[0].file, sentences[0].line, message, sentences=sentences)


def dropped_from_new_notes(change: Change) -> Iterator[Finding]:
    """Among many ingests at once, each note is looked for only on the pages that cite it."""
    also = change.touched if _is_one_ingest(change) else ()
    for note in change.new_notes:
        dropped = dropped_sections(change.after, note, also)
        if sections := [one for one in dropped if one.is_sure] or dropped:
            first = sections[0]
            names = [f'"{shorten(one.heading, 50)}"' if one.heading else f"line {one.line}" for one in sections]
            message = f"{count(len(sections), 'section')} of the new note left no trace in the wiki: {some(names, 5)}"
            message += f" (no {some(first.words, 5)})" * (len(sections) == 1)
            yield Finding(LEAD, "section-dropped", note, first.line, message, first.heading, is_minor=True)
