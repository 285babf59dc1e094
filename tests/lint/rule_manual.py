"""The part of docs/lint.md that comes from the registry. `python tests/lint/rule_manual.py` rewrites it."""

from pathlib import Path

from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.probes.lint.registry import RULES
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "lint.md"
START = "<!-- From here on, `python tests/lint/rule_manual.py` writes this page from the rules' code. -->\n"


def example_findings(rule, folder):
    for path, text in rule.example.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode("utf-8"))
    if rule.scope.label.startswith("llmwiki"):
        (folder / ".llmwiki").mkdir(exist_ok=True)
    findings = measure_lint(read_vault(str(folder), VaultOptions())).findings
    return [finding for finding in findings if finding.rule == rule.id]


def _row(rule):
    cells = [
        f"`{rule.id}`",
        rule.severity,
        rule.standing,
        rule.cost,
        rule.scope.label,
        " ".join(rule.explanation.split()),
    ]
    return f"| {' | '.join(map(str, cells))} |\n"


def manual():
    table = "| Rule | Severity | Level | Cost | Runs on | Finds |\n|---|---|---|--:|---|---|\n"
    own_words = MANUAL.read_text("utf-8").partition(START)[0]
    return f"{own_words}{START}\n{table}{''.join(map(_row, RULES.values()))}"


if __name__ == "__main__":
    MANUAL.write_bytes(manual().encode("utf-8"))
