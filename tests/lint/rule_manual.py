"""The part of docs/lint.md that comes from the registry. `python tests/lint/rule_manual.py` rewrites it."""

from pathlib import Path

from wikiprobe.measures.lint import measure_lint
from wikiprobe.measures.lint.registry import RULES
from wikiprobe.vault.options import VaultOptions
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
    cells = [rule.severity, rule.cost, rule.tier, rule.scope.label, rule.explanation.partition("\n")[0]]
    return f"| [`{rule.id}`](#{rule.id.replace('/', '')}) | {' | '.join(map(str, cells))} |\n"


def _section(rule, folder):
    shown = {path: text if text.replace("\n", "").isprintable() else "(binary)" for path, text in rule.example.items()}
    files = "".join(f"==> {path} <==\n{text}\n" for path, text in shown.items())
    findings = "".join(
        f"{f.file}:{f.line}: {f.severity} {f.rule}: {f.message}\n" for f in example_findings(rule, folder)
    )
    return f"\n### {rule.id}\n\n{rule.explanation}\n\n```text\n{files}\n{findings}```\n"


def manual(scratch):
    table = "| Rule | Severity | Cost | Tier | Runs on | Finds |\n|---|---|--:|---|---|---|\n"
    sections = [_section(rule, scratch / str(number)) for number, rule in enumerate(RULES.values())]
    own_words = MANUAL.read_text("utf-8").partition(START)[0]
    return own_words + START + "\n" + table + "".join(map(_row, RULES.values())) + "".join(sections)


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        MANUAL.write_bytes(manual(Path(scratch)).encode("utf-8"))
