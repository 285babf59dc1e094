import json

import pytest
from support import measure, refusal, run, symlink, write_files

from wikiprobe.api import open_vault


def plain(*paths):
    return dict.fromkeys(paths, "Text.")


def typed(kind):
    return f"---\ntype: {kind}\n---\n"


@pytest.fixture
def sort_out(tmp_path):
    """The pages, source pages and notes among these files."""

    def read(files, **layout):
        vault = open_vault(write_files(tmp_path / "vault", files), **layout)
        return [p.path for p in vault.pages], [p.path for p in vault.source_pages], list(vault.notes.paths)

    return read


def test_the_plugin_layout(sort_out):
    pages = ["wiki/concepts/deep/index.md", "wiki/concepts/prolog.md", "wiki/entities/a.MD", "wiki/loose.md"]
    stems = ["index", "log", "log-2025", "MOC", "overview", "hot", "README", "SCHEMA", "AGENTS", "CLAUDE"]
    navigation = [f"wiki/{stem}.md" for stem in stems]
    files = {
        **plain(*pages, *navigation, "wiki/schema/config.md", "wiki/contradictions/c.md", "wiki/sources/x/s.md"),
        **plain("Notes/n.md", "Notes/n.txt", "top.md", ".trash/t.md", "node_modules/m.md", "wiki/concepts/._a.md"),
        **{f"wiki/concepts/{kind}.md": typed(kind) for kind in ("welcome", "moc", "meta", "source", "source-summary")},
    }
    sources = ["wiki/concepts/source-summary.md", "wiki/concepts/source.md", "wiki/sources/x/s.md"]
    assert sort_out(files) == (pages, sources, ["Notes/n.md", "top.md"])


@pytest.mark.parametrize("settings", [".obsidian", ".renamed"])
def test_the_plugins_wiki_folder_setting(tmp_path, settings):
    data = json.dumps({"wikiFolder": "Meta/KB/", "apiKey": "made-up-key"})
    files = {
        f"{settings}/plugins/karpathywiki/data.json": data,
        **plain("Meta/KB/concepts/a.md", "wiki/b.md", "wiki/c.md"),
    }
    outcome = run("rebuild", "--vault", write_files(tmp_path, files), "--json", "-")
    assert outcome.json["stray_pages"] == ["Meta/KB/concepts/a.md"]
    assert "made-up-key" not in outcome.out + outcome.err


@pytest.mark.parametrize("data", ["{broken", '{"wikiFolder": "gone"}'])
def test_settings_that_cannot_be_used_give_a_warning(make_vault, data):
    result = measure("rebuild", "--vault", make_vault({".obsidian/plugins/karpathywiki/data.json": data, "a.md": ""}))
    assert result["pages"] == 1
    assert "wikiFolder" in result["warnings"][0]


def test_a_wiki_at_the_root(sort_out):
    notes = ["notes/n.md", "raw/r.md", "references/f.md"]
    files = plain("concepts/a.md", "people/b.md", "sources/s.md", "README.md", *notes)
    assert sort_out(files) == (["concepts/a.md", "people/b.md"], ["sources/s.md"], notes)
    assert sort_out(files, page_folders=["notes"])[::2] == (["notes/n.md"], notes[1:])


@pytest.mark.parametrize(
    "files",
    [
        plain("wiki/concepts/a.md"),
        {"wiki/concepts/a.md": "", "wiki/sources/s.md": "", ".llmwiki/state.json": "{}"},
        {"wiki/queries/a.md": "---\nx-llmwiki:\n  sources: [n.md]\n---\n"},
    ],
)
def test_an_llmwiki_project_keeps_its_notes_in_sources(sort_out, files):
    assert sort_out({**files, **plain("sources/n.md", "README.md", "docs/d.md")})[2] == ["sources/n.md"]


def test_an_export_is_read_from_its_own_fields(make_vault):
    vault = open_vault(make_vault({"a.md": "---\nx-llmwiki:\n  sources: [n.md]\n---\n", "sources/n.md": ""}))
    assert vault.ingested == {"sources/n.md"}


def test_text_files_and_pdfs_are_notes_only_where_named(sort_out):
    files = {"wiki/concepts/a.md": "---\nsources: [a.pdf]\n---\nClaim.^[b.txt:1]"}
    files.update(plain("sources/a.pdf", "sources/b.txt", "sources/c.txt", "sources/d.pdf"))
    assert sort_out(files)[2] == ["sources/a.pdf", "sources/b.txt"]


def test_the_sources_folder_is_found_by_its_fields(sort_out):
    pointing = "---\nsource_path: n.md\n---\n"
    files = {"wiki/digests/a.md": pointing, "wiki/digests/b.md": pointing, "wiki/topics/d.md": pointing}
    files.update(plain("wiki/digests/c.md", "wiki/topics/e.md"))
    assert sort_out(files)[:2] == (["wiki/topics/d.md", "wiki/topics/e.md"], [f"wiki/digests/{x}.md" for x in "abc"])
    assert sort_out(files, sources_folder="topics")[1] == ["wiki/topics/d.md", "wiki/topics/e.md"]


def test_flags_name_the_folders(sort_out):
    files = plain("kb/a/1.md", "kb/b/2.md", "kb/inbox/3.md", "one/4.md", "two/5.md")
    assert sort_out(files, wiki="kb", notes=["kb/inbox", "one/"]) == (
        ["kb/a/1.md", "kb/b/2.md"],
        [],
        ["kb/inbox/3.md", "one/4.md"],
    )
    assert sort_out(files, wiki="kb", page_folders=["b"])[0] == ["kb/b/2.md"]


@pytest.mark.parametrize("spelling", ["absolute", "link", "behind the link"])
def test_notes_outside_the_vault(make_vault, tmp_path, spelling):
    outside = write_files(tmp_path / "elsewhere/Papers", {"n.md": "Tea"})
    root = make_vault({"Tea.md": "---\nsources: [Papers/n.md]\n---\n", "raw/other.md": "Tea"})
    if spelling != "absolute":
        symlink(root / "Papers", outside)
    outcome = run("coverage", "--vault", root, "--notes", "Papers" if spelling == "link" else outside, "--json", "-")
    assert (outcome.json["mentions"], outcome.json["recorded"]) == (1, 1)
    assert "elsewhere" not in outcome.out


def test_in_a_plugin_vault_files_outside_the_folders_of_ingested_notes_give_a_warning(make_vault):
    files = {"a.md": "---\nsources: [Notes/n.md]\n---\n", ".obsidian/plugins/karpathywiki/data.json": "{}"}
    root = make_vault({**files, **plain("Notes/n.md", "Journal/monday.md", "./README.md")})
    (warning,) = measure("picker", "--vault", root)["warnings"]
    assert "1 file counted as notes, but in no folder of an ingested note: Journal/monday.md." in warning
    assert measure("picker", "--vault", root, "--notes", "Notes")["warnings"] == []


@pytest.mark.parametrize("glob", ["wiki/drafts", "drafts/*", "**/b.md", "wiki/**/drafts/*.md"])
def test_an_excluded_file_is_still_a_link_target(make_vault, glob):
    root = make_vault({"a.md": "[[b]]", "wiki/drafts/b.md": "[[gone]]"})
    result = measure("rebuild", "--vault", root, "--exclude-path", glob)
    assert (result["pages"], result["links"], result["dead"]) == (1, 1, 0)


def test_a_glob_that_matches_nothing_gives_a_warning(make_vault):
    result = measure("rebuild", "--vault", make_vault({"a.md": ""}), "--exclude-path", "typo")
    assert result["warnings"] == ["--exclude-path matches no file"]


@pytest.mark.parametrize("flags", [["--related", "Links"], ["--sections", "Other,links"]])
def test_section_flags_replace_the_usual_titles(make_vault, flags):
    body = "## Related\n[[a]]\n## Links\n[[b]] [[c]]\n## Quotes\n[[d]]\n## Mentions in Source\n[[e]] [[f]]"
    result = measure("rebuild", "--vault", make_vault({"page.md": body}), *flags, "--mentions", "Quotes")
    assert (result["dead_related"], result["dead_prose"]) == (2, 3)


def test_the_home_folder_is_expanded(make_vault, monkeypatch):
    root = make_vault({"a.md": ""})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root.parent))
    assert measure("rebuild", "--vault", f"~/{root.name}")["pages"] == 1


@pytest.mark.parametrize("flag", ["--wiki", "--page-folders", "--folders", "--sources-folder", "--notes"])
def test_a_folder_that_does_not_exist(make_vault, flag):
    assert "typo: no such folder" in refusal("rebuild", "--vault", make_vault({"a.md": ""}), flag, "typo")


def test_without_a_wiki_the_likely_folders_are_listed(make_vault):
    message = refusal("rebuild", "--vault", make_vault(plain("docs/kb/concepts/a.md", "Notes/n.md")))
    assert "--wiki. Likely: docs/kb, Notes" in message


def test_the_wikis_folder_given_as_the_vault_draws_a_warning(make_vault):
    vault = make_vault({"tea.md": "[[leaves]]", "raw/leaves.md": ""})
    whole, inner = (measure("rebuild", "--vault", folder) for folder in (vault, vault / "wiki"))
    assert (whole["dead"], whole["warnings"]) == (0, [])
    assert (inner["dead"], "give --vault its parent" in inner["warnings"][0]) == (1, True)


@pytest.mark.parametrize("second", ["---\naliases: [Chai]\n---\n", "```markdown\n---\naliases: [Chai]\n---\n```\n"])
def test_a_second_block_of_frontmatter_is_text_and_is_named(make_vault, second):
    result = measure(
        "rebuild", "--vault", make_vault({"tea.md": f"{typed('concept')}\n{second}", "pot.md": "[[Chai]]"})
    )
    assert result["dead"] == 1
    assert result["warnings"][0].endswith("only for sources and Related pages: wiki/concepts/tea.md")


@pytest.mark.parametrize("listed", [lambda name: name, lambda name: [name], lambda name: (name,)])
def test_a_keyword_takes_one_name_as_it_takes_a_list(make_vault, listed):
    files = {
        "tea.md": "## Also Read\n[[pot]]\n## A\n[[pot]]",
        "wiki/entities/pot.md": "",
        "raw/a.md": "A",
        "b/c.md": "",
    }
    root = make_vault(files)
    vault = open_vault(root, related=listed("Also Read"), page_folders=listed("concepts"), notes=listed(root / "raw"))
    assert [link.zone for page in vault.pages for link in vault.links(page)] == ["related", "prose"]
    assert list(vault.notes.paths) == ["raw/a.md"]
