"""A probe is one record. The runner, the report and compare all go by it."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, Generic, NamedTuple, TypeVar

from wikiprobe.framework.accepted import Accepted
from wikiprobe.framework.actions import Action, ActionKind
from wikiprobe.framework.answers import Question
from wikiprobe.framework.flags import Setting, add_vault_flags
from wikiprobe.framework.invocation import Invocation, Result, warnings_of
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.output.text import Text
from wikiprobe.registry import COMMANDS
from wikiprobe.vault.model import Vault

R = TypeVar("R", bound=Result)


class Program(NamedTuple):
    """A command's flags, and what it does with them: open its inputs, measure, and lay out its text."""

    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Invocation], Result]


@dataclass(frozen=True, eq=False)
class Probe(Generic[R]):
    """One measurement of one vault. Its module's docstring is its --help."""

    measure: Callable[..., R]  # of the vault, the results of `builds_on`, and each setting by keyword
    show: Callable[[R, Text], None] | None = None
    settings: Sequence[Setting] = ()
    own_program: Program | None = None  # in place of `show`, where the command has other inputs, outputs or gates
    builds_on: Sequence[Probe[Any]] = ()  # They run with their tables in wikiprobe.toml.

    # What a gate on its figures must count against them.
    unchecked: Callable[[R, Vault], Iterable[Unchecked]] = lambda result, vault: ()
    # The part of each figure that the owner has accepted, which no gate counts.
    accepted: Callable[[R, Results], Mapping[str, float]] = lambda result, results: {}
    own_settings: Sequence[str] = ()  # The flags of `own_program` that `measure` takes by keyword.
    # With a question or a headline, it joins the report.
    questions: Sequence[Question[R]] = ()
    actions: Callable[[R, Results], Iterable[Action]] | None = None
    kinds: Sequence[ActionKind] = ()  # of its actions, for --only and [[accept]]
    headlines: Mapping[str, str] = field(default_factory=dict)  # for compare: name -> JSON key, as reports store it
    in_a_report: Mapping[str, Any] = field(default_factory=dict)  # further keywords for `measure`
    in_brief: Mapping[str, Any] = field(default_factory=dict)  # likewise, where only its answers and actions are read

    def __post_init__(self) -> None:
        if (self.show is None) == (self.own_program is None):
            raise TypeError("a probe takes either `show` or `own_program`")

    @property
    def name(self) -> str:
        """The name of its command."""
        module = f"{self.measure.__module__}."
        return next(name for name, command in COMMANDS.items() if module.startswith(f"wikiprobe.{command.module}."))

    def settings_in(self, vault: Vault) -> dict[str, Any]:
        """Give the keywords for `measure`: the defaults, and over them its table in the vault's wikiprobe.toml."""
        table = vault.settings.tables.get(self.name, {}) if vault.settings else {}
        chosen = {key.replace("-", "_"): value for key, value in table.items()}
        own = {name: chosen[name] for name in self.own_settings if name in chosen}
        return own | {one.name: one.parse(str(chosen.get(one.name, one.default))) for one in self.settings}

    @property
    def program(self) -> Program:
        return self.own_program or Program(self._add_arguments, self._run)

    def _add_arguments(self, parser: ArgumentParser) -> None:
        for setting in self.settings:
            setting.add_to(parser)
        add_vault_flags(parser)

    def _run(self, invocation: Invocation) -> R:
        chosen = {setting.name: getattr(invocation.args, setting.name) for setting in self.settings}
        invocation.settings.update({s.name: chosen[s.name] for s in self.settings if s.changes_a_number})
        results = Results(invocation.open_vault())
        result = results.measure(self, **chosen)
        invocation.note_unchecked(lambda: self.unchecked(result, results.vault))
        invocation.accepted.update(self.accepted(result, results))
        for other in self.builds_on:
            invocation.warn(*warnings_of(results.measure(other)))
        if self.show:
            self.show(result, invocation.text)
        return result


class Results:
    """What several probes find in one vault. Each is measured once."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.accepted = Accepted(vault.settings)  # an action that it covers is not given
        self._found: dict[Probe[Any], Any] = {}

    def measure(self, probe: Probe[R], **settings: Any) -> R:
        """Raises CannotMeasure."""
        if probe not in self._found:
            earlier = [self.measure(other) for other in probe.builds_on]
            chosen = probe.settings_in(self.vault) | settings
            self._found[probe] = probe.measure(self.vault, *earlier, **chosen)
        result: R = self._found[probe]
        return result

    def of(self, probe: Probe[R]) -> R | None:
        """Return None if the probe has not run, or could not measure."""
        return self._found.get(probe)
