"""What 0.1.0 (commit 7f42f44) stored still opens. That commit wrote the files in format-1/: never refresh them."""

import json
import shutil
from pathlib import Path

import pytest
from support import measure, run

# The cache goes by the server's address. Every answer is in it, so none is asked for.
CACHED_JUDGE = ["--llm-url", "http://127.0.0.1:18765/v1", "--llm-model", "scripted", "--cache", "cache.sqlite3"]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "stored"))


def keys_of(value, path=""):
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in {f"{path}.{key}", *keys_of(item, f"{path}.{key}")}}
    return {found for item in value for found in keys_of(item, path)} if isinstance(value, list) else set()


def test_a_report_keeps_every_key():
    assert keys_of(json.loads(Path("report.json").read_text("utf-8"))) <= keys_of(measure("report", "--vault", "vault"))


def test_a_saved_report_compares_with_the_vault():
    Path("vault/wiki/concepts/kettle.md").write_text("A kettle boils the water for [[tea]].")
    result = measure("compare", "report.json", "vault")
    assert result["pages"] == {"added": 1, "removed": 0, "renamed": 0, "surviving": 2}
    assert (result["dead_links"]["repaired"], result["lost"]["cases"]) == (1, [])
    assert result["metrics"]["dead_links"] == {"old": 1, "new": 0, "change": -1}


@pytest.mark.parametrize("baseline", ["baseline.json", "report.json"])
def test_a_baseline_knows_its_errors(baseline):
    assert measure("lint", "--vault", "vault", "--baseline", baseline)["baseline"]["known"] == 2


def test_the_last_run_of_a_history_reads_as_it_did():
    shown = run("eval", "--vault", "vault", "--history", "history.jsonl", "--show", "report")
    assert shown.out.split("\n\n", 1)[1] == Path("last-run.txt").read_text("utf-8")


def test_a_new_run_is_compared_with_the_history_and_judged_from_the_cache():
    result = measure("eval", "--vault", "vault", "--history", "history.jsonl", "--suite", "full", *CACHED_JUDGE)
    assert (result["citation_support_mean"], result["citation_judge_errors"]) == (1.5, 0)
    assert set(result["delta"].values()) == {0}


def test_marks_are_scored_by_their_key():
    arms = measure("score-blind", "--ratings", "marks.txt", "--key", "blind-key.json")["arms"]
    assert {arm[0]: row["y"] for arm, row in arms.items()} == {"A": 2, "B": 0, "C": 1, "0": 2}


def test_a_blind_list_is_dealt_into_the_same_duels():
    dealing = ["--blind", "blind.md", "--key", "blind-key.json", "--arms", "A", "0", "--duels", 3]
    measure("forced-choice", *dealing, "--out", "again.md")
    assert Path("again.md").read_bytes() == Path("duels.md").read_bytes()


def test_a_duel_sheet_is_scored_once_it_is_filled_in():
    Path("filled.md").write_bytes(Path("duels.md").read_bytes().replace(b"___", b"R"))
    result = measure("score-duels", "--choices", "filled.md", "--key", "duels-key.json")
    assert result["wins"] == {"A graph": 3, "0 rewired": 0}


def test_what_was_saved_with_its_home_folders_masked_still_matches_the_vault():
    assert "~/tea/pot.md" in Path("homes/report.json").read_text("utf-8")
    assert run("lint", "--vault", "homes/vault", "--baseline", "homes/report.json").code == 0
    result = measure("compare", "homes/report.json", "homes/vault")
    assert (result["dead_links"]["unchanged"], result["dead_links"]["new"], result["lost"]["cases"]) == (1, 0, [])
    assert result["worse"]["pages"] is None
