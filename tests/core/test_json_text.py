import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.inputs.json_values import NotJson, parse_json, parse_json_values
from wikiprobe.output.json_text import json_text

PIECES = ["file", '}, {"file": ', "}, {", '"', "\\", "\n", "\x1b", "\u2028", "茶"]
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["file", "line"]), inner),
)


@given(VALUES)
def test_it_reads_back_as_it_was(value):
    assert json.loads(json_text(value)) == value


def test_each_row_has_its_line():
    rows = [{"file": "a"}, {"file": "b", "in": [{"file": "c"}, {"file": "d"}]}]
    for listed in (rows[:1] * 2, rows):
        assert [json.loads(line.rstrip(",")) for line in json_text(listed).split("\n")[1:-2]] == listed


@given(st.lists(VALUES, max_size=4))
def test_values_in_a_row_are_read_one_by_one(values):
    assert parse_json_values("\n".join(map(json.dumps, values))) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"a', "unterminated string starting at line 2"), ("[" * 100_000, "nested too deeply"), ("[NaN]", "holds NaN")],
    ids=["cut off", "deep", "NaN"],
)
def test_what_is_not_json_names_its_cause(text, message):
    with pytest.raises(NotJson, match=message):
        parse_json(text, allow_nan=False)
