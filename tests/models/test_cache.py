import os
import sqlite3
import subprocess
import sys

import pytest
from model_support import TASK, YES, judge_at
from scripted import chat
from support import PROJECT

from wikiprobe.models.cache import Cache

WRITER = """
import sys
from wikiprobe.models.cache import Cache
cache = Cache(sys.argv[1], sys.exit)
for number in range(int(sys.argv[3])):
    cache.store_vectors(sys.argv[2], [(f"{number}.{part}", bytes(4000)) for part in range(8)])
    print(number, flush=True)
"""


def start_writer(location, space, batches):
    command = [sys.executable, "-c", WRITER, location, space, str(batches)]
    return subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True)


def holds(location, space, batches):
    cache = Cache(str(location), pytest.fail)
    return all(cache.vector(space, f"{number}.7") == bytes(4000) for number in range(batches))


def test_parallel_runs_lose_nothing(tmp_path):
    writers = [start_writer(tmp_path / "cache", space, 15) for space in "abcd"]
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in writers] == [0] * 4
    assert all(holds(tmp_path / "cache", space, 15) for space in "abcd")


def test_a_kill_loses_nothing_that_was_stored(tmp_path):
    for space in "abc":
        with start_writer(tmp_path / "cache", space, 10**6) as writer:
            assert [writer.stdout.readline() for _ in range(5)][-1] == "4\n"
            writer.kill()
    assert all(holds(tmp_path / "cache", space, 5) for space in "abc")


def test_a_full_disk_costs_only_the_new_entries(tmp_path, full_disk):
    warnings = []
    cache = Cache(str(tmp_path / "cache"), warnings.append)
    cache.store_vectors("s", [("old", b"1")])
    with full_disk(os.path.getsize(tmp_path / "cache")):
        cache.store_vectors("s", [("new", bytes(100_000))])
    assert (cache.vector("s", "old"), cache.vector("s", "new")) == (b"1", None)
    assert "new answers are not kept" in warnings[0]
    later = Cache(str(tmp_path / "cache"), pytest.fail)
    assert (later.vector("s", "old"), later.vector("s", "new")) == (b"1", None)


def foreign_database(location):
    sqlite3.connect(location).executescript("CREATE TABLE vectors (x)").connection.close()


def newer_cache(location):
    Cache(str(location), pytest.fail)
    sqlite3.connect(location).executescript("PRAGMA user_version = 2").connection.close()


def damaged_cache(location):
    Cache(str(location), pytest.fail)
    location.write_bytes(location.read_bytes()[:100] + b"?" * 9000)


@pytest.mark.parametrize(
    "make", [lambda file: file.write_text('{"tea": [1]}'), foreign_database, newer_cache, damaged_cache]
)
def test_another_file_is_left_alone(scripted_server, tmp_path, make):
    make(tmp_path / "cache")
    before = (tmp_path / "cache").read_bytes()
    judge, invocation = judge_at(scripted_server(chat(YES)).url, "--cache", tmp_path / "cache")
    assert judge.ask(TASK, {"drink": "tea"}) == YES
    assert "the cache cache is left as it is" in invocation.warnings()[0]
    assert (tmp_path / "cache").read_bytes() == before


def test_verdicts_can_be_listed_and_forgotten(tmp_path):
    cache = Cache(str(tmp_path / "cache"), pytest.fail)
    for key, task in [("k1", "support"), ("k2", "support"), ("k3", "rating")]:
        cache.store_reply(key, {"page": key}, task, "m", YES)
    listed = cache.verdicts("support")
    assert [(verdict.about, verdict.reply) for verdict in listed] == [({"page": "k1"}, YES), ({"page": "k2"}, YES)]
    cache.forget(listed[:1])
    assert [cache.reply(key) for key in ("k1", "k2", "k3")] == [None, YES, YES]
