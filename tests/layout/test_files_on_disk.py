import json

import pytest
from other_formats import docx, pdf
from support import measure, run, write_files
from wikis import drinks, frontmatter

from wikiprobe.api import open_vault
from wikiprobe.registry import Reads

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"
FACT = "Sencha is steamed in Shizuoka for 45 seconds."
CONVERTED = {"pdf": pdf(FACT), "docx": docx("Tea", FACT), "html": f"<script>var a = 77</script><p>{FACT}</p>"}


@pytest.mark.parametrize("path", ["wiki/concepts/water.md", "raw/tea-article.md"])
@pytest.mark.parametrize("cause", ["iCloud", "Git LFS"])
def test_a_file_that_is_not_on_the_disk_is_named_and_no_gate_passes(tmp_path, path, cause):
    files, (folder, _, name) = drinks(), path.rpartition("/")
    del files[path]
    files.update({path: POINTER} if cause == "Git LFS" else {f"{folder}/.{name}.icloud": b"bplist00"})
    root = write_files(tmp_path, files)
    for command, gate in (("rebuild", "dead<=0"), ("indegree", "pages>=1")):
        result = measure(command, "--vault", root, "--require", gate, code=1)
        assert [(one["file"], cause in one["reason"]) for one in result["skipped_files"]] == [(path, True)]
    assert measure("rebuild", "--vault", root)["dead"] == 0


@pytest.mark.parametrize("suffix", ["mdx", "markdown"])
def test_markdown_under_another_suffix(make_vault, suffix):
    root = make_vault({f"tea.{suffix}": "[[pot]]", "pot.md": f"[[tea]] [t](tea.{suffix})", f"raw/n.{suffix}": "Tea."})
    result = measure("rebuild", "--vault", root, "--links", "obsidian")
    assert [result[key] for key in ("pages", "notes", "links", "dead", "strays")] == [2, 1, 3, 0, 0]


@pytest.mark.parametrize(
    "name",
    ["tea (Ann's conflicted copy 2026-01-02)", "tea.sync-conflict-20260102-030405-ABCDEFG", "tea 2", "tea (1)"],
)
def test_a_conflict_copy_is_left_out_and_named(make_vault, name):
    files = {"tea.md": "# Tea\nA leaf.", f"{name}.md": "# Tea\nA leaf.\nEdited."}
    files |= {"Llama.md": "# Overview\nThe first.", "Llama 2.md": "# Overview\nThe second."}
    result = measure("rebuild", "--vault", make_vault(files))
    assert (result["pages"], result["warnings"]) == (
        3,
        [f"1 copy from a sync conflict left out: wiki/concepts/{name}.md"],
    )


@pytest.mark.parametrize(
    ("filters", "pages", "notes"),
    [
        (["wiki/concepts/water", "/chicory.*\\.md$/"], 11, 5),
        (["raw/", "wiki/"], 12, 6),
        (["/(/", "/(a+)+$/", 3], 12, 6),
    ],
)
def test_obsidians_excluded_files_unless_the_wiki_rests_on_them(tmp_path, filters, pages, notes):
    root = write_files(tmp_path, {**drinks(), ".obsidian/app.json": json.dumps({"userIgnoreFilters": filters})})
    result = measure("rebuild", "--vault", root)
    assert (result["pages"], result["notes"], result["dead"]) == (pages, notes, 0)


@pytest.mark.parametrize("suffix", CONVERTED)
def test_a_note_in_another_format_is_converted_once_and_only_for_its_text(make_vault, monkeypatch, suffix):
    from wikiprobe.inputs import conversion

    converted, convert = [], conversion.read_artifact
    monkeypatch.setattr(conversion, "read_artifact", lambda data, name: converted.append(name) or convert(data, name))
    page = frontmatter(f"sources: [raw/tea.{suffix}]") + "It is steamed in Shizuoka for 45 seconds, at 77 degrees."
    root = make_vault({"Sencha.md": page, f"raw/tea.{suffix}": CONVERTED[suffix]})
    hashes = {measure(command, "--vault", root)["provenance"]["notes_sha256"] for command in ("picker", "lint")}
    assert converted == []
    claims = measure("claim", "--vault", root)
    assert [one["text"] for one in claims["pages"][0]["unverified"]] == ["77"]
    assert measure("coverage", "--vault", root)["recorded"] == 1
    assert (converted, hashes) == ([f"raw/tea.{suffix}"], {claims["provenance"]["notes_sha256"]})


@pytest.mark.parametrize("suffix", CONVERTED)
def test_a_source_in_another_format(tmp_path, suffix):
    write_files(tmp_path, {f"s.{suffix}": CONVERTED[suffix], "true.md": FACT, "false.md": FACT.replace("45", "77")})
    flags = ["--source", tmp_path / f"s.{suffix}", "--text"]
    assert [run("claim", *flags, tmp_path / name).code for name in ("true.md", "false.md")] == [0, 1]


def test_a_scan_is_named_and_leaves_its_pages_unchecked(make_vault):
    vault = open_vault(make_vault({"a.md": frontmatter("sources: [raw/scan.pdf]"), "raw/scan.pdf": pdf("")}))
    assert (vault.notes.lengths(), vault.problems(Reads.ALL).skipped) == ({}, {})
    assert "raw/scan.pdf (holds no text" in vault.warnings(Reads.ALL)[0]


def test_notes_in_a_format_that_is_not_read_are_not_called_absent(make_vault):
    root = make_vault({"a.md": frontmatter("sources: [raw/book.epub]"), "raw/book.epub": b"PK"})
    assert "in a format that is not read (.epub)" in run("picker", "--vault", root).err
