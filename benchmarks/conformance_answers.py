"""What llmwiki and wikiprobe say about a project, in one shape."""

from __future__ import annotations

import json
import math
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from wikiprobe.probes.eval.health import measure_health
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

_LINT = """
const { createWiki } = await import(process.argv[1]);
console.log(JSON.stringify((await createWiki({ root: process.cwd() }).lint()).results));
"""
# llmwiki gives no line with the other rules.
_RULES_WITH_LINES = ("broken-wikilink", "pending-target", "broken-citation", "malformed-claim-citation")


class Answers(NamedTuple):
    findings: list[tuple[str, str, str, int]]  # rule, severity, file, line or 0
    metrics: dict[str, Any]

    def observed(self, name: str) -> Any:
        """A metric, or the number of a rule's findings."""
        return self.metrics.get(name, Counter(rule for rule, *_ in self.findings)[name])


def ask_llmwiki(package: Path, project: Path) -> Answers:
    """On a copy, because llmwiki writes into the project."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "project").resolve()
        ignore = shutil.ignore_patterns(".env", ".git", "thresholds.yaml")
        shutil.copytree(project, copy, symlinks=True, ignore=ignore, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(copy):
            os.chmod(folder, 0o700)
        results = _node(copy, "--input-type=module", "-e", _LINT, (package / "dist/index.js").as_uri())
        report = _node(copy, str(package / "dist/cli.js"), "eval", "--out", "json")
        findings = [
            _finding({**found, "file": (copy / found["file"]).relative_to(copy).as_posix()}) for found in results
        ]
    return Answers(sorted(findings), _their_metrics(report))


def _node(folder: Path, *arguments: str) -> Any:
    with tempfile.TemporaryFile() as output:  # a pipe would cut llmwiki's output short
        done = subprocess.run(["node", *arguments], cwd=folder, stdout=output, stderr=subprocess.PIPE, check=False)
        if done.returncode:
            raise SystemExit(f"llmwiki failed: {done.stderr.decode(errors='replace')[-2000:]}")
        output.seek(0)
        return json.load(output)


def _finding(found: dict[str, Any]) -> tuple[str, str, str, int]:
    has_line = found["rule"] in _RULES_WITH_LINES and found["file"].startswith(("wiki/concepts/", "wiki/queries/"))
    return found["rule"], found["severity"], found["file"], found["line"] if has_line else 0


def _their_metrics(report: dict[str, Any]) -> dict[str, Any]:
    coverage, graph, stats = report["citationCoverage"], report["graphHealth"], report["stats"]
    scores = {f"wiki/{page['slug']}.md": page["score"] for page in report["pageHealthDistribution"]["perPage"]}
    return {
        "health_score": report["health"]["score"],
        "pages with a score": len(scores),
        **{f"score of {file}": n for file, n in scores.items() if file.startswith(("wiki/concepts/", "wiki/queries/"))},
        "prose paragraphs": coverage["totalProseParagraphs"],
        "citations": coverage["totalCitations"],
        "citation_coverage_percent": _rounded(coverage["coveragePercent"], 6),
        "citation_precision_percent": _rounded(coverage["precisionPercent"], 6),
        "claim_level_citation_rate": report["citationDepth"]["claimLevelRate"],
        "source_utilization_rate": report["sourceUtilization"]["utilizationRate"],
        "source_warnings": len(report["sourceUtilization"]["warnings"]),
        "unreferenced": graph["unreferencedCount"],
        "components": graph["componentCount"],
        "mean_indegree": graph["avgIndegree"],
        "hubs": [[f"wiki/{hub['id']}.md", hub["indegree"], hub["outdegree"]] for hub in graph["hubPages"]],
        "dangling": graph["danglingCount"],
        "pages": stats["pageCount"],
        "sources": stats["sourceCount"],
        "characters": stats["totalWikiChars"],
        "pending_reviews": report["health"]["pendingReviews"],
    }


def ask_wikiprobe(project: Path) -> Answers:
    vault = read_vault(str(project), VaultOptions())
    lint = measure_lint(vault)
    health = measure_health(vault, lint)
    report = health.to_json()
    graph, corpus = report["graph"], report["corpus"]
    metrics = {
        "health_score": report["health_score"],
        "pages with a score": len(health.pages),
        **{f"score of {page.file}": page.score for page in health.pages},
        "prose paragraphs": health.citations.coverage.whole,
        "citations": health.citations.precision.whole,
        **{key: _rounded(report[key], 6) for key in ("citation_coverage_percent", "citation_precision_percent")},
        **{key: _rounded(report[key], 3) for key in ("claim_level_citation_rate", "source_utilization_rate")},
        "source_warnings": report["source_warnings"],
        **{key: graph[key] for key in ("unreferenced", "components", "dangling")},
        "mean_indegree": _rounded(graph["mean_indegree"], 2),
        "hubs": [list(hub) for hub in health.graph.hubs],
        **{key: corpus[key] for key in ("pages", "sources", "characters", "pending_reviews")},
    }
    return Answers(sorted(_finding(finding._asdict()) for finding in lint.findings), metrics)


def _rounded(value: float | None, digits: int) -> float | None:
    """Half up, as in JavaScript."""
    return None if value is None else math.floor(value * 10**digits + 0.5) / int(10**digits)
