"""A probe's lines in the report. No answer names a page, so all may be shown in public."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Callable, Generic, NamedTuple, TypeVar

from wikiprobe.framework.basis import Basis
from wikiprobe.framework.evidence import Chart, Table
from wikiprobe.text.phrases import count, percent

R = TypeVar("R")


class Answer(NamedTuple):
    headline: str  # one number
    word: str  # what it says: 41.1 % *dead*
    base: str  # of what
    figure: str  # all three as a sentence
    reading: str
    share: float | None = None

    @classmethod
    def unknown(cls, why: str) -> Answer:
        return cls("n/a", "", why, "n/a", why)

    @classmethod
    def of_share(cls, part: int, whole: int, noun: str, word: str, reading: str) -> Answer:
        """`3 of 40 links dead (7.5 %)`."""
        if not whole:
            return cls.unknown(f"there is no {noun} to count")
        sentence = f"{part:,} of {count(whole, noun)} {word} ({percent(part / whole)})"
        return cls(percent(part / whole), word, f"of {count(whole, noun)}", sentence, reading, part / whole)

    def resting_on(self, basis: Basis) -> Answer:
        if not self.is_known or basis == Basis():
            return self
        if basis.why_not:
            return Answer.unknown(basis.why_not)
        return self._replace(base=f"{self.base}, {basis.caveat}", figure=basis.state(self.figure))

    @property
    def is_known(self) -> bool:
        return self.headline != "n/a"


@dataclass(frozen=True)
class Question(Generic[R]):
    id: str
    text: str
    answer: Callable[[R], Answer]
    tables: Callable[[R], Iterable[Table]] | None  # the evidence, worst first
    charts: Callable[[R], Iterable[Chart]] | None  # drawn only under an answer that is known
    rank: int  # the lowest is asked first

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
) -> Callable[[Callable[[R], Answer]], Question[R]]:
    return lambda answer: Question(name, text, answer, tables, charts, rank)
