"""One module a command, listed here. A module's docstring is its --help; it defines add_arguments() and run()."""

from __future__ import annotations

from typing import NamedTuple

_READER = ("yaml", "frontmatter")
_MATCHER = (*_READER, "ahocorasick_rs")


class Command(NamedTuple):
    script: str
    question: str
    needs: tuple[str, ...] = ()  # packages, by the name they are imported under
    package: str = "probes"

    @property
    def name(self) -> str:
        return self.script.removesuffix(".py").removesuffix("-probe")

    @property
    def module(self) -> str:
        return f"wikiprobe.{self.package}.{self.name.replace('-', '_')}".replace("report.report", "report")


COMMANDS = {
    command.name: command
    for command in (
        Command("rebuild-probe.py", "Do the pages hang together?", _READER),
        Command("indegree-probe.py", "Where do links pile up, and why?", _READER),
        Command("picker-probe.py", "Were the most cited notes ingested first?", _READER),
        Command("related-probe.py", "How do Related lists grow with a page's sources?", _READER),
        Command("coverage-probe.py", "How many mentions became recorded sources?", _MATCHER),
        Command("designator-span.py", "Which pages share a name?", _READER),
        Command("graph-yield.py", "Does the graph know anything that cheaper methods do not?", (*_MATCHER, "numpy")),
        Command("rate.py", "Rate a blind list or a duel sheet, by key press or by a model.", _READER, package="rating"),
        Command("score-blind.py", "Which arm's pairs were rated best?", package="rating"),
        Command("forced-choice.py", "Deal duels between two arms of a blind list.", package="rating"),
        Command("score-duels.py", "Which arm won the duels?", package="rating"),
        Command("fidelity.py", "How much of the wiki survives a round trip?", _MATCHER),
        Command("claim-probe.py", "Does the text say only what its sources say?", _MATCHER),
        Command("lint-probe.py", "What is broken?", _READER),
        Command("eval-probe.py", "How healthy, and better or worse than last time?", (*_READER, "platformdirs")),
        Command(
            "report.py",
            "Is this wiki any good, and what do I do next?",
            (*_MATCHER, "numpy", "jinja2"),
            package="report",
        ),
        Command(
            "compare.py", "What did the rebuild change, and what did it lose?", (*_MATCHER, "numpy"), package="report"
        ),
    )
}
