import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.parse.markdown.citations import markers


def cited(text):
    return [(citation.file, list(citation.ranges)) for marker in markers(text) for citation in marker.citations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("^[a.md, b.md]", [("a.md", []), ("b.md", [])]),
        ("^[a.md:1-5,12]", [("a.md", [(1, 5), (12, 12)])]),
        ("x^[a.md#L4-L9] y^[b c.md:4]", [("a.md", [(4, 9)]), ("b c.md", [(4, 4)])]),
        ("^[a.md:1, 2026-notes.md]", [("a.md", [(1, 1)]), ("2026-notes.md", [])]),
        ("^[] [^note] ^[never closed", []),
    ],
)
def test_entries(text, expected):
    assert cited(text) == expected


@pytest.mark.parametrize("entry", ["a.md:0", "a.md:9-3", "a.md:x", "a.md#brewing", ":3", "a.md:" + "9" * 5000])
def test_malformed_entries(entry):
    ((_, _, [citation]),) = markers(f"^[{entry}]")
    assert citation.malformed


RANGES = st.lists(st.tuples(st.integers(1, 999), st.integers(1, 999)), max_size=3)


@given(st.lists(st.tuples(st.text("ab茶 -1", max_size=5).map("f{}.md".format), RANGES), min_size=1, max_size=4))
def test_what_is_written_is_read(entries):
    written = [file + (":" if ranges else "") + ",".join(f"{a}-{b}" for a, b in ranges) for file, ranges in entries]
    assert cited(f"Claim.^[{', '.join(written)}]") == entries


@given(st.lists(st.sampled_from(["a.md", *":#,-12 \n"]), min_size=1, max_size=6).map("".join))
def test_a_marker_reads_the_same_with_padding(content):
    assert next(markers(f"^[{content}]")).citations == next(markers(f"^[ {content}]")).citations


@given(st.lists(st.sampled_from(["^[", "]", "a.md", *":#L,-12 \n²٣"])).map("".join))
def test_any_text_gives_markers_that_do_not_overlap(text):
    position = 0
    for start, end, citations in markers(text):
        assert (start >= position, text[start : start + 2], text[end - 1]) == (True, "^[", "]")
        assert all(citation.text in text[start:end] for citation in citations)
        position = end
