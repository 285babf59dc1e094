"""The shape of the package, as CONTRIBUTING.md describes it."""

import ast
import json
import re
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from project_copy import plain_copy
from support import PROJECT, measure, run_script

from wikiprobe.parse.document import Document
from wikiprobe.report.measure import report_probes

PACKAGE = PROJECT / "wikiprobe"
EXAMPLE = PROJECT / "examples" / "vault"
# Each imports only from those before it.
ORDER = [
    *("errors", "progress", "second_core", "stats", "user_folders", "registry"),
    *(
        "text",
        "inputs",
        "parse",
        "vault",
        "output",
        "models",
        "framework",
        "rating",
        "rules",
        "review",
        "probes",
        "report",
        "check",
        "cli",
    ),
    *("api", "start", "__main__"),
]
MODULES = {
    ".".join(file.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(file.read_bytes())
    for file in PACKAGE.rglob("*.py")
}


def imports_of(module):
    """Also those within functions, and those for the type checker."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports_of(module):
    named = (name if name in MODULES else name.rpartition(".")[0] for name in imports_of(module))
    return {name for name in named if name in MODULES and name != "wikiprobe"}


def part_of(module):
    return module.split(".")[1]


def test_the_parts_import_in_one_order():
    modules = set(MODULES) - {"wikiprobe"}
    assert set(map(part_of, modules)) == set(ORDER)
    imports = [(module, imported) for module in modules for imported in own_imports_of(module)]
    assert [pair for pair in imports if ORDER.index(part_of(pair[1])) > ORDER.index(part_of(pair[0]))] == []
    assert ("wikiprobe.probes.rebuild", "wikiprobe.framework.probe") in imports


def test_no_files_import_each_other():
    order = list(TopologicalSorter({module: own_imports_of(module) for module in MODULES}).static_order())
    assert order.index("wikiprobe.parse.document") < order.index("wikiprobe.vault.model")


@pytest.mark.parametrize(
    ("imported", "only_in"),
    [
        ("argparse", {"framework", "rating", "rules", "review", "probes", "report", "check", "cli"}),
        ("importlib.import_module", {"registry"}),
        ("wikiprobe.output.console.print_result", {"cli"}),
        ("wikiprobe.output.writing", {"framework", "cli"}),
        ("requests", {"models"}),
        ("yaml", {"parse"}),
        ("bs4", {"inputs"}),
        ("subprocess", {"inputs", "second_core"}),
    ],
)
def test_a_job_is_done_in_one_place(imported, only_in):
    importers = {
        module for module in MODULES if any(f"{name}.".startswith(f"{imported}.") for name in imports_of(module))
    }
    assert set(map(part_of, importers)) == only_in


def test_only_the_vault_reaches_its_store():
    assert {part_of(module) for module in MODULES if "wikiprobe.vault.files.store" in own_imports_of(module)} == {
        "vault"
    }
    reaching = [
        module
        for module, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr == "_store" and getattr(node.value, "id", "") != "self"
    ]
    assert reaching == []


def test_the_report_parses_each_file_once(monkeypatch):
    parsed, parse = Counter(), Document.__init__
    monkeypatch.setattr(
        Document, "__init__", lambda self, path, *more: parsed.update([path]) or parse(self, path, *more)
    )
    measure("report", "--vault", EXAMPLE)
    assert parsed == Counter(file.relative_to(EXAMPLE).as_posix() for file in EXAMPLE.rglob("*.md"))


def test_notes_that_are_too_large_to_keep_give_the_same_report(monkeypatch):
    kept = measure("report", "--vault", EXAMPLE)
    monkeypatch.setattr("wikiprobe.vault.sources.notes._KEPT_CHARACTERS", 2000)
    assert {**measure("report", "--vault", EXAMPLE), "provenance": None} == {**kept, "provenance": None}


def test_every_headline_of_a_probe_is_a_number_in_its_json():
    metrics = measure("compare", EXAMPLE, EXAMPLE)["metrics"]
    assert list(metrics) == [name for probe in report_probes().values() for name in probe.headlines]
    assert [name for name, metric in metrics.items() if metric["new"] is None] == []


def test_the_probe_in_contributing_takes_one_file_one_line_and_a_script(tmp_path, make_vault):
    source, line = re.findall(r"```python\n(.*?)```", (PROJECT / "CONTRIBUTING.md").read_text("utf-8"), re.S)
    project = plain_copy(tmp_path / "project")
    (project / "wikiprobe/probes/length.py").write_text(source, "utf-8")
    registry = project / "wikiprobe/registry.py"
    registry.write_text(registry.read_text("utf-8").replace("_LISTED = (\n", f"_LISTED = (\n{line}"), "utf-8")
    (project / "length-probe.py").write_text((project / "rebuild-probe.py").read_text().replace("rebuild", "length"))
    vault = make_vault({"tea.md": "leaf " * 60, "pot.md": "A pot.", "cup.md": ""})

    alone = run_script(project / "length-probe.py", "--vault", vault, "--fewest", 2)
    assert re.search(r"fewest 2\n\nshort pages +1 of 3", alone.out)
    assert alone.err == "warning: 1 page without any text\n"
    files = ["--json", tmp_path / "r.json", "--html", tmp_path / "r.html"]
    report = run_script(project / "report.py", "--vault", vault, *files)
    assert re.search(r"Are the pages long enough\? +2 of 3 pages short", report.out)
    assert "Fill in wiki/concepts/pot.md" in report.out
    assert "warning: 1 page without any text" in report.err
    assert "<summary>Short pages" in (tmp_path / "r.html").read_text("utf-8")
    assert json.loads((tmp_path / "r.json").read_text("utf-8"))["probes"]["length"]["short"] == 2
    compared = run_script(project / "compare.py", tmp_path / "r.json", vault, "--json", "-")
    assert compared.json["metrics"]["short_pages"] == {"old": 2, "new": 2, "change": 0}
