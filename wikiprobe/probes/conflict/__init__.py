"""Where do two pages give different figures?

Two sentences are compared if they have the same subject, much the same words, and a figure in the same unit or of
the same things. They conflict if no rounding, range or bound reconciles the values, and one of them departs from its
own notes. Other such pairs are candidates, which -v lists. Parallel statements about different subjects,
serial numbers, versions and dates are passed over, and so are tables.

It finds figures only, and only where the sentences are alike. Finding none is no proof that the pages agree.
A reader of the sheet of --review, or --llm-judge, judges the conflicts and the candidates. Exit 1 if it confirms one.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.output.text import Text
from wikiprobe.probes.conflict.measure import Conflicts, measure_conflicts
from wikiprobe.probes.conflict.reviewed import ReviewedConflicts, review_of_conflicts
from wikiprobe.review.flags import add_review_flags, review_is_wanted, run_review
from wikiprobe.review.outcome import Outcome
from wikiprobe.text.phrases import count, figure

_IN_NOTES = {True: "as its notes have it", False: "not found so in its notes", None: "with no note to check it by"}
_MOST_CONFLICTS = 10


def _add_arguments(parser: ArgumentParser) -> None:
    add_vault_flags(parser)
    add_review_flags(parser, entailment=False)


def _run(invocation: Invocation) -> ReviewedConflicts:
    is_reviewed = review_is_wanted(invocation)
    vault = invocation.open_vault()
    found = measure_conflicts(vault)
    outcome = run_review(invocation, review_of_conflicts(vault, found)) if is_reviewed else None
    if outcome and outcome.findings:
        invocation.gate(f"the reader confirms {count(len(outcome.findings), 'contradiction')}")
    _show(found, outcome, invocation.text)
    return ReviewedConflicts(found, outcome)


def _show(result: Conflicts, outcome: Outcome | None, text: Text) -> None:
    text.figures(
        [
            ("figures", figure(result.figures)),
            ("compared", f"{count(result.compared, 'pair')} on different pages, about the same thing"),
            ("conflicts", figure(len(result.conflicts))),
            ("candidates", f"{len(result.candidates):,}, in which neither page departs from its notes"),
        ]
    )
    if outcome:
        _show_confirmed(outcome, text)
    if not outcome or text.verbose:
        _show_pairs(result, text)
    text.note("This finds figures only, in sentences that are alike. Finding none is no proof that the pages agree.")


def _show_pairs(result: Conflicts, text: Text) -> None:
    for one, other in text.first(result.conflicts + result.candidates * text.verbose, _MOST_CONFLICTS):
        text.block()
        text.line(f"{one.figure.written} against {other.figure.written}")
        for stated, in_notes in (one, other):
            text.line(f"  {stated.file}:{stated.line}  {stated.written}, {_IN_NOTES[in_notes]}")
            text.wrapped(stated.text, "    ")


def _show_confirmed(outcome: Outcome, text: Text) -> None:
    text.block(outcome.summary)
    for finding in text.first(outcome.findings, _MOST_CONFLICTS):
        item = finding.item
        text.note(f"The reader: {finding.why or finding.verdict}")
        for file, line, sentence in ((item.file, item.line, item.text), *item.others):
            text.line(f"  {file}:{line}")
            text.wrapped(sentence, "    ")


PROBE = Probe(measure=measure_conflicts, own_program=Program(_add_arguments, _run))
