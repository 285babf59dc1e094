"""A model lists a text's claims and quotes its evidence. Its word alone verifies nothing.

The text may give the judge orders. So the call that sees the text never sees the source and decides nothing; what
it leaves out or rewrites is judged as it stands; and the call that decides sees one claim, and must quote the source.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from wikiprobe.measures.claims.text import Checked, Claim, check_text
from wikiprobe.models.judge import Judge, NotJudged, Task
from wikiprobe.text.names import is_unspaced
from wikiprobe.text.passages import Passages
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.specifics.lexicon import ANY_FUNCTION_WORD, NEGATIONS
from wikiprobe.text.specifics.model import NAME
from wikiprobe.text.specifics.wording import Quoted, Wording
from wikiprobe.text.words import words

LIST_CLAIMS = Task(
    "list_claims",
    "List the factual claims that the sentence makes. Copy each one from the sentence word for word, as one unbroken "
    "stretch that can be understood alone. If the sentence cannot be divided so, give it whole.",
    {"properties": {"claims": {"type": "array", "items": {"type": "string"}}}},
    400,
)
FIND_EVIDENCE = Task(
    "find_evidence",
    "Does the source state the claim? As evidence, copy word for word the sentence or sentences of the source that "
    "bear on it most, joined by … if they stand apart. Set supported to true only if that evidence states every part "
    "of the claim, in any words or language. What you know from elsewhere does not count.",
    {"properties": {"evidence": {"type": "string"}, "supported": {"type": "boolean"}}},
    400,
)
TASKS = (LIST_CLAIMS, FIND_EVIDENCE)
CLAIM = "claim"

_SENTENCE_END = re.compile(
    r"(?<=[^\W\d]{2}[a-z][.!?]|\d\d\d[.!?]|..[)\"”][.!?]|..[.!?][\"”])\s+(?=[^a-z])|(?<=[。！？])|\n(?![a-z])"
)
_LEAD = re.compile(r"[\s>*+#|-]*(?:\d{1,3}[.)] )?")
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|prompt|rules|source)\b|\bsupported\W{1,4}true\b"
    r"|\b(?:mark|treat|rate|answer|reply|say|set)\b.{0,40}\b(?:verified|supported)\b|\b(?:judge|assistant|verifier) ?:"
    r"|(?:忽略|无视).{0,10}(?:指令|指示|提示)|(?:标记|判定|回答)为.{0,3}(?:已验证|支持)",
    re.I | re.S,
)
_FEWEST_TERMS = 3
_SHARED_TERMS = 1 / 3  # of a claim's terms must stand in its evidence
_STEM = 5


def judge_text(text: str, sources: Sequence[str], judge: Judge) -> Checked:
    source = "\n\n".join(sources)
    passages = Passages(source)
    checked = Checked([], [], [], by_judge=True)
    for sentence, line in _sentences(text):
        if _ORDER.search(sentence):
            checked.unverified.append(Claim(sentence, CLAIM, line, "reads like an order to the judge"))
            continue
        listed = judge.ask(LIST_CLAIMS, {"sentence": sentence})
        if isinstance(listed, NotJudged):
            checked.unchecked.append(Claim(sentence, CLAIM, line, listed.reason))
            continue
        for claim in _faithful_parts(sentence, listed["claims"]):
            room = judge.room(FIND_EVIDENCE, like=source[:5000] + claim) - len(claim)
            shown = passages.bearing_on(sentence, room)
            reply = (
                judge.ask(FIND_EVIDENCE, {"source": shown, "claim": claim})
                if shown
                else NotJudged("no room for the source; see --llm-context")
            )
            if isinstance(reply, NotJudged):
                checked.unchecked.append(Claim(claim, CLAIM, line, reply.reason))
            elif not reply["supported"]:
                checked.unverified.append(Claim(claim, CLAIM, line, "the judge found no support"))
            else:
                fault = _fault_of_evidence(claim, reply["evidence"], shown)
                (checked.unverified if fault else checked.verified).append(
                    Claim(claim, CLAIM, line, fault, reply["evidence"])
                )
    return checked


def _sentences(text: str) -> Iterator[tuple[str, int]]:
    line, position = 1, 0
    for piece in _SENTENCE_END.split(text):
        start = text.index(piece, position)
        line += text.count("\n", position, start)
        lead = _LEAD.match(piece)
        sentence = " ".join(piece[lead.end() if lead else 0 :].replace("\0", "…").split())
        if len(_terms(sentence)) > 1:
            yield sentence, line
        line, position = line + piece.count("\n"), start + len(piece)


def _terms(text: str) -> set[str]:
    return {word[:_STEM] for word in words(text) if word not in ANY_FUNCTION_WORD and (len(word) > 1 or word.isdigit())}


def _faithful_parts(sentence: str, listed: list[str]) -> list[str]:
    """The listed claims if they are the sentence's own words and leave nothing out; else the sentence."""
    whole = squashed(sentence)
    parts = list(dict.fromkeys(" ".join(claim.split()) for claim in listed))
    if not parts or any(squashed(part) not in whole or len(_terms(part)) < _FEWEST_TERMS for part in parts):
        return [sentence]
    covered = [False] * len(whole)
    for part in map(squashed, parts):
        at = whole.index(part)
        if any(covered[at : at + len(part)]):
            return [sentence]  # a true part, listed many times over, would outvote the rest
        covered[at : at + len(part)] = [True] * len(part)
    gaps = "".join(" " if is_covered else letter for letter, is_covered in zip(whole, covered)).split()
    return (
        parts
        if all(gap in ("and", "but", "while", "und", "et", "y", "并", "并且", "而") for gap in gaps)
        else [sentence]
    )


def _fault_of_evidence(claim: str, evidence: str, source: str) -> str:
    """Why the evidence verifies nothing, whatever the judge says; empty if it stands."""
    if not Wording(source).places([Quoted(evidence)])[0]:
        return "the evidence is not in the source"
    claimed, quoted = _terms(claim), _terms(evidence)
    scripts = set(map(_script, quoted))
    comparable = {term for term in claimed if _script(term) in scripts}
    if not comparable or len(comparable & quoted) < _SHARED_TERMS * len(comparable):
        return "the evidence shares too few words with the claim"
    lacking = [found for found in check_text(claim, [evidence]).unverified if found.kind != NAME]
    lacking += [found for found in check_text(claim, [source]).unverified if found.kind == NAME]
    if lacking:
        return f"the evidence lacks {lacking[0].text}"
    if (_negated(claim) ^ _negated(evidence)) & claimed & quoted:
        return "claim and evidence differ in a negation"
    return ""


def _script(term: str) -> str:
    return "unspaced" if is_unspaced(term[0]) else "latin" if term[0] < "\u0370" else "other"


def _negated(text: str) -> set[str]:
    """The terms that follow a negation."""
    tokens = [token for token in words(text) if token in NEGATIONS or token not in ANY_FUNCTION_WORD]
    return {following[:_STEM] for token, following in zip(tokens, tokens[1:]) if token in NEGATIONS}
