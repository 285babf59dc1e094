import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from wikiprobe.parse.frontmatter import MAX_BLOCK_BYTES, lookup, read_frontmatter, texts
from wikiprobe.parse.frontmatter.plain import PlainFields
from wikiprobe.parse.frontmatter.recovery import recover_fields
from wikiprobe.parse.frontmatter.yaml_text import parse_mapping


def read(block):
    return read_frontmatter(f"---\n{block}\n---\nbody\n")


@pytest.mark.parametrize(
    ("block", "field", "expected"),
    [
        ("aliases: [No, 1.10, true, 2026-01-02]", "aliases", ["No", "1.10", "true", "2026-01-02"]),
        ("title: 1066", "title", ["1066"]),
        ("content: kept", "content", ["kept"]),
        ("\ntype: concept", "type", ["concept"]),
        ("tags:", "tags", []),
        ("tags: null", "tags", []),
        ("sources: []", "sources", []),
        ('sources: ["[[sources/a]]", "[[sources/b]]"]', "sources", ["[[sources/a]]", "[[sources/b]]"]),
        ("sources:\n  - [[sources/a]]\n  - [[sources/b|B]]", "sources", ["[[sources/a]]", "[[sources/b|B]]"]),
        ("sources: [[sources/a]]", "sources", ["[[sources/a]]"]),
        ("sources: [[[a]], [[b, c]]]", "sources", ["[[a]]", "[[b, c]]"]),
        ('sources: ["[[a]]"]\nsources:\n  - [[b]]', "sources", ["[[a]]", "[[b]]"]),
        ("sources: [a]\ntype: x\nsources:\n- b\nsources:", "sources", ["a", "b"]),
        ("sources: a\nsources: b", "sources", ["a", "b"]),
        ("title: one\ntitle: two", "title", ["two"]),
        ("sources:\n  - files: a.py", "sources", ["a.py"]),
        ("meta:\n  from: [a.md]", "meta.from", ["a.md"]),
        ("meta.from: a.md", "meta.from", ["a.md"]),
        ("meta: text", "meta.from", []),
        ("title: >-\n  Green\n  tea", "title", ["Green tea"]),
        ("# a comment\ntitle: 'It''s tea' # another", "title", ["It's tea"]),
        ("a: &names [x, y]\naliases: *names", "aliases", ["x", "y"]),
        ("title: !!python/name:os.getcwd tea", "title", ["tea"]),
    ],
)
def test_valid_blocks(block, field, expected):
    found = read(block)
    assert (texts(lookup(found.fields, field)), found.problem) == (expected, None)


@pytest.mark.parametrize(
    ("block", "field", "expected"),
    [
        ("summary: Tea: a history\nsources:\n  - a", "sources", ["a"]),
        ("summary: Tea: a history", "summary", ["Tea: a history"]),
        ('source_file: "[[raw/On "Tea".md]]"', "source_file", ['[[raw/On "Tea".md]]']),
        ('sources:\n  - "[[sources/on]]"\nTea".md]]"\ntags:', "sources", ["[[sources/on]]"]),
        ('sources: ["[[sources/tea]]"]]]"]', "sources", ["[[sources/tea]]"]),
        ("title: [[a|A]] and its pot", "title", ["[[a|A]] and its pot"]),
        ("related: [[a]], [[b, c]]", "related", ["[[a]]", "[[b, c]]"]),
        ("tags: [concept  # keep this, drink]\naliases: [x]", "tags", ["concept", "drink"]),
        ("<<<<<<< HEAD\nsources: [a]\n=======\nsources: [b]\n>>>>>>> other", "sources", ["a", "b"]),
        ('summary: "Tea is\naliases: [Cha]', "aliases", ["Cha"]),
        ("tags:\n\t- tea\n\t-green", "tags", ["tea", "green"]),
        ('title: "tea\\!"', "title", ["tea\\!"]),
        ("a: b: c\ntitle: >-\n  Green\n  tea: hot\ntype: x", "title", ["Green tea: hot"]),
        ('a: b: c\nsources: [\n  "x, y",\n  z\n]\ntype: x', "sources", ["x, y", "z"]),
        ("a: b: c\nx-llmwiki:\n  sources:\n    - a.md", "x-llmwiki.sources", ["a.md"]),
    ],
)
def test_invalid_blocks_are_recovered(block, field, expected):
    found = read(block)
    assert texts(lookup(found.fields, field)) == expected
    assert found.problem
    assert found.head == f"---\n{block}\n---\n"


@pytest.mark.parametrize(
    ("head", "body", "fields", "invalid"),
    [
        ("", "# Tea\n\n---\ntitle: Tea\n---\n", {}, False),
        ("", "---\n\n# Tea\n", {}, False),
        ("", "\n---\n\nNote: a rule.\n\n---\n", {}, False),
        ("---\n---\n", "text", {}, False),
        ("---\na: 1\n---", "", {"a": "1"}, False),
        ("---\na: 1\n---\n", "\n---\ntitle: Tea\n---\n", {"a": "1"}, False),
        ("--- \na: 1\n--- \n", "text", {"a": "1"}, False),
        ("\n\n---\na: 1\n---\n", "text", {"a": "1"}, True),
        ("---\ntype: concept\n", "# Tea\nText [[pot]]\n---\nMore", {"type": "concept"}, True),
        ("---\ntype: concept\n\n", "Text [[pot]]\n", {"type": "concept"}, True),
        ("", "---\nJust a sentence with [[pot]].\n---\n", {}, True),
    ],
)
def test_where_the_body_starts(head, body, fields, invalid):
    found = read_frontmatter(head + body)
    assert (found.head, dict(found.fields), bool(found.problem)) == (head, fields, invalid)


def test_a_block_over_two_mebibytes_is_invalid():
    def of_size(size):
        return read("a: " + "é" * ((size - 4) // 2))

    assert of_size(MAX_BLOCK_BYTES).problem is None
    assert of_size(MAX_BLOCK_BYTES + 2)[::2] == ({}, "over 2 MiB")


@pytest.mark.parametrize(
    ("depth", "problem"), [(50, None), (51, "nested deeper than 50"), (200_000, "nested deeper than 50")]
)
def test_depth_limit(depth, problem):
    found = read("aliases: [x]\na: " + "{a: " * (depth - 1) + "b" + "}" * (depth - 1))
    assert (found.problem, found.fields["aliases"]) == (problem, ["x"])


def test_blocks_that_multiply_themselves_are_invalid():
    laughs = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]" for n in range(1, 40))]
    assert read("\n".join(laughs)).problem == "multiplied by YAML aliases"
    assert read("a: &a [*a]").problem == "multiplied by YAML aliases"


PIECES = st.sampled_from([*"ab茶 \t\"'[]{},:#-?&*!|>%@`\\~=<\x85\xa0\u2028\ufeff", ": ", " #", "- ", "[[", "]]", "---"])
WORDS = st.text("abc茶1 ", min_size=1, max_size=5).map(lambda word: word.strip() or "w")
TEXTS = st.one_of(WORDS, st.lists(st.one_of(WORDS, PIECES), max_size=4).map("".join))
SCALARS = st.builds(str.format, st.sampled_from(["{}", '"{}"', '"{}"', "'{}'"]), TEXTS)
LISTS = st.lists(SCALARS, max_size=3)
VALUES = st.one_of(
    SCALARS.map(" {}".format),
    st.builds(lambda comma, items: f" [{comma.join(items)}]", st.sampled_from([",", ", "]), LISTS),
    st.builds(lambda dash, items: "".join(dash + item for item in items), st.sampled_from(["\n- ", "\n  - "]), LISTS),
)
ENTRIES = st.tuples(st.sampled_from(["a", "ab", "sources", "x-y", "No"]), VALUES, st.sampled_from(["\n", "\n\n"]))


@given(st.lists(ENTRIES, min_size=1, max_size=3))
def test_the_fast_path_equals_the_library(entries):
    block = "".join(f"{key}:{value}{end}" for key, value, end in entries)
    found = read_frontmatter(f"---\n{block}---\n")
    if isinstance(found.fields, PlainFields):
        assert dict(found.fields) == parse_mapping(block)
        if len(found.fields) == len(entries):
            assert dict(found.fields) == yaml.load(block, Loader=yaml.BaseLoader)


def test_the_fast_path_takes_what_compilers_write():
    block = "type: concept\ncreated: '2026-01-02'\nsources:\n  - \"[[sources/a]]\"\ntags: [a::b]\nurl: https://x.org/a"
    assert isinstance(read(block).fields, PlainFields)


@given(st.dictionaries(st.sampled_from(["title", "sources", "tags"]), st.one_of(WORDS, st.lists(WORDS))), st.booleans())
def test_recovery_reads_valid_fields_as_the_library_does(fields, flow):
    block = yaml.safe_dump(fields, allow_unicode=True, default_flow_style=None if flow and fields else False, width=999)
    if not block.startswith("{"):
        assert recover_fields("broken: a: b\n" + block) == {"broken": "a: b", **fields}


@given(
    st.lists(st.one_of(PIECES, st.sampled_from(["\n", "\n  ", "\n- ", "\n---\n", "k: ", "k:", "&a ", "*a", "\\ud800"])))
)
def test_any_block_gives_text_fields_and_loses_no_character(pieces):
    text = "---\n" + "".join(pieces) + "\n---\nbody"
    found = read_frontmatter(text)
    assert text.startswith(found.head)
    assert not found.head.endswith("body")
    for value in found.fields.values():
        assert all(item.encode("utf-8") for item in texts(value))
