"""Every probe that needs no model, with its defaults, on one reading of a vault."""

from __future__ import annotations

from functools import cache, partial
from typing import Any, Callable

from wikiprobe.errors import CannotMeasure
from wikiprobe.measures.claims.vault import measure_claims
from wikiprobe.measures.coverage import measure_coverage
from wikiprobe.measures.designators import measure_designators
from wikiprobe.measures.graph_yield import measure_graph_yield
from wikiprobe.measures.health import measure_health
from wikiprobe.measures.indegree import measure_indegree
from wikiprobe.measures.lint import measure_lint
from wikiprobe.measures.picker import measure_picker
from wikiprobe.measures.rebuild import measure_rebuild
from wikiprobe.measures.related import measure_related
from wikiprobe.progress import progress
from wikiprobe.second_core import MANY_PAGES, on_second_core
from wikiprobe.vault.model import Vault

Probes = dict[str, dict[str, Any]]  # subcommand -> its JSON, or {"error": why it could not measure}


def run_probes(vault: Vault) -> Probes:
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
    # The claim check takes about as long as the others together. It opens only notes, and so do they: all of them.
    jobs = {name: partial(_json_of, measure, vault) for name, measure in measures.items()}
    with on_second_core(jobs["claim"], worthwhile=len(vault.pages) > MANY_PAGES) as claim:
        probes = {name: jobs[name]() for name in progress(jobs, "probes") if name != "claim"}
        probes["claim"] = claim()
    return {name: probes[name] for name in measures}


def _json_of(measure: Callable[[Vault], Any], vault: Vault) -> dict[str, Any]:
    try:
        result = measure(vault)
        return {"warnings": list(getattr(result, "warnings", ())), **result.to_json()}
    except CannotMeasure as error:
        return {"error": str(error)}


def measured(probes: Probes, name: str) -> dict[str, Any]:
    """A probe's JSON; empty if it could not measure."""
    return {} if "error" in probes[name] else probes[name]
