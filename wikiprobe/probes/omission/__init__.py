"""What did the wiki leave out of its notes?

Each ingested note is cut into sections, by heading or else by length. Boilerplate, code, lists of links and chatter
are left out. A section reached the wiki if enough of its ten most distinctive words stand together on a line of
the pages that were built from its note: one word that no other section has, or several commoner ones. The control
looks in the pages of another note: it is the share that chance and shared jargon give. A note in another language
than its pages is unchecked.

A wiki is meant to be shorter than its notes, so a dropped section need not be a fault. This goes by words: it misses a
section that was retold in wholly other words, and a fact that was lost from a section that reached the wiki.
"""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.probe import Probe
from wikiprobe.framework.unchecked import rests_on_the_notes
from wikiprobe.output.text import Text
from wikiprobe.probes.omission.measure import (
    DROPPED,
    OTHER_PAGES,
    REACHED,
    SOURCE_PAGE,
    UNCHECKED,
    Omissions,
    Traced,
    measure_omissions,
)
from wikiprobe.stats import share
from wikiprobe.text.phrases import figure, not_available, part_of, percent, shorten

_TITLES = {
    DROPPED: "Dropped, the surest and largest first",
    SOURCE_PAGE: "Only on the source page",
    OTHER_PAGES: "Only on pages that do not cite the note",
}
_HEADER = ["words", "where", "heading", "key words that its pages lack"]
_NO_SECTION = "the notes have no section of 30 words or more"
_MOST_SECTIONS = 5


def _row(section: Traced) -> list[object]:
    return [section.size, f"{section.file}:{section.line}", shorten(section.heading, 48), ", ".join(section.words[:6])]


def _show(result: Omissions, text: Text) -> None:
    counts, checked, basis = result.counts, len(result.checked), result.basis
    if not result.sections:
        text.figures([("reached their pages", not_available(_NO_SECTION))])
        return
    rows = [("reached their pages", basis.state(part_of(counts[REACHED], checked)))]
    if basis.why_not:
        rows = [("reached their pages", not_available(basis.why_not)), ("dropped", figure(counts[DROPPED]))]
    else:
        rows += [
            ("  control: another note's pages", part_of(*result.control, "no other note has pages of its own")),
            ("  by fifth of the note", " · ".join(map(percent, result.position))),
            ("only on the source page", part_of(counts[SOURCE_PAGE], checked)),
            ("only on other pages", part_of(counts[OTHER_PAGES], checked)),
            ("dropped", part_of(counts[DROPPED], checked)),
        ]
    if counts[UNCHECKED]:
        rows.append(("unchecked", f"{counts[UNCHECKED]:,}, in a language that cannot be compared with their pages"))
    text.figures(rows, "Sections of the ingested notes")
    dropped = result.having(DROPPED)
    sure = [section for section in dropped if section.is_sure]
    text.worst("Dropped, and no page speaks of their subject", _HEADER, sure, _row, _MOST_SECTIONS)
    if text.verbose:
        text.worst("Dropped, or only condensed", _HEADER, dropped[len(sure) :], _row)
        for fate in (SOURCE_PAGE, OTHER_PAGES):
            text.worst(_TITLES[fate], _HEADER, result.having(fate), _row)
    text.worst("Possibly cut short: only their first half left a trace", [""], result.cut_short, lambda note: [note])
    text.note(
        "This goes by words. It misses what was retold in other words, and single facts that were lost; -v lists all."
    )


def _tables(result: Omissions) -> Iterator[Table]:
    for fate, title in _TITLES.items():
        yield table(title, fate, _HEADER, map(_row, result.having(fate)))
    yield table("Notes possibly cut short", "cut_short", ["note"], ([note] for note in result.cut_short))


@question("omissions", "How much of the notes was left out?", tables=_tables, rank=65)
def _question(result: Omissions) -> Answer:
    """A section of a note left little trace if its most distinctive words stand together on no page. A wiki is meant
    to be shorter than its notes, so that need not be a fault.
    """
    if not result.checked:
        return Answer.unknown(result.basis.why_not or _NO_SECTION)
    checked, reached = len(result.checked), result.counts[REACHED]
    reading = f"{percent(reached / checked)} reached the pages that cite their note"
    if (control := share(*result.control)) is not None:
        reading += f"; for comparison, the pages of another note match {percent(control)}"
    noun, plural, word = "section of a note", "sections of the notes", "left little or no trace in the wiki"
    answer = Answer.of_share(result.counts[DROPPED], checked, noun, word, reading, plural)
    return answer.resting_on(
        result.basis.in_other_words("leaving out those in a language that cannot be compared with their pages")
    )


PROBE = Probe(
    measure=measure_omissions,
    show=_show,
    unchecked=rests_on_the_notes("reached_share", "counts", "position"),
    questions=[_question],
    headlines={"reached_share": "reached_share"},
    in_brief={"only_fates": True},
)
