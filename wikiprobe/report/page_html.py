"""One page beside its notes, as one HTML file."""

from __future__ import annotations

from wikiprobe.framework.actions import FAULT, LEAD
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.unchecked import unread_sources
from wikiprobe.report.marked import Mark, marked_html
from wikiprobe.report.one_page import OnePage, PageDoubt
from wikiprobe.text.passages import Passage
from wikiprobe.text.phrases import count
from wikiprobe.vault.model import Vault


def page_html(result: OnePage, vault: Vault, invocation: Invocation) -> str:
    page = result.page
    marks = [Mark(page.path, one.line, one.level, one.message, subject=one.subject) for one in result.findings]
    marks += [_as_mark(page.path, doubt) for doubt in result.doubts or ()]
    faults = sum(mark.level == FAULT for mark in marks)
    summary = f"We found {count(faults, 'fault')} and {count(len(marks) - faults, 'lead')} on this page."
    if result.doubts:
        summary += " Under each doubt stands the nearest passage of a note, if there is one."
    unchecked = ["what the page says, as that takes a note that can be read"] if result.doubts is None else []
    unchecked += [f"what comes from {source}, which could not be read" for source in unread_sources(vault, page.path)]
    return marked_html(invocation, vault, page.title, summary, marks, {page.path: ()}, unchecked)


def _as_mark(path: str, doubt: PageDoubt) -> Mark:
    found, text = doubt.passage, doubt.text or ""
    evidence = [Passage(found.file, found.line or 1, found.text or "")] if found else []
    return Mark(path, doubt.line or 1, LEAD, doubt.message, doubt.sentence or text, evidence=evidence)
