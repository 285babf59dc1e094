import json

from hypothesis import given
from hypothesis import strategies as st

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
