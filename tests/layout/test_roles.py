import itertools

import pytest
import wikis
from nonsense import in_nonsense, renamed_path
from support import measure, refusal, run, write_files
from wikis import COUNTS, PAGES, SCAFFOLDING, bullets, drinks, frontmatter

from wikiprobe.api import open_vault

ORIGINS = [
    wikis.in_a_field, wikis.as_slugs, wikis.as_mappings, wikis.in_a_section, wikis.in_a_line, wikis.below_a_label,
    wikis.in_footnotes, wikis.in_passing,
]  # fmt: skip
RELATED = [wikis.under_a_heading, wikis.after_a_label, wikis.as_a_property, wikis.in_a_callout]
SHAPES = {
    "usual": ("wiki/concepts", "wiki/sources", "raw"),
    "no source pages": ("kb/topics", None, "material/articles"),
    "flat": ("wiki", "wiki", "raw"),
    "at the root": ("topics", "digests", "inbox"),
    "loose in the root": ("", None, "inbox"),
    "deep": ("vault/30 Wissen/Themen", "vault/30 Wissen/Belege", "vault/10 Eingang"),
    "notes in the wiki": ("wiki/pages", "wiki/digests", "wiki/originals"),
    "names that mislead": ("notes/sources-of-joy", "notes/topics", "wiki"),
}


@pytest.fixture
def layout(tmp_path):
    numbers = itertools.count()
    return lambda files, *flags: measure("layout", "--vault", write_files(tmp_path / str(next(numbers)), files), *flags)


def roles(found):
    return {path: row["role"] for row in found["roles"] for path in row["paths"]}


def counts(found):
    return {key: found[key] for key in (*COUNTS, "source_pages")}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("origins", ORIGINS)
def test_any_shape_and_habit_is_read_alike_under_nonsense_names(tmp_path, shape, origins):
    pages, summaries, notes = SHAPES[shape]
    related = RELATED[(ORIGINS.index(origins) + len(shape)) % len(RELATED)]
    files = drinks(origins=origins, related=related, pages=pages, summaries=summaries, notes=notes)
    files[f"{pages}/contents.md".lstrip("/")] = "# Contents\n" + bullets(f"[[{name}]]" for name in PAGES)
    root = write_files(tmp_path / "vault", {**files, **SCAFFOLDING})
    found = measure("layout", "--vault", root)
    if shape == "names that mislead":
        # The name `wiki` is believed, and the links put it in doubt. The lines that the doubt asks for settle it.
        assert (found["wiki"], "pages" in found["unsure"]) == ("wiki", True)
        write_files(
            root, {"wikiprobe.toml": 'wiki = "notes"\n[roles]\n"wiki" = "notes"\n"notes/topics" = "source-pages"\n'}
        )
        found = measure("layout", "--vault", root)
    assert found["unsure"] == []
    assert counts(found) == {**COUNTS, "source_pages": 0 if summaries is None else 5}
    drawn_from = {page: [f"{notes}/{note}-article.md" for note in sorted(own)] for page, own in PAGES.items()}
    vault = open_vault(root)
    assert {page.stem: vault.origins.notes_of_page(page.path) for page in vault.pages} == drawn_from

    renamed = measure("layout", "--vault", in_nonsense(root, tmp_path / "nonsense"), "--no-config")
    assert counts(renamed) == counts(found)
    assert roles(renamed) == {renamed_path(path): role for path, role in roles(found).items()}


def test_summaries_that_no_page_cites_are_known_by_their_notes(layout):
    files = {**drinks(summaries="kb/digests", pages="kb/topics"), **drinks(summaries=None, pages="kb/topics")}
    assert counts(layout(files)) == {**COUNTS, "source_pages": 5}


def test_pages_with_one_source_each_stay_pages_and_a_synthesis_rests_on_their_sources(tmp_path):
    files = drinks(summaries=None, pages="kb/topics", origins=wikis.as_mappings)
    files["kb/essays/bitter.md"] = frontmatter("evidence: [topics/tea-origin.md, topics/mate-origin.md]") + "[[water]]"
    vault = open_vault(write_files(tmp_path, files))
    assert (len(vault.pages), vault.source_pages) == (13, ())
    assert vault.origins.notes_of_page("kb/essays/bitter.md") == ["raw/mate-article.md", "raw/tea-article.md"]


def test_what_lies_in_the_wiki_and_is_no_page(layout):
    hub = frontmatter("type: concept") + bullets(f"[[{name}]]: a page" for name in PAGES)
    others = {
        "wiki/concepts/hot-drinks.md": (hub, "navigation"),
        "wiki/sources/index.md": (bullets(["[[on-tea]]", "[[on-mate]]"]), "navigation"),
        "wiki/lint_report.md": ("Dead links in the last run: [[gone]] and [[lost]].", "navigation"),
        "wiki/_templates/page.md": (frontmatter("sources: ['{{source}}']") + "[[Some Page]]", "other"),
        "wiki/concepts/unsourced.md": ("A page whose writer forgot everything but the text.", "page"),
        "wiki/essays/why.md": (
            frontmatter("title: Why") + "As [[water]] shows, and [[caffeine]] too, it is so.",
            "page",
        ),
    }
    found = roles(layout({**drinks(), **{path: text for path, (text, _) in others.items()}}))
    assert {path: found[path] for path in others} == {path: role for path, (_, role) in others.items()}


def test_what_lies_among_the_notes_and_is_none(layout):
    others = {
        "raw/README.md": "Put notes here.",
        "raw/papers/README.md": "Put papers here.",
        "raw/Tea Article.en.vtt": "WEBVTT",
        "raw/pdfs/coffee-article.pdf": "%PDF",
        "raw/untitled.md": "",
        "raw/tea-article.pdf": "%PDF",
        "raw/x/a.html": "<p>",
    }
    found = layout({**drinks(), **others, "raw/repo/README.md": "A tool. " * 200})
    assert {roles(found)[path] for path in others} == {"other"}
    assert (found["notes"], roles(found)["raw/repo/README.md"]) == (7, "note")


def test_notes_that_link_to_each_other_and_to_the_wiki_are_notes_still(layout):
    files = drinks(summaries=None, pages="kb", notes="reading")
    for number in range(60):
        text = f"Like [[book-{(number + 1) % 60}]]." + " See [[water]]." * (number % 10 == 0)
        files[f"reading/book-{number}.md"] = frontmatter(f"url: https://example.org/{number}") + text
    found = layout(files)
    assert (found["wiki"], found["pages"], found["notes"], found["ingested"]) == ("kb", 12, 66, 5)


def test_two_parallel_wikis_are_a_choice_unless_one_has_the_usual_name(tmp_path, layout):
    def both(one, other):
        return {**drinks(summaries=None, pages=one), **drinks(summaries=None, pages=other)}

    root = write_files(tmp_path / "tie", both("english", "german"))
    assert "choose with --wiki: english (12 files), german (12 files)" in refusal("rebuild", "--vault", root)
    assert measure("layout", "--vault", root, "--wiki", "german")["pages"] == 12
    root = write_files(tmp_path / "named", both("wiki", "wiki-de"))
    assert "# unsure: wiki-de/ may be a wiki too" in run("rebuild", "--vault", root).out
    assert "12 (unsure" in run("layout", "--vault", root).out


def test_an_empty_folder_with_the_usual_name_is_not_the_wiki(layout):
    assert layout({**drinks(summaries=None, pages="kb"), "wiki/index.md": "To come."})["wiki"] == "kb"


def test_flags_win_over_the_links(layout):
    files = {**drinks(), "docs/a.md": "Text.", "wiki/misc/b.md": "Text."}
    assert layout(files, "--notes", ".")["notes"] == 7
    assert layout(files, "--page-folders", "concepts,misc,sources")["pages"] == 18
    assert layout(files, "--provenance-field", "kind")["ingested"] == 5  # through the source pages
    assert layout(files, "--related", "Summary")["related_in"][0]["name"] == "summary"


def test_a_known_compiler_is_known_by_its_own_mark(layout):
    files = drinks(summaries=None, notes="sources")
    assert layout(files)["compiler"] is None
    dated = {path: text.replace("created:", "createdAt:") for path, text in files.items()}
    assert layout(dated)["compiler"] == "llmwiki"
    files = {**drinks(), "Journal/monday.md": "Text."}
    assert (layout(files)["compiler"], layout(files)["notes"]) == (None, 6)
    hashed = {path: text.replace("raw:", "contentHash: 1-a\nsource_file:") for path, text in files.items()}
    assert (layout(hashed)["compiler"], layout(hashed)["notes"]) == ("obsidian-llm-wiki", 6)
    elsewhere = {path.replace("raw/", "Reading/"): text.replace("raw/", "Reading/") for path, text in hashed.items()}
    assert layout(elsewhere)["notes"] == 7


def test_a_heading_is_told_by_where_its_links_lead(layout):
    def related_sources(targets):
        return "", "\n## Related sources\n" + bullets(f"[[{target}]]" for target in targets)

    found = layout(drinks(origins=related_sources, related=lambda names: ("", "")))
    assert (found["pages_with_origin"], found["pages_with_related"]) == (12, 0)


def test_text_with_links_is_no_related_list(layout):
    def remarks(names):
        return "", "\n## Comparison\n" + bullets(f"[[{name}]] {'differs in many a way, ' * 10}" for name in names)

    assert layout(drinks(related=remarks))["pages_with_related"] == 0


def test_a_wiki_that_links_by_title(tmp_path):
    names = {"a": "Tea: A History", "b": "Kettles & Pots", "c": "Cups"}
    files = {
        f"wiki/{stem}.md": f"# {title}\n" + " ".join(f"[[{other}]]" for other in names.values() if other != title)
        for stem, title in names.items()
    }
    root = write_files(tmp_path, files)
    assert [measure("rebuild", "--vault", root, "--links", links)["dead"] for links in ("default", "obsidian")] == [
        0,
        6,
    ]


def test_a_markdown_link_means_the_file_beside_it(make_vault):
    files = {f"wiki/{folder}/{name}": "![](fig.png) ![[fig.png]]" for folder in "ab" for name in ("page.md", "fig.png")}
    vault = open_vault(make_vault(files))
    assert [link.resolution.ambiguous for link in vault.links(vault.pages[0])] == [False, True]


@pytest.mark.parametrize("origins", [wikis.in_a_field, wikis.as_mappings, wikis.in_a_section])
def test_a_large_wiki_is_read_alike_from_a_sample(layout, monkeypatch, origins):
    monkeypatch.setattr("wikiprobe.vault.layout.infer._SAMPLE", 9)
    assert counts(layout(drinks(origins=origins, pages="kb/a", summaries="kb/b"))) == {**COUNTS, "source_pages": 5}


def test_a_page_without_sources_that_nothing_links_to_is_still_linted(tmp_path):
    files = {**drinks(), "wiki/people/ada.md": frontmatter("title: Ada") + "She wrote on [[engines]]."}
    files["wiki/people/list.md"] = frontmatter("title: Ann") + bullets(
        f"In her long life she often wrote of [[{name}]]" for name in PAGES
    )
    root = write_files(tmp_path, files)
    assert [measure("rebuild", "--vault", root)[key] for key in ("pages", "dead")] == [14, 1]


def test_a_log_in_any_language(layout):
    entries = "".join(
        f"## [2026-01-0{day}] Einlesen\nDie Seite [[water]] ist nun um einiges länger als zuvor.\n" for day in (1, 2)
    )
    assert (
        roles(layout({**drinks(), "wiki/verlauf.md": frontmatter("title: Verlauf") + entries}))["wiki/verlauf.md"]
        == "navigation"
    )


def test_a_journal_that_links_into_the_wiki_is_no_part_of_it(layout):
    files = drinks(pages="Resources/KB/topics", summaries="Resources/KB/digests", notes="Resources/Inbox")
    files |= {f"Projects/p{number}.md": "A plan." for number in range(4)}
    files |= {f"Daily/{day}.md": f"After [[{max(day - 1, 1)}]]: [[p{day % 4}]], [[water]]." for day in range(1, 31)}
    found = layout(files)
    assert (found["wiki"], counts(found)) == ("Resources/KB", {**COUNTS, "source_pages": 5})


def test_a_dominant_folder_is_not_the_whole_wiki(layout):
    files = drinks(pages="kb/topics/hot", summaries="kb/digests")
    text = files["kb/topics/hot/water.md"]
    files |= {f"kb/topics/cold/{n}.md": f"{text}[[{(n + 1) % 60}]]" for n in range(60)}
    files["kb/topics/hot/water.md"] += "".join(f"[[{n}]]" for n in range(60))
    assert [layout(files)[key] for key in ("wiki", "pages", "source_pages", "ingested")] == ["kb", 72, 5, 5]


def test_a_published_copy_is_not_counted_twice(tmp_path):
    files = drinks(pages="kb/topics", summaries="kb/digests", origins=wikis.as_slugs)
    files |= {path.replace("kb/", "site/content/"): text for path, text in files.items()}
    assert "more than one wiki" in refusal("layout", "--vault", write_files(tmp_path, files))


def test_each_subject_may_have_its_own_notes_and_source_pages(tmp_path):
    files = drinks(pages="wiki/hot/topics", summaries="wiki/hot/sources", notes="wiki/hot/raw")
    root = write_files(tmp_path, files)
    assert counts(measure("layout", "--vault", root)) == {**COUNTS, "source_pages": 5}
    write_files(root, {"wikiprobe.toml": run("layout", "--vault", root, "--toml").out})
    assert counts(measure("layout", "--vault", root)) == {**COUNTS, "source_pages": 5}


def test_pages_that_happen_to_have_a_note_each_stay_pages(layout):
    files = drinks(summaries=None)
    for note, name in zip(wikis.INGESTED, ["ann", "bo", "cy", "di", "ed"]):
        files[f"wiki/people/{name}.md"] = (
            frontmatter("kind: person", f'sources: ["[[raw/{note}-article]]"]') + "[[water]]"
        )
    found = layout(files)
    assert (found["pages"], '"wiki/people" = "source-pages"' in found["doubts"][0]) == (17, True)


@pytest.mark.parametrize("part", ["## Setup\nSee `docs/setup-{}.md`.", "Website: https://example.org/{}"])
def test_paths_and_home_pages_in_the_text_are_no_origins(layout, part):
    files = drinks(summaries=None)
    files["wiki/concepts/new.md"] = frontmatter("title: New") + "On [[water]].\n"
    found = layout({path: f"{text}\n{part.format(len(text))}\n" for path, text in files.items()})
    assert found["pages_without_origin"] == ["wiki/concepts/new.md"]


@pytest.mark.parametrize("flag", ["--provenance-field", "--source-field", "--related"])
def test_a_misspelt_name_is_not_a_plain_zero(tmp_path, flag):
    assert (
        "# unsure: no file of the wiki has"
        in run("related", "--vault", write_files(tmp_path, drinks()), flag, "sorces").out
    )


def test_notes_whose_own_links_bear_the_names_of_pages_are_notes(layout):
    files = drinks(pages="kb/topics", summaries="kb/digests", notes="manual")
    files |= {path: f"{text}[more](water.md)" for path, text in files.items() if path.startswith("manual/")}
    assert counts(layout(files)) == {**COUNTS, "source_pages": 5}


def test_a_test_fixture_does_not_displace_a_wiki_that_names_no_sources(layout):
    found = roles(layout({"concepts/tea.md": "[[ann]]", "people/ann.md": "A grower.", **SCAFFOLDING}))
    assert (found["people/ann.md"], found["tests/fixtures/x/wiki/concepts/a.md"]) == ("page", "other")


def test_folders_that_hardly_link_are_one_wiki_if_they_are_written_alike(tmp_path):
    page = frontmatter("created: 2026-01-02\nsources: [gone/tea.md]") + "Text."
    files = {f"kb/{folder}/{folder}{number}.md": page for folder in ("ideas", "people") for number in range(8)}
    files["kb/ideas/ideas0.md"] += " See [[ideas1]]."
    assert [measure("layout", "--vault", write_files(tmp_path, files))[key] for key in ("wiki", "pages")] == ["kb", 16]
