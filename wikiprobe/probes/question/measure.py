"""Ask the wiki and the notes each question, and say what became of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.parse.prose import language_of_page
from wikiprobe.probes.question.answer import Wording
from wikiprobe.probes.question.questions_file import Question
from wikiprobe.probes.question.search import Side
from wikiprobe.stats import count_each, share, wilson
from wikiprobe.text.languages import Language
from wikiprobe.text.passages import Passage
from wikiprobe.text.phrases import count, shorten, some
from wikiprobe.text.terms import terms
from wikiprobe.vault.model import Vault

FOUND, NOT_RETRIEVED, NOT_IN_THE_WIKI, NOWHERE = OUTCOMES = ("found", "not retrieved", "not in the wiki", "nowhere")
_SAMPLE = 50  # pages


class Asked(NamedTuple):
    question: str
    outcome: str
    answer: str  # Of several answers, this is the one that fared worst.
    place: Passage | None

    def to_json(self) -> dict[str, Any]:
        file, line, _ = self.place or (None, None, None)
        return {"question": self.question, "outcome": self.outcome, "answer": self.answer, "file": file, "line": line}


@dataclass(frozen=True)
class Answered:
    asked: list[Asked]
    in_the_notes: int | None  # It is None if no note could be read.
    in_the_control: int | None  # It is None for a single question.
    warnings: list[str]

    @property
    def counts(self) -> dict[str, int]:
        return count_each(OUTCOMES, (one.outcome for one in self.asked))

    @property
    def found(self) -> dict[str, int | None]:
        return {"wiki": self.counts[FOUND], "notes": self.in_the_notes, "control": self.in_the_control}

    def to_json(self) -> dict[str, Any]:
        size, found = len(self.asked), self.found
        return {
            "questions": size,
            "found": found,
            "found_share": {side: share(number, size) for side, number in found.items()},
            "intervals": {side: None if number is None else wilson(number, size) for side, number in found.items()},
            "counts": {outcome.replace(" ", "_"): number for outcome, number in self.counts.items()},
            "list": [one.to_json() for one in self.asked],
        }


class _Search(NamedTuple):
    side: Side
    question: str
    ranking: list[int]
    retrieved: Sequence[int]

    @classmethod
    def of(cls, side: Side, question: Question, words: int) -> _Search:
        ranking = side.ranking(question.text, words)
        return cls(side, question.text, ranking, side.retrieved(ranking, words))

    def gives(self, answers: Sequence[Sequence[Wording]]) -> bool:
        return all(any(self.side.places(self.retrieved, answer)) for answer in answers)

    def in_the_retrieved(self, answer: Sequence[Wording]) -> Passage | None:
        return self.side.nearest(self.side.places(self.retrieved, answer), self.question)

    def further_down(self, answer: Sequence[Wording]) -> Passage | None:
        return self.side.nearest(self.side.places_further_down(self.ranking, answer), self.question)


def measure_questions(vault: Vault, questions: Sequence[Question], words: int) -> Answered:
    language = Language.of(" ".join(question.text for question in questions))
    answers = [[[Wording(text, language.name) for text in answer] for answer in one.answers] for one in questions]
    wanted = terms(
        " ".join(text for one in questions for text in (one.text, *map(" ".join, one.answers))), language.name
    )
    wiki = Side((*vault.pages, *vault.source_pages), language.name, wanted)
    notes = Side(vault.notes.readable(), language.name, wanted)
    in_wiki, in_notes = ([_Search.of(side, question, words) for question in questions] for side in (wiki, notes))
    # Neighbours in the file often come from one note, so the control is the question that lies furthest off.
    half = len(questions) // 2
    controls = [*in_wiki[half:], *in_wiki[:half]]
    return Answered(
        asked=list(map(_ask, questions, answers, in_wiki, in_notes)),
        in_the_notes=sum(map(_Search.gives, in_notes, answers)) if vault.notes.lengths() else None,
        in_the_control=sum(map(_Search.gives, controls, answers)) if half else None,
        warnings=list(_warnings(vault, questions, answers, language)),
    )


def _ask(question: Question, answers: Sequence[Sequence[Wording]], wiki: _Search, notes: _Search) -> Asked:
    each = []
    for written, answer in zip(question.answers, answers):
        if place := wiki.in_the_retrieved(answer):
            outcome = FOUND
        elif place := wiki.further_down(answer):
            outcome = NOT_RETRIEVED
        else:
            place = notes.in_the_retrieved(answer) or notes.further_down(answer)
            outcome = NOT_IN_THE_WIKI if place else NOWHERE
        each.append(Asked(question.text, outcome, "|".join(written), place))
    return max(each, key=lambda asked: OUTCOMES.index(asked.outcome))


def _warnings(
    vault: Vault, questions: Sequence[Question], answers: Sequence[Sequence[Sequence[Wording]]], language: Language
) -> Iterator[str]:
    telling = [
        shorten(question.text, 60)
        for question, required in zip(questions, answers)
        if all(any(wording.stands_in(question.text) for wording in answer) for answer in required)
    ]
    if telling:
        yield f"any search finds the answer to {count(len(telling), 'question')} in which it stands: {some(telling)}"
    sample = vault.pages[:: len(vault.pages) // _SAMPLE + 1]
    if 2 * sum(language.can_be_compared([language_of_page(page)]) for page in sample) < len(sample):
        yield "most pages are in another language than the questions, and an answer is not found in translation"
