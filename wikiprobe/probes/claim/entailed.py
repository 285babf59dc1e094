"""An entailment model judges each sentence against the sentences of the source that bear on it."""

from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.models.entailment import Entailment
from wikiprobe.probes.claim.judged import CLAIM, statements_to_judge
from wikiprobe.probes.claim.text import Checked, Claim, check_specifics
from wikiprobe.progress import progress
from wikiprobe.text.languages import ENGLISH, LATIN, Language
from wikiprobe.text.passages import Passage, PassageIndex, as_sentences
from wikiprobe.text.specifics.model import NAME
from wikiprobe.text.terms import absent_terms, terms

_PREMISE = 1500  # characters
_CANDIDATES = 20
# The model's chance that a sentence follows. The second will do if the source has its names and its words too.
# Its numbers, dates and quotations the source must have, whatever the model says.
_FOLLOWS, _MAY_FOLLOW = 0.2, 0.02
_LEAST_WORDING = 0.6
_ENGLISH = Language(LATIN, ENGLISH)


def check_entailment(text: str, sources: Sequence[str], model: Entailment) -> Checked:
    source = "\n\n".join(sources)
    index, checked = PassageIndex(as_sentences("", source), only=terms(text)), Checked([], [], [], by_judge=True)
    is_readable = not model.reads_only_english or _ENGLISH.can_be_compared(map(Language.of, (text, *sources)))
    for sentence, line in progress(list(statements_to_judge(text)), "judging sentences"):
        claim = Claim(sentence, CLAIM, line)
        if not is_readable:
            checked.unchecked.append(claim._replace(reason="this model reads only English; name another with --nli"))
            continue
        wanted = terms(sentence)
        near, best = index.ranked(wanted, _CANDIDATES), index.cover(wanted).numbers
        found = terms(" ".join(index.passages[number].text for number in best))
        wording = 1 - len(absent_terms(wanted, wanted - found)) / max(len(wanted), 1)
        evidence = index.passages[best[0]].text if best else ""
        premise = source if len(source) <= _PREMISE else _premise(best, near, index.passages)
        chance = model.chance(premise, sentence) if premise.strip() else 0
        lacking = check_specifics(sentence, [premise, source]).unverified
        follows = chance >= _FOLLOWS and all(one.kind == NAME for one in lacking)
        if follows or (chance >= _MAY_FOLLOW and wording >= _LEAST_WORDING and not lacking):
            checked.verified.append(claim._replace(evidence=evidence))
        else:
            reason = f"the source lacks {lacking[0].text}" if lacking else "it does not follow from the source"
            checked.unverified.append(claim._replace(reason=reason, evidence=evidence))
    return checked


def _premise(best: Sequence[int], near: Sequence[int], source: Sequence[Passage]) -> str:
    """As many as fit, in the source's order: the best few, their neighbours, then the other near ones."""
    numbers = [*best, *(number + step for step in (-1, 1) for number in best), *near]
    chosen: dict[int, str] = {}
    room = _PREMISE
    for number in dict.fromkeys(numbers):
        if 0 <= number < len(source) and (not chosen or len(source[number].text) <= room):
            chosen[number] = source[number].text[:room]
            room -= len(chosen[number])
    return " ".join(chosen[number] for number in sorted(chosen))
