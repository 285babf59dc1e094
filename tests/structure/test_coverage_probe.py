import pytest
from support import measure, refusal


@pytest.fixture
def coverage(make_vault):
    return lambda files, *flags: measure("coverage", "--vault", make_vault(files), *flags)


def test_the_two_layers(coverage):
    result = coverage(
        {
            "green-tea.md": "---\ntitle: Sencha\naliases: [Ryokucha]\n"
            "sources: [a_f953dc, raw/silent.md, hearsay]\n---\n",
            "tea.md": "",
            "Chrom.md": "",
            "wiki/sources/a_f953dc.md": '---\nsource_file: "[[raw/x/y/Long Name.md]]"\n---\n',
            "raw/x/y/Long Name.md": "Sencha, and again Sencha.",
            "raw/code.md": "```\nRyokucha\n```",
            "raw/overlap.md": "Some green tea.",
            "raw/silent.md": "---\ntitle: Sencha\n---\nsencha https://example.org/Chrom/",
        }
    )
    keys = ("control_found", "control_total", "origins_without_note", "mentions", "recorded", "never_mentioned")
    assert [result[key] for key in keys] == [1, 2, 1, 4, 1, 1]
    assert result["pages"]["green-tea"] == {
        "title": "Sencha",
        "file": "wiki/concepts/green-tea.md",
        "mentions": ["code", "overlap", "Long Name"],
        "sources": ["silent", "Long Name"],
    }
    assert result["gaps_by_note"] == [["raw/overlap.md", 2], ["raw/code.md", 1]]
    assert "only 50.0 %" in result["warnings"][0]


def test_a_control_of_four_in_five_gives_no_warning(coverage):
    files = {f"page{number}.md": "---\nsources: [raw/n.md]\n---\n" for number in range(5)}
    assert coverage({**files, "raw/n.md": "page0 page1 page2 page3"})["warnings"] == []


def test_short_names(coverage):
    files = {"Go.md": "", "绿茶.md": "", "茶.md": "", "raw/n.md": "Go. 我喜欢绿茶的味道"}
    for flags, mentioned in (([], {"绿茶"}), (["--min-alias", 2], {"绿茶", "Go"})):
        assert {name for name, row in coverage(files, *flags)["pages"].items() if row["mentions"]} == mentioned


def test_stems_that_repeat_are_named_by_path(coverage):
    pages = coverage({"tea.md": "", "wiki/entities/tea.md": "", "raw/a/n.md": "tea", "raw/b/n.md": "tea"})["pages"]
    assert list(pages) == ["concepts/tea", "entities/tea"]
    assert pages["concepts/tea"]["mentions"] == ["raw/a/n", "raw/b/n"]


def test_a_pdf_is_not_checked(coverage, make_vault):
    files = {"tea.md": "---\nsources: [raw/a.pdf]\n---\n", "raw/a.pdf": b"%PDF-1.4 tea"}
    result = coverage({**files, "raw/n.md": "tea"})
    assert (result["control_total"], result["control_share"], result["not_checked"]) == (0, None, 1)
    assert "PDF" in refusal("coverage", "--vault", make_vault(files))


def test_without_origins_only_the_mentions_are_measured(coverage):
    result = coverage({"tea.md": "", "raw/n.md": "tea"})
    assert [result[key] for key in ("mentions", "recorded", "unrecorded", "control_total")] == [1, None, None, None]
