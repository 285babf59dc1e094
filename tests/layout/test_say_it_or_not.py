"""A figure names its base on its own line, and under half of the base it is n/a."""

import pytest
from support import measure, run, write_files
from wikis import frontmatter


@pytest.fixture
def ring(tmp_path):
    """Ten pages in a ring, each with a figure from the one note. Only the first few name that note."""

    def make(traced, source="raw/tea.md", untraced=""):
        files = {"raw/tea.md": "Page0 was picked in 1738.", "raw/pot.md": "A pot of 1840.", "raw/cup.md": "A cup."}
        for number in range(10):
            head = frontmatter(f"sources: [{source if number < traced else untraced.format(number)}]")
            related = f"## Related\n- [[Page{(number + 1) % 10}]]\n"
            files[f"wiki/concepts/Page{number}.md"] = f"{head}It was picked in 1738.\n{related}"
        return write_files(tmp_path / f"{traced}{len(source)}{len(untraced)}", files)

    return make


def line(command, root, start):
    return next(text for text in run(command, "--vault", root).out.split("\n") if text.strip().startswith(start))


def answers(root):
    return {answer["id"]: answer for answer in measure("report", "--vault", root)["answers"]}


def test_over_half_the_base_stands_on_the_figures_line(ring):
    root = ring(7)
    assert line("claim", root, "score").endswith("verified), on the 7 of 10 pages that could be checked")
    assert line("indegree", root, "sibling").endswith("6 of 6 (100.0 %), leaving out 4 edges of unknown origin")
    assert (
        answers(root)["specifics"]["base"]
        == "of 7 names, numbers and dates, on the 7 of 10 pages that could be checked"
    )


def test_with_the_whole_base_there_is_no_caveat(ring):
    assert line("claim", ring(10), "score").endswith("(10 of 10 specifics verified)")


def test_under_half_there_is_no_figure_and_no_gate_passes_on_it(ring):
    root = ring(4)
    assert "n/a (only 4 of 10 pages could be checked; " in line("claim", root, "score")
    for command, key in (
        ("claim", "score"),
        ("indegree", "sibling_edges"),
        ("coverage", "recorded_share"),
        ("picker", "ingested"),
    ):
        assert measure(command, "--vault", root, "--require", f"{key}>=0", code=1)[key] is None
    found = answers(root)
    assert {found[name]["headline"] for name in ("specifics", "coverage", "picker")} == {"n/a"}
    assert "--provenance-field" in found["specifics"]["reading"]
    assert "ingest-note" not in {action["kind"] for action in measure("report", "--vault", root)["actions"]}


def test_sources_that_match_no_note_leave_open_what_is_ingested(ring):
    assert "1 of 3 (33.3 %), and perhaps more, as 1 source" in line("picker", ring(9, untraced="book {}"), "ingested")
    assert "n/a (3 sources could not be matched" in line("picker", ring(7, untraced="book {}"), "ingested")


def test_search_cannot_be_beaten_on_notes_that_are_not_here(ring, tmp_path):
    flags = ["--blind", tmp_path / "blind.md", "--force"]
    assert measure("graph-yield", "--vault", ring(10), *flags)["edge_level"]["neither"] is not None
    assert measure("graph-yield", "--vault", ring(4, untraced="raw/{}.md"), *flags)["edge_level"]["neither"] is None


def test_notes_that_are_not_in_the_vault(make_vault):
    root = make_vault(
        {
            "a.md": frontmatter("sources: [raw/gone.md]") + "Long enough to be a page of the wiki, surely.",
            "./README.md": "Mine.",
        }
    )
    assert measure("layout", "--vault", root)["notes"] == 0
    assert "notes are not in this vault" in run("picker", "--vault", root).err
    assert "unresolved-source" not in measure("lint", "--vault", root)["rules"]


def test_a_whole_folder_that_is_not_in_the_vault_is_said_once(ring):
    findings = measure("lint", "--vault", ring(5, untraced="private/{}.md"))["findings"]
    (message,) = [finding["message"] for finding in findings if finding["rule"] == "unresolved-source"]
    assert "5 files in private/, which is not in the vault" in message


def test_a_page_with_a_source_that_could_not_be_read_is_in_no_score(ring):
    assert "on the 7 of 10 pages" in line("claim", ring(3, "raw/tea.md, a book", "raw/tea.md"), "score")
    assert "n/a (only 2 of 10 pages" in line("claim", ring(8, "raw/tea.md, a book", "raw/tea.md"), "score")
