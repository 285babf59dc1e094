"""Vaults, saved reports and git revisions."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from other_formats import docx, pdf
from project_copy import git
from support import PROJECT, measure, refusal, run, symlink, write_files

from wikiprobe.report.compare.comparison import Side, compare_builds
from wikiprobe.report.snapshot import read_snapshot, take_snapshot
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

QUOTE = '\n## Mentions in Source\n- "Kept in /home/someone/tea/ for now" — [[Notes/a]]\n'
OLD = {
    "wiki/concepts/tea.md": f"---\nsources: [a.md]\n---\n[[entities/pot]], [[gone]] and [[绿茶]]. ![[pot.png]]{QUOTE}",
    "wiki/concepts/pot.md": "For [[tea]].\n## Care\nRinse it.",
    "wiki/concepts/绿茶.md": "A kind of [[tea]].",
    "Notes/a.md": "Tea goes in a pot.",
    "img/pot.png": b"\x89PNG",
}
EDITS = {
    "wiki/concepts/tea.md": OLD["wiki/concepts/tea.md"].replace("entities/", "").replace("[[gone]]", "gone"),
    "wiki/concepts/pot.md": "For [[coffee]].",
    "wiki/concepts/cup.md": "Small.",
}


def answers(data):
    about_the_reading = ("provenance", "warnings", "skipped_files", "invalid_frontmatter")
    return {key: value for key, value in data.items() if key not in about_the_reading}


@pytest.fixture
def vaults(make_vault):
    return make_vault(OLD), make_vault({**OLD, **EDITS})


@pytest.fixture
def save(tmp_path):
    def report(vault, *flags, command="report"):
        file = tmp_path / f"{vault.name}-{command}.json"
        assert run(command, "--vault", vault, "--json", file, *flags).code == 0
        return file

    return report


def test_two_vaults(vaults):
    data = measure("compare", *vaults)
    assert data["dead_links"] == {"repaired": 1, "stubbed": 0, "removed": 1, "unchanged": 0, "new": 1}
    assert data["pages"] == {"added": 1, "removed": 0, "renamed": 0, "surviving": 3}
    assert data["metrics"]["pages"] == {"old": 3, "new": 4, "change": 1}
    assert data["metrics"]["dead_links"] == {"old": 2, "new": 1, "change": -1}


def test_saved_reports_give_the_answers_of_their_vaults(vaults, save):
    expected, (old, new) = answers(measure("compare", *vaults)), map(save, vaults)
    new.write_bytes(json.dumps(json.loads(new.read_bytes()), indent=2).encode("utf-16"))  # as PowerShell saves it
    for pair in ((old, new), (old, vaults[1]), (vaults[0], new)):
        data = measure("compare", *pair)
        assert answers(data) == expected
        assert not any("different" in warning for warning in data["warnings"])


def test_reports_of_other_code_or_settings_are_compared_with_a_warning(vaults, save):
    old, new = save(vaults[0]), save(vaults[1], "--links", "obsidian")
    report = json.loads(old.read_bytes())
    report["provenance"]["sha256"] = "0" * 64
    old.write_text(json.dumps(report))
    warnings = run("compare", old, new, "--wiki", "wiki").err
    assert "different code (sha256:00000000" in warnings
    assert 'different settings: links "default" → "obsidian"' in warnings
    assert "layout flags do not apply" in warnings


def test_a_file_that_is_no_usable_report_is_exit_2(vaults, save, tmp_path):
    good = save(vaults[0])
    text = good.read_text("utf-8")
    report = json.loads(text)
    for content, cause in [
        (text[: len(text) // 2], "cut off"),
        ("", "nor a report"),
        ("# Tea", "nor a report"),
        ("[1]", "nor a report"),
        ('{"format": 1}', "nor a report"),
        (b"\0\1\2\3", "binary"),
        (save(vaults[0], command="rebuild").read_bytes(), "the JSON of rebuild-probe.py"),
        (json.dumps({**report, "format": 2}), "format 2, newer"),
        (json.dumps({**report, "snapshot": {"format": 99}}), "format 99, newer"),
        (json.dumps({**report, "snapshot": None}), "lacks"),
        (json.dumps({**report, "snapshot": {**report["snapshot"], "files": []}}), "snapshot is damaged"),
    ]:
        assert cause in refusal("compare", good, write_files(tmp_path, {"bad.json": content}) / "bad.json")
    assert "no such file" in refusal("compare", tmp_path / "gone", good)
    assert "one of this command's inputs" in refusal("compare", good, vaults[1], "--json", good)


def test_no_gate_passes_on_a_report_with_a_skipped_file(make_vault, save):
    report = save(make_vault({**OLD, "bad.md": b"\0\1\2\3"}))
    assert "1 file skipped" in run("compare", report, report, "--require", "dead_links.new==0").err


SNAPSHOT = json.dumps(take_snapshot(read_vault(str(PROJECT / "examples/round-trip/original"), VaultOptions(wiki="."))))


@given(st.data(), st.sampled_from([None, -5, 10**6, 0.5, "x", [], [[]], ["x"], {}, True]))
def test_a_damaged_snapshot_is_refused_or_still_comparable(data, damage):
    snapshot = holder = json.loads(SNAPSHOT)
    key = data.draw(st.sampled_from(["pages", "pages", "pages", *snapshot]))
    while isinstance(holder[key], list) and holder[key] and data.draw(st.integers(0, 4)):
        holder, key = holder[key], data.draw(st.integers(0, len(holder[key]) - 1))
    holder[key] = damage
    try:
        damaged = read_snapshot(snapshot)
    except ValueError:
        return
    result = compare_builds(Side(damaged, {}), Side(read_snapshot(json.loads(SNAPSHOT)), {}))
    assert result.surviving + len(result.removed) == len(damaged.pages)


@pytest.mark.parametrize(
    "arguments", [[], ["a"], ["a", "--since", "HEAD"], ["--vault", "a"], ["a", "b", "--since", "x"]]
)
def test_it_takes_two_builds(arguments):
    assert "either OLD NEW, or --vault DIR --since REV" in refusal("compare", *arguments)


@pytest.fixture
def committed(tmp_path, monkeypatch):
    """Commits the files in a subfolder of a new repository, and gives that folder."""
    for variable in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))

    def commit(files, folder="my [vault]", links=()):
        vault = write_files(tmp_path / "repository" / folder, files)
        write_files(tmp_path / "repository", {"elsewhere/wiki/concepts/x.md": "[[y]]"} if folder != "." else {})
        for path, target in dict(links).items():
            symlink(vault / path, target)
        for command in (["init"], ["add", "."], ["commit", "-m", "first build"]):
            git(tmp_path / "repository", *command)
        return vault

    return commit


@pytest.mark.parametrize(("folder", "revision"), [(".", "HEAD"), ("my [vault]", ":/first build")])
def test_a_revision_gives_the_answers_of_its_copy(committed, vaults, folder, revision):
    vault = write_files(committed(OLD, folder), EDITS)
    data = measure("compare", "--vault", vault, "--since", revision)
    assert answers(data) == answers(measure("compare", *vaults))
    assert data["provenance"]["old_notes_sha256"] == data["provenance"]["new_notes_sha256"]


def test_nothing_is_touched_run_or_left_behind(committed, tmp_path, monkeypatch):
    vault = write_files(committed({**OLD, ".gitattributes": "*.md filter=mine diff=mine export-ignore"}), EDITS)
    repository, scratch = vault.parent, tmp_path / "scratch"
    program = (
        write_files(repository, {".git/hooks/mine": f"#!/bin/sh\ntouch '{repository}/ran'\ncat"}) / ".git/hooks/mine"
    )
    program.chmod(0o755)
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        shutil.copy(program, program.with_name(hook))
    for setting in ("filter.mine.smudge", "filter.mine.clean", "diff.mine.textconv", "core.fsmonitor", "core.pager"):
        git(repository, "config", setting, str(program))
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def state():
        return {file: file.stat().st_mtime_ns for file in repository.rglob("*")}

    before = state()
    outcome = run("compare", "--vault", vault, "--since", "HEAD", "--json", "-")
    assert outcome.json["dead_links"]["repaired"] == 1
    assert state() == before
    assert not list(scratch.iterdir())
    assert str(tmp_path) not in outcome.out + outcome.err


def test_the_revision_resolves_links_as_the_vault_does(committed):
    text = "[a](../../../elsewhere/wiki/concepts/x.md) [b](../../.inbox/b.txt) [c](Pot.md)"
    ignored = {".obsidian/app.json": "{}", ".inbox/b.txt": "B.", ".gitignore": ".obsidian\n.inbox"}
    vault = committed({"wiki/concepts/tea.md": text, "wiki/concepts/pot.md": "A pot.", **ignored})
    assert not any(measure("compare", "--vault", vault, "--since", "HEAD")["dead_links"].values())
    (vault.parent / "elsewhere/wiki/concepts/x.md").unlink()
    assert measure("compare", "--vault", vault, "--since", "HEAD")["dead_links"]["new"] == 1


def test_what_git_ignores_is_borrowed_and_so_repairs_nothing(committed):
    settings = {".obsidian/plugins/karpathywiki/data.json": '{"wikiFolder": "brain"}'}
    files = {path.replace("wiki/", "brain/"): content for path, content in OLD.items()}
    vault = committed(
        {**files, **settings, "brain/concepts/own.md": "x", ".gitignore": "img\nNotes\n.obsidian\nown.md"}
    )
    data = measure("compare", "--vault", vault, "--since", "HEAD")
    assert (data["dead_links"]["repaired"], data["metrics"]["notes"]["old"], data["pages"]["added"]) == (0, 1, 1)
    assert any(warning.endswith("does not keep: Notes/a.md, img/pot.png") for warning in data["warnings"])
    assert any(warning.endswith("count as added: brain/concepts/own.md") for warning in data["warnings"])


def test_todays_compiler_state_is_not_borrowed(committed):
    vault = committed({**OLD, ".llmwiki/state.json": '{"version": 1, "sources": {}}', ".gitignore": ".llmwiki"})
    data = measure("compare", "--vault", vault, "--since", "HEAD")
    assert data["provenance"]["settings"]["old"]["layout"] == "llmwiki"
    assert "old_state_sha256" not in data["provenance"]
    assert any("lacks llmwiki's state file" in warning for warning in data["warnings"])


def test_absolute_flags_and_symlinks_inside_the_vault_mean_the_revision(committed):
    vault = write_files(committed(OLD, links={"Inbox": "Notes"}), {"Notes/b.md": "New.", **EDITS})
    flags = ["--wiki", vault / "wiki", "--notes", vault / "Inbox", "--page-folders", vault / "wiki" / "concepts"]
    metrics = measure("compare", "--vault", vault, "--since", "HEAD", *flags)["metrics"]
    assert (metrics["notes"]["old"], metrics["notes"]["new"], metrics["pages"]["old"]) == (1, 2, 3)


def test_notes_outside_the_vault_serve_both_builds(committed, tmp_path):
    vault = committed({path: content for path, content in OLD.items() if "Notes" not in path})
    write_files(tmp_path, {"outside/a.md": "Tea."})
    metrics = measure("compare", "--vault", vault, "--since", "HEAD", "--notes", "../../outside")["metrics"]
    assert (metrics["ingested"]["old"], metrics["ingested"]["new"]) == (1, 1)


@pytest.mark.parametrize("revision", ["nope", "HEAD~5", "", "--all", "HEAD..HEAD", "^HEAD", "HEAD^{tree}"])
def test_a_bad_revision_is_exit_2(committed, revision):
    assert "no such revision" in refusal("compare", "--vault", committed(OLD), f"--since={revision}")


def test_a_vault_that_git_does_not_hold_is_exit_2(committed, vaults, monkeypatch):
    def why(vault):
        return refusal("compare", "--since", "HEAD", "--vault", vault)

    vault = committed({**OLD, ".gitignore": "wiki"})
    assert "at that revision, found no wiki" in why(vault)
    assert "git does not keep wiki/concepts" in why(vault)
    assert "no Markdown file of this vault" in why(write_files(vault.parent / "later", OLD))
    assert "not in a git repository" in why(vaults[0])
    monkeypatch.setenv("PATH", str(Path(vault, "Notes")))
    assert "needs git" in why(vault)


def test_a_wiki_behind_a_symlink_is_not_compared_with_itself(committed, vaults):
    vault = committed({"Notes/a.md": "Tea."}, links={"wiki": vaults[0] / "wiki"})
    assert "wiki is a symlink" in refusal("compare", "--since", "HEAD", "--vault", vault)


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
def test_a_revision_is_read_in_every_format_that_the_vault_is(committed, suffix):
    note = {"pdf": pdf("Tea."), "docx": docx("Tea."), "html": "<p>Tea.</p>"}[suffix]
    page = f"---\nsources: [raw/tea.{suffix}]\n---\nA leaf."
    vault = committed(
        {"wiki/concepts/tea.mdx": page + "[[pot]]", "wiki/concepts/pot.mdx": page, f"raw/tea.{suffix}": note}
    )
    provenance = measure("compare", "--vault", vault, "--since", "HEAD")["provenance"]
    for part in ("wiki", "notes"):
        assert provenance[f"old_{part}_sha256"] == provenance[f"new_{part}_sha256"]


def test_a_shallow_clone_is_named_as_the_cause(committed, tmp_path):
    repository = committed({"wiki/concepts/tea.md": "Tea."}, ".")
    git(repository, "commit", "--allow-empty", "-m", "second build")
    git(tmp_path, "clone", "--depth", "1", repository.as_uri(), "shallow")
    assert "git fetch --unshallow" in refusal("compare", "--vault", tmp_path / "shallow", "--since", "HEAD~1")
