"""What a judge's evidence must satisfy, whatever the judge says."""

from __future__ import annotations

import re

from wikiprobe.probes.claim.text import check_specifics
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.forms import squashed, without_markup
from wikiprobe.text.specifics.lexicon import ANY_FUNCTION_WORD, NEGATIONS
from wikiprobe.text.specifics.model import NAME
from wikiprobe.text.specifics.wording import Quoted, Wording
from wikiprobe.text.words import words

_CHINESE_NEGATION = re.compile(r"(?:不会|不能|没有|无法|[不没未])([\u4e00-\u9fff]{2})")
_SHARED_TERMS = 0.4  # of a claim's terms must stand in its evidence
_STEM = 4


def terms(text: str) -> set[str]:
    """The beginnings of its content words."""
    return {word[:_STEM] for word in words(text) if word not in ANY_FUNCTION_WORD and (len(word) > 1 or word.isdigit())}


def fault_of_evidence(claim: str, evidence: str, source: str) -> str:
    """Why the evidence verifies nothing; empty if it stands."""
    quote = Quoted(evidence)
    if not Wording(source).places([quote])[0]:
        return "the evidence is not in the source"
    claimed, quoted = terms(claim), terms(evidence)
    scripts = set(map(_script, quoted))
    comparable = {term for term in claimed if _script(term) in scripts}
    if not comparable or len(comparable & quoted) < _SHARED_TERMS * len(comparable):
        return "the evidence shares too few words with the claim"
    lacking = [found for found in check_specifics(claim, [evidence]).unverified if found.kind != NAME]
    lacking += [found for found in check_specifics(claim, [source]).unverified if found.kind == NAME]
    if lacking:
        return f"the evidence lacks {lacking[0].text}"
    if (_negated(claim) ^ _negated(_with_its_sentences(evidence, quote, source))) & claimed & quoted:
        return "claim and evidence differ in a negation"
    return ""


def _with_its_sentences(evidence: str, quote: Quoted, source: str) -> str:
    """A quotation may start just after a `not`."""
    whole = {squashed(sentence): sentence for sentence, _ in sentences(without_markup(source))}
    around = [next((whole[key] for key in whole if part in key), "") for part in quote.parts]
    return ". ".join([evidence, *around])


def _script(term: str) -> str:
    return "unspaced" if is_unspaced(term[0]) else "latin" if term[0] < "\u0370" else "other"


def _negated(text: str) -> set[str]:
    """The terms that follow a negation."""
    tokens = [token for token in words(text) if token in NEGATIONS or token not in ANY_FUNCTION_WORD]
    following = {after[:_STEM] for token, after in zip(tokens, tokens[1:]) if token in NEGATIONS}
    return following.union(_CHINESE_NEGATION.findall(text))
