"""Look for what a page's own notes lack in the notes that it does not cite."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from wikiprobe.probes.claim.text import Claim, check_specifics
from wikiprobe.text.languages import LATIN, Language
from wikiprobe.text.passages import Passage, PassageIndex, as_sentences
from wikiprobe.text.specifics.finder import Finder
from wikiprobe.text.specifics.forms import lowered
from wikiprobe.text.specifics.model import DATE, NUMBER
from wikiprobe.text.specifics.numbers import is_small
from wikiprobe.text.terms import absent_terms, size_in_words, terms

_REACH = 300  # characters on each side
_PLACES_IN_A_NOTE = 20
_SAME_SUBJECT, _SAME_WORDING = 0.5, 0.8  # of a sentence's terms
_FEWEST_SHARED = 2  # words


class Sought(NamedTuple):
    sentence: str
    lacking: Sequence[Claim]  # empty where it is the wording that the notes lack
    cited: Collection[str]


def find_elsewhere(sought: Sequence[Sought], notes: Iterable[tuple[str, str]]) -> list[Passage | None]:
    """Give for each sentence the best passage that has what it lacks, and is about the same subject.

    `notes` are paths with their texts. Only the surroundings of a sentence's most telling terms are read.
    """
    by_clue: dict[str, list[int]] = {}
    for number, one in enumerate(sought):
        telling = terms(one.lacking[0].text if one.lacking else one.sentence)
        for clue in sorted(telling, key=lambda term: (-len(term), term))[: 1 if one.lacking else 3]:
            by_clue.setdefault(clue, []).append(number)
    subjects, least = list(map(_subject, sought)), list(map(_least_share, sought))
    finder, found = Finder(by_clue), dict[int, tuple[float, Passage]]()
    for path, text in notes if by_clue else ():
        for clue, start, around in _surroundings(finder, text):
            held = terms(around)
            for number in by_clue[clue]:
                one, share = sought[number], _share_held(subjects[number], held, around)
                is_alike = share >= least[number] and path not in one.cited
                if is_alike and share > found.get(number, (0,))[0] and (passage := _passage_with(one, path, around)):
                    found[number] = share, passage._replace(line=passage.line + text.count("\n", 0, start))
    return [found[number][1] if number in found else None for number in range(len(sought))]


def _least_share(one: Sought) -> float:
    """A small number stands near any subject by chance, so with nothing else lacking the wording must be the same."""
    is_telling = any(not (claim.text.isdigit() and is_small(claim.text)) for claim in one.lacking)
    return _SAME_SUBJECT if is_telling else _SAME_WORDING


def _subject(one: Sought) -> set[str]:
    figures = terms(" ".join(claim.text for claim in one.lacking if claim.kind in (NUMBER, DATE)))
    return {term for term in terms(one.sentence) - figures if not term.isdigit()}


def _surroundings(finder: Finder[str], text: str) -> Iterator[tuple[str, int, str]]:
    for clue, places in finder.offsets(lowered(text), _PLACES_IN_A_NOTE).items():
        for at in places:
            if not (text[at - 1 : at].isdigit() or text[at + len(clue) : at + len(clue) + 1].isdigit()):
                start = max(0, at - _REACH)
                yield clue, start, text[start : at + _REACH]


def _share_held(subject: set[str], held: set[str], around: str) -> float:
    """A passage in Latin letters can only hold those terms of a Chinese or Russian sentence that are in them too."""
    if size_in_words(subject & held) < _FEWEST_SHARED:
        return 0
    if Language.of(around).script == LATIN:
        subject = {term for term in subject if term < "\u0370"} or subject
    return 1 - len(absent_terms(subject, subject - held)) / len(subject)


def _passage_with(one: Sought, path: str, around: str) -> Passage | None:
    verified = {claim.text for claim in check_specifics(one.sentence, [around]).verified}
    if any(claim.text not in verified for claim in one.lacking):
        return None
    index = PassageIndex(as_sentences(path, around))
    with_it = index.best(one.lacking[0].text, len(index.passages)) if one.lacking else index.passages
    return next(iter(PassageIndex(with_it or index.passages).best(one.sentence, 1)), None)
