import pytest
import wikis
from support import measure, refusal, run, write_files
from wikis import SCAFFOLDING, drinks

from wikiprobe.api import open_vault


@pytest.fixture
def with_settings(tmp_path):
    return lambda text: write_files(
        tmp_path / "vault", {**drinks(), "wiki/people/ann.md": "[[water]]", "wikiprobe.toml": text}
    )


def test_settings_hold_for_every_command_and_flags_win(with_settings):
    root = with_settings(
        'page-folders = ["people"]\nlinks = "obsidian"\n[related-probe]\ncap = 2\n[indegree]\nfolders = "concepts"'
    )
    assert [measure(name, "--vault", root)["pages"] for name in ("rebuild", "indegree")] == [1, 12]
    assert len(open_vault(root).pages) == 1
    assert measure("indegree", "--vault", root, "--page-folders", "people")["pages"] == 1
    assert measure("rebuild", "--vault", root, "--links=default")["provenance"]["settings"]["links"] == "default"
    assert [measure("related", "--vault", root, *flags)["cap"] for flags in ([], ["--cap", 4], ["--no-config"])] == [
        2,
        4,
        5,
    ]


def test_the_stamp_names_the_files_hash_however_it_was_saved(with_settings):
    text = 'wiki = "wiki"\n# café\n'
    saved = (text, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), text.encode("utf-16"), text + "#")
    hashes = [measure("rebuild", "--vault", with_settings(one))["provenance"]["settings_sha256"] for one in saved]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]
    assert f"settings sha256:{hashes[3][:8]}" in run("rebuild", "--vault", with_settings(text + "#")).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('page_folder = ["a"]', "page_folder: no such setting; the nearest is page-folders"),
        ("[lnt]", "[lnt]: no such setting; the nearest is [lint]"),
        ("[related]\ncaps = 3", "[related] caps: no such setting; the nearest is cap"),
        ("[related]\ncap = 0", "[related] cap: 0 is not a whole number of at least 1"),
        ("[lint]\ntiered = 1", "[lint] tiered: expected true or false"),
        ('[lint]\nformat = "xml"', "[lint] format: xml is none of"),
        ("[vault]\nwiki = 'kb'", "[vault]: the layout's keys stand at the top"),
        ("[layout]\nwiki = 'kb'", "[layout]: the layout's keys stand at the top"),
        ("verbose = true", "verbose: no such setting; there are wiki, page-folders"),
        ("wiki = 3", "wiki: expected a text"),
        ('links = "loose"', "links: expected"),
        ('wiki = "typo"', "wiki: typo: no such folder"),
        ('notes = ["typo"]', "notes: typo: no such folder"),
        ("wiki = kb", "not valid TOML at line 1: Invalid value"),
        ('notes = ["../elsewhere"]', "notes: ../elsewhere is outside the vault"),
        ('[picker]\nnotes = "~"', "notes: ~ is outside the vault"),
        ('[lint]\nbaseline = "../baseline.json"', "[lint] baseline: ../baseline.json is outside the vault"),
        ('[rebuild]\njson = "out.json"', "[rebuild] json: a vault's own file may not set this"),
        ('[claim]\nllm-url = "http://localhost:1"', "[claim] llm-url: a vault's own file may not set this"),
        ('[eval]\napi-key-env = "HOME"', "[eval] api-key-env: a vault's own file may not set this"),
        ("[claim]\nllm-judge = true", "[claim] llm-judge: a vault's own file may not set this"),
    ],
)
def test_a_bad_file_is_exit_2_with_the_key_and_the_cause(with_settings, text, message):
    error = refusal("rebuild", "--vault", with_settings(text))
    assert error.startswith("error: wikiprobe.toml") and message in error


def test_a_file_of_ones_own_may_set_more(with_settings, tmp_path):
    root, out = with_settings("not read"), tmp_path / "out.json"
    write_files(
        tmp_path, {"mine.toml": f"notes = ['{tmp_path / 'papers'}']\n[rebuild]\njson = '{out}'", "papers/a.md": "A"}
    )
    assert run("rebuild", "--vault", root, "--config", tmp_path / "mine.toml").code == 0
    assert '"notes": 1,' in out.read_text()
    assert "gone.toml" in refusal("rebuild", "--vault", root, "--config", tmp_path / "gone.toml")


def test_a_gate_in_the_file(with_settings):
    assert run("rebuild", "--vault", with_settings('[rebuild]\nrequire = ["pages<=3"]')).code == 1


def test_the_file_is_never_overwritten(with_settings):
    root = with_settings('wiki = "wiki"')
    assert "inputs" in refusal("rebuild", "--vault", root, "--json", root / "wikiprobe.toml")


@pytest.mark.parametrize("mark", ["wikiprobe.toml", ".obsidian/app.json"])
def test_without_the_flag_the_vault_is_the_nearest_marked_folder(tmp_path, monkeypatch, mark):
    monkeypatch.chdir(write_files(tmp_path, drinks()) / "wiki" / "concepts")
    assert "give --vault DIR" in refusal("rebuild")
    write_files(tmp_path, {mark: ""})
    assert (measure("rebuild")["pages"], measure("claim")["pages_checked"]) == (12, 12)


@pytest.mark.parametrize("shape", [("kb/topics", "kb/digests", "in box"), ("kb", "kb", "raw"), ("topics", None, "raw")])
def test_the_printed_settings_pin_the_layout(tmp_path, shape):
    pages, summaries, notes = shape
    files = drinks(pages=pages, summaries=summaries, notes=notes, origins=wikis.as_slugs, related=wikis.after_a_label)
    root = write_files(tmp_path, {**files, **SCAFFOLDING})
    before = measure("layout", "--vault", root)
    printed = run("layout", "--vault", root, "--toml").out
    assert f'\n"{notes}" = "notes"\n' in printed
    assert '\n"docs" = "other"\n' in printed
    after = measure("layout", "--vault", write_files(root, {"wikiprobe.toml": printed}))
    keys = ("wiki", "pages", "source_pages", "notes", "ingested", "pages_with_origin", "pages_with_related")
    assert [after[key] for key in keys] == [before[key] for key in keys]


def test_a_number_too_long_to_read_is_no_bug(make_vault):
    vault = write_files(make_vault({"tea.md": "Tea."}), {"wikiprobe.toml": "notes = " + "9" * 5000})
    assert "wikiprobe.toml" in refusal("lint", "--vault", vault)


@pytest.mark.parametrize("line", ["api-key = sk-secret", 'api-key = "sk-secret\n', 'api-key = "sk-secret', "sk-secret"])
def test_a_line_that_is_not_toml_is_named_by_its_number_since_it_may_hold_a_key(with_settings, line):
    error = refusal("rebuild", "--vault", with_settings("[claim]\n" + line))
    assert "at line 2" in error
    assert "secret" not in error
