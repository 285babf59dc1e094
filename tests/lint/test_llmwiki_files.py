"""A corrupt file of llmwiki's is named with its cause, whatever is wrong with it."""

import contextlib
import json
import os
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lint_support import lint, page, state
from support import run

from benchmarks.conformance_projects import EVERY_RULE
from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.parse.typed_yaml import typed_field, typed_fields
from wikiprobe.vault.compilers.llmwiki.profile import parse_profile
from wikiprobe.vault.compilers.llmwiki.schema import parse_schema
from wikiprobe.vault.compilers.llmwiki.state import parse_state

STATE = state(a=("text", "tea"))
PROFILE = EVERY_RULE[".llmwiki/profile.json"]
CORRUPT = [
    ("state.json", "", "not JSON"),
    ("state.json", STATE[:-9], "not JSON"),
    ("state.json", "[]", "the file is not an object"),
    ("state.json", STATE.replace('"version": 1', '"version": 3'), "version 3"),
    ("state.json", STATE.replace('["tea"]', '"tea"'), "`concepts` of a.md is not a list"),
    ("state.json", STATE.replace('"tea"', '"../tea"'), "not a slug"),
    ("state.json", STATE.replace('"hash"', '"sha"'), "`hash` of a.md is missing"),
    ("profile.json", "{}", "`schemaVersion` is missing"),
    ("profile.json", PROFILE.replace('"integer"', '"int"'), "entities.runs.fields.year.type is int"),
    ("profile.json", PROFILE.replace("wiki/runs", "../runs"), "outside wiki/"),
    ("profile.json", PROFILE.replace("requiredFields", "required_fields"), "did you mean `requiredFields`?"),
    ("profile.json", PROFILE.replace('"required"', '"requird"'), "did you mean `required`?"),
    ("profile.json", PROFILE.replace("true", '"yes"'), "year.required is not true or false"),
    ("schema.json", '{"kinds": 3}', "`kinds` is not an object"),
    ("schema.yaml", "kinds: [", "not YAML"),
    ("config.json", '{"sources": {"recursive": "yes"}}', "`sources.recursive` is not true or false"),
    ("candidates/a.json", '{"id": "a", "title": "A", "slug": "a", "sources": []}', "`body` is missing"),
    ("candidates", "a file", "invalid" if os.name == "nt" else "not a directory"),  # the system's own words
]


@pytest.mark.parametrize(("name", "text", "cause"), CORRUPT)
def test_a_corrupt_file_fails_lint_and_eval(make_vault, name, text, cause):
    vault = make_vault({"tea.md": page(), f".llmwiki/{name}": text})
    [finding] = lint(vault)["findings"]
    assert (finding["rule"], finding["file"]) == ("unreadable-state", f".llmwiki/{name}")
    assert cause in finding["message"]
    outcome = run("eval", "--vault", vault, "--require", "health_score>=0")
    assert (outcome.code, cause in outcome.err, f"without what .llmwiki/{name}" in outcome.out) == (1, True, True)


def test_a_corrupt_profile_does_not_turn_typed_pages_into_a_flood(make_vault):
    result = lint(make_vault({"tea.md": page(), "wiki/runs/a.md": "---\nx: 1\n---\n", ".llmwiki/profile.json": "{"}))
    assert [finding["rule"] for finding in result["findings"]] == ["unreadable-state"]
    assert result["not_run"]["profile/field-violation"] == ".llmwiki/profile.json cannot be read"


def test_a_newer_state_with_more_keys_is_read(make_vault):
    newer = json.dumps({**json.loads(STATE), "version": 2, "frozenEntities": [], "snapshots": {}})
    vault = make_vault({"tea.md": page(), "sources/a.md": "edited", ".llmwiki/state.json": "\ufeff" + newer})
    assert [finding["rule"] for finding in lint(vault)["findings"]] == ["stale-page"]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def damaged(value, data):
    if isinstance(value, dict) and value and data.draw(st.integers(0, 5)):
        key = data.draw(st.sampled_from(sorted(value)))
        return {**value, key: damaged(value[key], data)}
    return data.draw(ANY_JSON)


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (parse_state, STATE),
        (parse_profile, PROFILE),
        (parse_schema, '{"defaultKind": "entity", "kinds": {"entity": {"minWikilinks": 2}}}'),
    ],
)
@given(data=st.data())
def test_any_value_anywhere_is_read_or_refused(parse, text, data):
    with contextlib.suppress(Unreadable):
        assert parse(damaged(json.loads(text), data)) is not None


def document(block):
    return Document("a.md", f"---\n{block}\n---\nText", SectionTitles())


def test_values_have_the_types_of_yaml_1_2():
    block = (
        "a: 1\nb: '1'\nc: 1e-1\nd: yes\ne: True\nf:\ng: 2026-01-02\nh: 2026-13-45\ni: [1, '1']\nj: |\n  1\nk: {l: ~}"
    )
    expected = {"a": 1, "b": "1", "c": 0.1, "d": "yes", "e": True, "f": None, "g": date(2026, 1, 2)}
    assert typed_fields(document(block)) == {**expected, "h": "2026-13-45", "i": [1, "1"], "j": "1\n", "k": {"l": None}}


@given(st.lists(st.sampled_from([*"01.-e'\" #:[", "true", "null", "\nb: ", "\n  ", "x"]), max_size=6).map("".join))
def test_the_short_way_to_one_field_gives_the_same(value):
    parsed = document(f"a: {value}")
    if isinstance(parsed.fields.get("a"), str):
        assert repr(typed_field(parsed, "a")) == repr(typed_fields(parsed)["a"])
