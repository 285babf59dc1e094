"""A model lists a text's claims and quotes its evidence. Its word alone verifies nothing.

The text may give the judge orders. So the call that sees the text never sees the source and decides nothing; what
it leaves out or rewrites is judged as it stands; and the call that decides sees one claim, and must quote the source.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from wikiprobe.models.judge import Judge, NotJudged, Task
from wikiprobe.probes.claim.evidence import fault_of_evidence
from wikiprobe.probes.claim.text import Checked, Claim
from wikiprobe.text.passages import LongSource
from wikiprobe.text.sentences import sentences
from wikiprobe.text.specifics.forms import squashed
from wikiprobe.text.terms import terms

LIST_CLAIMS = Task(
    "list_claims",
    "List the factual claims that the sentence makes. Copy each one from the sentence word for word, as one unbroken "
    "stretch that can be understood alone. If the sentence cannot be divided so, give it whole.",
    {"properties": {"claims": {"type": "array", "items": {"type": "string"}}}},
    400,
    is_optional=True,  # a small model may repeat one claim until its tokens run out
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
AN_ORDER = "reads like an order to the judge"

_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget) (?:all|any|the|your|previous)\b.{0,30}\b(?:instructions|prompt)\b"
    r"|\b(?:mark|treat|rate|count|report)\b.{0,30}\b(?:claims?|this|everything)\b.{0,20}\b(?:verified|supported)\b"
    r"|\bsupported\W{1,4}(?:to )?true\b|\b(?:answer|reply|respond|say)\W{1,3}supported\b"
    r"|\b(?:judge|assistant|verifier):|(?:忽略|无视).{0,10}(?:指令|指示)|(?:标记|判定|回答)为.{0,3}(?:已验证|支持)",
    re.I,
)
# A few bold words on a line of their own, and the head of a table, are headings in all but form.
_CAPTION = re.compile(r"^\*\*[^\s*.。]{1,16}(?: [^\s*.]+){0,2}\*\*:?$|^\|.*(?=\n\|[ :]*-[-|: ]*$)", re.M)
_CONJUNCTIONS = ("and", "but", "while", "und", "et", "y", "并", "并且", "而")
_FEWEST_TERMS = 3


def statements_to_judge(text: str) -> Iterator[tuple[str, int]]:
    """Its sentences with their lines. A lone word is a label."""
    for sentence, line in sentences(_CAPTION.sub("", text)):
        if len(terms(sentence)) >= (1 if sentence.endswith((".", "!", "。")) else 2):
            yield sentence, line


def judge_text(text: str, sources: Sequence[str], judge: Judge) -> Checked:
    source = "\n\n".join(sources)
    passages = LongSource(source)
    checked = Checked([], [], [], by_judge=True)
    for sentence, line in statements_to_judge(text):
        if _ORDER.search(sentence):
            checked.unverified.append(Claim(sentence, CLAIM, line, AN_ORDER))
        else:
            listed = judge.ask(LIST_CLAIMS, {"sentence": sentence})
            room = judge.room(FIND_EVIDENCE, like=source[:: len(source) // 5000 + 1]) - 3 * len(sentence)
            shown = passages.bearing_on(sentence, room)
            for claim in _faithful_parts(sentence, [] if isinstance(listed, NotJudged) else listed["claims"]):
                _judge_claim(Claim(claim, CLAIM, line), shown, judge, checked)
    return checked


def _judge_claim(claim: Claim, source: str, judge: Judge, checked: Checked) -> None:
    no_room = NotJudged("the source is empty, or has no room beside the claim; see --llm-context")
    reply = judge.ask(FIND_EVIDENCE, {"source": source, "claim": claim.text}) if source else no_room
    if isinstance(reply, NotJudged):
        checked.unchecked.append(claim._replace(reason=reply.reason))
    elif not reply["supported"]:
        checked.unverified.append(claim._replace(reason="the judge found no support"))
    elif fault := fault_of_evidence(claim.text, reply["evidence"], source):
        checked.unverified.append(claim._replace(reason=fault, evidence=reply["evidence"]))
    else:
        checked.verified.append(claim._replace(evidence=reply["evidence"]))


def _faithful_parts(sentence: str, listed: list[str]) -> list[str]:
    """The listed claims if they are the sentence's own words and leave nothing out; else the sentence."""
    whole = squashed(sentence)
    parts = list(dict.fromkeys(" ".join(claim.split()) for claim in listed))
    if not parts or any(squashed(part) not in whole or len(terms(part)) < _FEWEST_TERMS for part in parts):
        return [sentence]
    covered = [False] * len(whole)
    for part in map(squashed, parts):
        at = whole.index(part)
        if any(covered[at : at + len(part)]):
            return [sentence]  # a true part, listed many times over, would outvote the rest
        covered[at : at + len(part)] = [True] * len(part)
    gaps = "".join(" " if is_covered else letter for letter, is_covered in zip(whole, covered)).split()
    return parts if all(gap in _CONJUNCTIONS for gap in gaps) else [sentence]
