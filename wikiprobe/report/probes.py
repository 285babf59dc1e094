"""Every probe that needs no model, with its defaults, on one reading of a vault."""

from __future__ import annotations

from functools import cache
from typing import Any, Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.output.json_text import Json
from wikiprobe.probes.claim.vault import measure_claims
from wikiprobe.probes.coverage import measure_coverage
from wikiprobe.probes.designator_span.measure import measure_designators
from wikiprobe.probes.eval.health import measure_health
from wikiprobe.probes.graph_yield.measure import measure_graph_yield
from wikiprobe.probes.indegree import measure_indegree
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.probes.picker import measure_picker
from wikiprobe.probes.rebuild.measure import measure_rebuild
from wikiprobe.probes.related import measure_related
from wikiprobe.progress import progress
from wikiprobe.report.snapshot import take_snapshot
from wikiprobe.second_core import MANY_PAGES, on_second_core
from wikiprobe.vault.model import Vault

Probes = dict[str, Json]  # subcommand -> its JSON, or {"error": why it could not measure}


def run_probes(vault: Vault, *, with_snapshot: bool, with_lists: bool = True) -> tuple[Probes, Json]:
    """The probes, and the vault's snapshot. Without their lists, the probes keep their figures and errors."""
    lint = cache(measure_lint)
    measures: dict[str, Callable[[Vault], Any]] = {
        "rebuild": measure_rebuild,
        "indegree": measure_indegree,
        "picker": measure_picker,
        "related": measure_related,
        "coverage": measure_coverage,
        "designator-span": measure_designators,
        "graph-yield": measure_graph_yield,
        "claim": measure_claims,
        "lint": lint,
        "eval": lambda vault: measure_health(vault, lint(vault)),
    }

    def probe(name: str) -> Json:
        found = _json_of(measures[name], vault)
        return {key: value for key, value in found.items() if with_lists or not isinstance(value, list)}

    def claims_and_snapshot() -> tuple[Json, Json]:
        """About half of the work. It opens nothing but notes, all of which the other probes open too."""
        return probe("claim"), take_snapshot(vault) if with_snapshot else {}

    with on_second_core(claims_and_snapshot, worthwhile=len(vault.pages) > MANY_PAGES) as other_half:
        probes = {name: probe(name) for name in progress(measures, "probes") if name != "claim"}
        probes["claim"], snapshot = other_half()
    if snapshot:
        snapshot["skipped"] = list(vault.skipped)  # only this process knows them all
    return {name: probes[name] for name in measures}, snapshot


def _json_of(measure: Callable[[Vault], Any], vault: Vault) -> Json:
    try:
        result = measure(vault)
        return {"warnings": list(getattr(result, "warnings", ())), **result.to_json()}
    except CannotMeasure as error:
        return {"error": str(error)}


def measured(probes: Probes, name: str) -> Json:
    """A probe's JSON; empty if it could not measure."""
    return {} if "error" in probes[name] else probes[name]
