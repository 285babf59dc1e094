import contextlib
import json
import sqlite3
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from live_support import measure_live
from rules_support import asking, proposing, rule
from scripted import HANG, chat
from support import PROJECT, measure, refusal, run, write_files

from wikiprobe.inputs.files import Unreadable
from wikiprobe.rules.records import TEXT_FIELDS, checked, file_evidence, for_importers, new_record

RINSE = rule("Always rinse the paper filter before you brew.")
DESCALE = rule("The kettle must be descaled every month.", "Descale monthly")
NOTES = {
    "raw/filter.md": "---\ntitle: Filters\n---\n\nIt tastes.\nAlways rinse the paper filter\nbefore you brew.\n",
    "raw/kettle.md": "# Kettle\n\nThe kettle must be descaled every month.\n",
}


@pytest.fixture
def vault(make_vault):
    return make_vault({"tea.md": "---\nsources: [raw/filter.md]\n---\nTea.", **NOTES})


@pytest.fixture
def server(scripted_server):
    return scripted_server(proposing(RINSE, DESCALE))


def extract(vault, server, *flags):
    return measure("rules", "extract", "--vault", vault, *asking(server), *flags)


def listed(vault, *flags):
    return {one["proposed"]["title"]: one for one in measure("rules", "list", "--vault", vault, *flags)["candidates"]}


def exported(vault, *flags):
    return run("rules", "export", "--vault", vault, *flags).json


def test_from_notes_to_export(vault, server, tmp_path):
    before = sorted(vault.rglob("*"))
    assert extract(vault, server)["rules"] == 2
    rinse, descale = listed(vault)["Rinse the filter"], listed(vault)["Descale monthly"]
    assert rinse["evidence"] == [{"kind": "file", "path": "raw/filter.md", "lineStart": 6, "lineEnd": 7}]
    assert 'raw/filter.md:6: "Always rinse' in run("rules", "list", "--vault", vault).out
    assert exported(vault) == []
    assert run("rules", "approve", "--vault", vault, rinse["id"]).code == 0
    assert run("rules", "reject", descale["id"][-8:], "--vault", vault).code == 0
    assert listed(vault) == {}
    assert exported(vault) == exported(vault, "--scope", "all") == [{**rinse, "status": "approved"}]
    assert list(listed(vault, "--scope", "rejected")) == ["Descale monthly"]
    run("rules", "export", "--vault", vault, "--out", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_bytes()) == exported(vault)
    assert sorted(vault.rglob("*")) == before


def test_only_new_and_changed_notes_are_read_and_another_language_reads_all(vault, server, monkeypatch):
    extract(vault, server)
    write_files(vault, {"raw/kettle.md": NOTES["raw/kettle.md"].replace("\n", "\r\n"), "raw/new.md": "New words."})
    assert extract(vault, server)["extracted_notes"] == ["raw/new.md"]
    monkeypatch.setenv("LLMWIKI_OUTPUT_LANG", " German ")
    assert extract(vault, server)["extracted"] == 3
    assert "then in German." in server.requests[-1].json["messages"][0]["content"]
    assert extract(vault, server, "--language", "German")["extracted"] == 0


def test_decisions_outlive_an_edit_and_proposals_do_not(vault, server):
    extract(vault, server)
    run("rules", "approve", listed(vault)["Rinse the filter"]["id"], "--vault", vault)
    write_files(vault, {"raw/filter.md": "Always rinse the paper filter before you brew.", "raw/kettle.md": "Gone."})
    extract(vault, server)
    (kept,) = exported(vault, "--scope", "all")
    assert (kept["status"], kept["evidence"][0]["lineStart"]) == ("approved", 1)
    write_files(vault, {"raw/filter.md": "Never mind the filter."})
    assert "no longer hold the evidence of 1 rule" in run("rules", "export", "--vault", vault).err


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"evidence": "Never rinse the paper filter."}, "not in the note"),
        ({"evidence": "paper"}, "too short"),
        ({"evidence": ""}, "not in the note"),
        ({"when": " "}, "`when` is blank"),
        ({"when": None}, "`when` is blank"),
        ({"confidence": "sure"}, "confidence is unknown"),
        ({"then": "x" * 513}, "`then` is over 512"),
    ],
)
def test_a_rule_that_does_not_hold_is_dropped_and_counted(vault, scripted_server, change, reason):
    found = extract(vault, scripted_server(chat({"rules": [{**RINSE, **change}]}), chat({"rules": []})))
    assert (found["rules"], found["dropped"], found["failed"]) == (0, 1, 0)
    assert reason in found["dropped_rules"][0]["reason"]


@pytest.mark.parametrize("filler", ["Some words about water.\n\n", "水的温度很重要。\n\n"])
def test_a_long_note_is_read_to_its_end(make_vault, server, filler):
    note = "Plain words.\n\n" * 2000 + filler * 1000 + RINSE["evidence"]
    vault = make_vault({"raw/long.md": note})
    assert extract(vault, server)["failed"] == 0
    assert listed(vault)["Rinse the filter"]["evidence"][0]["lineStart"] == 6001


def test_the_line_is_that_of_the_very_words(make_vault, scripted_server):
    vault = make_vault({"raw/water.md": "The water must be > 90 degrees.\nThe water must be < 90 degrees."})
    extract(vault, scripted_server(proposing(rule("The water must be < 90 degrees."))))
    assert listed(vault)["Rinse the filter"]["evidence"][0]["lineStart"] == 2


def test_more_rules_than_were_asked_for_are_kept(vault, scripted_server):
    many = [{**RINSE, "when": f"On day {day}"} for day in range(9)]
    assert extract(vault, scripted_server(proposing(*many)))["rules"] == 9


def test_a_note_that_failed_is_tried_again(vault, scripted_server):
    server = scripted_server(chat("No."), proposing(RINSE, DESCALE))
    assert [one["note"] for one in extract(vault, server)["failed_notes"]] == ["raw/filter.md"]
    assert extract(vault, server)["extracted_notes"] == ["raw/filter.md"]
    assert len(listed(vault)) == 2


def test_notes_that_always_fail_hold_up_no_other(make_vault, scripted_server):
    notes = {f"raw/a{number}.md": f"Fine words {number}." for number in range(7)}
    vault = make_vault({**notes, **{f"raw/b{number}.md": f"Odd words {number}." for number in range(6)}})
    server = scripted_server(lambda request: chat("No.") if "Odd" in str(request.json) else proposing(RINSE)(request))
    assert extract(vault, server)["failed"] == extract(vault, server)["failed"] == 6
    write_files(vault, {"raw/new.md": RINSE["evidence"]})
    assert extract(vault, server)["rules"] == 1


def test_a_renamed_note_keeps_one_proposal(vault, server):
    extract(vault, server)
    (vault / "raw/kettle.md").rename(vault / "raw/pot.md")
    extract(vault, server)
    assert measure("rules", "list", "--vault", vault)["proposed"] == 2


def test_an_extraction_that_read_nothing_is_exit_2(vault, scripted_server):
    assert "nothing could be" in refusal("rules", "extract", "--vault", vault, *asking(scripted_server(chat("No."))))


def started(*arguments):
    return subprocess.Popen([sys.executable, PROJECT / "rules.py", *map(str, arguments)], stdout=subprocess.DEVNULL)


def test_a_kill_keeps_the_notes_that_were_read(vault, scripted_server):
    waiting = threading.Event()
    server = scripted_server(proposing(RINSE), lambda request: waiting.set() or HANG, proposing(DESCALE))
    with started("extract", "--vault", vault, *asking(server)) as process:
        assert waiting.wait(60)
        process.kill()
    assert list(listed(vault)) == ["Rinse the filter"]
    assert extract(vault, server)["extracted_notes"] == ["raw/kettle.md"]


def test_parallel_decisions_and_extractions_lose_nothing(make_vault, scripted_server):
    rules = [rule(f"Shelf {number} must stay dry.", f"Shelf {number}") for number in range(4)]
    vault = make_vault({f"raw/{number}.md": one["evidence"] for number, one in enumerate(rules)})
    server = scripted_server(proposing(*rules))
    ids = extract(vault, server)["rule_ids"]
    runs = [started("extract", "--vault", vault, *asking(server), "--language", name) for name in ("Dutch", "Czech")]
    runs += [started("approve", name, "--vault", vault) for name in ids]
    assert [process.wait() for process in runs] == [0] * 6
    assert sorted(one["id"] for one in exported(vault)) == sorted(ids)


def test_llmwikis_candidates_can_be_decided_on_and_stay_as_they_are(make_vault):
    first, second, third = json.loads((PROJECT / "tests/rules/llmwiki-1.3.0-export.json").read_bytes())[:3]
    folder = ".llmwiki/rule-candidates"
    files = {
        f"{folder}/{first['id']}.json": json.dumps(first),
        f"{folder}/{second['id']}.json": json.dumps({**second, "status": "approved"}),
        f"{folder}/archive/{third['id']}.json": json.dumps({**third, "status": "rejected"}),
        f"{folder}/broken.json": "{",
    }
    vault = make_vault(files)
    found = measure("rules", "list", "--vault", vault)
    assert (found["candidates"], found["approved"], found["rejected"]) == ([first], 1, 1)
    assert "broken.json was passed over" in found["warnings"][0]
    run("rules", "approve", first["id"], "--vault", vault)
    run("rules", "reject", second["id"], "--vault", vault)
    assert exported(vault) == [{**first, "status": "approved"}]
    assert all((vault / path).read_text("utf-8") == text for path, text in files.items())


def test_a_mistyped_id_decides_nothing(vault, server):
    ids = extract(vault, server)["rule_ids"]
    assert "no rule has the id nonsense" in refusal("rules", "approve", ids[0], "nonsense", "--vault", vault)
    assert exported(vault) == []


def test_the_store_is_never_overwritten(vault, server, tmp_path):
    store = ["--store", tmp_path / "store"]
    extract(vault, server, *store)
    assert listed(vault) == {}
    file = tmp_path / "store" / "rules.sqlite3"
    assert "inputs" in refusal("rules", "export", "--vault", vault, *store, "--out", file)
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    assert "newer wikiprobe" in refusal("rules", "list", "--vault", vault, *store)
    file.write_bytes(b"my own words")
    assert "left as it is" in refusal("rules", "extract", "--vault", vault, *asking(server), *store)
    assert file.read_bytes() == b"my own words"


@given(st.fixed_dictionaries(dict.fromkeys(TEXT_FIELDS, st.text(max_size=80))), st.text("a .:/%é", min_size=1))
def test_any_wording_gives_a_record_that_holds(fields, note):
    record = new_record({**fields, "confidence": "low"}, note, file_evidence(note, (1, 2)), "m", "now")
    path = checked(for_importers(record))["evidence"][0]["path"]
    assert record["id"].isascii()
    assert not {" ", ":"} & set(path)
    assert not any(part.startswith(".") for part in path.split("/"))


@given(st.sampled_from(["id", "proposed", "evidence", "provenance", "status"]), st.data())
def test_any_damage_to_a_record_is_refused(key, data):
    leaves = st.none() | st.integers() | st.sampled_from(["file", "url", "x"])
    keys = st.sampled_from(["kind", "id", "category"])
    damage = st.recursive(leaves, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(keys, inner))
    with pytest.raises(Unreadable):
        checked({**new_record(RINSE, "a.md", file_evidence("a.md", None), "m", "now"), key: data.draw(damage)})


@pytest.mark.live
def test_a_real_server_gives_replies_that_fit(make_vault, live):
    vault = make_vault({"raw/kettle.md": NOTES["raw/kettle.md"]})
    model = ["--llm-url", live.chat_url, "--llm-model", "m", "--timeout", 600]
    found = measure_live("rules", "extract", "--vault", vault, *model)
    assert (found["extracted"], found["failed"]) == (1, 0)
    assert len(listed(vault)) == found["rules"]
