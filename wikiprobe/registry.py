"""Every command. The command list, the report, the benchmark and the tests of every command all go by this.

It names the modules and imports none until asked, so that a command loads only what it uses.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

VAULT = "VAULT"  # stands for the vault in `on_a_vault`
_READER = ("yaml", "frontmatter", "ftfy", "bs4", "pypdfium2")
_MATCHER = (*_READER, "ahocorasick_rs")
_CHECKER = (*_MATCHER, "rapidfuzz", "text_to_num", "cn2an")

START, SOUND, TRUE, SHAPE, RATING, MORE = PURPOSES = (
    "Start here", "Is it sound?", "Is it true to its notes?", "What shape is the graph?", "Rate the graph blind",
    "More",
)  # fmt: skip


class Command(NamedTuple):
    script: str
    module: str  # in this package. It defines PROBE or PROGRAM, and its docstring is the --help
    needs: tuple[str, ...]  # packages, by the name they are imported under
    question: str
    on_a_vault: tuple[str, ...] = ("--vault", VAULT)  # the least it takes to measure one; empty if it measures none
    purpose: str = MORE  # its heading in the list of commands, and that of its questions in the report

    @property
    def name(self) -> str:
        return self.script.removesuffix(".py").removesuffix("-probe")

    def load(self) -> ModuleType:
        return import_module(f"wikiprobe.{self.module}")

    def arguments_for(self, vault: object) -> list[str]:
        return [str(vault) if argument == VAULT else argument for argument in self.on_a_vault]


_LISTED = (
    Command("report.py", "report.command", (*_CHECKER, "numpy", "jinja2", "platformdirs"),
            "Is this wiki any good, and what do I do next?", purpose=START),
    Command("layout-probe.py", "probes.layout", _READER, "What did you take each folder for, and why?", purpose=START),
    Command("compare.py", "report.compare", (*_CHECKER, "numpy", "platformdirs"),
            "What did the rebuild change, and what did it lose?", (VAULT, VAULT), purpose=START),
    Command("rebuild-probe.py", "probes.rebuild", _READER, "Do the pages hang together?", purpose=SOUND),
    Command("indegree-probe.py", "probes.indegree", _READER, "Where do links pile up, and why?", purpose=SHAPE),
    Command("picker-probe.py", "probes.picker", _READER, "Were the most cited notes ingested first?", purpose=TRUE),
    Command("related-probe.py", "probes.related", _READER,
            "How do Related lists grow with a page's sources?", purpose=SHAPE),
    Command("coverage-probe.py", "probes.coverage", _MATCHER,
            "How many mentions became recorded sources?", purpose=TRUE),
    Command("designator-span.py", "probes.designator_span", _READER, "Which pages share a name?", purpose=SHAPE),
    Command("graph-yield.py", "probes.graph_yield", (*_MATCHER, "numpy"),
            "Does the graph know anything that cheaper methods do not?", purpose=SHAPE),
    Command("rate.py", "rating.rate", _READER,
            "Rate a blind list or a duel sheet, by key press or by a model.", (), purpose=RATING),
    Command("score-blind.py", "rating.score_blind", (), "Which arm's pairs were rated best?", (), purpose=RATING),
    Command("forced-choice.py", "rating.forced_choice", (),
            "Deal duels between two arms of a blind list.", (), purpose=RATING),
    Command("score-duels.py", "rating.score_duels", (), "Which arm won the duels?", (), purpose=RATING),
    Command("fidelity.py", "probes.fidelity", (*_CHECKER, "numpy", "lxml"),
            "How much of the wiki survives a round trip?", ("book", "--vault", VAULT, "--derived", VAULT),
            purpose=TRUE),
    Command("claim-probe.py", "probes.claim", _CHECKER, "Does the text say only what its sources say?", purpose=TRUE),
    Command("omission-probe.py", "probes.omission", _READER, "What did the wiki leave out of its notes?", purpose=TRUE),
    Command("conflict-probe.py", "probes.conflict", (*_READER, "text_to_num"),
            "Where do two pages give different figures?", purpose=TRUE),
    Command("lint-probe.py", "probes.lint", _READER, "What is broken?", purpose=SOUND),
    Command("eval-probe.py", "probes.eval", (*_READER, "platformdirs"),
            "How healthy, and better or worse than last time?", purpose=SOUND),
    Command("rules.py", "rules", (*_MATCHER, "rapidfuzz", "platformdirs"), "Which rules do the notes lay down?",
            ("list", "--vault", VAULT)),
)  # fmt: skip
COMMANDS = {command.name: command for command in _LISTED}
