"""--csv and --at, with which a shell loop measures many vaults or many commits."""

import csv
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project_copy import commit_everything, git
from support import PROJECT, measure, refusal, run, write_files

from wikiprobe.errors import CannotMeasure
from wikiprobe.output.csv_file import append_row
from wikiprobe.registry import COMMANDS

EXAMPLE = PROJECT / "examples" / "vault"
PROVENANCE = ["time", "vault", "revision", "revision_time", "code", "input"]
MEASURING = [name for name, command in COMMANDS.items() if command.on_a_vault and name not in ("rules", "check")]
TWO_PAGES = {"wiki/concepts/tea.md": "See [[milk]] and [[sugar]].", "wiki/concepts/milk.md": "See [[tea]]."}


def rows_of(file):
    with open(file, encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def commit(folder, files=()):
    return git(commit_everything(write_files(folder, dict(files))), "rev-parse", "HEAD")


@pytest.mark.parametrize("command", MEASURING)
def test_each_command_gives_a_row_and_sees_at_a_revision_what_its_folder_held(tmp_path, command):
    vault = Path(shutil.copytree(EXAMPLE, tmp_path / "vault"))
    first, file = commit(vault), tmp_path / "rows.csv"
    flags = ["--vault", vault, "--since", first] if command == "compare" else COMMANDS[command].arguments_for(vault)
    flags = [*flags[:-1], EXAMPLE] if command == "fidelity" else flags
    assert run(command, *flags, "--csv", file).code < 2
    shutil.rmtree(vault / "wiki" / "entities")
    commit(vault, {"wiki/concepts/new.md": "See [[nothing]].", "Notes/Water.md": "Gone."})
    assert run(command, *flags, "--csv", file, "--at", "HEAD~1").code < 2
    then, at = rows_of(file)
    figures = list(then)[len(PROVENANCE) :]
    assert list(then)[: len(PROVENANCE)] == PROVENANCE and any(then[name] for name in figures)
    assert [at[name] for name in figures] == [then[name] for name in figures]
    assert (then["revision"], at["revision"]) == ("", first)
    assert at["input"] == f"at {first[:7]} of {at['revision_time'][:10]} · {then['input']}"


def test_get_chooses_the_columns_and_other_columns_are_refused(make_vault, tmp_path):
    flags, file = ["--vault", make_vault(TWO_PAGES)], tmp_path / "rows.csv"
    assert run("rebuild", *flags, "--get", "dead,links", "--csv", file, "--require", "dead==0").code == 1
    assert [(row["dead"], row["links"]) for row in rows_of(file)] == [("1", "3")]
    before = file.read_bytes()
    assert "it lacks pages" in refusal("rebuild", *flags, "--get", "pages", "--csv", file)
    assert "another order" in refusal("rebuild", *flags, "--get", "links,dead", "--csv", file)
    assert file.read_bytes() == before


def test_the_file_is_no_input_and_no_other_output(make_vault, tmp_path):
    vault = make_vault({**TWO_PAGES, "wiki/concepts/empty.md": ""})
    assert "inputs" in refusal("rebuild", "--vault", vault, "--csv", vault / "wiki/concepts/empty.md")
    assert "also where" in refusal("rebuild", "--vault", vault, "--csv", tmp_path / "a", "--json", tmp_path / "a")
    assert "name one" in refusal("rebuild", "--vault", vault, "--csv", "-")


@pytest.mark.parametrize("name", ["=1+1", "@home", "-notes", "007", "2024-01", "1e5", "Mar-1", "TRUE"])
def test_a_name_that_a_spreadsheet_would_compute_is_marked_as_text(tmp_path, name):
    append_row(str(tmp_path / "rows.csv"), "", {"vault": name, "other": "2024 notes", "change": -1})
    assert rows_of(tmp_path / "rows.csv") == [{"vault": f"'{name}", "other": "2024 notes", "change": "-1"}]


def test_any_name_stays_in_its_cell(tmp_path):
    chance = random.Random(1)
    names = ["x" + "".join(chance.choices('a,;" \t茶', k=8)) for _ in range(50)]
    for name in names:
        append_row(str(tmp_path / "rows.csv"), "", {"vault": name, "pages": None})
    assert rows_of(tmp_path / "rows.csv") == [{"vault": name, "pages": ""} for name in names]


@pytest.mark.parametrize("saved", [b'"a","b"\r\n1,2\r\n', b"a,b\n1,2", b"\xef\xbb\xbfa,b\r1,2\r"])
def test_a_file_that_a_spreadsheet_saved_again_is_appended_to(tmp_path, saved):
    (tmp_path / "rows.csv").write_bytes(saved)
    append_row(str(tmp_path / "rows.csv"), "", {"a": 3, "b": 4})
    assert rows_of(tmp_path / "rows.csv") == [{"a": "1", "b": "2"}, {"a": "3", "b": "4"}]


@pytest.mark.parametrize(("saved", "cause"), [(b"a;b\n1;2\n", "commas"), ("a,b\n".encode("utf-16"), "UTF-8")])
def test_or_it_is_refused_with_the_cause(tmp_path, saved, cause):
    (tmp_path / "rows.csv").write_bytes(saved)
    with pytest.raises(CannotMeasure, match=cause):
        append_row(str(tmp_path / "rows.csv"), "", {"a": 3, "b": 4})
    assert (tmp_path / "rows.csv").read_bytes() == saved


def test_parallel_runs_write_one_header_and_every_row(tmp_path):
    writer = """
import sys
from wikiprobe.output.csv_file import append_row
print(flush=True)
sys.stdin.read()
for number in range(20):
    append_row(f"{sys.argv[1]}/{number}.csv", "", {"run": int(sys.argv[2])})
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": PROJECT}
    runs = [subprocess.Popen([sys.executable, "-c", writer, tmp_path, str(number)], **pipes) for number in range(4)]
    for one in runs:
        one.stdout.readline()
        one.stdout.close()
    for one in runs:
        one.stdin.close()
    assert [one.wait() for one in runs] == [0] * 4
    for number in range(20):
        assert sorted(row["run"] for row in rows_of(tmp_path / f"{number}.csv")) == ["0", "1", "2", "3"]


def test_a_revision_has_its_own_settings_and_folders(tmp_path):
    vault = tmp_path / "vault"
    settings = 'exclude-path = ["**/milk.md"]\n[rebuild]\nrequire = ["pages==5"]\n'
    first = commit(vault, {**TWO_PAGES, "old/tea.md": "Tea.", "wikiprobe.toml": settings})
    shutil.rmtree(vault / "old")
    commit(vault, {"wikiprobe.toml": "not TOML"})
    found = measure("rebuild", "--vault", vault, "--at", first, "--notes", "old", code=1)
    assert (found["pages"], found["notes"], found["provenance"]["revision"]["commit"]) == (1, 1, first)
    assert measure("rebuild", "--vault", vault, "--at", first, "--no-config")["pages"] == 2


@pytest.mark.skipif(os.name == "nt", reason="the hook is a shell script")
def test_at_runs_no_hook_or_filter_and_changes_nothing(tmp_path):
    vault, mark = tmp_path / "vault", tmp_path / "ran"
    commit(vault, {**TWO_PAGES, ".gitattributes": "*.md filter=mark\n"})
    write_files(vault, {".git/hooks/post-checkout": f"#!/bin/sh\ntouch '{mark}'\n", "wiki/concepts/tea.md": "Edited."})
    (vault / ".git/hooks/post-checkout").chmod(0o755)
    for way in ("smudge", "clean"):
        git(vault, "config", f"filter.mark.{way}", f"touch '{mark}'; cat")
    before = {file: file.read_bytes() for file in vault.rglob("*") if file.is_file()}
    assert measure("rebuild", "--vault", vault, "--at", "HEAD")["dead"] == 1
    assert "inputs" in refusal("rebuild", "--vault", vault, "--at", "HEAD", "--json", vault / "wiki/concepts/tea.md")
    assert not mark.exists() and before == {file: file.read_bytes() for file in vault.rglob("*") if file.is_file()}


def test_an_old_revision_does_not_become_the_last_run_of_eval(tmp_path):
    vault = tmp_path / "vault"
    commit(vault, TWO_PAGES)
    write_files(vault, {"wiki/concepts/tea.md": "See [[milk]]."})
    measure("eval", "--vault", vault)
    measure("eval", "--vault", vault, "--at", "HEAD")
    assert measure("eval", "--vault", vault)["delta"]["health_score"] == 0


def test_what_at_cannot_measure_is_exit_2_without_the_temporary_path(tmp_path):
    vault = write_files(tmp_path / "vault", TWO_PAGES)
    assert "not in a git repository" in refusal("rebuild", "--vault", vault, "--at", "HEAD")
    commit(vault)
    assert "no such revision" in refusal("rebuild", "--vault", vault, "--at", "v9")
    assert "--staged" in refusal("rebuild", "--vault", vault, "--at", "HEAD", "--staged")
    assert "wikiprobe-" not in refusal("rebuild", "--vault", vault, "--at", "HEAD", "--exclude-path", "**")
    assert "does not read" in refusal("compare", vault, vault, "--at", "HEAD")


def test_two_builds_as_one_table_that_names_no_page(make_vault, tmp_path):
    def page(note, text):
        return f"---\nsources: [Notes/{note}.md]\n---\n{text}"

    files = {
        "secrettea.md": page("a", "[[secretmilk]] [[secretcup]] [[secret-gone]]"),
        "secretmilk.md": page("a", "Milk."),
        "secretcup.md": page("b", "A cup."),
        "Notes/a.md": "secrettea with secretmilk",
        "Notes/b.md": "secretcup",
    }
    builds = make_vault(files), make_vault({**files, "secrettea.md": page("a", "[[secretmilk]]")})
    assert "secret-gone" in run("compare", *builds, "--markdown", "-").out
    assert "secret" not in "".join(run("compare", *builds, "--numbers-only")[1:])
    table = run("compare", *builds, "--markdown", "-", "--numbers-only").out
    assert "secret" not in table and table.startswith("    # wikiprobe") and table.count("\n") < 22
    assert "| Dead links | 1 | 0 |" in table
    assert "| Cross-source links among them | 1 | 0 |" in table
    assert "that co-occurrence finds | 50.0 % | 100.0 % |" in table


def test_the_row_of_a_check_counts_its_faults(tmp_path):
    vault = tmp_path / "vault"
    commit(vault, TWO_PAGES)
    write_files(vault, {"wiki/concepts/milk.md": "See [[tea]] and [[cream]]."})
    run("check", "--vault", vault, "--csv", tmp_path / "rows.csv")
    found = run("check", "--vault", vault, "--json", "-").json
    (row,) = rows_of(tmp_path / "rows.csv")
    assert int(row["faults"]) + int(row["leads"]) == len(found["findings"]) > 0
