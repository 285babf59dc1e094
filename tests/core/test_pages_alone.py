"""The core works file by file, and no answer depends on what was asked before."""

import dataclasses
import random

import pytest
from support import PROJECT, write_files

from wikiprobe.api import open_vault, provenance_line
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.probes.lint.registry import RULES

EXAMPLE = PROJECT / "examples" / "vault"
OF_ONE_PAGE = [name for name, rule in RULES.items() if rule.pages]


def findings(vault, **options):
    return [finding.to_json() for finding in measure_lint(vault, **options).findings]


@pytest.mark.parametrize("name", RULES)
def test_linting_some_files_gives_exactly_their_part_of_linting_all(tmp_path, name):
    root = write_files(tmp_path, {**RULES[name].example, "wiki/concepts/spare.md": "See [[nothing]]."})
    whole = findings(open_vault(root))
    files = sorted({finding["file"] for finding in whole})
    for size in (1, len(files) - 1):
        only = set(random.Random(size).sample(files, size))
        assert findings(open_vault(root), only=only) == [one for one in whole if one["file"] in only]


@pytest.mark.parametrize("name", OF_ONE_PAGE)
def test_an_unrelated_page_changes_nothing_that_a_rule_finds_on_another(tmp_path, name):
    def found():
        return [one for one in findings(open_vault(tmp_path)) if one["rule"] == name and "zebra" not in one["file"]]

    write_files(tmp_path, RULES[name].example)
    before = found()
    write_files(
        tmp_path, {"wiki/concepts/zebra.md": "# Zebra\n\nA striped horse of the African plains, which grazes.\n"}
    )
    assert found() == before


def test_the_warnings_and_the_stamp_do_not_depend_on_what_was_measured(tmp_path):
    files = {path.relative_to(EXAMPLE).as_posix(): path.read_bytes() for path in EXAMPLE.rglob("*.md")}
    root = write_files(tmp_path, {**files, "Notes/binary.md": b"\0\1\2", "Notes/broken.md": "---\na: [\n---\n"})
    untouched, measured = open_vault(root), open_vault(root)
    measure_lint(measured)
    assert untouched.warnings() == measured.warnings()
    assert "Notes/binary.md" in untouched.warnings()[0]
    assert len({provenance_line(__file__, vault).split("\n")[2] for vault in (open_vault(root), measured)}) == 1


def test_neither_a_vault_nor_a_page_can_be_changed():
    vault = open_vault(EXAMPLE)
    for frozen, name in ((vault, "pages"), (vault.pages[0], "body")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(frozen, name, ())
