"""What holds for every command that reads a vault."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from scripted import failure
from support import PROJECT, refusal, run, run_script

from wikiprobe.registry import COMMANDS

EXAMPLE = PROJECT / "examples" / "vault"
WITHOUT_MEMORY = {"eval": ["--no-history"]}  # so that a second run equals the first
HEAVY = {"numpy", "requests", "tqdm", "jinja2", "jsonschema", "pypdfium2", "ftfy", "bs4"}
WATCHED = """
import sys
def watch(event, _):
    if event.startswith("socket."):
        sys.__stderr__.write("SOCKET\\n")
sys.addaudithook(watch)
sys.path.insert(0, sys.argv.pop(1))
from wikiprobe.cli import main
code = main(sys.argv[1:])
print(*sys.modules)
sys.exit(code)
"""
each_command = pytest.mark.parametrize("command", [name for name, command in COMMANDS.items() if command.on_a_vault])


def on(command, vault):
    return [command, *COMMANDS[command].arguments_for(vault), *WITHOUT_MEMORY.get(command, [])]


def state_of(folder):
    files = [folder, *folder.rglob("*")]
    return {file: (file.stat().st_mtime_ns, file.stat().st_ctime_ns, file.stat().st_size) for file in files}


def watched(*arguments, cwd):
    command = [sys.executable, "-c", WATCHED, PROJECT, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


@each_command
def test_it_touches_nothing_opens_no_socket_and_imports_little(tmp_path, command):
    vault = Path(shutil.copytree(EXAMPLE, tmp_path / "vault"))
    before = state_of(vault)
    done = watched(*on(command, vault), "-v", "--json", "out.json", cwd=tmp_path)
    assert done.returncode == (1 if command == "lint" else 0), done.stderr
    assert state_of(vault) == before
    assert "SOCKET" not in done.stderr
    printed, _, modules = done.stdout.rstrip().rpartition("\n")
    assert HEAVY & set(modules.split()) == ({"numpy"} if command in ("graph-yield", "report", "compare") else set())
    saved = (tmp_path / "out.json").read_text("utf-8")
    assert {"format", "provenance", "warnings"} <= set(json.loads(saved))
    assert not any(str(folder) in printed + saved for folder in (tmp_path, PROJECT))


def test_the_watch_sees_a_socket(tmp_path, scripted_server):
    server = scripted_server(failure(401))
    assert "SOCKET" in watched("graph-yield", "--vault", EXAMPLE, "--embed-url", server.url, cwd=tmp_path).stderr


@each_command
def test_the_bytes_depend_on_neither_hash_seed_nor_locale(tmp_path, command):
    def output(**environment):
        arguments = [*on(command, EXAMPLE), "--json", "-"]
        printed = run_script("wikiprobe/__main__.py", *arguments, env=environment, cwd=tmp_path).out
        return re.sub(r'"time": "[^"]*"', "", printed)

    first = output(PYTHONHASHSEED="1", LC_ALL="C.UTF-8", PYTHONPATH=str(PROJECT))
    assert '"provenance"' in first
    assert first == output(PYTHONHASHSEED="2", LC_ALL="C", PYTHONPATH=str(PROJECT))


@each_command
def test_a_mistyped_vault_and_an_empty_wiki_are_exit_2(tmp_path, command):
    assert "vualt" in refusal(*on(command, tmp_path / "vualt"))
    (tmp_path / "wiki" / "concepts").mkdir(parents=True)
    assert "no pages" in refusal(*on(command, tmp_path))


@each_command
def test_a_vault_of_one_empty_page_gives_no_traceback(make_vault, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    outcome = run(*on(command, make_vault({"tea.md": ""})))
    assert outcome.out.startswith("# wikiprobe") if outcome.code < 2 else outcome.err.startswith("error: ")
