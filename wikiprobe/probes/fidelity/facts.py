"""The judge's tier: which facts survived, were dropped and were added.

A fact is a sentence. The model does not choose them, so it cannot raise a score by leaving some out. It is asked about
one at a time. Its yes must pass the guard of every review, and it must deny a fact that the same text lacks.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.artifacts import Artifact
from wikiprobe.models.judge import Judge, NotJudged, Task, require_most
from wikiprobe.parse.document import Document
from wikiprobe.parse.prose import prose
from wikiprobe.progress import progress
from wikiprobe.review.chat_judge import CONTROL
from wikiprobe.review.guard import guard
from wikiprobe.review.items import CLAIM, FINE, Answer, Item
from wikiprobe.review.texts import Texts
from wikiprobe.stats import wilson
from wikiprobe.text.names import LETTER_OR_DIGIT, skeleton
from wikiprobe.text.passages import LongSource
from wikiprobe.text.sentences import sentences, unwrapped
from wikiprobe.text.words import words

TASK = Task(
    "fidelity_fact",
    "Decide whether the text states the fact, in the same or in other words. The fact's subject is given for context. "
    "As evidence, copy the sentence of the text that states it, word for word. "
    "If the text leaves the fact out, or changes a name or a number in it, leave the evidence empty and answer false.",
    {"properties": {"evidence": {"type": "string"}, "stated": {"type": "boolean"}}},
    max_tokens=300,
)
_FEWEST_WORDS = 3
_LONGEST_FACT, _LONGEST_SUBJECT = 600, 80


class Fact(NamedTuple):
    file: str
    line: int | None  # None in text that was extracted from another format
    subject: str
    text: str


class FactVerdict(NamedTuple):
    fact: Fact
    evidence: str | None  # None if the other side does not state it
    overruled: bool  # the model said yes, with no evidence that holds


class JudgedSide(NamedTuple):
    total: int
    verdicts: list[FactVerdict]

    @property
    def stated(self) -> list[FactVerdict]:
        return [verdict for verdict in self.verdicts if verdict.evidence is not None]

    @property
    def unstated(self) -> list[FactVerdict]:
        return [verdict for verdict in self.verdicts if verdict.evidence is None]

    @property
    def stated_share(self) -> Fraction:
        return Fraction(len(self.stated), len(self.verdicts))

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        sampled = wilson(len(self.stated), len(self.verdicts)) if len(self.verdicts) < self.total else None
        return (Fraction(sampled[0]), Fraction(sampled[1])) if sampled else (self.stated_share, self.stated_share)


@dataclass(frozen=True)
class Facts:
    original: JudgedSide
    derived: JudgedSide
    not_judged: dict[str, int]  # by reason

    @property
    def share(self) -> Fraction:
        """Survived / (survived + dropped + added), with each side's sample scaled up to all its facts."""
        return self._share(self.original.stated_share, self.derived.stated_share)

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        low, high = map(self._share, self.original.bounds, self.derived.bounds)
        return low, high

    @property
    def overruled(self) -> int:
        return sum(verdict.overruled for side in (self.original, self.derived) for verdict in side.verdicts)

    def _share(self, survived: Fraction, not_added: Fraction) -> Fraction:
        return survived * self.original.total / (self.original.total + (1 - not_added) * self.derived.total)

    def to_json(self) -> dict[str, Any]:
        lists = {"survived": self.original.stated, "dropped": self.original.unstated, "added": self.derived.unstated}
        return {
            "share": float(self.share),
            "interval": list(map(float, self.bounds)),
            **{name: len(verdicts) for name, verdicts in lists.items()},
            "original_facts": self.original.total,
            "original_judged": len(self.original.verdicts),
            "derived_facts": self.derived.total,
            "derived_judged": len(self.derived.verdicts),
            "overruled": self.overruled,
            "not_judged": sum(self.not_judged.values()),
            "not_judged_reasons": self.not_judged,
            "facts": [
                {"verdict": name, "file": fact.file, "line": fact.line, "text": fact.text, "evidence": evidence}
                for name, verdicts in lists.items()
                for fact, evidence, _ in verdicts
            ],
        }


class Judging(NamedTuple):
    judge: Judge
    sample: int  # facts of each side
    seed: int


def page_facts(pages: Iterable[Document]) -> list[Fact]:
    found = []
    for page in pages:
        # Inline code is part of its sentence; a line that is all code is no sentence.
        lines = zip(prose(page, code=True).split("\n"), prose(page).split("\n"))
        text = "\n".join(line if LETTER_OR_DIGIT.search(without_code) else "" for line, without_code in lines)
        found += _text_facts(text, page.path, page.title[:_LONGEST_SUBJECT])
    return found


def artifact_facts(artifact: Artifact, name: str) -> list[Fact]:
    facts = _text_facts(artifact.prose, name)
    return facts if artifact.keeps_lines else [fact._replace(line=None) for fact in facts]


def _text_facts(text: str, file: str, subject: str = "") -> list[Fact]:
    found = []
    for sentence, line in sentences(unwrapped(text.replace("**", "").replace("`", ""))):
        parts = [sentence[start : start + _LONGEST_FACT] for start in range(0, len(sentence), _LONGEST_FACT)]
        found += [Fact(file, line, subject, part) for part in parts if len(words(part)) >= _FEWEST_WORDS]
    return found


def judge_facts(original: Sequence[Fact], derived: Sequence[Fact], judging: Judging) -> Facts:
    for name, facts in (("original pages hold", original), ("derived text holds", derived)):
        if not facts:
            raise CannotMeasure(f"--llm-judge: the {name} no sentence to judge")
    sides = _judge_side(original, derived, judging, "original"), _judge_side(derived, original, judging, "derived")
    return Facts(*sides, dict(sorted(judging.judge.not_judged.items())))


def _judge_side(facts: Sequence[Fact], others: Sequence[Fact], judging: Judging, name: str) -> JudgedSide:
    source = "\n".join(f"{other.subject}: {other.text}" if other.subject else other.text for other in others)
    passages, same_words = LongSource(source), {skeleton(other.text): other.text for other in others}
    room = judging.judge.room(TASK, like=source)
    chosen = sorted(random.Random(judging.seed).sample(range(len(facts)), min(judging.sample, len(facts))))
    verdicts, lost = [], []
    for fact in progress([facts[number] for number in chosen], "judging facts"):
        asked = f"{fact.subject} {fact.text}"
        shown = passages.bearing_on(asked, max(room - len(asked.encode()), room // 2))
        verdict = _judge_fact(fact, shown, same_words.get(skeleton(fact.text)), judging.judge)
        if isinstance(verdict, NotJudged):
            lost.append(verdict.reason)
        else:
            verdicts.append(verdict)
    require_most(len(verdicts), lost, f"{name} fact")
    return JudgedSide(len(facts), verdicts)


def _judge_fact(fact: Fact, text: str, copy: str | None, judge: Judge) -> FactVerdict | NotJudged:
    def ask(sentence: str) -> dict[str, Any] | NotJudged:
        question = {"text": text, "subject": fact.subject, "fact": sentence}
        return judge.ask(TASK, question, about={"page": fact.file, "line": fact.line})

    reply = ask(fact.text)
    if isinstance(reply, NotJudged):
        return reply
    if copy or not reply["stated"]:
        return FactVerdict(fact, copy, overruled=False)
    evidence = reply["evidence"]
    item = Item(CLAIM, fact.file, fact.line or 0, fact.text, ("text",))
    holds = guard([(item, Answer(FINE, evidence))], Texts(lambda _: text))[0].is_fine
    if holds:
        control = ask(CONTROL)
        if isinstance(control, NotJudged):
            return control
        holds = not control["stated"]
    return FactVerdict(fact, evidence if holds else None, overruled=not holds)
