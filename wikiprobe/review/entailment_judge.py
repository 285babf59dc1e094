"""A local entailment model answers the items. It can only say whether a sentence follows, so it finds no fault."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from wikiprobe.models.entailment import Entailment
from wikiprobe.models.judge import NotJudged
from wikiprobe.review.items import FINE, LOSES, NOT_IN_NOTES, REMOVED, Answer, Item
from wikiprobe.review.texts import Texts
from wikiprobe.text.languages import ENGLISH, LATIN, Language
from wikiprobe.text.passages import Passage, PassageIndex, as_sentences
from wikiprobe.text.specifics.extract import find_specifics
from wikiprobe.text.specifics.model import Status
from wikiprobe.text.specifics.source import Source
from wikiprobe.text.terms import absent_terms, terms

_PREMISE = 1500  # characters
_CANDIDATES = 20
# These are bars for the model's chance that a sentence follows. The lower one will do if the source has the
# sentence's specifics and most of its words.
_FOLLOWS, _MAY_FOLLOW = 0.2, 0.02
_LEAST_WORDING = 0.6
_ENGLISH = Language(LATIN, ENGLISH)


def ask_entailment_model(item: Item, texts: Texts, model: Entailment) -> Answer | NotJudged:
    notes = () if item.question is REMOVED else item.notes
    languages = [Language.of(item.text), *map(texts.language, notes)]
    if model.reads_only_english and not _ENGLISH.can_be_compared(languages):
        return NotJudged("this model reads only English; name another with --nli")
    answer = _ask(item.text, "\n\n".join(map(texts.read, notes)), model)
    if answer.verdict != FINE and item.others:
        answer = _ask(item.text, "\n\n".join(other.text for other in item.others), model)
    if answer.verdict != FINE and item.question is REMOVED:
        return answer._replace(verdict=LOSES, why="it does not follow from what the wiki says now")
    return answer


@lru_cache(maxsize=2)
def _index(source: str) -> PassageIndex:
    return PassageIndex(as_sentences("", source))


def _ask(sentence: str, source: str, model: Entailment) -> Answer:
    index, wanted = _index(source), terms(sentence)
    near, best = index.ranked(wanted, _CANDIDATES), index.cover(wanted).numbers
    premise = source if len(source) <= _PREMISE else _premise(best, near, index.passages)
    chance = model.chance(premise, sentence) if premise.strip() else 0
    nearest = [index.passages[number].text for number in best]
    wording = 1 - len(absent_terms(wanted, wanted - terms(" ".join(nearest)))) / max(len(wanted), 1)
    may_follow = chance >= _MAY_FOLLOW and wording >= _LEAST_WORDING
    quote = nearest[0] if nearest else ""
    if chance >= _FOLLOWS or (may_follow and _has_the_specifics(source, sentence)):
        return Answer(FINE, quote, chose_its_quote=False)
    return Answer(NOT_IN_NOTES, quote, "it does not follow from the source")


def _has_the_specifics(source: str, sentence: str) -> bool:
    return Status.MISSING not in Source(source).look_up(one.meaning for one in find_specifics(sentence)).values()


def _premise(best: Sequence[int], near: Sequence[int], source: Sequence[Passage]) -> str:
    """Join as many sentences as fit, in the source's order: the best few, their neighbours, then other near ones."""
    numbers = [*best, *(number + step for step in (-1, 1) for number in best), *near]
    chosen: dict[int, str] = {}
    room = _PREMISE
    for number in dict.fromkeys(numbers):
        if 0 <= number < len(source) and (not chosen or len(source[number].text) <= room):
            chosen[number] = source[number].text[:room]
            room -= len(chosen[number])
    return " ".join(chosen[number] for number in sorted(chosen))
