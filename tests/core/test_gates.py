"""A gate passes only on what was checked."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import measure, refusal, run, write_files

TOOLS = ("anvil", "bellows", "chisel", "drift", "file", "gauge", "hammer", "punch")
QUOTE = "keeps its edge when it is dried after use"
CLAIM_GATES = ("score>=100", "sentences_by_stake.figure==0", "quotes.absent==0")


def page(tool, source, weight, quote=QUOTE, link="anvil"):
    other = TOOLS[TOOLS.index(tool) - 1]
    return (
        f"---\nsources: [{source}]\n---\n# {tool}\n\nThe smith's {tool} weighs {weight} kg on the shop's scale.\n\n"
        f'## Related\n\n- [[{other}]]\n- [[{link}]]\n\n## Mentions in Source\n\n- "{quote}"\n'
    )


def forge(**changes):
    """Every page is true to its one note."""
    files = {}
    for weight, tool in enumerate(TOOLS, 21):
        files[f"raw/{tool}-log.md"] = f"The smith's {tool} weighs {weight} kg on the shop's scale. It {QUOTE}.\n"
        files[f"wiki/concepts/{tool}.md"] = page(tool, f"raw/{tool}-log.md", weight)
    return files | {f"wiki/concepts/{tool}.md": text for tool, text in changes.items()}


def false_page(source):
    return page("punch", source, 975, "was forged by a giant in the northern mountains long ago")


@pytest.mark.parametrize("gate", CLAIM_GATES)
def test_a_faithful_wiki_passes_and_a_false_page_fails(tmp_path, gate):
    assert run("claim", "--vault", write_files(tmp_path / "a", forge()), "--require", gate).code == 0
    false = write_files(tmp_path / "b", forge(punch=false_page("raw/punch-log.md")))
    assert run("claim", "--vault", false, "--require", gate).code == 1


@pytest.mark.parametrize("gate", CLAIM_GATES)
@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("raw/punch-log.md, raw/invented.md", "raw/invented.md"),
        ("raw/gone.md", "raw/gone.md"),
        ("https://example.org/punch", "https://example.org/punch"),
        ("raw/scan.pdf", "raw/scan.pdf"),
        ("", "no source"),
    ],
)
def test_what_was_not_read_counts_against_a_gate(tmp_path, gate, source, named):
    vault = write_files(tmp_path, forge(punch=false_page(source)) | {"raw/scan.pdf": b"%PDF-1.4 damaged"})
    for command, key in (("claim", gate), ("report", f"probes.claim.{gate}")):
        outcome = run(command, "--vault", vault, "--require", key)
        assert outcome.code == 1
        assert f"wiki/concepts/punch.md ({named})" in outcome.err.partition("failed:")[2]
        assert run(command, "--vault", vault, "--require", key, "--allow-unchecked").code == 0


def test_a_gate_with_room_for_all_that_is_unchecked_passes(tmp_path):
    vault = write_files(tmp_path, forge(punch=false_page("raw/gone.md")))
    # Seven of the eight weights are verified, and one sentence and one quote are open.
    for gate, code in {
        "score>=87.5": 0,
        "score>=88": 1,
        "quotes.absent<=1": 0,
        "sentences_by_stake.figure<=1": 0,
    }.items():
        assert run("claim", "--vault", vault, "--require", gate).code == code, gate


def test_no_faults_are_counted_where_nothing_was_checked(tmp_path):
    vault = write_files(tmp_path, {path: text for path, text in forge().items() if path.startswith("wiki/")})
    for gate in CLAIM_GATES:
        assert "--notes" in refusal("claim", "--vault", vault, "--require", gate, "--allow-unchecked")
    write_files(vault, {"raw/other.md": "No page cites this note."})
    found = measure("claim", "--vault", vault)
    assert (found["quotes"]["absent"], found["sentences_by_stake"]["figure"]) == (None, None)
    for gate in CLAIM_GATES:
        assert run("claim", "--vault", vault, "--require", gate, "--allow-unchecked").code == 1


def test_a_page_inside_a_code_fence_passes_no_claim_gate(tmp_path):
    fenced = "---\nsources: [raw/punch-log.md]\n---\n```markdown\n# punch\n\nThe punch weighs 975 kg.\n```\n"
    outcome = run("claim", "--vault", write_files(tmp_path, forge(punch=fenced)), "--require", "score>=100")
    assert outcome.code == 1
    assert "a code fence hides the text of 1 page: wiki/concepts/punch.md" in outcome.err


def test_an_invented_source_does_not_hide_a_page_that_got_worse(tmp_path):
    old = write_files(tmp_path / "old", forge())
    new = write_files(tmp_path / "new", forge(punch=false_page("raw/punch-log.md, raw/invented.md")))
    assert run("compare", old, old, "--require", "worse.unsupported==0").code == 0
    outcome = run("compare", old, new, "--require", "worse.unsupported==0")
    assert outcome.code == 1
    assert "wiki/concepts/punch.md" in outcome.err


def test_citations_of_notes_that_are_not_there_pass_no_lint(tmp_path):
    vault = write_files(
        tmp_path, {"wiki/concepts/tongs.md": "Tongs hold the hot iron for the smith. ^[shop.md:90-95]\n"}
    )
    outcome = run("lint", "--vault", vault)
    assert outcome.code == 1
    assert "shop.md" in outcome.err
    assert run("lint", "--vault", vault, "--allow-unchecked").code == 0


def test_thresholds_of_which_none_was_evaluated_do_not_pass(tmp_path):
    vault = write_files(tmp_path / "vault", forge())
    write_files(
        tmp_path,
        {"only.yaml": "citation_support_mean: 1\n", "both.yaml": "citation_support_mean: 1\nhealth_score: 2\n"},
    )
    assert run("eval", "--vault", vault, "--thresholds", tmp_path / "only.yaml").code == 1
    both = run("eval", "--vault", vault, "--thresholds", tmp_path / "both.yaml", "--quiet")
    assert (both.code, both.err) == (
        0,
        "warning: the threshold citation_support_mean was not evaluated: needs --suite full\n",
    )


@pytest.mark.parametrize("terse", [["--quiet"], ["--get", "score"]])
def test_terse_output_keeps_its_caveats(tmp_path, terse):
    outcome = run("claim", "--vault", write_files(tmp_path, forge(punch=false_page("raw/gone.md"))), *terse)
    assert outcome.code == 0
    assert "wiki/concepts/punch.md (raw/gone.md)" in outcome.err


def with_a_dead_link():
    return forge(punch=page("punch", "raw/punch-log.md", 28, link="nowhere"))


def test_a_typed_gate_joins_those_of_the_settings(tmp_path):
    vault = write_files(tmp_path, with_a_dead_link() | {"wikiprobe.toml": '[rebuild]\nrequire = ["dead==0"]\n'})
    assert run("rebuild", "--vault", vault, "--require", "pages>0").err == "failed: --require dead==0: dead is 1\n"
    assert "failed: --require probes.rebuild.dead==0" in run("report", "--vault", vault).err


def test_a_table_of_the_settings_holds_wherever_its_probe_runs(tmp_path):
    tables = '[lint]\nignore = ["broken-wikilink"]\n[related-probe]\ncap = 1\n'
    vault = write_files(tmp_path, with_a_dead_link() | {"wikiprobe.toml": tables})
    probes = measure("report", "--vault", vault)["probes"]
    assert probes["lint"]["counts"] == measure("lint", "--vault", vault)["counts"]
    assert probes["lint"]["counts"]["error"] == 0
    assert probes["eval"]["health_score"] == measure("eval", "--vault", vault)["health_score"]
    assert probes["related"]["over_cap"] == measure("related", "--vault", vault)["over_cap"] > 0


def test_lint_reads_the_pages_that_a_stray_file_puts_in_doubt(tmp_path):
    files = {path.removeprefix("wiki/"): text for path, text in with_a_dead_link().items()}
    vault = write_files(tmp_path, files | {"wiki/concepts/tongs.md": page("anvil", "raw/anvil-log.md", 21)})
    assert "concepts/punch.md" in run("lint", "--vault", vault, "--quiet").out
    assert run("rebuild", "--vault", vault, "--require", "dead==0").code == 1


def test_lint_reads_a_file_of_the_wiki_that_is_not_written_like_a_page(tmp_path):
    vault = write_files(tmp_path, forge() | {"wiki/guides/safety.md": "# Safety\n\nWear an apron. See [[nowhere]].\n"})
    assert "wiki/guides/safety.md:3: error" in run("lint", "--vault", vault, "--quiet").out


def test_lint_names_a_folder_that_the_settings_do_not_list(tmp_path):
    added = {"wiki/guides/safety.md": "See [[nowhere]].\n", "wikiprobe.toml": 'page-folders = ["concepts"]\n'}
    vault = write_files(tmp_path, forge() | added)
    assert "wiki/guides/" in run("lint", "--vault", vault, "--quiet").err
    assert measure("lint", "--vault", vault)["not_linted"] == ["wiki/guides/safety.md"]


FAILING = [
    *(("claim", "--require", gate) for gate in CLAIM_GATES),
    ("report", "--require", "probes.claim.score>=95"),
    ("rebuild", "--require", "dead==0"),
    ("lint",),
]
NOTES = st.sampled_from([f"raw/{tool}-log.md" for tool in ("punch", "punch", "punch", "anvil", "gauge")])
STRAYS = st.sampled_from(
    ["wiki/concepts/stray.md", "concepts/stray.md", "wiki/stray.md", "docs/a/stray.md", "stray.md"]
)
EDITS = st.one_of(
    st.tuples(st.just("remove"), NOTES | st.just("raw"), st.none()),
    st.tuples(st.just("rename"), NOTES | st.just("raw"), st.sampled_from([".bak", ".pdf", " 2.md", "-old"])),
    st.tuples(
        st.just("write"), NOTES, st.sampled_from([b"", b"\0\1\2", "锻造".encode() * 40, b"https://example.org/"])
    ),
    st.tuples(st.just("cite"), st.sampled_from(["raw/scan.pdf", "raw/none.md", "https://example.org/a"]), st.none()),
    st.tuples(st.just("write"), STRAYS, st.sampled_from([b"", b"Hello.\n", page("anvil", "raw/x.md", 21).encode()])),
)


def apply_edit(vault, wiki, action, path, detail):
    file = vault / path
    if action == "write":
        write_files(vault, {path: detail})
    elif action == "cite":
        false = vault / wiki / "concepts/punch.md"
        write_files(vault, {"raw/scan.pdf": b"%PDF-1.4 damaged"})
        false.write_text(false.read_text("utf-8").replace("sources: [", f"sources: [{path}, "), "utf-8")
    elif file.exists():
        away = Path(tempfile.mkdtemp(dir=vault.parent), "gone") if action == "remove" else Path(f"{file}{detail}")
        if not away.exists():
            os.rename(file, away)


@settings(max_examples=40)
@given(st.sampled_from(["wiki/", ""]), st.lists(EDITS, min_size=1, max_size=3))
def test_no_loss_of_a_source_and_no_stray_file_makes_a_gate_pass(wiki, edits):
    false = false_page("raw/punch-log.md").replace("[[anvil]]", "[[nowhere]]")
    with tempfile.TemporaryDirectory() as folder:
        files = {path.replace("wiki/", wiki): text for path, text in forge(punch=false).items()}
        vault = write_files(Path(folder, "vault"), files)
        for edit in edits:
            apply_edit(vault, wiki, *edit)
        assert [gate for gate in FAILING if run(*gate, "--vault", vault).code == 0] == []
