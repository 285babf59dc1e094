"""Whatever a settings file, a hook's input or an existing table holds, it is used or refused with a message."""

import csv
import io
import json
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import run, write_files

from wikiprobe.errors import CannotMeasure
from wikiprobe.output.csv_file import append_row
from wikiprobe.vault.layout.house import HOUSE_KEYS

VAULT = {"wiki/concepts/tea.md": "---\nsources: [raw/a.md]\n---\nA leaf.", "raw/a.md": "Tea is a leaf."}
TEXTS = st.lists(st.sampled_from(["wiki", "raw", "/", "*", ".", "[", "~", "\0", ": ", "é"]), max_size=4).map("".join)
VALUES = st.recursive(TEXTS | st.integers() | st.booleans(), lambda inner: st.lists(inner, max_size=2), max_leaves=3)
HOUSES = st.builds("[[house]]\n{} = {}".format, st.sampled_from(list(HOUSE_KEYS)), VALUES.map(json.dumps))
ROLES = st.builds('[roles]\n{} = "{}"'.format, TEXTS.map(json.dumps), st.sampled_from(["pages", "notes", "other", "x"]))


@settings(max_examples=40)
@given(HOUSES | ROLES)
def test_any_house_table_or_role_is_used_or_refused(table):
    with tempfile.TemporaryDirectory() as folder:
        outcome = run("lint", "--vault", write_files(folder, {**VAULT, "wikiprobe.toml": table}))
    assert "error: " in outcome.err if outcome.code == 2 else "on 1 page" in outcome.out or "on 2 pages" in outcome.out
    assert "Traceback" not in outcome.err


@settings(max_examples=20)
@given(VALUES)
@example("\0")
@example("\ud800")
@example("x" * 5000)
def test_a_hook_that_is_given_no_vault_says_so_and_never_blocks(cwd):
    with tempfile.TemporaryDirectory() as folder:
        message = json.dumps({"cwd": f"{folder}/{cwd}"}).encode()
        with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(message))):
            outcome = run("check", "--format", "hook")
    assert outcome[:2] == (1, "")
    assert outcome.err.startswith("error: give --vault")


@given(st.lists(st.sampled_from([b"a,b", b"a;b", b"1,2", b"\n", b"\r\n", b"\xef\xbb\xbf", b"\xff", b" "]), max_size=5))
def test_a_table_gains_one_whole_row_or_stays_as_it_was(parts):
    before = b"".join(parts)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(write_files(folder, {"runs.csv": before}), "runs.csv")
        try:
            append_row(str(table), "--csv", {"a": 7, "b": 'x, "y"'})
        except CannotMeasure:
            assert table.read_bytes() == before
        else:
            assert table.read_bytes().startswith(before)
            assert list(csv.reader(table.read_text("utf-8-sig").splitlines()))[-1] == ["7", 'x, "y"']
