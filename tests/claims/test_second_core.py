"""A large wiki's claims are checked in two processes, and the default report checks only what it shows."""

import operator
import os
import subprocess
import sys
import time

import pytest
from support import PROJECT, measure, refusal

from wikiprobe.api import open_vault
from wikiprobe.probes.claim import vault as claims
from wikiprobe.report.measure import measure_report
from wikiprobe.second_core import SecondCore

EXAMPLE = PROJECT / "examples" / "vault"


def as_if_large(monkeypatch):
    """Give the list of the processes that are started from now on."""
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(claims, "_MANY_PAGES", 1)
    monkeypatch.setattr(claims, "has_second_core", lambda: True)

    def recorded(command, **more):
        process = popen(command, **more)
        started.extend([process] * (command[0] == sys.executable))
        return process

    monkeypatch.setattr(subprocess, "Popen", recorded)
    return started


@pytest.mark.parametrize("command", ["claim", "report"])
def test_two_processes_give_the_same_json_as_one(monkeypatch, command):
    alone = measure(command, "--vault", EXAMPLE)
    started = as_if_large(monkeypatch)
    assert {**measure(command, "--vault", EXAMPLE), "provenance": None} == {**alone, "provenance": None}
    assert len(started) == 1


def test_a_bug_in_the_second_process_is_exit_2(monkeypatch):
    as_if_large(monkeypatch)
    monkeypatch.delenv("WIKIPROBE_DEBUG", raising=False)
    monkeypatch.setattr(claims, "check_copies", operator.add)
    error = refusal("claim", "--vault", EXAMPLE)
    assert "a bug in wikiprobe" in error and "TypeError" in error


def test_an_interruption_leaves_no_process(monkeypatch):
    started = as_if_large(monkeypatch)
    with pytest.raises(KeyboardInterrupt), SecondCore() as second_core:
        second_core.start(time.sleep, 600)
        raise KeyboardInterrupt
    assert started[0].wait(timeout=60) != 0


def test_neither_the_users_script_nor_a_file_of_the_current_folder_is_run(tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault" / "pickle.py").write_text("raise SystemExit(3)")
    (tmp_path / "mine.py").write_text(
        "from wikiprobe.second_core import SecondCore\nprint('ran')\n"
        "with SecondCore() as core:\n    core.start(pow, 2, 5)\n    print(core.value())\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(PROJECT)}
    out = subprocess.check_output([sys.executable, tmp_path / "mine.py"], cwd=tmp_path / "vault", env=environment)
    assert out.split() == [b"ran", b"32"]


def test_the_report_in_brief_gives_the_same_advice_from_fewer_sentences(make_vault):
    note = "The leaves are steamed for 40 seconds in the mill.\n"
    page = "---\nsources: [tea]\n---\nThe leaves are steamed for 90 seconds in the mill.\n\nThey come from Peru.\n"
    vault = open_vault(make_vault({"notes/tea.md": note, "a.md": page}))
    brief, full = (measure_report(vault, with_snapshot=False, with_evidence=evidence) for evidence in (False, True))
    assert [len(report.measured["claim"].result.unsupported) for report in (brief, full)] == [1, 2]
    assert brief.all_actions == full.all_actions
    assert "check-page" in [action.kind.id for action in brief.all_actions]


def test_the_default_report_counts_every_accepted_sentence(make_vault):
    page = "---\nsources: [tea]\n---\nThe leaves come from Peru.\n"
    settings = '[[accept]]\nkind = "check-page"\nfile = "wiki/concepts/a.md"\nwhy = "known"\n'
    vault = make_vault({"notes/tea.md": "The leaves come from the hills.\n", "a.md": page})
    (vault / "wikiprobe.toml").write_text(settings)
    brief = measure_report(open_vault(vault), with_snapshot=False, with_evidence=False)
    assert [one.missing for one in brief.measured["claim"].result.unsupported] == [["Peru"]]
