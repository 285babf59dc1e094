"""A reader's verdicts on a change, joined with what words alone have shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from wikiprobe.check.finding import Finding
from wikiprobe.check.measure import Check, with_findings
from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.invocation import Invocation
from wikiprobe.review.change import review_of_change
from wikiprobe.review.flags import run_review
from wikiprobe.review.items import REMOVED
from wikiprobe.review.outcome import Outcome
from wikiprobe.text.phrases import shorten


def reviewed(result: Check, invocation: Invocation) -> Check:
    change = result.change
    notes = [path for path in sorted(change.touched) if path in change.after.notes]
    removed = [one._replace(file=change.new_path(one.file)) for page in change.pages for one in page.removed]
    outcome = run_review(invocation, review_of_change(change.after, notes, change.added_sentences, removed))
    if outcome is None:
        return result
    faulty = {(one.file, one.sentence) for one in result.findings if one.level == FAULT}
    theirs = [one for one in _findings(outcome) if (one.file, one.sentence) not in faulty]
    # A reader checks the wording that words could not, but cannot stand in for a source that was not read.
    unchecked = [one for one in result.unchecked if one.bears_on("faults")]
    result = replace(
        result, findings=list(_left_to_say(result.findings, theirs, outcome)), unchecked=unchecked, review=outcome
    )
    return with_findings(result, theirs, invocation.args.ignore)


def _findings(outcome: Outcome) -> Iterator[Finding]:
    for one in outcome.findings:
        item, evidence = one.item, [one.found] if one.found else []
        level = FAULT if one.is_fault else LEAD
        yield Finding(
            level, str(one.verdict), item.file, item.line, one.message, shorten(item.text), evidence, item.text
        )


def _left_to_say(ours: list[Finding], theirs: list[Finding], outcome: Outcome) -> Iterator[Finding]:
    """Our lead on a sentence gives way to the reader's finding. It never gives way to a `fine`, which may be wrong."""
    found = {(one.file, one.sentence) for one in theirs}
    settled = {one.item.text for one in outcome.findings if one.item.question == REMOVED}
    for one in ours:
        is_settled = one.kind == "text-removed" and all(sentence.text in settled for sentence in one.evidence)
        if one.level == FAULT or not (is_settled or (one.file, one.sentence) in found):
            yield one
