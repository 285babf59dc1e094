import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.errors import CannotMeasure
from wikiprobe.review.items import VERDICTS
from wikiprobe.review.verdicts import parse_verdicts

WORDS = st.lists(st.sampled_from(["tea", "茶", '"', "{", "}", "\\", "\n", '{"id": "x"}', "```"])).map("".join)
RECORDS = st.fixed_dictionaries(
    {"id": st.text("abc-012", min_size=1), "verdict": st.sampled_from(VERDICTS), "quote": WORDS, "why": WORDS}
)
PROSE = st.sampled_from(["\n", ",", "\n```json\n", "\nHere is {my} answer:\n- ", '{"verdicts": [', "]}\n", "\r\n"])


@given(st.lists(st.tuples(PROSE, RECORDS, st.sampled_from([None, 2]), st.booleans())))
def test_what_was_written_is_read_with_its_line(pieces):
    text, expected = "", []
    for prose, record, indent, is_reversed in pieces:
        text += prose
        line = text.count("\n") + 1
        expected.append((record["id"], record["verdict"], record["quote"].strip(), f"file, line {line}"))
        text += json.dumps(dict(reversed(record.items())) if is_reversed else record, indent=indent)
    assert [(item, one.verdict, one.quote, one.where) for item, one in parse_verdicts(text, "file")] == expected


@given(st.lists(st.sampled_from(['{"id":', '"a"', ',"verdict":', '"fine"', "}", "{", "[", "1", "null", '"\\ud800"'])))
def test_anything_else_is_read_or_refused_with_a_message(pieces):
    with suppress(CannotMeasure):
        assert all(answer.verdict in VERDICTS for _, answer in parse_verdicts("".join(pieces), "file"))
