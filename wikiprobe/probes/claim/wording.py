"""How much of one text's wording its sources hold, and which sentences they do not back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.text.languages import tongue_of
from wikiprobe.text.sentences import sentences
from wikiprobe.text.support import SentenceIndex, held_terms, is_mostly_new, support_for
from wikiprobe.text.terms import Rarity, absent_terms, each_term, terms

NEW, REVERSED = "mostly other words", "differs in a negation"
_EVEN = Rarity()  # one source says too little about which words are rare
_DENIAL = re.compile(
    r"(?i:\b(?:not(?! only| just)|no|never|neither|nor|without|cannot|lack\w*|fail\w* to|unable to|nicht|kein\w*|pas"
    r"|não|non|не|нет)|n['’]t)\b(?=(.{1,30}))|(?:不|没有|未|无法)(?=(..))"
)


class WordedSentence(NamedTuple):
    text: str
    line: int
    size: int  # in terms
    held: int
    doubt: str  # NEW or REVERSED, if the source does not back it


class WordedText(NamedTuple):
    sentences: list[WordedSentence]

    @property
    def score(self) -> float:
        """From 0 to 100. One word in common is only the topic."""
        size, held = sum(one.size for one in self.sentences), sum(one.held for one in self.sentences)
        return 100 * held / size if held >= min(2, size) else 0

    @property
    def backed(self) -> float:
        """The percentage of the sentences."""
        return 100 * sum(not one.doubt for one in self.sentences) / len(self.sentences)


def check_wording(text: str, sources: Sequence[str]) -> WordedText | None:
    """None for a text without words, or in another language than its sources."""
    if not (asked := terms(text)) or not tongue_of(text).can_be_compared(map(tongue_of, sources)):
        return None
    source = "\n\n".join(sources)
    index, held, found = SentenceIndex("", source, asked), held_terms(source, text), []
    for sentence, line in sentences(text):
        if wanted := terms(sentence):
            absent = absent_terms(wanted, wanted - held)
            nearest = " ".join(one.text for one in support_for(wanted, index.near(wanted), _EVEN).best)
            doubt = NEW if is_mostly_new(wanted, absent, _EVEN) else REVERSED if _is_reversed(sentence, nearest) else ""
            found.append(WordedSentence(sentence, line, len(wanted), len(wanted - absent), doubt))
    return WordedText(found) if found else None


def _is_reversed(sentence: str, nearest: str) -> bool:
    """One denies a word that both have, and the other denies nothing."""
    ours, theirs = _denied(sentence), _denied(nearest)
    return bool(ours) != bool(theirs) and not (terms(sentence) & terms(nearest)).isdisjoint(ours | theirs)


def _denied(text: str) -> set[str]:
    return {term for spaced, unspaced in _DENIAL.findall(text) for term in each_term(spaced or unspaced)[:2]}
