"""lint's part of the report."""

from __future__ import annotations

from collections.abc import Iterator

from wikiprobe.framework.actions import Action, ActionKind, Location
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.probe import Results
from wikiprobe.probes.lint.link_rules import broken_wikilink
from wikiprobe.probes.lint.measure import Lint, by_severity
from wikiprobe.probes.lint.page_rules import duplicate_concept
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.probes.lint.rule import ERROR, INFO, SEVERITIES, WARNING
from wikiprobe.text.phrases import count, figure, some

MEND = ActionKind(
    "mend-findings", "Mend the other findings", "{1} under {0}", "rule", "finding",
    "lint-probe.py explains each.", rank=70,
)  # fmt: skip
_WITH_ACTIONS_OF_THEIR_OWN = (broken_wikilink.id, duplicate_concept.id)


def _tables(result: Lint) -> Iterator[Table]:
    rules = (
        [rule, RULES[rule].severity, tally.findings, tally.files, tally.worst_file or ""]
        for rule, tally in result.rules.items()
    )
    yield table("Rules that ran", "rules", ["rule", "severity", "findings", "files", "worst file"], rules)
    others = [finding for finding in result.findings if finding.rule != broken_wikilink.id]
    others.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    rows = ([f"{finding.file}:{finding.line}", finding.severity, finding.rule, finding.message] for finding in others)
    yield table("Findings besides the dead links", "findings", ["where", "severity", "rule", "message"], rows)


def mend_actions(result: Lint, _: Results) -> Iterator[Action]:
    by_rule: dict[str, list[Location]] = {}
    for finding in result.findings:
        if finding.rule not in _WITH_ACTIONS_OF_THEIR_OWN and finding.severity != INFO:
            by_rule.setdefault(finding.rule, []).append(Location(finding.file, finding.line, finding.message))
    for rule, places in by_rule.items():
        title = f"Mend {rule} in {some(list(dict.fromkeys(place.file for place in places)), 1)}"
        yield Action(MEND, title, len(places), f"clears {count(len(places), 'finding')}", places, {"rule": rule})


@question("findings", "What is broken?", tables=_tables, rank=110)
def findings_question(result: Lint) -> Answer:
    """Rules meant for another layout did not run."""
    counts = by_severity(result.findings)
    errors, warnings = counts[ERROR], count(counts[WARNING], "warning")
    commonest, tally = next(iter(result.rules.items()))
    reading = f"{commonest} has {tally.findings:,}" if tally.findings else f"{len(result.rules)} rules found nothing"
    word = "error" if errors == 1 else "errors"
    return Answer(figure(errors), word, f"and {warnings}", f"{errors:,} {word}, {warnings}", reading)
