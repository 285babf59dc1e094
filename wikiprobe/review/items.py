"""What a judge is asked, and what it may answer."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wikiprobe.models.cache import cache_key
from wikiprobe.parse.document import Document
from wikiprobe.review.texts import Texts
from wikiprobe.text.languages import Language
from wikiprobe.text.names import last_segment
from wikiprobe.text.passages import Passage
from wikiprobe.text.terms import terms

FINE, NOT_IN_NOTES, DISTORTS, CONTRADICTS, LOSES = "fine", "not-in-notes", "distorts", "contradicts", "loses"
VERDICTS = (FINE, NOT_IN_NOTES, DISTORTS, CONTRADICTS, LOSES)
NO_FACT = "no fact"  # A judge gives this in place of a quotation for a sentence that only points elsewhere.


class Question(NamedTuple):
    name: str
    asks: str
    verdicts: tuple[tuple[str, str], ...]  # Each verdict comes with its meaning.

    @property
    def allowed(self) -> list[str]:
        return [verdict for verdict, _ in self.verdicts]

    @property
    def instructions(self) -> str:
        return "\n".join([self.asks, *(f"- `{verdict}`: {meaning}" for verdict, meaning in self.verdicts)])


_NOT_IN_NOTES = NOT_IN_NOTES, "it states something of substance that the evidence does not. No quotation is needed."
_DISTORTS = (
    DISTORTS,
    "a note says otherwise: another figure or person, swapped roles, a reversed meaning, or more certainty than the "
    "note has. Quote the note.",
)
_BORNE_OUT = "the evidence bears it out, in any words or language, or it plainly follows. Quote what bears it out."
CLAIM = Question("claim", "Do the notes bear the sentence out?", ((FINE, _BORNE_OUT), _NOT_IN_NOTES, _DISTORTS))
ADDED = Question(
    "added",
    "The sentence was added to a wiki. Do the notes, or what the wiki said before, bear it out?",
    (
        (FINE, f"{_BORNE_OUT} For a pointer, a lead-in or a marked example, give `{NO_FACT}` as the quotation."),
        _NOT_IN_NOTES,
        _DISTORTS,
        (CONTRADICTS, "it and a statement of the wiki cannot both be true, and no note settles it. Quote the wiki."),
    ),
)
REMOVED = Question(
    "removed",
    "The sentence was removed from a wiki page. Was something lost?",
    (
        (FINE, "a wiki statement still says it, or a note shows that it is out of date, or it said nothing of weight."),
        (LOSES, "what it said is gone, and nothing shown explains why."),
    ),
)
CONFLICT = Question(
    "conflict",
    "Can the sentence and the statement of the other wiki page both be true?",
    (
        (FINE, "they can, as when they speak of different things, times or conditions."),
        (CONTRADICTS, "they cannot. Quote the other page, and say which of the two the notes bear out."),
    ),
)


@dataclass(frozen=True)
class Item:
    question: Question
    file: str
    line: int
    text: str
    notes: tuple[str, ...]
    heading: str = ""
    before: str = ""  # The sentence before it, which a pronoun may refer to.
    others: tuple[Passage, ...] = ()  # The closest statements of the wiki.
    in_full: tuple[str, ...] = ()  # Those of its notes that a sheet shows whole, if they are short.
    language: Language | None = None  # That of its page. Without one, its evidence need share no word with it.

    @cached_property
    def id(self) -> str:
        """The id changes with the wording, but not when the sentence moves to another line."""
        opposite = [(other.file, other.text) for other in self.others] if self.question is CONFLICT else []
        digest = cache_key(self.question.name, self.file, self.heading, self.text, opposite)
        return self.question.name[0] + "-" + digest[:10]

    @property
    def grounds(self) -> list[str]:
        """Name the texts in which a quotation may stand."""
        return list(dict.fromkeys([*self.notes, *(other.file for other in self.others)]))


class Answer(NamedTuple):
    verdict: str
    quote: str = ""
    why: str = ""
    where: str = ""  # The file and line of a written answer.
    chose_its_quote: bool = True  # An entailment model is handed its passage.


class Review(NamedTuple):
    items: Sequence[Item]  # They are all different.
    texts: Texts


def review_of(items: Sequence[Item], texts: Texts) -> Review:
    """Ask about each item once, and not at all about a sentence that stands word for word in one of its notes."""
    distinct: dict[str, Item] = {}
    for item in items:
        is_settled = item.question in (CLAIM, ADDED) and (
            _only_names_a_note(item) or texts.have_the_sentence(item.text, item.notes)
        )
        if not is_settled:
            distinct.setdefault(item.id, item)
    return Review(list(distinct.values()), texts)


def _only_names_a_note(item: Item) -> bool:
    """A line such as `File: tea.pdf` cites a note, and no words of that note could be quoted for it."""
    label, _, value = item.text.partition(": ")
    return len(label.split()) <= 2 and last_segment(value) in map(last_segment, item.notes)


_CAPTION = re.compile(r"\*\*[^\s*.。]{1,16}(?: [^\s*.]+){0,2}\*\*:?")
_LIST_NUMBER = re.compile(r"\d{1,3}\.")
_TABLE_RULE = re.compile(r"\|[ :]*-[-|: ]*")


def is_a_statement(sentence: str) -> bool:
    """A lone word without a full stop is a label, and so is the number of a list item."""
    if _LIST_NUMBER.fullmatch(sentence):
        return False
    return len(terms(sentence)) >= (1 if sentence.endswith((".", "!", "。")) else 2)


def items_of(question: Question, page: Document, sentences: Sequence[Passage], notes: Sequence[str]) -> Iterator[Item]:
    """Make an item of each sentence of a page, under its heading and, in a table, under the table's head."""
    lines = page.text.split("\n")
    starts = [page.line_at(heading.start) for heading in page.headings]
    table_heads = [number for number, line in enumerate(lines) if number and _TABLE_RULE.fullmatch(line)]
    before, language = "", Language.of(page.body)
    for file, line, text in sentences:
        written = lines[line - 1] if line <= len(lines) else ""
        if is_a_statement(text) and not _CAPTION.fullmatch(written):
            section, table = bisect_right(starts, line), bisect_right(table_heads, line)
            heading = [page.headings[section - 1].title] if section else []
            heading += [lines[table_heads[table - 1] - 1]] if table and written.startswith("|") else []
            yield Item(question, file, line, text, tuple(notes), " ".join(heading), before, language=language)
        before = text
