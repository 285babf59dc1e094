import os
import shutil
import subprocess
import sys
import venv

import pytest
from project_copy import plain_copy
from support import PROJECT, measure, refusal, run, run_script, symlink, write_files

from wikiprobe.rating.sheet_files import command_line
from wikiprobe.registry import COMMANDS

FILES = {"tea.md": "[[pot]] [[绿茶]]\n", "pot.md": "A pot.\n"}  # one dead link, one stray


def test_the_bare_command_lists_every_question():
    listed = run("--help").out
    assert all(name in listed and command.question in listed for name, command in COMMANDS.items())
    assert "no command probe; there are report, check" in refusal("probe")


def test_the_commands_are_grouped_with_the_report_first():
    groups = [[line.split()[0] for line in block.split("\n")[1:] if line] for block in run("-h").out.split("\n\n")[2:]]
    assert groups[:2] == [["report", "check", "layout", "compare"], ["rebuild", "lint", "eval"]]
    assert sorted(name for group in groups for name in group) == sorted(COMMANDS)


def test_get_prints_values_on_one_line(make_vault):
    vault = make_vault({**FILES, "cup.md": "[[a\tb]]"})
    outcome = run("rebuild", "--vault", vault, "--get", "dead, pages,birth", "--get", "ghosts.1.name,stray_pages.0")
    assert outcome.out == "2\t3\tnull\t绿茶\twiki/concepts/cup.md\n"
    assert run("rebuild", "--vault", vault, "--get", "dead_links.0.target").out == "a\\tb\n"
    assert run("lint", "--vault", vault, "--get", "counts.error")[:2] == (1, "2\n")
    assert run("report", "--vault", vault, "--get", "probes.rebuild.dead,probes.picker.notes").out == "2\tnull\n"


def test_get_refuses_an_unknown_key_and_a_second_document(make_vault):
    vault = make_vault(FILES)
    assert "--get deed: the JSON has no key deed; there are " in refusal("rebuild", "--vault", vault, "--get", "deed")
    assert "nothing else" in refusal("rebuild", "--vault", vault, "--get", "dead", "--json", "-")
    assert "nothing else" in refusal("report", "--vault", vault, "--get", "summary", "--markdown", "-")


def test_quiet_prints_only_what_failed(make_vault):
    vault = make_vault({**FILES, "cup.md": "---\nbad: a: b\n---\n"})
    assert run("rebuild", "--vault", vault, "--quiet") == (0, "", "")
    assert run("rebuild", "--vault", vault, "--quiet", "--require", "dead==0") == (
        1,
        "",
        "failed: --require dead==0: dead is 1\n",
    )
    linted = run("lint", "--vault", vault, "--quiet")
    assert [line.split(": ")[:2] for line in linted.out.splitlines()] == [
        ["wiki/concepts/tea.md:1", "error broken-wikilink"]
    ]
    assert (linted.code, linted.err) == (1, "failed: 1 error\n")
    assert run("lint", "--vault", vault, "--quiet", "--ignore", "broken-wikilink") == (0, "", "")


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_each_command_has_its_script_and_its_explanation(command):
    script = PROJECT / command.script
    assert f'run("{command.name}")' in script.read_text()
    assert os.access(script, os.X_OK)
    explanation = run(command.name, "--help")
    assert explanation.code == 0
    assert command.question in explanation.out


def test_a_flag_is_never_abbreviated(make_vault):
    assert "unrecognized arguments: --verb" in refusal("rebuild", "--vault", make_vault(FILES), "--verb")


@pytest.mark.parametrize(
    "text",
    [
        "--vault\n{}\n--links\nobsidian\n",
        "\ufeff# my vault\r\n--vault {}\r\n\r\n--links=obsidian\r\n",
        "--vault '{}' --links obsidian",
    ],
)
def test_flags_come_from_a_file(make_vault, tmp_path, text):
    vault = make_vault(FILES).rename(tmp_path / "My Vault")
    (tmp_path / "flags").write_bytes(text.format(vault).encode())
    assert measure("rebuild", f"@{tmp_path / 'flags'}")["provenance"]["settings"]["links"] == "obsidian"


@pytest.mark.parametrize(
    ("requirement", "code"),
    [
        ("dead_prose<=1", 0),
        ("dead_prose < 1", 1),
        ("dead_prose==1", 0),
        ("dead_prose>1", 1),
        ("strays>=0.5", 0),
        ("dead_links.0.line==1", 0),
        ("birth_own>=0", 1),  # null
        ("dead_prsoe<=1", 2),
        ("dead_links<=1", 2),
        ("dead_prose<=nan", 2),
        ("dead_prose=1", 2),
    ],
)
def test_require_gates_on_any_number(make_vault, requirement, code):
    outcome = run("rebuild", "--vault", make_vault(FILES), "--require", requirement)
    assert outcome.code == code
    assert (requirement in outcome.err) == bool(code)


def test_require_splits_at_the_last_operator(make_vault):
    assert run("related", "--vault", make_vault(FILES), "--require", "curve.>=8.pages<=0").code == 0


def test_no_gate_passes_while_a_file_was_skipped(make_vault):
    vault = make_vault(FILES)
    symlink(vault / "wiki/concepts/gone.md", "nowhere")
    assert run("rebuild", "--vault", vault).code == 0
    gated = run("rebuild", "--vault", vault, "--require", "pages>=1")
    assert (gated.code, "no gate passes with 1 file skipped" in gated.err) == (1, True)


def test_json_never_replaces_an_input(make_vault, tmp_path):
    vault = make_vault(FILES)
    symlink(tmp_path / "link.json", vault / "wiki/concepts/pot.md")
    for path in (vault / "wiki/concepts/pot.md", tmp_path / "link.json"):
        assert "one of this command's inputs" in refusal("rebuild", "--vault", vault, "--json", path)
    assert (vault / "wiki/concepts/pot.md").read_text() == "A pot.\n"
    assert run("rebuild", "--vault", vault, "--json", vault / "out.json").code == 0
    assert '"dead_prose": 1' in (vault / "out.json").read_text("utf-8")


def test_a_full_disk_leaves_the_old_file_whole(make_vault, tmp_path, full_disk):
    vault, folder = make_vault(FILES), tmp_path / "out"
    folder.mkdir()
    (folder / "a.json").write_text("{}")
    with full_disk(100):
        message = refusal("rebuild", "--vault", vault, "--json", folder / "a.json")
    assert "cannot write" in message
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"a.json": "{}"}


def test_control_characters_do_not_reach_the_terminal(make_vault):
    printed = run("rebuild", "--vault", make_vault({"tea.md": "[[\x1bc\u202egone]]"}), "-v").out
    assert "\\u001bc\\u202egone" in printed
    assert "\x1b" not in printed


def test_a_console_that_is_not_utf8(make_vault):
    environment = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outcome = run_script("rebuild-probe.py", "--vault", make_vault(FILES), env=environment)
    assert (outcome.code, outcome.err, "绿茶" in outcome.out) == (0, "", True)


def test_a_closed_pipe_is_no_error(make_vault):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, PROJECT / "rebuild-probe.py", "--vault", make_vault(FILES)]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("error", "code", "message"), [(KeyboardInterrupt, 130, "interrupted"), (KeyError, 2, "a bug")]
)
def test_neither_ctrl_c_nor_a_bug_looks_like_a_measurement(make_vault, monkeypatch, error, code, message):
    def fail(_):
        raise error

    monkeypatch.delenv("WIKIPROBE_DEBUG")
    monkeypatch.setitem(vars(COMMANDS["rebuild"].load().PROBE), "measure", fail)
    outcome = run("rebuild", "--vault", make_vault(FILES))
    assert (outcome.code, outcome.out, message in outcome.err) == (code, "", True)


def test_missing_packages_are_one_line_that_says_how_to_install_them(tmp_path):
    command = [sys.executable, "-S", plain_copy(tmp_path) / "rebuild-probe.py", "--vault", "."]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), "pip install" in done.stderr) == (2, 1, True)


def test_json_never_replaces_a_file_of_flags(make_vault, tmp_path):
    flags = write_files(tmp_path, {"my.flags": "--verbose"}) / "my.flags"
    assert "inputs" in refusal("rebuild", "--vault", make_vault(FILES), f"@{flags}", "--json", flags)
    assert flags.read_bytes() == b"--verbose"


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [
        ("raise MemoryError", 2, "out of memory"),
        ("raise KeyboardInterrupt", 130, "interrupted"),
        ("try: raise KeyboardInterrupt\nfinally: raise ImportError", 130, "interrupted"),
    ],
)
def test_a_failure_at_start_up_is_no_failed_gate(tmp_path, failure, code, message):
    write_files(tmp_path, {"argparse.py": failure})
    outcome = run_script("lint-probe.py", "--help", env={"PYTHONPATH": str(tmp_path), "WIKIPROBE_DEBUG": ""})
    assert (outcome.code, outcome.err.count("\n"), message in outcome.err) == (code, 1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="others do not enforce the limit")
def test_too_little_memory_to_import_numpy_is_no_failed_gate():
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (60 << 20,) * 2)

    arguments = ["--vault", PROJECT / "examples" / "vault", "--blind", os.devnull]
    assert run_script("graph-yield.py", *arguments, env={"WIKIPROBE_DEBUG": ""}, preexec_fn=limit).code in (0, 2)


def test_the_scripts_find_the_projects_environment(tmp_path):
    project = plain_copy(tmp_path)
    venv.create(project / ".venv")
    packages = next((project / ".venv").rglob("site-packages"))
    (packages / "ours.pth").write_text("\n".join(path for path in sys.path if path.endswith("-packages")))
    command = [sys.executable, "-S", project / "lint-probe.py", "--vault", PROJECT / "examples" / "vault"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, done.stdout[:11]) == (1, b"# wikiprobe")


@pytest.mark.parametrize("name", [os.devnull, "/dev/null"])
def test_an_output_can_be_thrown_away(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert run("graph-yield", "--vault", PROJECT / "examples" / "vault", "--blind", name, "--json", name).code == 0
    assert os.listdir() == []


@pytest.mark.parametrize(("platform", "quote"), [("win32", '"'), ("darwin", "'")])
def test_a_next_command_is_quoted_for_its_shell(monkeypatch, platform, quote):
    monkeypatch.setattr(sys, "platform", platform)
    shown = command_line("forced-choice", "--arms", "A graph", "R&D")
    assert shown == f"wikiprobe forced-choice --arms {quote}A graph{quote} {quote}R&D{quote}"


@pytest.mark.parametrize("folder", [".", "wiki", "wiki/concepts", "notes"])
def test_a_report_saved_in_the_vault_is_refreshed_and_not_measured(tmp_path, folder):
    vault = shutil.copytree(PROJECT / "examples" / "vault", tmp_path / "vault")
    (vault / folder).mkdir(exist_ok=True)
    saving = ["--vault", vault, "--markdown", vault / folder / "report.md", "--html", vault / folder / "report.html"]
    first = measure("report", *saving)
    run("graph-yield", "--vault", vault, "--blind", vault / folder / "pairs.md")
    second = measure("report", *saving)
    assert second["probes"] == first["probes"]
    assert {**second["provenance"], "time": ""} == {**first["provenance"], "time": ""}


def test_a_second_vault_is_refused_unless_it_overrides_that_of_a_file(make_vault, tmp_path):
    vault = make_vault({"wiki/concepts/tea.md": "Tea."})
    assert "--vault is given twice" in refusal("rebuild", "--vault", tmp_path / "other", f"--vault={vault}")
    flags = tmp_path / "flags.txt"
    flags.write_text("--vault nowhere\n", "utf-8")
    assert run("rebuild", f"@{flags}", "--vault", vault, "--get", "pages").out == "1\n"
    assert "--vault is given twice" in refusal("rebuild", "--vault", vault, f"@{flags}")
