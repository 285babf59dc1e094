"""A probe's lines in the report. No answer names a page, so all may be shown in public."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Callable, Generic, NamedTuple, TypeVar

from wikiprobe.framework.basis import Basis
from wikiprobe.framework.evidence import Chart, Table
from wikiprobe.text.phrases import as_sentence, count, inflected, percent

R = TypeVar("R")
GOOD, BAD = "good", "bad"


class Answer(NamedTuple):
    headline: str  # one number
    word: str  # what it says: 41.1 % *lead nowhere*
    base: str  # of what
    figure: str  # all three as a sentence
    reading: str  # a further sentence, without its capital and its full stop; may be empty
    share: float | None = None
    verdict: str | None = None  # GOOD or BAD, only where the figure has a plain right value

    @classmethod
    def unknown(cls, why: str) -> Answer:
        return cls("n/a", "", why, "n/a", why)

    @classmethod
    def of_share(cls, part: int, whole: int, noun: str, word: str, reading: str, plural: str = "") -> Answer:
        """`3 of 40 links lead nowhere (7.5 %)`. `word` may have two forms, as in `lead[s|] nowhere`."""
        if not whole:
            return cls.unknown(f"there is no {noun} to count")
        word, base, share = inflected(word, part), f"of {count(whole, noun, plural)}", percent(part / whole)
        return cls(share, word, base, f"{part:,} {base} {word} ({share})", reading, part / whole)

    def resting_on(self, basis: Basis) -> Answer:
        if not self.is_known or basis == Basis():
            return self
        if basis.why_not:
            return Answer.unknown(basis.why_not)
        return self._replace(base=f"{self.base}, {basis.caveat}", figure=basis.state(self.figure))

    @property
    def is_known(self) -> bool:
        return self.headline != "n/a"

    @property
    def in_words(self) -> str:
        if not self.is_known:
            return f"Not measured: {self.reading}."
        return " ".join(as_sentence(part) for part in (self.figure, self.reading) if part)


@dataclass(frozen=True)
class Question(Generic[R]):
    id: str
    text: str
    answer: Callable[[R], Answer]
    tables: Callable[[R], Iterable[Table]] | None  # the evidence, worst first
    charts: Callable[[R], Iterable[Chart]] | None  # drawn only under an answer that is known
    rank: int  # the lowest is asked first
    topic: str | None = None  # its heading, where that is not the purpose of its command

    @property
    def note(self) -> str:
        """The docstring of `answer`: what the words mean, and what the number cannot tell."""
        return " ".join((self.answer.__doc__ or "").split())


def question(
    name: str,
    text: str,
    *,
    tables: Callable[[R], Iterable[Table]] | None = None,
    charts: Callable[[R], Iterable[Chart]] | None = None,
    rank: int = 1000,
    topic: str | None = None,
) -> Callable[[Callable[[R], Answer]], Question[R]]:
    return lambda answer: Question(name, text, answer, tables, charts, rank, topic)
