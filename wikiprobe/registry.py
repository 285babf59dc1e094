"""Every command. The command list, the report, the benchmark and the tests of every command all go by this.

It names the modules and imports none until asked, so that a command loads only what it uses.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

VAULT = "VAULT"  # stands for the vault in `on_a_vault`
_READER = ("yaml", "frontmatter", "bs4")
_MATCHER = (*_READER, "ahocorasick_rs")
_CHECKER = (*_MATCHER, "rapidfuzz")


class Command(NamedTuple):
    script: str
    module: str  # in this package. It defines PROBE or PROGRAM, and its docstring is the --help
    needs: tuple[str, ...]  # packages, by the name they are imported under
    question: str
    on_a_vault: tuple[str, ...] = ("--vault", VAULT)  # the least it takes to measure one; empty if it measures none

    @property
    def name(self) -> str:
        return self.script.removesuffix(".py").removesuffix("-probe")

    def load(self) -> ModuleType:
        return import_module(f"wikiprobe.{self.module}")

    def arguments_for(self, vault: object) -> list[str]:
        return [str(vault) if argument == VAULT else argument for argument in self.on_a_vault]


_LISTED = (
    Command("layout-probe.py", "probes.layout", _READER, "What did you take each folder for, and why?"),
    Command("rebuild-probe.py", "probes.rebuild", _READER, "Do the pages hang together?"),
    Command("indegree-probe.py", "probes.indegree", _READER, "Where do links pile up, and why?"),
    Command("picker-probe.py", "probes.picker", _READER, "Were the most cited notes ingested first?"),
    Command("related-probe.py", "probes.related", _READER, "How do Related lists grow with a page's sources?"),
    Command("coverage-probe.py", "probes.coverage", _MATCHER, "How many mentions became recorded sources?"),
    Command("designator-span.py", "probes.designator_span", _READER, "Which pages share a name?"),
    Command("graph-yield.py", "probes.graph_yield", (*_MATCHER, "numpy"),
            "Does the graph know anything that cheaper methods do not?"),
    Command("rate.py", "rating.rate", _READER, "Rate a blind list or a duel sheet, by key press or by a model.", ()),
    Command("score-blind.py", "rating.score_blind", (), "Which arm's pairs were rated best?", ()),
    Command("forced-choice.py", "rating.forced_choice", (), "Deal duels between two arms of a blind list.", ()),
    Command("score-duels.py", "rating.score_duels", (), "Which arm won the duels?", ()),
    Command("fidelity.py", "probes.fidelity", (*_CHECKER, "numpy", "lxml"),
            "How much of the wiki survives a round trip?", ("book", "--vault", VAULT, "--derived", VAULT)),
    Command("claim-probe.py", "probes.claim", _CHECKER, "Does the text say only what its sources say?"),
    Command("lint-probe.py", "probes.lint", _READER, "What is broken?"),
    Command("eval-probe.py", "probes.eval", (*_READER, "platformdirs"),
            "How healthy, and better or worse than last time?"),
    Command("report.py", "report.command", (*_CHECKER, "numpy", "jinja2", "platformdirs"),
            "Is this wiki any good, and what do I do next?"),
    Command("compare.py", "report.compare", (*_CHECKER, "numpy", "platformdirs"),
            "What did the rebuild change, and what did it lose?", (VAULT, VAULT)),
)  # fmt: skip
COMMANDS = {command.name: command for command in _LISTED}
