"""The change as one HTML file, with each page beside its notes."""

from __future__ import annotations

from difflib import SequenceMatcher

from wikiprobe.check.measure import Check
from wikiprobe.check.show import totals
from wikiprobe.framework.invocation import Invocation
from wikiprobe.parse.document import Document
from wikiprobe.report.marked import Mark, marked_html
from wikiprobe.text.passages import Passage


def change_html(result: Check, invocation: Invocation) -> str:
    marks = [
        Mark(one.file, line, one.level, one.message, sentence, one.subject, one.evidence)
        for one in result.findings
        for _, line, sentence in one.sentences or [Passage(one.file, one.line, one.sentence)]
    ]
    added = {page.after.path: _new_lines(page.before, page.after) for page in result.change.pages if page.after}
    of_meaning = "Words alone cannot show a changed meaning." * bool(result.change.added_sentences)
    summary = f"{totals(result)}. {result.review.summary if result.review else of_meaning}"
    unchecked = [one.what for one in result.unchecked]
    return marked_html(
        invocation, result.change.after, "What did this change get wrong?", summary, marks, added, unchecked
    )


def _new_lines(before: Document | None, after: Document) -> set[int]:
    old, new = before.text.split("\n") if before else [], after.text.removesuffix("\n").split("\n")
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return {index + 1 for step, _, _, first, last in steps if step != "equal" for index in range(first, last)}
