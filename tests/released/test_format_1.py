"""What a release stored still opens. Each folder holds files that its release wrote, so never refresh them.

Version 0.1.0 is commit 7f42f44, and 0.2.0 is commit 64926a3. A scripted server gave the verdicts, marks and rules.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from scripted import chat
from support import measure, run

# The cache goes by the server's address. Every answer is in it, so none is asked for.
CACHED_JUDGE = ["--llm-url", "http://127.0.0.1:18765/v1", "--llm-model", "scripted", "--cache", "cache.sqlite3"]
REMOVED_KEYS = {".probes.claim.cut_short", ".answers.gist"}
REWORDED = {
    "unreferenced pages": "unlinked pages",
    "dangling targets": "targets of dead links",
    "Dangling targets": "Targets of dead links",
}


def only_in(*releases):
    return pytest.mark.parametrize("release", releases, indirect=True)


@pytest.fixture(autouse=True, params=["0.1.0", "0.2.0"])
def release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "stored"))
    return request.param


@pytest.fixture
def no_requests(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("a stored answer was asked for again")

    monkeypatch.setattr("requests.Session.send", refuse)


def stored(name):
    return json.loads(Path(name).read_text("utf-8"))


def keys_of(value, path=""):
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in {f"{path}.{key}", *keys_of(item, f"{path}.{key}")}}
    return {found for item in value for found in keys_of(item, path)} if isinstance(value, list) else set()


def test_a_report_keeps_every_key_but_those_that_the_changelog_removes():
    assert keys_of(stored("report.json")) - keys_of(measure("report", "--vault", "vault")) <= REMOVED_KEYS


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
    shown = run("eval", "--vault", "vault", "--history", "history.jsonl", "--show", "report").out.split("\n\n", 1)[1]
    then = Path("last-run.txt").read_text("utf-8")
    for old, new in REWORDED.items():
        then = then.replace(old, new)
    assert list(map(str.split, shown.splitlines())) == list(map(str.split, then.splitlines()))


def test_a_new_run_is_compared_with_the_history_and_judged_from_the_cache(no_requests):
    result = measure("eval", "--vault", "vault", "--history", "history.jsonl", "--suite", "full", *CACHED_JUDGE)
    assert (result["citation_support_mean"], result["citation_judge_errors"]) == (1.5, 0)
    assert set(result["delta"].values()) == {0}


def test_marks_are_scored_by_their_key(release):
    yeses = {"0.1.0": {"A": 2, "B": 0, "C": 1, "0": 2}, "0.2.0": {"A": 3, "B": 1, "C": 2, "0": 2}}
    arms = measure("score-blind", "--ratings", "marks.txt", "--key", "blind-key.json")["arms"]
    assert {arm[0]: row["y"] for arm, row in arms.items()} == yeses[release]


def test_a_blind_list_is_dealt_into_the_same_duels():
    dealing = ["--blind", "blind.md", "--key", "blind-key.json", "--arms", "A", "0", "--duels", 3]
    measure("forced-choice", *dealing, "--out", "again.md")
    assert Path("again.md").read_bytes() == Path("duels.md").read_bytes()


def test_a_duel_sheet_is_scored_once_it_is_filled_in():
    Path("filled.md").write_bytes(Path("duels.md").read_bytes().replace(b"___", b"R"))
    on_the_right = [duel["R"] for duel in stored("duels-key.json")]
    result = measure("score-duels", "--choices", "filled.md", "--key", "duels-key.json")
    assert result["wins"] == {arm: on_the_right.count(arm) for arm in ("A graph", "0 rewired")}


@only_in("0.1.0")
def test_what_was_saved_with_its_home_folders_masked_still_matches_the_vault():
    assert "~/tea/pot.md" in Path("homes/report.json").read_text("utf-8")
    assert run("lint", "--vault", "homes/vault", "--baseline", "homes/report.json").code == 0
    result = measure("compare", "homes/report.json", "homes/vault")
    assert (result["dead_links"]["unchanged"], result["dead_links"]["new"], result["lost"]["cases"]) == (1, 0, [])
    assert result["worse"]["pages"] is None


@only_in("0.2.0")
def test_judged_claims_keep_their_keys_and_verdicts_under_an_earlier_prompt_stay_in_the_cache(scripted_server):
    def verdicts():
        with closing(sqlite3.connect("cache.sqlite3")) as cache:
            return set(cache.execute("SELECT * FROM verdicts"))

    def judge(request):
        is_supported = "for an hour" in request.json["messages"][-1]["content"]
        verdict = "fine" if is_supported else "not-in-notes"
        return chat({"quote": "A clay pot keeps it warm." * is_supported, "verdict": verdict, "why": "As scripted."})

    before, server = verdicts(), scripted_server(judge)
    result = measure("claim", "--vault", "vault", "--llm-judge", *CACHED_JUDGE, "--llm-url", server.url)
    assert keys_of(stored("claims.json")) - keys_of(result) == {".cut_short"}
    assert before < verdicts()


@only_in("0.2.0")
def test_rules_keep_their_decisions_and_their_note_is_not_read_again(no_requests):
    store = ["--vault", "vault", "--store", "."]
    measure("rules", "extract", *store, *CACHED_JUDGE, "--cache", "empty.sqlite3")
    titles = {"approved": "Use a clay pot", "rejected": "Buy from high gardens", "proposed": "Buy from Darjeeling"}
    for status, title in titles.items():
        (rule,) = measure("rules", "list", *store, "--scope", status)["candidates"]
        assert rule["proposed"]["title"] == title
    measure("rules", "export", *store, "--out", "again.json")
    assert stored("again.json") == stored("rules.json")


@only_in("0.2.0")
def test_printed_settings_pin_the_same_layout():
    then, now = stored("faulty/layout.json"), measure("layout", "--vault", "faulty/vault")
    for key in ("roles", "origins_in", "notes_named_in", "related_in", "ingested"):
        assert now[key] == then[key]


@only_in("0.2.0")
@pytest.mark.parametrize("baseline", ["faulty/baseline.json", "faulty/report.json"])
def test_no_finding_of_a_baseline_comes_back_as_new(baseline):
    then, now = stored("faulty/baseline.json"), measure("lint", "--vault", "faulty/vault", "--baseline", baseline)
    assert (now["baseline"]["known"], now["baseline"]["fixed"]) == (len(then["findings"]), 0)
    assert {finding["rule"] for finding in now["findings"] if finding["new"]}.isdisjoint(then["rules"])
    assert (now["accepted"], now["not_run"]["stub-page"]) == (1, "ignored")


@only_in("0.2.0")
def test_a_saved_report_finds_no_change_in_a_faulty_vault_that_was_not_touched():
    result = measure("compare", "faulty/report.json", "faulty/vault")
    assert {fate: links for fate, links in result["dead_links"].items() if links} == {"unchanged": 4}
    assert (result["lost"]["cases"], result["worse"]["cases"]) == ([], [])


def test_new_errors_since_the_baseline_of_another_release_come_with_a_word_on_that(release, monkeypatch):
    monkeypatch.setattr("wikiprobe.output.migration.__version__", "9.0.0")
    gate = ["lint", "--vault", "vault", "--baseline", "baseline.json", "--quiet"]
    assert release not in run(*gate).err
    Path("vault/wiki/concepts/urn.md").write_text("An urn has a [[tap]].")
    failed = run(*gate)
    assert failed.code == 1
    assert f"wikiprobe {release} saved the baseline" in failed.err
    monkeypatch.setattr("wikiprobe.output.migration.__version__", release)
    assert "saved the baseline" not in run(*gate).err
