"""Unlinked and stale pages, odd fields, leftovers, and what is done with one cause and with an accepted finding."""

import os
import random
import subprocess

import pytest
from lint_support import LONG, found, lint, page
from support import measure, run, write_files

from wikiprobe.probes.lint.commits import read_history
from wikiprobe.probes.lint.measure import measure_lint
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault

TEA = "wiki/concepts/tea.md"
NOTE = "Tea is dried for 14 hours in the sun.\n"
SOURCED = {"tea.md": page(f"It dries for 14 hours. {LONG}", "sources: [raw/leaves.md]"), "raw/leaves.md": NOTE}


def git(vault, *arguments, day="2024-03-01"):
    environment = {**os.environ, "GIT_AUTHOR_DATE": f"{day}T12:00:00", "GIT_COMMITTER_DATE": f"{day}T12:00:00"}
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *map(str, arguments)]
    subprocess.run(command, cwd=vault, env=environment, check=True, capture_output=True)


def commit(vault, files=(), day="2024-03-01"):
    write_files(vault, dict(files))
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "x"]):
        git(vault, *arguments, day=day)
    return vault


def test_an_unlinked_page_says_whether_an_index_lists_it(make_vault):
    pages = {"tea.md": "[[pot]]", "pot.md": "[[tea]]", "чашка.md": "[[чашка]]", "茶.md": "[[tea]]", "urn.md": "[[tea]]"}
    others = {"wiki/index.md": "[[茶]]", "wiki/log.md": "[[чашка]]", "wiki/sources/a.md": "On the [[urn]]."}
    vault = make_vault(pages | others)
    [(first, unlisted), (second, listed)] = found(vault, "unlinked-page", "file", "message")
    assert (first, second) == ("wiki/concepts/чашка.md", "wiki/concepts/茶.md")
    assert "index" not in unlisted and "wiki/index.md lists it" in listed
    assert measure("eval", "--vault", vault, "--no-history")["graph"]["unreferenced_pages"] == [first, second]
    for path, expected in ((first, [first]), (TEA, [])):
        findings = measure_lint(read_vault(str(vault), VaultOptions()), only={path}).findings
        assert [one.file for one in findings if one.rule == "unlinked-page"] == expected


def test_a_wiki_without_links_is_one_finding(make_vault):
    assert found(make_vault({f"{name}.md": LONG for name in "abcde"}), "unlinked-page", "count") == [5]


@pytest.mark.parametrize(
    ("note", "is_stale"),
    [(NOTE.replace("14", "16"), True), (NOTE.replace("\n", "\r\n"), False), (f"---\nread: yes\n---\n{NOTE}", False)],
)
def test_a_page_is_stale_if_its_notes_words_changed_after_its_commit(make_vault, note, is_stale):
    vault = commit(commit(make_vault(SOURCED)), {"raw/leaves.md": note})
    assert found(vault, "stale-page", "file", "level") == [(TEA, "lead")] * is_stale
    assert measure("eval", "--vault", vault, "--no-history")["health_score"] == 100


def test_staleness_survives_a_rename_and_ends_with_an_edit(make_vault):
    vault = commit(commit(make_vault(SOURCED)), {"raw/leaves.md": NOTE.replace("14", "16")})
    git(vault, "mv", TEA, "wiki/concepts/té.md")
    assert found(commit(vault), "stale-page", "file") == ["wiki/concepts/té.md"]
    write_files(vault, {"wiki/concepts/té.md": SOURCED["tea.md"].replace("14", "16")})
    assert found(vault, "stale-page", "file") == []


@pytest.mark.parametrize(("depth", "stale"), [(1, []), (2, [TEA])])
def test_a_shallow_clone_says_only_what_it_can_see(make_vault, tmp_path, depth, stale):
    vault = commit(commit(make_vault(SOURCED)), {"other.txt": "x"})
    commit(vault, {"raw/leaves.md": NOTE.replace("14", "16")})
    git(tmp_path, "clone", "--depth", depth, vault.as_uri(), "clone")
    assert found(tmp_path / "clone", "stale-page", "file") == stale


@pytest.mark.parametrize("seed", range(3))
def test_the_history_follows_each_file_through_edits_and_renames(tmp_path, seed):
    chance, names, texts = random.Random(seed), ["a.md", "b c.md", "茶.md", "d/é.md"], {}
    for step in range(10):
        name = chance.choice(names)
        if texts and name not in texts and chance.random() < 0.5:
            old = chance.choice(sorted(texts))
            (tmp_path / old).unlink()
            texts[name] = texts.pop(old)
        else:
            texts.setdefault(name, []).insert(0, f"step {step}")
        commit(tmp_path, {name: texts[name][0]})
    history = read_history(str(tmp_path))
    for name, expected in texts.items():
        blobs = [version.blob for version in history.versions[name]]
        contents = history.contents(blobs)
        assert [contents[blob].decode() for blob in blobs] == expected


def test_an_age_comes_from_git_unless_the_clone_is_too_shallow(make_vault, tmp_path):
    vault = commit(make_vault({"tea.md": LONG, "./wikiprobe.toml": "[[house]]\nmax-age-days = 30"}))
    commit(vault, {"other.txt": "x"}, day="2024-06-01")
    git(tmp_path, "clone", "--depth", 1, vault.as_uri(), "clone")
    assert [run("lint", "--vault", vault, "--today", day).code for day in ("2024-03-31", "2024-04-01")] == [0, 1]
    outcome = run("lint", "--vault", tmp_path / "clone", "--today", "2024-06-02")
    assert outcome.code and "max-age-days could not be checked" in outcome.err


def test_a_field_is_missing_only_among_pages_of_one_type(make_vault):
    pots = {f"{name}.md": page(LONG, "type: pot", "größe: 1") for name in "abcdefghi"}
    vault = make_vault({**pots, "tea.md": page(LONG, "type: pot"), "leaf.md": page(LONG, "type: plant")})
    assert found(vault, "missing-field", "file", "subject") == [(TEA, "größe")]


@pytest.mark.parametrize(
    ("usual", "odd", "is_found"),
    [("entity", "entities", True), ("teteras", "tetera", True), ("чай", "Чай", True), ("https", "http", False)],
)
def test_an_odd_spelling(make_vault, usual, odd, is_found):
    pages = {f"{name}.md": page(LONG, f"tags: [{usual}]") for name in "abc"}
    assert (
        found(make_vault({**pages, "tea.md": page(LONG, f"tags: [{odd}]")}), "odd-spelling", "subject")
        == [odd] * is_found
    )


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        (["created: 2024-05-03", "updated: 2024-05-01"], "before `created`"),
        (["updated: 2024年2月30日"], "no day"),
        (["created: 2999-01-01T10:00:00Z"], "future"),
        (["created: 2023-01-01"], "long before"),
        (["created: 2023-01-01", "updated: 2024-05-02"], None),
    ],
)
def test_an_impossible_date(make_vault, fields, why):
    files = {"tea.md": page(LONG, "sources: [raw/a.md]", *fields), "raw/a.md": f"---\ndate: 2024-05-01\n---\n{NOTE}"}
    assert [why in message for message in found(make_vault(files), "impossible-date", "message")] == [True] * bool(why)


@pytest.mark.parametrize("text", ["Grüße aus Köln", "it’s tea", "Чай и кофе", "中文的文章", "שלום עולם"])
def test_text_that_was_encoded_twice(make_vault, text):
    garbled = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())
    healthy = f"{text}, `{garbled}`, x² ≤ √π, NÃO É.\nThere are 2²⁸×²⁸ of them."
    assert found(make_vault({"tea.md": garbled, "pot.md": healthy}), "garbled-text", "file") == [TEA]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("## Historia\n[Breve historia del tema]\n", True),
        ("- **作者**：[姓名]\n", True),
        ("The existing version says May. The newly generated version adds June.\n", True),
        ("现有版本说五月，新生成的版本说六月。\n", True),
        ("The newly generated version of the model is faster.\n", False),
        ("## [Unreleased]\n\n## Links\n[tea guide]\n\n[tea guide]: https://example.org\n", False),
    ],
)
def test_slots_and_talk_of_a_merge(make_vault, text, is_found):
    assert found(make_vault({"tea.md": f"{LONG}\n\n{text}"}), "placeholder-text", "file") == [TEA] * is_found


@pytest.mark.parametrize(
    "line", ["ชาเป็นเครื่องดื่มที่ทำจากใบชาแห้ง", "차는 봄에 손으로 따서 햇볕에 말린 잎임", "[[ada]] — her notes on green tea"]
)
def test_a_last_line_that_needs_no_full_stop(make_vault, line):
    assert found(make_vault({"tea.md": f"{LONG}\n\n{line}"}), "truncated-page", "file") == []


def test_a_line_of_sources_that_names_code_is_a_source(make_vault):
    pages = {f"{name}.md": f"**Sources**: `raw/leaves.md`\n\n{LONG}" for name in "abcd"}
    files = {**pages, "raw/leaves.md": NOTE, "tea.md": LONG, "timer.md": f"**Sources**: `src/timer.go`\n\n{LONG}"}
    assert found(make_vault(files), "unsourced-page", "file") == [TEA]


def test_a_book_among_the_sources_is_minor_and_a_lost_note_a_fault(make_vault):
    vault = make_vault({**SOURCED, "pot.md": page(LONG, "sources: [raw/leaves.md, raw/clay.md, Okakura 1906]")})
    listed = [
        (f["subject"], f["level"], "minor" in f) for f in lint(vault)["findings"] if f["rule"] == "unresolved-source"
    ]
    assert listed == [("raw/clay.md", "fault", False), ("Okakura 1906", "lead", True)]
    assert ["Okakura" in run("lint", "--vault", vault, *flags).out for flags in ([], ["-v"])] == [False, True]


def test_a_new_error_does_not_hide_in_a_known_cause(make_vault, tmp_path):
    vault = make_vault({f"{name}.md": f"{LONG} [[lost/{name}]]" for name in "abcde"})
    outcome = run("lint", "--vault", vault, "--json", tmp_path / "base.json")
    assert outcome.out.count("error broken-wikilink") == 1 and "no such folder (5 files" in outcome.out
    write_files(vault, {TEA: f"{LONG} [[lost/f]]"})
    assert lint(vault, "--baseline", tmp_path / "base.json")["baseline"]["new"]["error"] == 1


def test_an_accepted_kind_of_action_leaves_the_counts_and_the_gate(make_vault):
    accept = '[[accept]]\nkind = "mend-findings"\nfile = "*"\nwhy = "known"'
    vault = make_vault({"a.md": f"# Tea\n{LONG}", "b.md": f"# Tea\n{LONG[::-1]}", "./wikiprobe.toml": accept})
    assert measure("lint", "--vault", vault)["counts"]["error"] == 0
    assert not [warning for warning in measure("report", "--vault", vault)["warnings"] if "match nothing" in warning]


def test_each_subfolder_may_have_its_own_plan(make_vault):
    files = {f"wiki/concepts/{name}.md": f"# Plan\n{LONG}" for name in ("a/plan", "b/plan", "scheme", "outline")}
    assert found(make_vault(files), "duplicate-concept", "file") == [
        "wiki/concepts/outline.md",
        "wiki/concepts/scheme.md",
    ]
