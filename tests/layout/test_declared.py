"""What a vault declares is believed, and where the links say otherwise the layout is unsure."""

import json
import tempfile

import pytest
import wikis
from hypothesis import given, settings
from hypothesis import strategies as st
from support import measure, run, write_files
from wikis import INGESTED, PAGES, SCAFFOLDING, bullets, drinks, frontmatter

from wikiprobe.api import open_vault
from wikiprobe.vault.layout import set_aside

PAGE = "wiki/concepts/page.md"


@pytest.fixture
def layout(tmp_path):
    return lambda files: measure("layout", "--vault", write_files(tmp_path, files))


def four_counts(found):
    assert found["unsure"] == []
    return tuple(found[key] for key in ("pages", "source_pages", "notes", "ingested"))


@pytest.mark.parametrize("kind", ["source", "talk-summary", "Research Paper", "literature"])
def test_a_type_makes_a_source_page_though_no_page_cites_it(layout, kind):
    typed = {
        f"wiki/talks/{n}.md": frontmatter(f"type: {kind}", f"from: raw/{n}-article.md") for n in ("tea", "chicory")
    }
    assert four_counts(layout(drinks(summaries=None) | typed)) == (12, 2, 6, 6)


def test_among_the_entities_a_paper_is_a_subject(layout):
    assert four_counts(layout(drinks() | {"wiki/entities/a.md": frontmatter("type: paper")})) == (13, 5, 6, 5)


def test_a_folder_of_pages_that_is_full_of_summaries_is_unsure(layout):
    found = layout(drinks() | {f"wiki/topics/{name}.md": frontmatter("type: literature") for name in "abcdefghij"})
    assert "source_pages" in found["unsure"]
    assert '"wiki/topics" = "source-pages"' in json.dumps(found["doubts"]).replace("\\", "")


@pytest.mark.parametrize("name", ["lint-2026-04-22", "Lint report", "2026-04-22-lint"])
def test_a_lint_report_is_no_page_in_any_folder(layout, name):
    report = {f"wiki/syntheses/{name}.md": "These are dead: [[gone]].", "wiki/concepts/lint-roller.md": "It rolls."}
    assert four_counts(layout(drinks() | report)) == (13, 5, 6, 5)


def test_an_archive_is_no_part_of_the_wiki_unless_its_pages_link_there(layout):
    archive = {f"wiki/_archives/old-{name}.md": "It was [[water]]." for name in "abc"}
    assert four_counts(layout(drinks() | archive)) == (12, 5, 6, 5)
    linking = {"wiki/concepts/history.md": "See [[old-a]], [[old-b]] and [[old-c]]."}
    assert four_counts(layout(drinks() | archive | linking)) == (16, 5, 6, 5)


def test_sources_beside_the_wiki_that_each_name_a_paper_may_be_summaries(layout):
    files = drinks(summaries=None, notes="sources")
    assert layout(files)["unsure"] == []
    papers = {path: frontmatter(f"pdf: papers/{n}.pdf") + text for n, (path, text) in enumerate(files.items())}
    found = layout(files | {path: text for path, text in papers.items() if path.startswith("sources/")})
    assert "source_pages" in found["unsure"]


def test_many_unconnected_files_beside_pages_without_sources_are_doubted(layout):
    pages = {f"wiki/concepts/p{n}.md": f"See [[p{(n + 1) % 12}]]." for n in range(12)}
    assert "pages" in layout(pages | {f"wiki/stats/day-{n}.md": f"{n} visits." for n in range(30)})["unsure"]


def test_summaries_beside_the_wiki_are_not_taken_for_notes_in_silence(layout):
    assert "source_pages" in layout(drinks(summaries=None, notes="summaries"))["unsure"]


def test_beside_summaries_the_folder_sources_holds_the_notes(layout):
    files = {}
    for name in "abcdef":
        files[f"concepts/on-{name}.md"] = frontmatter(f"sources: [summaries/{name}.md]") + "See [[on-a]]."
        files[f"summaries/{name}.md"] = frontmatter(f"url: https://example.org/{name}") + "In short."
        files[f"sources/{name}.md"] = frontmatter(f"url: https://example.org/{name}") + "At length."
    assert four_counts(layout(files)) == (6, 6, 6, 6)


def test_instructions_for_an_agent_are_no_page_but_a_page_about_them_is(layout):
    files = {"wiki/entities/CLAUDE.md": "Recent work.", "wiki/concepts/CLAUDE.md": frontmatter("type: concept")}
    assert four_counts(layout(drinks() | files)) == (13, 5, 6, 5)


def test_a_count_of_sources_names_none(tmp_path):
    summary = frontmatter("sources: 1") + "A summary."
    files = {"raw/tea.md": "Tea.", "wiki/sources/tea.md": summary, PAGE: frontmatter("sources: 1") + "On pots."}
    assert not open_vault(write_files(tmp_path, files)).origins.of_page[PAGE]


def test_citations_by_path_are_no_mark_of_llmwiki(tmp_path):
    pages = {f"wiki/concepts/{name}.md": "It is so. ^[sources/tea.md]" for name in "abcde"}
    vault = open_vault(write_files(tmp_path, pages | {"sources/tea.md": "It is so."}))
    assert (vault.layout.compiler, vault.ingested) == (None, {"sources/tea.md"})


def test_a_folder_with_the_names_of_the_pages_is_doubted(layout):
    files = drinks()
    copies = {f"wiki/backup/{path.rpartition('/')[2]}": text for path, text in files.items() if "/concepts/" in path}
    assert "pages" in layout(files | copies)["unsure"]


def test_a_web_page_beside_its_pdf_is_one_note(layout):
    files = {"raw/paper.pdf": "%PDF-", "raw/paper.html": "<p>A</p>", PAGE: frontmatter("sources: [raw/paper.html]")}
    assert four_counts(layout(drinks() | files)) == (13, 5, 7, 6)


def test_an_empty_raw_folder_says_that_there_are_no_notes(layout):
    files = {PAGE: "See [[other]].", "wiki/concepts/other.md": "See [[page]].", "docs/plan.md": "A plan."}
    assert layout(files | {"raw/.gitkeep": ""})["notes"] == 0


def test_published_copies_of_the_pages_are_no_notes(layout):
    pages = {f"concepts/{name}.md": frontmatter(f"sources: [{name}]") + "See [[a]], [[b]]." for name in "abcdef"}
    published = {f"site/{name}.html": "<p>See a and b.</p>" for name in "abcdef"}
    assert layout(pages | published | {"raw/one.md": "A note."})["notes"] == 1


def test_typed_pages_that_name_no_source_are_no_notes(layout):
    files = drinks(pages="3-Essays", summaries="2-Reading", notes="1-Raw")
    files |= {f"4-Ideas/{name}.md": frontmatter("type: permanent") + "An idea." for name in "abc"}
    assert four_counts(layout(files)) == (15, 5, 6, 5)


def test_clippings_with_remarks_are_no_source_pages(layout):
    files = drinks(pages="concepts", summaries=None, notes="_sources/Clippings")
    clipping = frontmatter("source: https://example.org/{}") + "It bears on [[water]]."
    files |= {path: clipping.format(path) for path in files if path.startswith("_sources")}
    assert four_counts(layout(files)) == (12, 0, 6, 5)


def test_a_translation_is_neither_a_page_nor_a_note(layout):
    copies = {f"wiki/fr/{n}.md": frontmatter("type: translation", f"of: raw/{n}-article.md") for n in INGESTED}
    assert four_counts(layout(drinks() | copies)) == (12, 5, 6, 5)


def test_a_cited_form_of_a_note_leads_to_that_note(layout):
    files = {"raw/subs/Chicory Article.en.srt": "1", PAGE: frontmatter("sources: [raw/subs/Chicory Article.en.srt]")}
    assert four_counts(layout(drinks() | files)) == (13, 5, 6, 6)


def test_one_stray_citation_makes_no_folder_of_notes(layout):
    files = {path: text for path, text in drinks().items() if not path.startswith("raw/")}
    files["wiki/sources/on-tea.md"] += "\n**Keeper:** [[me/profile]]\n"
    assert four_counts(layout(files | {"me/profile.md": "Me.", "me/plans.md": "Plans."})) == (12, 5, 0, None)


def test_notes_may_be_hidden_from_obsidian(layout):
    assert four_counts(layout(drinks(notes=".raw") | {".raw/_plan.md": "To read next."})) == (12, 5, 6, 5)


def test_a_date_does_not_cite_the_note_of_that_day(layout):
    found = layout(drinks() | {"Daily/2026-01-02.md": "Rain.", PAGE: frontmatter("created: 2026-01-02") + "Text."})
    assert (found["notes"], found["pages_without_origin"]) == (6, [PAGE])


def test_a_source_page_may_sum_up_a_batch_of_notes(layout):
    batch = {
        "raw/a.md": "A.",
        "wiki/sources/batch.md": "## Read\n" + bullets(["`raw/a.md`", "`raw/chicory-article.md`"]),
    }
    assert four_counts(layout(drinks() | batch)) == (12, 6, 7, 7)


def test_a_source_page_may_sum_up_a_folder(layout):
    docs = {f"raw/repos/kettle/{name}.md": "Docs." for name in ("a", "b", "c", "deep/d")}
    docs["wiki/sources/kettle.md"] = frontmatter("raw: raw/repos/kettle/")
    assert four_counts(layout(drinks() | docs)) == (12, 6, 10, 9)


def test_logs_and_a_folders_readme_are_no_pages(layout):
    log = frontmatter("sources: [raw/tea-article.md]") + "Wrote [[water]]."
    files = drinks(origins=lambda _: ("", "")) | {
        "wiki/Logs/tea.md": log,
        "wiki/concepts/README.md": "One idea a page.",
    }
    assert four_counts(layout(files))[0] == 12


def test_in_the_root_the_name_sources_alone_is_in_doubt(layout):
    files = {f"sources/{number}.md": frontmatter("title: A", "created: 2026-01-02") + "Text." for number in range(10)}
    found = layout(drinks(pages="concepts", summaries=None) | files)
    assert '"sources" = "notes"' in found["doubts"][0]


def test_a_manifest_among_the_notes(layout):
    made = {note: {"pages": ["wiki/concepts/water.md"]} for note in ("raw/a.md", "raw/chicory-article.md")}
    assert four_counts(layout(drinks() | {"raw/a.md": "A.", "raw/.manifest.json": json.dumps(made)})) == (12, 5, 7, 7)


def test_one_unreadable_file_leaves_a_lower_bound(tmp_path):
    root = write_files(tmp_path, drinks() | {"wiki/log.md": b"\0\1\2"})
    assert "5 of 6 (83.3 %), and perhaps more, as 1 file of the wiki could not" in run("layout", "--vault", root).out


@pytest.mark.parametrize(
    ("cited", "note", "text"),
    [
        ("https://example.org/teas/sencha/", "raw/x.md", frontmatter("url: teas/sencha")),
        ("raw/A grower's year.md", "raw/A grower’s year.md", "Text."),
        ("raw/A grower’s year.md", "raw/A grower's year.md", "Text."),
    ],
)
def test_a_note_is_found_under_another_spelling(tmp_path, cited, note, text):
    root = write_files(tmp_path, drinks() | {PAGE: frontmatter(f'sources: ["{cited}"]'), note: text})
    assert open_vault(root).origins.notes_of_page(PAGE) == [note]


@pytest.mark.parametrize("field", ["based_on: TBD", "based_on: carried_over", "sources: [TODO]", "sources: n/a"])
def test_a_placeholder_is_no_origin(layout, field):
    found = layout(drinks(origins=wikis.as_slugs) | {PAGE: frontmatter(field) + "Text."})
    assert found["pages_without_origin"] == [PAGE]


@pytest.mark.parametrize(
    "mark", [{}, {".llmwiki/state.json": "{}"}, {".obsidian/plugins/karpathywiki/data.json": "{}"}]
)
def test_an_index_that_only_lists_is_navigation_in_every_layout(tmp_path, mark):
    index = {"wiki/concepts/index.md": bullets(f"[{name}]({name}.md)" for name in PAGES)}
    assert len(open_vault(write_files(tmp_path, drinks() | index | mark)).pages) == 12


@pytest.mark.parametrize(
    ("files", "figure", "line"),
    [
        (drinks(pages="wiki/essays", summaries="wiki/topics"), "source_pages", '"wiki/topics" = "source-pages"'),
        (drinks(pages="wiki/concepts", summaries=None, notes="wiki/sources"), "notes", '"wiki/sources" = "notes"'),
        (drinks(summaries="summaries"), "source_pages", '"summaries" = "source-pages"'),
    ],
)
def test_where_the_links_disagree_the_line_in_the_doubt_settles_it(layout, files, figure, line):
    found = layout(files)
    assert figure in found["unsure"] and line in found["doubts"][0]
    assert four_counts(layout({"wikiprobe.toml": f"[roles]\n{line}"})) == (12, 0 if figure == "notes" else 5, 6, 5)


def test_many_files_that_have_nothing_to_do_with_the_pages_are_in_doubt(layout):
    found = layout(drinks() | {f"wiki/mirror/{number}.md": "How to build it." for number in range(30)})
    assert found["pages"] == 42 and '"wiki/mirror" = "other"' in found["doubts"][0]


def test_only_notes_that_nothing_cites_are_opened_to_see_whether_we_wrote_them(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(set_aside, "read_opening", lambda location, size: opened.append(location) or b"")
    open_vault(write_files(tmp_path, drinks() | SCAFFOLDING))
    assert [location.endswith("chicory-article.md") for location in opened] == [True]


SHAPES = [
    ("wiki/concepts", "wiki/sources", "raw"),
    ("wiki", "wiki", "raw"),
    ("concepts", "sources", "raw"),
    ("kb/ideas", "kb/digests", "inbox"),
    ("ideas", "digests", "inbox"),
    ("ideas", None, "material/articles"),
]


def roles_and_doubts(files):
    with tempfile.TemporaryDirectory() as folder:
        found = open_vault(write_files(folder, files)).layout
    return {path: role for path, (role, _) in found.roles.items()}, found.doubts


@settings(max_examples=60)
@given(st.sampled_from(SHAPES), st.sampled_from([wikis.in_a_field, wikis.in_a_section, wikis.as_slugs]), st.data())
def test_one_file_more_or_less_changes_no_other_role_unless_the_layout_is_unsure(shape, origins, data):
    files = drinks(origins=origins, pages=shape[0], summaries=shape[1], notes=shape[2]) | SCAFFOLDING
    before, doubts = roles_and_doubts(files)
    assert not doubts
    path = data.draw(st.sampled_from(sorted(files)))
    if data.draw(st.booleans()):
        del files[path]
    else:
        folder = data.draw(
            st.sampled_from([*filter(None, shape), "wiki", "wiki/concepts", "concepts", "raw", "misc", "."])
        )
        files[f"{folder}/added.md"] = data.draw(st.sampled_from([files[path], "", "Some text on [[water]]."]))
    after, doubts = roles_and_doubts(files)
    assert doubts or [path for path in before if after.get(path, before[path]) != before[path]] == []


def test_an_index_and_a_log_beside_the_wiki_are_its_own(tmp_path):
    beside = {"index.md": bullets(f"[[{name}]]" for name in list(PAGES)[1:]), "log.md": "## 2026-01-02\nIngested."}
    root = write_files(tmp_path, drinks() | beside)
    for _ in ("detected", "pinned"):
        assert open_vault(root).layout.files("navigation") == ["index.md", "log.md"]
        findings = measure("lint", "--vault", root)["findings"]
        assert [one["file"] for one in findings if one["rule"] == "stale-index"] == ["index.md"]
        write_files(root, {"wikiprobe.toml": run("layout", "--vault", root, "--toml").out})


def test_an_index_beside_the_wiki_that_lists_other_files_is_not_its_own(tmp_path):
    files = drinks() | {"index.md": "- [[setup]]", "docs/setup.md": "How to build it.", "log.md": "Built."}
    assert open_vault(write_files(tmp_path, files)).layout.files("navigation") == []


def test_a_loose_file_that_is_tagged_as_an_index_is_no_page(layout):
    assert layout(drinks() | {"wiki/tags.md": frontmatter("tags: [index]") + "# Tags\n\n[TAGS]"})["pages"] == 12
