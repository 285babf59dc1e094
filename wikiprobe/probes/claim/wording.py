"""How much of one text's wording its sources hold, and which sentences they do not back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wikiprobe.text.languages import Language
from wikiprobe.text.negation import negated_terms
from wikiprobe.text.passages import PassageIndex, as_sentences
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.number_words import chinese_runs, english_runs
from wikiprobe.text.terms import absent_terms, size_in_words, terms

NEW, REVERSED = "mostly other words", "differs in a negation"
_LEAST_HELD = 1 / 3  # of a sentence's terms, anywhere in its sources
_FEWEST_ABSENT = 6  # words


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
        """The score runs from 0 to 100. A single word in common is only the topic, and scores nothing."""
        size, held = sum(one.size for one in self.sentences), sum(one.held for one in self.sentences)
        return 100 * held / size if held >= min(2, size) else 0

    @property
    def backed(self) -> float:
        """Give the percentage of the sentences that the source backs."""
        return 100 * sum(not one.doubt for one in self.sentences) / len(self.sentences)


def check_wording(text: str, sources: Sequence[str]) -> WordedText | None:
    """Return None for a text without words, or in another language than its sources."""
    if not (terms(text) and Language.of(text).can_be_compared(map(Language.of, sources))):
        return None
    source = "\n\n".join(sources)
    language = Language.of(source).name
    index = PassageIndex(as_sentences("", source), language, terms(text, language))
    held, found = held_terms(source, text, language), []
    for sentence, line in sentences(text):
        if wanted := terms(sentence, language):
            absent = absent_terms(wanted, wanted - held)
            nearest = " ".join(index.passages[number].text for number in index.cover(wanted).numbers)
            is_new = is_mostly_new(wanted, absent)
            doubt = NEW if is_new else REVERSED if _is_reversed(sentence, nearest, language) else ""
            found.append(WordedSentence(sentence, line, len(wanted), len(wanted - absent), doubt))
    return WordedText(found) if found else None


def is_mostly_new(wanted: set[str], absent: set[str]) -> bool:
    return len(absent) > (1 - _LEAST_HELD) * len(wanted) and size_in_words(absent) >= _FEWEST_ABSENT


def held_terms(source: str, text: str, language: str | None = None) -> set[str]:
    """Give the source's terms, and those of the numbers that one of the two has in words and the other in digits."""

    def spelled_numbers(one: str) -> list[tuple[set[str], set[str]]]:
        runs = (*english_runs(one), *chinese_runs(one))
        return [(terms(one[start:end], language), terms(value)) for start, end, value in runs]

    held = terms(source, language).union(*(digits for _, digits in spelled_numbers(source)))
    return held.union(*(words for words, digits in spelled_numbers(text) if digits <= held))


def _is_reversed(sentence: str, nearest: str, language: str | None) -> bool:
    """One denies a word that both have, and the other denies nothing."""
    ours, theirs = negated_terms(sentence, language), negated_terms(nearest, language)
    shared = terms(sentence, language) & terms(nearest, language)
    return bool(ours) != bool(theirs) and not shared.isdisjoint(ours | theirs)
