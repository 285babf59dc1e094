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


def _entry(rule):
    """Only the first paragraph of a rule's docstring is for the manual."""
    traits = [rule.standing]
    if rule.severity != "warning":
        traits.append(rule.severity)
    if rule.cost:
        traits.append(f"costs {rule.cost}")
    summary = " ".join(rule.explanation.split("\n\n")[0].split())
    return f"- `{rule.id}` ({', '.join(traits)}): {summary}\n"


def manual():
    of_llmwiki = [rule for rule in RULES.values() if rule.scope.label in ("llmwiki", "llmwiki with a profile")]
    others = [rule for rule in RULES.values() if rule not in of_llmwiki]
    own_words = MANUAL.read_text("utf-8").partition(START)[0]
    return "".join(
        [own_words, START, "\n", *map(_entry, others), "\n### In llmwiki projects only\n\n", *map(_entry, of_llmwiki)]
    )


if __name__ == "__main__":
    MANUAL.write_bytes(manual().encode("utf-8"))
