"""How much of one text's wording its sources hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.text.languages import Tongue, tongue_of
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.lexicon import NEGATIONS
from wikiprobe.text.support import Backing, SentenceIndex, support_for
from wikiprobe.text.terms import Rarity, terms
from wikiprobe.text.words import words

_EVEN = Rarity()  # one source says too little about which words are rare


class Worded(NamedTuple):
    text: str
    line: int
    size: int  # in terms
    support: Backing
    is_compared: bool  # not so in another language than the sources'

    @property
    def is_turned_round(self) -> bool:
        """It denies what the sentences that hold its words state."""
        return _denies(self.text) and not any(_denies(sentence.text) for sentence in self.support.best)


def check_wording(text: str, sources: Sequence[str]) -> list[Worded]:
    """A sentence's source is its number among the sources."""
    asked, tongues = terms(text), list(map(tongue_of, sources))
    indexes = [SentenceIndex(str(number), source, asked) for number, source in enumerate(sources)]
    is_compared = Tongue.can_be_compared(tongue_of(text), tongues)
    found = []
    for sentence, line in sentences(text):
        if wanted := terms(sentence):
            near = [one for index in indexes for one in index.near(wanted)]
            found.append(Worded(sentence, line, len(wanted), support_for(wanted, near, _EVEN), is_compared))
    return found


def wording_score(worded: Sequence[Worded]) -> float | None:
    """From 0 to 100. A sentence that is turned round has none of its words held, and one word is only the topic."""
    compared = [one for one in worded if one.is_compared]
    size = sum(one.size for one in compared)
    held = sum(one.size * one.support.share for one in compared if not one.is_turned_round)
    return round(100 * held / size, 6) * (round(held) >= min(2, size)) if compared else None


def _denies(sentence: str) -> bool:
    return not NEGATIONS.isdisjoint(words(sentence))
