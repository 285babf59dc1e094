"""Which figures of different pages are about the same thing. Most that look alike are not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from wikiprobe.stats import grouped
from wikiprobe.text.negation import has_negation
from wikiprobe.text.specifics.figures import NEAR, Figure
from wikiprobe.text.terms import Rarity

_MOST_SHARING = 40  # figures of one measure beside one term
_ALIKE = 0.35  # of the terms of both sentences, by weight
_COMMON = 0.1  # of the pages
_LABELLED = re.compile(r"[^:：]{1,60}[:：]")
_REFERS_BACK = re.compile(r"(?:Its?|This|These|They|Their|The (?:source|page|paper|document|note))\b|[它该其此本]")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")


class Matcher:
    def __init__(self, figures: Sequence[Figure], titles: Mapping[str, set[str]], rarity: Rarity) -> None:
        """`titles` has the terms of each page's title."""
        self._figures, self._titles, self._rarity = figures, titles, rarity
        self._in_sentence = Counter((figure.file, figure.text, figure.measure) for figure in figures)

    def pairs(self) -> Iterator[tuple[Figure, Figure, float]]:
        """Yield each pair of figures with how alike their sentences are."""
        numbered = enumerate(self._figures)
        sharing = grouped(((figure.measure, term), number) for number, figure in numbered for term in figure.near)
        groups = (group for group in sharing.values() if len(group) <= _MOST_SHARING)
        for first, second in sorted({pair for group in groups for pair in combinations(group, 2)}):
            one, other = self._figures[first], self._figures[second]
            if one.file != other.file and (likeness := self._likeness(one, other)) and self._same_thing(one, other):
                yield one, other, likeness

    def _likeness(self, one: Figure, other: Figure) -> float:
        """Sentences that are too unlike get 0. A page's title stands in for words that its sentence leaves out."""
        ours, theirs = {*one.before, *one.after}, {*other.before, *other.after}
        shared = (ours | self._titles[one.file]) & (theirs | self._titles[other.file]) & (ours | theirs)
        near = one.near, other.near
        if len(shared) < 3 or 2 * len(near[0] & near[1]) < min(map(len, near)):
            return 0
        likeness = self._rarity.total(shared) / self._rarity.total(ours | theirs)
        return likeness if likeness >= _ALIKE else 0

    def _same_thing(self, one: Figure, other: Figure) -> bool:
        is_one_of_several = any(self._in_sentence[each.file, each.text, each.measure] > 1 for each in (one, other))
        if is_one_of_several and (one.before[-NEAR:], one.after[:1]) != (other.before[-NEAR:], other.after[:1]):
            return False
        ours, theirs = (set(_NUMERAL.findall(each.text.replace(each.written, "", 1))) for each in (one, other))
        if ours - theirs and theirs - ours:  # another year, version or size
            return False
        if has_negation(one.text) != has_negation(other.text):
            return False
        both_ways = (one, other), (other, one)
        return (
            not any(self._names_another(*pair) for pair in both_ways)
            and not all(self._names_its_page(*pair) for pair in both_ways)
            and self._share_a_subject(one, other)
        )

    def _names_its_page(self, one: Figure, other: Figure) -> bool:
        """Parallel statements each name their own page, as `16 column tests` and `9 table tests` do."""
        own = self._titles[one.file] - self._titles[other.file] - {*other.before, *other.after}
        return not own.isdisjoint((*one.before, *one.after))

    def _names_another(self, one: Figure, other: Figure) -> bool:
        """The other lacks a name that leads up to this figure, or a rare word that opens it or stands beside it."""
        known = {*other.before, *other.after[:1], *self._titles[other.file]}
        telling = {*one.before[:1], *one.before[-2:], *one.after[:1]}.difference(known, other.after)
        return bool(one.names - known) or any(map(self._is_rare, telling))

    def _share_a_subject(self, one: Figure, other: Figure) -> bool:
        """A sentence without a subject of its own is about its page."""
        ours, theirs = self._titles[one.file], self._titles[other.file]
        if ours and theirs and (ours <= theirs or theirs <= ours):
            return True
        if any(title and title <= {*each.before, *each.after} for title, each in ((ours, other), (theirs, one))):
            return True
        if any(_REFERS_BACK.match(each.text) for each in (one, other)):
            return False
        if any(map(self._is_rare, one.names & other.names)):
            return True
        is_labelled = any(_LABELLED.match(each.text) for each in (one, other))
        return not is_labelled and len(one.before) > 1 and one.before[:2] == other.before[:2]

    def _is_rare(self, term: str) -> bool:
        return self._rarity.holders[term] <= max(3, _COMMON * self._rarity.size)
