"""Where do two pages give different figures?

Two sentences are compared if they have the same subject, much the same words, and a figure in the same unit or of
the same things. They conflict if no rounding, range or bound reconciles the values, and one of them departs from its
own notes. Other such pairs are candidates, which -v lists. Parallel statements about different subjects,
serial numbers, versions and dates are passed over, and so are tables.

It finds figures only, and only where the sentences are alike. Finding none is no proof that the pages agree.
"""

from __future__ import annotations

from wikiprobe.framework.probe import Probe
from wikiprobe.output.text import Text
from wikiprobe.probes.conflict.measure import Conflicts, measure_conflicts
from wikiprobe.text.phrases import count, figure

_IN_NOTES = {True: "as its notes have it", False: "not found so in its notes", None: "with no note to check it by"}
_MOST_CONFLICTS = 10


def _show(result: Conflicts, text: Text) -> None:
    text.figures(
        [
            ("figures", figure(result.figures)),
            ("compared", f"{count(result.compared, 'pair')} on different pages, about the same thing"),
            ("conflicts", figure(len(result.conflicts))),
            ("candidates", f"{len(result.candidates):,}, in which neither page departs from its notes"),
        ]
    )
    for one, other in text.first(result.conflicts + result.candidates * text.verbose, _MOST_CONFLICTS):
        text.block()
        text.line(f"{one.figure.written} against {other.figure.written}")
        for stated, in_notes in (one, other):
            text.line(f"  {stated.file}:{stated.line}  {stated.written}, {_IN_NOTES[in_notes]}")
            text.wrapped(stated.text, "    ")
    text.note("This finds figures only, in sentences that are alike. Finding none is no proof that the pages agree.")


PROBE = Probe(measure=measure_conflicts, show=_show)
