import contextlib
import math

import pytest
from health_support import TEN_LINES, page
from hypothesis import given
from hypothesis import strategies as st
from support import measure, refusal, run, symlink

from wikiprobe.errors import CannotMeasure
from wikiprobe.probes.eval.thresholds import KEYS, parse_thresholds

FILE = ".llmwiki/eval/thresholds.yaml"
# Health 96; of the paragraphs 3 in 4 are cited; of the citations 2 in 3 are valid, and 2 in 3 have lines.
PROJECT = {
    "tea.md": page("One. ^[a.md:1]\n\nTwo. ^[a.md:2]\n\nThree. ^[gone.md]\n\nFour."),
    "sources/a.md": TEN_LINES,
    "sources/b.md": TEN_LINES,
}


@pytest.mark.parametrize(
    ("key", "met", "violated"),
    [
        ("health_score", 96, 96.5),
        ("citation_coverage_percent", 75, 76),
        ("citation_precision_percent", 66.6, 66.7),
        ("claim_level_citation_rate", 0.667, 0.668),
        ("source_utilization_rate", 0.5, 0.51),
        ("source_warnings_max", 1, 0),
    ],
)
def test_each_bound_at_its_border(make_vault, key, met, violated):
    for bound, code in ((met, 0), (violated, 1)):
        vault = make_vault({**PROJECT, FILE: f"{key}: {bound}\n"})
        symlink(vault / "sources/link.md", "a.md")
        assert list(measure("eval", "--vault", vault, code=code)["thresholds"]["violations"]) == [key] * code


@pytest.mark.parametrize(
    ("text", "code"), [("health_score: 101", 1), ("claim_level_citation_rate: 60", 1), ("health_score: 0.99", 0)]
)
def test_a_bound_for_another_scale_holds_as_written_with_a_warning(make_vault, text, code):
    outcome = run("eval", "--vault", make_vault({**PROJECT, FILE: text}))
    assert (outcome.code, "but its scale runs from 0 to 1" in outcome.err) == (code, True)


@pytest.mark.parametrize("recursive", ["true", "false"])
def test_a_linked_folder_is_a_warning_and_holds_no_sources(make_vault, recursive):
    vault = make_vault(
        {**PROJECT, ".llmwiki/config.json": f'{{"version": 1, "sources": {{"recursive": {recursive}}}}}'}
    )
    symlink(vault / "sources/more", make_vault({"elsewhere/c.md": "c"}) / "elsewhere")
    result = measure("eval", "--vault", vault)
    assert (result["source_warnings"], result["source_utilization_rate"]) == (1, 0.5)


def test_lint_errors_alone_do_not_fail(make_vault):
    result = measure("eval", "--vault", make_vault(PROJECT))
    assert (result["counts"]["error"], result["thresholds"]) == (1, None)


def test_a_named_file_replaces_the_projects(make_vault, tmp_path):
    (tmp_path / "t.yaml").write_bytes("# ours\r\n---\r\nhealth_score: '90'  # so far\r\n".encode("utf-16"))
    vault = make_vault({**PROJECT, FILE: "health_score: 100"})
    assert measure("eval", "--vault", vault, "--thresholds", tmp_path / "t.yaml")["thresholds"]["bounds"] == {
        "health_score": 90
    }


def test_what_llmwiki_skips_is_named_and_any_other_na_fails(make_vault):
    skipped = ["source_utilization_rate", "citation_support_mean", "citation_judge_error_max"]
    vault = make_vault({"tea.md": page("One."), FILE: "".join(f"{key}: 1\n" for key in skipped)})
    assert run("eval", "--vault", vault).code == 1
    outcome = run("eval", "--vault", vault, "--allow-unchecked")
    assert (outcome.code, outcome.out.count("not evaluated")) == (0, 3)
    assert "citation_support_mean was not evaluated: needs --suite full" in outcome.err
    (vault / FILE).write_text("citation_precision_percent: 0")
    outcome = run("eval", "--vault", vault)
    assert (outcome.code, "n/a (no citations in prose)" in outcome.err) == (1, True)


def test_notes_that_nothing_leads_to_are_not_skipped(make_vault, tmp_path):
    (tmp_path / "t.yaml").write_text("source_utilization_rate: 0.1")
    vault = make_vault({"tea.md": page("One."), "Notes/a.md": "a"})
    assert run("eval", "--vault", vault, "--thresholds", tmp_path / "t.yaml").code == 1


def test_no_threshold_is_met_with_a_page_unread(make_vault):
    assert run("eval", "--vault", make_vault({**PROJECT, "x.md": b"\0\1\2", FILE: "health_score: 0"})).code == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("healthScore: 90", "no threshold is called healthScore"),
        ("health_score: 90\nhealth_score: 10", "twice"),
        ("health_score:", "health_score is empty"),
        ("health_score: 90%", "is 90%, and must be a plain number"),
        ("health_score: true", "plain number"),
        ("health_score: .nan", "plain number"),
        ("health_score = 90", "write lines such as"),
        ("health_score: [", "write lines such as"),
        (b"\0\1\2", "binary"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(make_vault, text, cause):
    message = refusal("eval", "--vault", make_vault({**PROJECT, FILE: text}))
    assert (FILE in message, cause in message) == (True, True)


def test_an_empty_file_is_no_gate(make_vault):
    vault = make_vault({**PROJECT, FILE: "# none yet\n"})
    assert measure("eval", "--vault", vault)["warnings"] == [f"{FILE} sets no threshold"]
    assert "sets none" in refusal("eval", "--vault", vault, "--thresholds", vault / FILE)


@given(st.lists(st.sampled_from([*KEYS, ": ", "\n", "1", ".5", "-", "e9", "[", "]", "&a ", "*a", "? ", '"', "---"])))
def test_any_text_gives_sound_bounds_or_a_refusal(pieces):
    with contextlib.suppress(CannotMeasure):
        assert all(
            key in KEYS and math.isfinite(bound) for key, bound in parse_thresholds("".join(pieces), "t").items()
        )
