"""A figure that the notes lack may differ from theirs, or may follow from theirs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from wikiprobe.text.languages import likeliest_language
from wikiprobe.text.specifics.figures import Figure, figures_in
from wikiprobe.text.specifics.lexicon import ROUGHLY
from wikiprobe.text.terms import absent_terms, size_in_words

_DIGITS = re.compile(r"[\d.,]+")
_CLOSE = 0.6  # of a sentence's terms
_CLAUSE = 4  # terms in a row
_FEWEST_SHARED = 2  # words, of which a unit is one
_MOST_FIGURES = 6  # in one sentence; among more, some two always give any result


@lru_cache(maxsize=4096)  # Each rewritten row of a table is compared with all the earlier rows.
def figures_of_sentence(sentence: str) -> tuple[Figure, ...]:
    return tuple(figures_in(sentence, "", 0, likeliest_language(sentence)))


def differing_figure(sentence: str, passage: str) -> tuple[Figure, Figure] | None:
    """Where a sentence closely follows a passage but for one value, give that value and the passage's.

    A rough figure is the page's own estimate, unless the passage is worded alike and is rough too. What a cell of a
    table measures stands in the head of its column.
    """
    ours, theirs = figures_of_sentence(sentence), figures_of_sentence(passage)
    new = [one for one in ours if not any(_agrees(one, other) for other in theirs)]
    if len(new) != 1 or " | " in sentence:
        return None
    (one,) = new
    rivals = [
        other for other in theirs if _takes_its_place(one, other) and not any(_agrees(own, other) for own in ours)
    ]
    if len(rivals) != 1:
        return None
    (other,) = rivals
    wanted, held = {*one.before, *one.after}, {*other.before, *other.after}
    goes_on_alike = len(one.after) >= _CLAUSE and one.after[:_CLAUSE] == other.after[:_CLAUSE]
    repeats_a_clause = goes_on_alike and wanted.issuperset(other.before)
    if _is_rough(one) and not (_is_rough(other) and (one.before == other.before or repeats_a_clause)):
        return None
    absent = absent_terms(wanted, wanted - held)
    is_close = (repeats_a_clause or len(absent) <= (1 - _CLOSE) * len(wanted)) and one.names <= held
    is_enough = size_in_words(wanted & held) + bool(one.unit) >= (2 * _FEWEST_SHARED if absent else _FEWEST_SHARED)
    return (one, other) if is_close and is_enough else None


def _agrees(one: Figure, other: Figure) -> bool:
    """`About 169` is no rounding of `about 196`: the hedge was copied, and the figure should have been too."""
    if one.unit and other.unit and one.unit != other.unit and None in (one.value, other.value):
        return False  # 14 % does not lie within `below 37 °C`.
    if one.value and other.value and one.value % 5 and _is_rough(one) and _is_rough(other):
        return abs(one.value - other.value) < 1
    return one.agrees_with(other)


def _is_rough(figure: Figure) -> bool:
    return bool(ROUGHLY.search(figure.text.partition(figure.written)[0]))


def _takes_its_place(one: Figure, other: Figure) -> bool:
    """The same words lead up to both, or both count the same things."""
    follows_the_same = bool(one.before) and one.before[-2:] == other.before[-2:]
    return one.unit == other.unit and (follows_the_same or any(term in other.after[:2] for term in one.after[:1]))


def without_figures(sentence: str) -> str:
    return _DIGITS.sub("", sentence)


def changed_figure(sentence: str, earlier: str) -> tuple[str, str] | None:
    """Where a sentence is an earlier one but for one figure, give the new figure and the old."""
    if without_figures(sentence) != without_figures(earlier):
        return None
    pairs = zip(figures_of_sentence(sentence), figures_of_sentence(earlier))
    changed = [(new.written, old.written) for new, old in pairs if not new.agrees_with(old)]
    return changed[0] if len(changed) == 1 else None


def is_worked_out(written: str, sentence: str, passages: Sequence[str], lacking: Sequence[str]) -> bool:
    """Say whether a figure follows from two of one passage, or from two that the sentence takes from the notes."""
    stated = figures_of_sentence(sentence)
    asked = [one for one in stated if written in one.written and one.value is not None]
    groups: list[Sequence[Figure]] = [[one for one in stated if not any(other in one.written for other in lacking)]]
    groups += map(figures_of_sentence, passages)
    return any(
        one.low <= result <= one.high
        for one in asked
        for group in groups
        if len(group) <= _MOST_FIGURES
        for first, second in permutations(group, 2)
        for result in _results(first, second, one.unit)
    )


def _results(first: Figure, second: Figure, unit: str) -> Iterator[float]:
    if not first.value or not second.value or first.unit != second.unit:
        return
    if unit == "%":
        yield from (100 * first.value / second.value, 100 * abs(first.value / second.value - 1))
    if unit in (first.unit, ""):
        yield from (first.value + second.value, first.value - second.value)
