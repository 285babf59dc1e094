"""Every command. The command list, the report, the benchmark and the tests of every command all go by this.

It names the modules and imports none until asked, so that a command loads only what it uses.
"""

from __future__ import annotations

from enum import Enum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

VAULT = "VAULT"  # stands for the vault in `on_a_vault`
_SOME_QUESTIONS = str(Path(__file__).parent.parent / "examples" / "questions.csv")  # Tests and benchmarks ask them.

START, SOUND, TRUE, SHAPE, RATING, MORE = PURPOSES = (
    "Start here", "Is it sound?", "Is it true to its notes?", "What shape is the graph?", "Rate the graph blind",
    "More",
)  # fmt: skip


class Reads(Enum):
    """How much of a vault a command reads. Its stamp, its warnings and its gates cover that much."""

    NOTHING = "no vault, so it runs on a Python without packages"
    WIKI = "the wiki"
    NOTES = "also the notes that are written as text"
    ALL = "also the PDFs, web pages and Word files among the notes"


class Command(NamedTuple):
    script: str
    module: str  # in this package. It defines PROBE or PROGRAM, and its docstring is the --help
    question: str
    on_a_vault: tuple[str, ...] = ("--vault", VAULT)  # the least it takes to measure one; empty if it measures none
    purpose: str = MORE  # its heading in the list of commands, and that of its questions in the report
    reads: Reads = Reads.NOTES

    @property
    def name(self) -> str:
        return self.script.removesuffix(".py").removesuffix("-probe")

    def load(self) -> ModuleType:
        return import_module(f"wikiprobe.{self.module}")

    def arguments_for(self, vault: object) -> list[str]:
        return [str(vault) if argument == VAULT else argument for argument in self.on_a_vault]


_LISTED = (
    Command("report.py", "report.command", "Is this wiki any good, and what do I do next?",
            purpose=START, reads=Reads.ALL),
    Command("check.py", "check.command", "What did this change get wrong?", ("--vault", VAULT, "--against", VAULT),
            purpose=START),
    Command("layout-probe.py", "probes.layout", "What did you take each folder for, and why?",
            purpose=START, reads=Reads.WIKI),
    Command("compare.py", "report.compare", "What did the rebuild change, and what did it lose?", (VAULT, VAULT),
            purpose=START, reads=Reads.ALL),
    Command("rebuild-probe.py", "probes.rebuild", "Do the pages hang together?", purpose=SOUND),
    Command("indegree-probe.py", "probes.indegree", "Where do links pile up, and why?",
            purpose=SHAPE, reads=Reads.WIKI),
    Command("picker-probe.py", "probes.picker", "Were the most cited notes ingested first?", purpose=TRUE),
    Command("related-probe.py", "probes.related", "How do Related lists grow with a page's sources?",
            purpose=SHAPE, reads=Reads.WIKI),
    Command("coverage-probe.py", "probes.coverage", "How many mentions became recorded sources?",
            purpose=TRUE, reads=Reads.ALL),
    Command("designator-span.py", "probes.designator_span", "Which pages share a name?",
            purpose=SHAPE, reads=Reads.WIKI),
    Command("graph-yield.py", "probes.graph_yield", "Does the graph know anything that cheaper methods do not?",
            purpose=SHAPE, reads=Reads.ALL),
    Command("rate.py", "rating.rate", "Rate a blind list or a duel sheet, by key press or by a model.", (),
            purpose=RATING),
    Command("score-blind.py", "rating.score_blind", "Which arm's pairs were rated best?", (),
            purpose=RATING, reads=Reads.NOTHING),
    Command("forced-choice.py", "rating.forced_choice", "Deal duels between two arms of a blind list.", (),
            purpose=RATING, reads=Reads.NOTHING),
    Command("score-duels.py", "rating.score_duels", "Which arm won the duels?", (),
            purpose=RATING, reads=Reads.NOTHING),
    Command("fidelity.py", "probes.fidelity", "How much of the wiki survives a round trip?",
            ("book", "--vault", VAULT, "--derived", VAULT), purpose=TRUE, reads=Reads.WIKI),
    Command("claim-probe.py", "probes.claim", "Does the text say only what its sources say?",
            purpose=TRUE, reads=Reads.ALL),
    Command("omission-probe.py", "probes.omission", "What did the wiki leave out of its notes?",
            purpose=TRUE, reads=Reads.ALL),
    Command("question-probe.py", "probes.question", "Can the wiki answer my questions?",
            ("--vault", VAULT, "--questions", _SOME_QUESTIONS), purpose=TRUE, reads=Reads.ALL),
    Command("conflict-probe.py", "probes.conflict", "Where do two pages give different figures?", purpose=TRUE),
    Command("lint-probe.py", "probes.lint", "What is broken?", purpose=SOUND),
    Command("eval-probe.py", "probes.eval", "How healthy, and better or worse than last time?", purpose=SOUND),
    Command("rules.py", "rules", "Which rules do the notes lay down?", ("list", "--vault", VAULT)),
)  # fmt: skip
COMMANDS = {command.name: command for command in _LISTED}


def missing_packages() -> list[str]:
    """Look for a few of the dependencies only: a Python that has these has had the rest installed with them."""
    return [package for package in ("yaml", "ahocorasick_rs", "ftfy", "Stemmer") if find_spec(package) is None]
