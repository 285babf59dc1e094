"""Which two versions are compared, and how the result is handed on."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from check_support import BASIL, VAULT, checked, commit, edit, found, git, page, repository
from support import PROJECT, refusal, run, run_script, write_files

TOMATO_PAGE, BASIL_PAGE = "wiki/concepts/tomato.md", "wiki/concepts/basil.md"
DEAD = [("fault", "broken-wikilink", BASIL_PAGE)]
SHARED = os.environ.get("WIKIPROBE_TEST_DATA")


@pytest.fixture
def vault(tmp_path):
    return repository(tmp_path / "vault")


def break_a_link(vault):
    edit(vault, BASIL_PAGE, "from [[tomato]]", "from [[tomatos|tomato]] and [[tomato]]")


def test_git_and_a_copy_give_the_same_answer(vault, tmp_path):
    before = write_files(tmp_path / "before", VAULT)
    break_a_link(vault)
    assert found(vault) == found(vault, "--against", before) == DEAD
    commit(vault)
    assert (found(vault), found(vault, "--since", "HEAD~1")) == ([], DEAD)
    assert "No page or note has changed" in run("check", "--vault", vault).out


def test_staged_sees_neither_an_unstaged_slip_nor_an_unstaged_mend(vault):
    break_a_link(vault)
    assert found(vault, "--staged") == []
    git(vault, "add", "-A")
    write_files(vault, {BASIL_PAGE: VAULT[BASIL_PAGE]})
    assert (found(vault, "--staged"), found(vault)) == (DEAD, [])


@pytest.mark.parametrize("link", ["[[pesto]]", "[pesto](pesto.md)"])
@pytest.mark.parametrize("is_announced", [False, True])
def test_a_link_to_a_page_that_was_never_added_is_dead_in_both_hooks(vault, link, is_announced):
    edit(vault, BASIL_PAGE, "[[tomato]].", f"[[tomato]]. {link}")
    git(vault, "add", "-A")
    write_files(vault, {"wiki/concepts/pesto.md": page("Pesto", BASIL)})
    if is_announced:
        git(vault, "add", "--intent-to-add", ".")
    assert found(vault, "--staged") == DEAD
    assert [run("lint", "--vault", vault, *flags).code for flags in ([], ["--staged"])] == [0, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="the hook is a shell script")
def test_a_git_hook_sees_what_commit_a_would_commit(tmp_path):
    outer = repository(tmp_path / "outer", {f"my vault/{path}": text for path, text in VAULT.items()})
    script = f'#!/bin/sh\n"{sys.executable}" "{PROJECT / "check.py"}" --staged --quiet --vault "my vault"\n'
    (write_files(outer, {".git/hooks/pre-commit": script}) / ".git/hooks/pre-commit").chmod(0o755)
    break_a_link(outer / "my vault")
    refused = git(outer, "commit", "-am", "A slip", check=False)
    assert refused.returncode
    assert f"{BASIL_PAGE}:8: fault broken-wikilink" in refused.stderr


@pytest.mark.parametrize("earlier", [{}, {"README.md": "A garden."}, {"raw/garden.md": VAULT["raw/garden.md"]}])
def test_in_the_first_ingest_every_page_is_new(tmp_path, earlier):
    git(tmp_path, "init")
    if earlier:
        commit(write_files(tmp_path, earlier))
    break_a_link(write_files(tmp_path, VAULT))
    assert found(tmp_path) == DEAD
    assert {TOMATO_PAGE, BASIL_PAGE} < set(checked(tmp_path)["changed"]["added"])


def test_a_page_that_git_ignores_does_not_pass_unseen(vault):
    write_files(vault, {".gitignore": "secret.md\n", "wiki/concepts/secret.md": page("Secret", "[[nowhere]]")})
    outcome = run("check", "--vault", vault)
    assert outcome.code == 1
    assert "not checked: git does not keep 1 page" in outcome.out


def test_a_change_that_gives_a_file_another_role_says_so(vault):
    edit(vault, BASIL_PAGE, "title: Basil", "title: Basil\ntype: source")
    assert any("alters the layout" in one and BASIL_PAGE in one for one in checked(vault)["warnings"])


def test_an_old_flaw_of_an_untouched_file_is_not_even_warned_of(vault):
    edit(vault, TOMATO_PAGE, "title: Tomato", "title: Tomato: a history")
    commit(vault)
    break_a_link(vault)
    outcome = run("check", "--vault", vault)
    assert TOMATO_PAGE not in outcome.out + outcome.err


def test_what_cannot_be_compared_is_exit_2(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    assert "no such revision" in refusal("check", "--vault", vault, "--since", "nonsense")
    assert "--against" in refusal("check", "--vault", write_files(tmp_path / "plain", VAULT))
    assert "no such folder" in refusal("check", "--vault", vault, "--against", tmp_path / "nowhere")
    assert "--since" in refusal("check", "--vault", vault, "--against", vault, "--since", "HEAD")


def test_github_gets_an_annotation_with_the_path_in_the_repository(vault, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(vault.parent))
    break_a_link(vault)
    outcome = run("check", "--vault", vault, "--format", "github")
    assert f"\n::error file=vault/{BASIL_PAGE},line=8,title=broken-wikilink::" in outcome.out
    assert outcome.code == 1


def hook(folder, **given):
    message = {"session_id": "1", "hook_event_name": "Stop", "cwd": str(folder), "stop_hook_active": False, **given}
    return run_script("check.py", "--format", "hook", input=json.dumps(message).encode(), cwd=PROJECT)


def test_the_hook_hands_back_the_findings_once(vault):
    assert hook(vault)[:2] == (0, "")
    break_a_link(vault)
    outcome = hook(vault / "wiki" / "concepts")
    assert (outcome.code, outcome.json["decision"], set(outcome.json)) == (0, "block", {"decision", "reason"})
    assert f"{BASIL_PAGE}:8: fault broken-wikilink" in outcome.json["reason"]
    assert hook(vault, stop_hook_active=True) == (0, "", "")


def test_the_hook_stays_under_its_limit(vault):
    names = [f"wiki/concepts/{'😀' * 40}/{'😀' * 40}-{number}.md" for number in range(40)]
    write_files(vault, {name: page(name, f"[[gone {name}]] [[tomato#{name}]] [^1]") for name in names})
    outcome = hook(vault)
    assert 8000 < len(outcome.out.encode("utf-16-le")) // 2 <= 10_000
    assert outcome.json["reason"].endswith("`wikiprobe check` lists.")


def test_a_hook_that_cannot_measure_says_so_and_does_not_block(vault):
    write_files(vault, {"wikiprobe.toml": "not toml"})
    without_input = run_script("check.py", "--format", "hook", "--vault", vault, "--no-config", input=b"")
    for outcome in (hook(vault), without_input):
        assert outcome[:2] == (1, "")
        assert outcome.err.startswith("error: ")


def test_the_skill_names_only_commands_and_flags_that_exist():
    skill = (PROJECT / "skills" / "wikiprobe" / "SKILL.md").read_text("utf-8")
    commands = re.findall(r"`wikiprobe (\w+)([^`]*)`", skill)
    assert commands
    for name, arguments in commands:
        assert all(flag in run(name, "--help").out for flag in re.findall(r"--[\w-]+", arguments) or ["usage"])


@pytest.mark.skipif(not SHARED, reason="needs WIKIPROBE_TEST_DATA")
@pytest.mark.parametrize("name", ["appsec", "forecasting"])
def test_a_faithful_ingest_is_clean_and_a_faulty_one_shows_nine_mistakes(tmp_path, name):
    plan = Path(SHARED, "ingests", f"{name}.json")
    for variant in ("clean", "faulty"):
        tool = Path(SHARED, "tools", "apply-ingest.py")
        subprocess.run([sys.executable, tool, plan, variant, tmp_path / variant], check=True)
    clean, faulty = checked(tmp_path / "clean"), checked(tmp_path / "faulty")
    assert (clean["faults"], clean["leads"] <= 3) == (0, True)
    unmarked = {"overwritten": "text-removed", "not-in-index": "stale-index", "orphan": "unlinked-page",
                "missing-field": "missing-field", "note-edited": "note-changed"}  # fmt: skip
    shown = [
        mistake
        for mistake in json.loads(plan.read_bytes())["mistakes"]
        if any(
            (unmarked.get(mistake["kind"]) or mistake["mark"]) in json.dumps(one, ensure_ascii=False)
            for one in faulty["findings"]
            if one["file"] == mistake["file"]
        )
    ]
    assert len(shown) >= 9
