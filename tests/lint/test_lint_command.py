"""lint's output, its exit code, and the flags that change them."""

import json

import pytest
from lint_support import LONG, lint, page
from support import measure, refusal, run, write_files


@pytest.fixture
def vault(make_vault):
    return make_vault({"tea.md": f"{LONG}\n[[gone]]\n", "pot.md": "# Pot", "_map.md": f"[[tea]] [[pot]] {LONG}"})


@pytest.fixture
def baseline(vault, tmp_path):
    assert run("lint", "--vault", vault, "--json", tmp_path / "baseline.json").code == 1
    return tmp_path / "baseline.json"


def test_findings_print_with_file_and_line_and_an_error_fails(vault):
    outcome = run("lint", "--vault", vault)
    assert outcome.code == 1
    assert "\nwiki/concepts/tea.md:2: error broken-wikilink: [[gone]] leads nowhere" in outcome.out
    assert "\nwiki/concepts/pot.md:1: warning empty-page: " in outcome.out
    assert "Not run" not in outcome.out
    assert "not an llmwiki project: pending-target" in run("lint", "--vault", vault, "-v").out
    result = lint(vault)
    assert result["counts"] == {"error": 1, "warning": 1, "info": 0}
    assert result["rules"]["broken-wikilink"]["worst_file"] == "wiki/concepts/tea.md"


def test_warnings_pass_unless_required_not_to(vault):
    flags = ["--vault", vault, "--ignore", "broken-wikilink"]
    assert measure("lint", *flags)["not_run"]["broken-wikilink"] == "ignored"
    assert run("lint", *flags, "--require", "counts.warning==0").code == 1
    assert run("lint", *flags, "--require", "rules.stub-page.findings==0").code == 0
    assert "no rule broken-link; there are broken-wikilink" in refusal("lint", *flags, "--ignore", "broken-link")


def test_a_rule_that_fires_often_does_not_bury_the_rest(make_vault):
    vault = make_vault({"tea.md": "[[gone]]\n" * 30 + "".join(f"[[lost {n}]]" for n in range(29)), "z.md": ""})
    text = run("lint", "--vault", vault).out
    assert (text.count("[[gone]]"), "10 more of broken-wikilink" in text, "z.md:1: warning" in text) == (1, True, True)
    assert "(30 places in 1 file; -v lists them)" in text
    assert run("lint", "--vault", vault, "-v").out.count("[[gone]]") == 30


def test_tiers(make_vault):
    files = {"tea.md": page(f"{LONG} [[gone]]", "confidence: 0.1"), ".llmwiki/pending-embeddings.json": "{"}
    lines = run("lint", "--vault", make_vault(files), "--tiered", "-v").out.split("\n")
    tiers = {"deterministic": "broken-wikilink", "provider-judgement": "low-confidence", "derived-view": "pending-emb"}
    for tier, rule in tiers.items():
        assert rule in lines[lines.index(f"{tier}: 1 finding") + 1]


def test_annotations_are_escaped_and_placed_from_the_repositorys_root(make_vault, monkeypatch):
    vault = make_vault({"a, b: 100%.md": f"{LONG} [[50%]]"})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(vault.parent))
    outcome = run("lint", "--vault", vault, "--format", "github")
    place = f"file={vault.name}/wiki/concepts/a%2C b%3A 100%25.md,line=1,title=broken-wikilink"
    assert f"\n::error {place}::[[50%25]] leads nowhere" in outcome.out
    assert outcome.code == 1


def test_a_baseline_survives_moved_lines_and_a_changed_hint(vault, baseline):
    changes = {
        "tea.md": f"New.\n\nNew.\n\n{LONG}\n[[gone]] [[x]]\n",
        "pot.md": "# A pot",
        "x.md": f"# Gone\n{LONG[::-1]}",
    }
    write_files(vault / "wiki/concepts", changes)
    result = measure("lint", "--vault", vault, "--baseline", baseline)
    assert result["baseline"] == {"new": {"error": 0, "warning": 0, "info": 0}, "known": 2, "fixed": 0}
    assert "[[gone]]" not in run("lint", "--vault", vault, "--baseline", baseline, "--format", "github").out


@pytest.mark.parametrize(
    ("text", "new_line", "fixed"), [(f"[[gone]] {LONG}\n[[gone]]", 1, 0), (f"{LONG}\n[[another]]", 2, 1)]
)
def test_one_more_of_a_kind_and_an_exchange_are_new(vault, baseline, text, new_line, fixed):
    (vault / "wiki/concepts/tea.md").write_text(text)
    result = measure("lint", "--vault", vault, "--baseline", baseline, code=1)
    assert [finding["line"] for finding in result["findings"] if finding["new"]] == [new_line]
    assert result["baseline"]["fixed"] == fixed


def test_a_baseline_knows_a_subject_with_a_home_folder(make_vault, tmp_path):
    vault = make_vault({"tea.md": f"{LONG} [[/Users/ann/notes/a]]"})
    run("lint", "--vault", vault, "--json", tmp_path / "b.json")
    assert run("lint", "--vault", vault, "--baseline", tmp_path / "b.json").code == 0


def test_a_baseline_that_powershell_saved(vault, baseline):
    baseline.write_bytes(baseline.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert run("lint", "--vault", vault, "--baseline", baseline).code == 0


def test_a_report_serves_as_a_baseline(vault, baseline):
    baseline.write_text(json.dumps({"probes": {"lint": json.loads(baseline.read_text())}}))
    assert run("lint", "--vault", vault, "--baseline", baseline).code == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ('{"findings": [', "not JSON"),
        ("[]", "no list of `findings`"),
        ('{"findings": [3]}', "1 has no"),
    ],
)
def test_a_baseline_that_is_none(vault, baseline, text, cause):
    baseline.write_text(text)
    assert cause in refusal("lint", "--vault", vault, "--baseline", baseline)


def test_the_baseline_is_not_overwritten(vault, baseline):
    assert "inputs" in refusal("lint", "--vault", vault, "--baseline", baseline, "--json", baseline)


@pytest.mark.parametrize(
    ("path", "rule"), [(".llmwiki/state.json", "unreadable-state"), ("sources/a.md", "unreadable-file")]
)
def test_nothing_excuses_what_could_not_be_read(make_vault, tmp_path, path, rule):
    vault = make_vault({"tea.md": page(), path: b"\0\1\2\3"})
    assert [(finding["rule"], finding["file"]) for finding in lint(vault)["findings"]] == [(rule, path)]
    run("lint", "--vault", vault, "--json", tmp_path / "b.json")
    for flags in (["--baseline", tmp_path / "b.json"], ["--ignore", rule]):
        outcome = run("lint", "--vault", vault, *flags)
        assert (outcome.code, path in outcome.err) == (1, True)


@pytest.mark.parametrize(("errors", "is_said"), [(10, False), (11, True)])
def test_it_says_when_github_hides_annotations(make_vault, errors, is_said):
    vault = make_vault({"tea.md": " ".join(f"[[gone {number}]]" for number in range(errors))})
    assert ("GitHub shows only" in run("lint", "--vault", vault, "--format", "github").out) == is_said
