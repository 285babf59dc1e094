"""The whole picture of one vault: every model-free probe, its answers in words, and what to do next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from wikiprobe.framework.actions import KINDS, Action
from wikiprobe.report.actions import rank_actions
from wikiprobe.report.answers import answers
from wikiprobe.report.probes import Probes, run_probes
from wikiprobe.vault.model import Vault


@dataclass(frozen=True)
class Report:
    probes: Probes
    actions: list[Action]
    snapshot: dict[str, Any]

    @property
    def warnings(self) -> list[str]:
        return [f"{name}: {warning}" for name, probe in self.probes.items() for warning in probe.get("warnings", ())]

    def findings(self) -> dict[str, Any]:
        """All that the text, the Markdown and the HTML are made from."""
        steps = [
            {"kind": name, "title": kind.title, "effect": kind.effect(of_kind), "advice": kind.advice}
            for name, kind in KINDS.items()
            if (of_kind := [action for action in self.actions if action.kind == name])
        ]
        actions = [action.to_json() for action in self.actions]
        return {"answers": answers(self.probes), "steps": steps, "actions": actions, "probes": self.probes}

    def to_json(self) -> dict[str, Any]:
        return {**self.findings(), "snapshot": self.snapshot}


def measure_report(vault: Vault, *, with_snapshot: bool = True) -> Report:
    """Only the JSON needs the snapshot."""
    probes, snapshot = run_probes(vault, with_snapshot=with_snapshot)
    return Report(probes, rank_actions(vault, probes), snapshot)
