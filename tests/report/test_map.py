"""The order of the HTML report, and its map."""

import random
import re
from itertools import combinations

import chromium
import pytest
from selenium.webdriver import ActionChains
from support import PROJECT, measure, run

from wikiprobe.report.packing import pack

EXAMPLE = PROJECT / "examples" / "vault"


def page(note, text):
    return f"---\nsources: [Notes/{note}.md]\n---\n{text}\n"


# Three links stay within a source, one reaches across, and one starts on a page with no source.
PLANTED = {
    "green.md": page("leaves", "[[black]] [[pot]]"),
    "black.md": page("leaves", "[[green]] and again [[green]]"),
    "pot.md": page("<b>vessels", "[[cup]]"),
    "cup.md": page("<b>vessels", "It holds tea."),
    "stray.md": "[[green]]",
    "Notes/leaves.md": "Leaves.",
    "Notes/<b>vessels.md": "Vessels.",
}


def report(vault, *flags):
    outcome = run("report", "--vault", vault, "--html", "-", *flags)
    assert outcome.code == 0, outcome.err
    return outcome.out


def the_map(vault, *flags):
    return re.search(r'<section id="map">.*?</section>', report(vault, *flags), re.S)[0]


def words(markup):
    return " ".join(re.sub(r"<[^>]*>", "", markup).split())


def visit(browser, vault, tmp_path):
    (tmp_path / "report.html").write_text(report(vault), "utf-8")
    chromium.emulate(browser, 1200)
    chromium.visit(browser, tmp_path / "report.html")


def test_the_faults_come_first_and_open_then_the_map_then_the_figures(browser, tmp_path):
    visit(browser, EXAMPLE, tmp_path)
    assert chromium.texts(browser, "h2")[:3] == ["What to do", "Worth a look", "The map wikiprobe indegree"]
    faults = [action for action in measure("report", "--vault", EXAMPLE)["actions"] if action["level"] == "fault"]
    assert chromium.texts(browser, ".fault td:first-child") == [action["title"] for action in faults] != []
    tops = [browser.find_element("css selector", one).rect["y"] for one in (".summary", "#next", "#map", ".cards")]
    assert tops == sorted(tops)


def test_the_map_draws_what_was_planted(browser, make_vault, tmp_path):
    def drawn(kind):
        return sum(line.is_displayed() for line in browser.find_elements("css selector", f"g.{kind} path"))

    visit(browser, make_vault(PLANTED), tmp_path)
    said = browser.find_element("css selector", "#map p").text
    assert "Of 4 links between pages with known sources, 3 (75.0 %) join pages that share a source" in said
    assert "and 1 reaches across sources. 1 more link has an end of unknown origin" in said
    assert [drawn(kind) for kind in ("sibling", "cross_source", "unknown")] == [2, 1, 1]
    assert chromium.texts(browser, ".dots .orphan") == ["concepts/stray: 0 in, 1 out"]
    assert chromium.texts(browser, ".dots .dead-end") == ["concepts/cup: 1 in, 0 out"]
    assert sorted(chromium.texts(browser, ".map text")) == ["<b>vessels", "leaves"]
    members = browser.execute_script("""
        const dots = [...document.querySelectorAll('.dots circle')];
        const inside = (group, dot) => group.isPointInFill(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value));
        return [...document.querySelectorAll('.group')].map(group =>
            dots.filter(dot => inside(group, dot)).map(dot => dot.textContent.split(/[/:]/)[1]))""")
    assert members == [["black", "green"], ["cup", "pot"], ["stray"]]

    ActionChains(browser).move_to_element(browser.find_element("css selector", ".dots .dead-end")).perform()
    assert [drawn(kind) for kind in ("sibling", "cross_source", "unknown")] == [1, 0, 0]
    browser.find_element("name", "sibling").click()
    assert [drawn(kind) for kind in ("sibling", "cross_source", "unknown")] == [0, 1, 1]
    chromium.assert_quiet(browser)


def test_its_counts_are_those_of_indegree_and_it_is_always_the_same():
    graph, drawn = measure("indegree", "--vault", EXAMPLE), the_map(EXAMPLE)
    assert (
        f"within a source: {graph['sibling_edges']} across sources: {graph['cross_source']['edges']} "
        f"origin unknown: {graph['unknown_edges']} {graph['all']['no_incoming']} orphan"
    ) in words(drawn.replace("</li>", " "))
    assert drawn == the_map(EXAMPLE)


def test_numbers_only_keeps_the_map_and_drops_its_names(make_vault):
    vault = make_vault(PLANTED)
    named, bare = the_map(vault), the_map(vault, "--numbers-only")
    assert re.findall(r"<path[^>]*>", bare) == re.findall(r"<path[^>]*>", named) != []
    for name in ("green", "stray", "leaves", "vessels", "concepts"):
        assert name in named
        assert name not in bare


def test_no_link_is_called_a_sibling_where_most_origins_are_unknown(make_vault):
    drawn = the_map(make_vault({**PLANTED, **{f"loose-{number}.md": "[[green]] [[pot]]" for number in range(5)}}))
    assert "There are 15 links between pages. How many stay within one source is not known" in words(drawn)
    assert "across sources:" not in drawn
    assert not re.search(r'class="lines (sibling|cross_source)"[^>]*>\s*<path', drawn)


def test_one_page_without_links_has_a_map(make_vault):
    assert "No page links to another." in the_map(make_vault({"tea.md": "Tea."}))


def test_a_large_wiki_is_drawn_by_source_with_the_counts_of_the_whole(browser, make_vault, tmp_path, monkeypatch):
    monkeypatch.setattr("wikiprobe.report.wiki_map._MOST_PAGES", 4)
    monkeypatch.setattr("wikiprobe.report.wiki_map._MOST_GROUPS", 2)
    visit(browser, make_vault(PLANTED), tmp_path)
    said = browser.find_element("id", "map").text
    assert "with 4 of the 5 pages" in said
    assert "origin unknown: 1" in said
    assert (chromium.texts(browser, ".dots circle"), chromium.texts(browser, ".map .size")) == ([], ["2", "2"])
    rim = browser.find_element("css selector", ".reach")
    assert (rim.get_dom_attribute("stroke-dasharray"), rim.get_dom_attribute("pathLength")) == ("1 3", "3")
    chromium.assert_quiet(browser)


@pytest.mark.parametrize("seed", range(12))
def test_no_two_circles_overlap(seed):
    chance = random.Random(seed)
    sizes = [int(chance.paretovariate(0.8)) for _ in range(chance.choice([1, 2, 3, 30, 150]))]
    radii = sorted((min(size, 2000) ** 0.5 + 0.5 for size in sizes), reverse=True)
    links = [(chance.randrange(len(radii)), chance.randrange(len(radii))) for _ in range(seed * 20)]
    circles = list(zip(pack(radii, links), radii))
    assert len(circles) == len(sizes)
    assert all(abs(one[0] - other[0]) >= one[1] + other[1] - 1e-9 for one, other in combinations(circles, 2))
