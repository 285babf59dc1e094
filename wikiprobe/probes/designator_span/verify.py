"""designator-span --verify: the real reader on small vaults whose answers are known."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from wikiprobe.framework.invocation import Invocation
from wikiprobe.probes.designator_span.measure import measure_designators
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

# Each page stands in entities/, opposite concepts/green-thé.md with the alias Sencha.
# What is tested, the page's stem, its text, and the spanning names with their classes.
_CASES: list[tuple[str, str, str, dict[str, str]]] = [
    ("the same stem", "green-thé", "", {"green-thé": "B"}),
    ("case, spaces and NFD in a stem", "Green The\u0301", "", {"green-thé": "B"}),
    ("a block list", "x", '---\naliases:\n  - "Green Thé"\n---\n', {"green-thé": "A"}),
    ("an inline list", "x", '---\naliases: ["a, b", Sencha]\n---\n', {"sencha": "C"}),
    ("a scalar", "x", "---\nalias: sencha\n---\n", {"sencha": "C"}),
    ("BOM and CRLF", "x", "\ufeff---\r\naliases: [Sencha]\r\n---\r\n", {"sencha": "C"}),
    ("invalid YAML", "x", "---\nsummary: Tea: a history\naliases: [Sencha]\n---\n", {"sencha": "C"}),
    ("an alias in the body is none", "x", "aliases: [Sencha]\n", {}),
    ("an accent tells names apart", "green-the", "", {}),
]


class Verification(NamedTuple):
    cases: dict[str, bool]

    def to_json(self) -> dict[str, Any]:
        return {"failed": sum(not passed for passed in self.cases.values()), "cases": self.cases}


def verify(invocation: Invocation) -> Verification:
    cases = {name: _spanning(stem, text) == expected for name, stem, text, expected in _CASES}
    invocation.text.figures((name, "ok" if passed else "FAILED") for name, passed in cases.items())
    invocation.gate(*(f"--verify: {name}" for name, passed in cases.items() if not passed))
    return Verification(cases)


def _spanning(stem: str, text: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as root:
        for path, content in {"concepts/green-thé": "---\naliases: [Sencha]\n---\n", f"entities/{stem}": text}.items():
            file = Path(root, "wiki", path + ".md")
            file.parent.mkdir(parents=True)
            file.write_bytes(content.encode("utf-8"))
        return {found.name: found.kind for found in measure_designators(read_vault(root, VaultOptions())).spanning}
