"""An entailment model judges each sentence against the sentences of the source that bear on it."""

from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.models.entailment import Entailment
from wikiprobe.probes.claim.judged import CLAIM, statements_to_judge
from wikiprobe.probes.claim.text import Checked, Claim, check_specifics
from wikiprobe.progress import progress
from wikiprobe.text.languages import Tongue, tongue_of
from wikiprobe.text.specifics.model import NAME
from wikiprobe.text.support import SentenceIndex, SourceSentence, support_for
from wikiprobe.text.terms import Rarity, terms

_PREMISE = 1500  # characters
_CANDIDATES = 20
# The model's chance that a sentence follows. The second will do if the source has its names and its words too.
# Its numbers, dates and quotations the source must have, whatever the model says.
_FOLLOWS, _MAY_FOLLOW = 0.2, 0.02
_LEAST_WORDING = 0.6
_ENGLISH = Tongue(0, "English")


def check_entailment(text: str, sources: Sequence[str], model: Entailment) -> Checked:
    source = "\n\n".join(sources)
    index, checked = SentenceIndex("", source, terms(text)), Checked([], [], [], by_judge=True)
    is_readable = not model.reads_only_english or _ENGLISH.can_be_compared(map(tongue_of, (text, *sources)))
    for sentence, line in progress(list(statements_to_judge(text)), "judging sentences"):
        claim = Claim(sentence, CLAIM, line)
        if not is_readable:
            checked.unchecked.append(claim._replace(reason="this model reads only English; name another with --nli"))
            continue
        wanted = terms(sentence)
        near = index.near(wanted, _CANDIDATES)
        wording, best = support_for(wanted, near, Rarity())
        premise = source if len(source) <= _PREMISE else _premise(best, near, index)
        chance = model.chance(premise, sentence) if premise.strip() else 0
        lacking = check_specifics(sentence, [premise, source]).unverified
        follows = chance >= _FOLLOWS and all(one.kind == NAME for one in lacking)
        if follows or (chance >= _MAY_FOLLOW and wording >= _LEAST_WORDING and not lacking):
            checked.verified.append(claim._replace(evidence=best[0].text if best else ""))
        else:
            reason = f"the source lacks {lacking[0].text}" if lacking else "it does not follow from the source"
            checked.unverified.append(claim._replace(reason=reason, evidence=best[0].text if best else ""))
    return checked


def _premise(best: Sequence[SourceSentence], near: Sequence[SourceSentence], index: SentenceIndex) -> str:
    """As many as fit, in the source's order: the best few, their neighbours, then the other near ones."""
    numbers = [one.number for one in best]
    numbers += [number + step for step in (-1, 1) for number in numbers] + [one.number for one in near]
    chosen: dict[int, str] = {}
    room = _PREMISE
    for number in dict.fromkeys(numbers):
        if 0 <= number < len(index.texts) and (not chosen or len(index.texts[number]) <= room):
            chosen[number] = index.texts[number][:room]
            room -= len(chosen[number])
    return " ".join(chosen[number] for number in sorted(chosen))
