"""The whole picture of one vault: each probe that has a question, with its defaults, on one reading of the vault."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.accepted import stale_warnings
from wikiprobe.framework.actions import FAULT, LEVELS, Action, ActionKind
from wikiprobe.framework.answers import Answer, Question
from wikiprobe.framework.check_kinds import CHECK_KINDS
from wikiprobe.framework.invocation import Result, warnings_of
from wikiprobe.framework.probe import Probe, Results
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.output.json_text import Json
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.progress import progress
from wikiprobe.registry import COMMANDS
from wikiprobe.report.conditions import page_conditions
from wikiprobe.report.snapshot import take_snapshot
from wikiprobe.report.summary import summarise
from wikiprobe.stats import grouped
from wikiprobe.vault.layout.settings import Accept
from wikiprobe.vault.model import Vault

# Their figures describe a wiki, but give its owner nothing to do.
ONLY_IN_FULL = ("indegree", "related", "coverage", "designator-span", "graph-yield", "omission", "eval")
_MUCH = 0.1  # of the largest step


def action_kinds() -> list[str]:
    kinds = (kind for probe in report_probes().values() for kind in probe.kinds)
    return list(dict.fromkeys(kind.id for kind in sorted(kinds, key=lambda kind: kind.rank)))


def report_probes() -> dict[str, Probe[Any]]:
    """Give the probes that join the report, by the names of their commands."""
    modules = {name: command.load() for name, command in COMMANDS.items() if command.module.startswith("probes.")}
    probes = {name: module.PROBE for name, module in modules.items() if hasattr(module, "PROBE")}
    return {name: probe for name, probe in probes.items() if probe.questions or probe.headlines}


class Measured(NamedTuple):
    """One probe's result, or why it has none."""

    result: Result | None
    error: str | None = None

    @property
    def warnings(self) -> list[str]:
        return [] if self.result is None else warnings_of(self.result)

    def to_json(self) -> Json:
        return {"error": self.error} if self.result is None else {"warnings": self.warnings, **self.result.to_json()}


class Answered(NamedTuple):
    probe: str
    question: Question[Any]
    measured: Measured
    answer: Answer

    @property
    def topic(self) -> str:
        return self.question.topic or COMMANDS[self.probe].purpose

    def to_json(self) -> Json:
        asked = {"id": self.question.id, "probe": self.probe, "topic": self.topic, "question": self.question.text}
        return {**asked, **self.answer._asdict(), "note": self.question.note, "error": self.measured.error}


class Step(NamedTuple):
    """The actions of one kind, the one with the largest effect first."""

    kind: ActionKind
    effect: str
    actions: list[Action]

    def to_json(self) -> Json:
        return {
            "kind": self.kind.id,
            "level": self.kind.level,
            "title": self.kind.title,
            "effect": self.effect,
            "advice": self.kind.advice,
        }


@dataclass(frozen=True)
class Report:
    probes: dict[str, Probe[Any]]
    measured: dict[str, Measured]
    results: Results
    all_actions: list[Action]  # The faults come first.
    snapshot: Json
    only: Collection[str] = ()  # kinds of action
    limit: int | None = None

    @property
    def warnings(self) -> list[str]:
        of_probes = [warning for measured in self.measured.values() for warning in measured.warnings]
        return [*of_probes, *stale_warnings(self.stale_accepts)]

    @property
    def stale_accepts(self) -> list[Accept]:
        """List the unused entries for kinds of action. Lint lists those for its rules."""
        measured = [probe for name, probe in self.probes.items() if not self.measured[name].error]
        return self.results.accepted.stale([kind.id for probe in measured for kind in probe.kinds])

    @cached_property
    def answers(self) -> list[Answered]:
        found = []
        for name, measured in self.measured.items():
            for question in self.probes[name].questions:
                answer = Answer.unknown("could not measure") if measured.error else question.answer(measured.result)
                found.append(Answered(name, question, measured, answer))
        return sorted(found, key=lambda answered: answered.question.rank)

    @cached_property
    def steps(self) -> list[Step]:
        """These hold the actions that --only and --limit leave."""
        return _steps([one for one in self.all_actions if not self.only or one.kind.id in self.only][: self.limit])

    @property
    def accepted_actions(self) -> int:
        """Count the links, notes, doubts, pairs and findings that the settings accept."""
        return sum(uses for entry, uses in self.results.accepted.uses.items() if entry.kind)

    @property
    def summary(self) -> str:
        faults = _steps([action for action in self.all_actions if action.kind.level == FAULT])
        return summarise(self.results, _where_to_start(faults) if faults else None)

    def accepted_shares(self) -> dict[str, float]:
        return {
            f"probes.{name}.{key}": share
            for name, (result, _) in self.measured.items()
            if result is not None
            for key, share in self.probes[name].accepted(result, self.results).items()
        }

    def unchecked(self, but_for: Collection[str]) -> Iterator[Unchecked]:
        for name, probe in self.probes.items():
            result = self.measured[name].result
            answers = [f"answers.{number}" for number, answered in enumerate(self.answers) if answered.probe == name]
            for one in () if result is None or name in but_for else probe.unchecked(result, self.results.vault):
                nested = one.under(f"probes.{name}")
                yield nested._replace(keys=[*nested.keys, *answers])

    def to_json(self) -> Json:
        return {
            "summary": self.summary,
            "answers": [answered.to_json() for answered in self.answers],
            "steps": [step.to_json() for step in self.steps],
            "actions": [action.to_json() for step in self.steps for action in step.actions],
            "accepted": self.accepted_actions,
            "stale_accepts": [entry._asdict() for entry in self.stale_accepts],
            "probes": {name: measured.to_json() for name, measured in self.measured.items()},
            "snapshot": self.snapshot,
        }


def measure_report(
    vault: Vault,
    names: Container[str] | None = None,
    *,
    with_snapshot: bool = True,
    with_evidence: bool = True,
    today: str | None = None,
) -> Report:
    """Run the probes of these names, or all. Only the JSON and the HTML need every case behind a figure."""
    probes = {name: probe for name, probe in report_probes().items() if names is None or name in names}
    results = Results(vault)
    results.accepted.require_known("rule", RULES)
    results.accepted.require_known("kind", [*action_kinds(), *CHECK_KINDS])
    measured = _measure_all(probes, results, with_evidence, today)
    actions = [
        action
        for name, probe in probes.items()
        if probe.actions and not measured[name].error
        for action in probe.actions(measured[name].result, results)
    ]
    actions.sort(key=lambda one: (LEVELS.index(one.kind.level), one.kind.is_minor, one.kind.rank, one.kind, -one.size))
    snapshot = {**take_snapshot(vault), "conditions": page_conditions(results)} if with_snapshot else {}
    return Report(probes, measured, results, actions, snapshot)


def _steps(actions: list[Action]) -> list[Step]:
    by_kind = grouped((action.kind, action) for action in actions)
    return [Step(kind, kind.effect(of_kind), of_kind) for kind, of_kind in by_kind.items()]


def _where_to_start(faults: list[Step]) -> str | None:
    """The cheapest step is worth naming if no other would mend more, or if a patch makes it and mends much."""
    sizes = [sum(action.size for action in step.actions) for step in faults]
    kind, effect, actions = faults[0]
    if sizes[0] < max(sizes) * (_MUCH if kind.is_sure else 1):
        return None
    if "rule" not in actions[0].details:
        return f"{kind.title}: {effect}"
    is_the_only_fault = len(faults) == len(actions) == 1
    return None if is_the_only_fault else actions[0].title


def _measure_all(
    probes: dict[str, Probe[Any]], results: Results, with_evidence: bool, today: str | None
) -> dict[str, Measured]:
    """The other probes run while the claim check, which takes longest, waits for its second process."""

    def attempt(probe: Probe[Any], **more: object) -> Measured:
        try:
            return Measured(
                results.measure(probe, **probe.in_a_report, **({} if with_evidence else probe.in_brief), **more)
            )
        except CannotMeasure as error:
            return Measured(None, str(error))

    @cache
    def others() -> dict[str, Measured]:
        given = {"lint": {"today": today}} if today else {}
        names = [name for name in probes if name != "claim"]
        return {name: attempt(probes[name], **given.get(name, {})) for name in progress(names, "probes")}

    claims = {"claim": attempt(probes["claim"], meanwhile=others)} if "claim" in probes else {}
    return {name: (claims | others())[name] for name in probes}
