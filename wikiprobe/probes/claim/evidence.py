"""What a judge's evidence must satisfy, whatever the judge says."""

from __future__ import annotations

from wikiprobe.probes.claim.text import check_specifics
from wikiprobe.text.languages import Language
from wikiprobe.text.negation import negated_terms
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.forms import squashed, without_markup
from wikiprobe.text.specifics.model import NAME
from wikiprobe.text.specifics.quote_search import Quoted, QuoteSearch
from wikiprobe.text.terms import terms

_SHARED_TERMS = 0.4  # of a claim's terms must stand in its evidence


def fault_of_evidence(claim: str, evidence: str, source: str) -> str:
    """Why the evidence verifies nothing; empty if it stands."""
    quote = Quoted(evidence)
    if not QuoteSearch(source).places([quote])[0]:
        return "the evidence is not in the source"
    language = Language.of(source).name
    claimed, quoted = terms(claim, language), terms(evidence, language)
    scripts = {Language.of(term).script for term in quoted}
    comparable = {term for term in claimed if Language.of(term).script in scripts}
    if not comparable or len(comparable & quoted) < _SHARED_TERMS * len(comparable):
        return "the evidence shares too few words with the claim"
    lacking = [found for found in check_specifics(claim, [evidence]).unverified if found.kind != NAME]
    lacking += [found for found in check_specifics(claim, [source]).unverified if found.kind == NAME]
    if lacking:
        return f"the evidence lacks {lacking[0].text}"
    ours, theirs = (negated_terms(text, language, 1) for text in (claim, _with_its_sentences(evidence, quote, source)))
    if (ours ^ theirs) & claimed & quoted:
        return "claim and evidence differ in a negation"
    return ""


def _with_its_sentences(evidence: str, quote: Quoted, source: str) -> str:
    """A quotation may start just after a `not`."""
    whole = {squashed(sentence): sentence for sentence, _ in sentences(without_markup(source))}
    around = [next((whole[key] for key in whole if part in key), "") for part in quote.parts]
    return ". ".join([evidence, *around])
