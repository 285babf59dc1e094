"""The words by which a section is looked for in the wiki."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from wikiprobe.probes.omission.sections import NoteSection
from wikiprobe.text.terms import Rarity

Weights = Mapping[str, float]
_KEY_WORDS, _WORDS_OF_A_SUBJECT = 10, 6
_RARE, _A_CHAPTER = 8, 40  # sections
_OFTEN = 3
# Among few sections every word is rare, so there a word that its section says only once tells too little by itself.
_FEW_SECTIONS, _SAID_ONCE = 100, 0.5


class KeyWords(NamedTuple):
    telling: Weights  # how well each tells its section from all others, from 0 to 1
    subject: Weights  # those that it says again and again
    heading: Weights


def nearby_holders(sections: Sequence[NoteSection]) -> Weights:
    """Count the sections of one note that have each term. A book counts as if it were one chapter long."""
    scale = min(1, _A_CHAPTER / max(1, len(sections)))
    holders = Counter(term for section in sections for term in section.counts)
    return {term: 1 + (number - 1) * scale for term, number in holders.items()}


def key_words(section: NoteSection, rarity: Rarity, in_the_note: Weights) -> KeyWords:
    """`rarity` is among all sections, and `in_the_note` is from `nearby_holders`."""
    heading = {term: rarity[term] for term in sorted(section.of_heading) if not term.isdigit()}
    often = {
        term: times * rarity[term]
        for term, times in section.counts.items()
        if times + (term in heading) >= _OFTEN and not term.isdigit()
    }
    subject = {term: often[term] for term in nlargest(_WORDS_OF_A_SUBJECT, often, key=often.__getitem__)}
    return KeyWords(_telling(section, heading, rarity, in_the_note), subject, heading)


def _telling(section: NoteSection, in_heading: Weights, rarity: Rarity, in_the_note: Weights) -> Weights:
    """Weigh by TF-IDF. A word of the heading counts double, and one that the note's other sections have counts less.
    The rarest words weigh no more than the rare: what one section alone says once is mostly its author's style.
    """
    rare = math.log(2 + rarity.size / _RARE)
    weights = {
        term: times**0.75 * min(rare, rarity[term]) * (2 if term in in_heading else 1) / in_the_note[term] ** 0.25
        for term, times in section.counts.items()
        if not term.isdigit() or 2 < len(term) < 7
    }
    chosen = nlargest(_KEY_WORDS, weights, key=weights.__getitem__)
    telling = {term: rarity[term] / rarity[""] / in_the_note[term] ** 0.5 for term in chosen}
    most = _SAID_ONCE if rarity.size < _FEW_SECTIONS else 1
    return {term: min(tells, most) if section.counts[term] == 1 else tells for term, tells in telling.items()}
