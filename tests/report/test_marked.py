"""A page, or a change, beside its notes."""

import random

import chromium
import pytest
from support import refusal, run

from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.report.excerpts import Excerpt

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)<\\script> &amp;"
HEAD = "---\nsources: [Notes/tea.md]\n---\n"
RIGHT = "Green tea leaves are **steeped** in a [[pot|clay pot]] for 45 seconds before the first pouring."
WRONG = RIGHT.replace("45", "54")
PASSAGE = "Green tea leaves are steeped in a clay pot for 45 seconds before the first pouring."
FILES = {
    "pot.md": "A vessel for [[tea]].",
    "Notes/tea.md": "# Tea\n\n" + "Water is boiled.\n\n" * 200 + f"It is old. {PASSAGE} Then it is drunk.\n",
}


def visit(browser, file, width=1200):
    chromium.emulate(browser, width)
    chromium.visit(browser, file)


def test_a_page_stands_beside_its_note_with_both_figures_highlighted(browser, make_vault, tmp_path):
    vault = make_vault({**FILES, "tea.md": f"{HEAD}It is a drink. {WRONG} See [[urn]].\n"})
    assert run("report", "--vault", vault, "--page", "tea", "--html", tmp_path / "p.html").code == 0
    visit(browser, tmp_path / "p.html")
    assert "".join(chromium.texts(browser, ".beside > .text mark.lead")) == WRONG
    assert chromium.texts(browser, "mark.lead.exact") == ["54 seconds"]
    assert chromium.texts(browser, "mark.fault") == ["urn"]
    assert "".join(chromium.texts(browser, "aside mark")) == PASSAGE
    assert chromium.texts(browser, "aside mark.exact") == ["45 seconds"]
    text, notes, passage = (
        browser.find_element("css selector", one).rect for one in (".beside > .text", "aside", "aside mark")
    )
    assert text["x"] + text["width"] <= notes["x"]
    assert notes["y"] < passage["y"] < notes["y"] + notes["height"]
    browser.find_element("css selector", ".remark button").click()
    assert browser.find_element("css selector", ".chosen").get_dom_attribute("data-line") == "403"
    chromium.assert_quiet(browser)


def test_a_change_shows_its_new_lines_and_what_it_lost(browser, make_vault, tmp_path):
    far = "Its bushes grow on misty hillsides.\n\n" + "".join(f"## Part {letter}\n\n" for letter in "abcdefgh")
    lost = "Porcelain cups keep their warmth longer than glass tumblers do."
    before = make_vault({**FILES, "tea.md": f"{HEAD}{far}{RIGHT}\n", "cup.md": lost})
    after = make_vault({**FILES, "tea.md": f"{HEAD}{far}{WRONG}\n"})
    assert run("check", "--vault", after, "--against", before, "--html", tmp_path / "c.html").code == 1
    visit(browser, tmp_path / "c.html")
    assert chromium.texts(browser, "p.added") == [WRONG]
    assert chromium.texts(browser, ".beside > .text mark.exact") == ["54 seconds"]
    assert lost in chromium.texts(browser, "del")
    assert "misty" not in browser.page_source
    chromium.assert_quiet(browser)


@pytest.mark.parametrize("command", ["report", "check"])
def test_markup_stays_text_and_it_fits_a_phone(browser, make_vault, tmp_path, command):
    note = "Notes/<img src=z>.md"
    head = f"---\ntitle: '</title>{MARKUP}'\naliases: [odd]\nsources: ['{note}']\n---\n"
    page = f"{head}{WRONG} [[<img src=y>]]\n\n{MARKUP}\n"
    vault = make_vault({**FILES, f"{MARKUP}.md": page, note: f"{PASSAGE}\n\n</aside>{MARKUP}"})
    flags = ["--page", "odd"] if command == "report" else ["--against", make_vault(FILES)]
    run(command, "--vault", vault, *flags, "--html", tmp_path / "p.html")
    visit(browser, tmp_path / "p.html", width=360)
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [1, 0]
    assert MARKUP in chromium.texts(browser, ".beside > .text p")
    assert f"</aside>{MARKUP}" in chromium.texts(browser, "aside p")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    chromium.assert_quiet(browser)


def test_a_page_without_a_note_says_that_it_was_not_checked(make_vault):
    page = run("report", "--vault", make_vault({**FILES, "tea.md": WRONG}), "--page", "tea", "--html", "-").out
    assert "Not checked: what the page says" in page


def test_the_file_may_be_neither_an_input_nor_free_of_names(make_vault):
    vault = make_vault({**FILES, "tea.md": HEAD + WRONG})
    flags = "report", "--vault", vault, "--page", "tea", "--html"
    assert "inputs" in refusal(*flags, vault / "Notes/tea.md")
    assert "inputs" in refusal("check", "--vault", vault, "--against", vault, "--html", vault / "Notes/tea.md")
    assert "--numbers-only" in refusal(*flags, "-", "--numbers-only")


def test_a_change_too_large_to_show_says_how_much_is_left_out(make_vault, tmp_path, monkeypatch):
    monkeypatch.setattr("wikiprobe.report.marked._ROOM", 1)
    after = make_vault({**FILES, "tea.md": HEAD + RIGHT, "urn.md": "[[gone]] [[tea]]"})
    run("check", "--vault", after, "--against", make_vault(FILES), "--html", tmp_path / "c.html")
    page = (tmp_path / "c.html").read_text("utf-8")
    assert "[[gone]] leads nowhere" in page
    assert "1 more file would make this page too large" in page


def excerpt(text):
    return Excerpt(Document("a.md", text, SectionTitles()))


def test_a_figure_is_not_highlighted_within_another():
    one = excerpt("150, 2.15, 15.5, 115 and 15.")
    one.highlight("15", one.line(1), "exact")
    assert one.spans == [(25, 27, "exact")]


@pytest.mark.parametrize("seed", range(20))
def test_rows_keep_the_text_and_highlight_just_the_passage(seed):
    chance = random.Random(seed)
    lines = [
        " ".join(chance.choices(["tea", "茶", "<b>", "1,5", "#"], k=chance.choice([0, 9, 900]))) for _ in range(30)
    ]
    number = chance.randrange(30)
    lines[number] += " A **bold** claim of [[some/page|note]] and some weight. tea"
    one = excerpt("\n".join(lines) + "\n")
    one.spans.append(one.passage(number + 1, "A bold claim of note and some weight.")._replace(style="found"))
    whole, cut = one.rows(10**6), one.rows(0)
    assert ["".join(text for row in whole if row.line == n for text, _ in row.parts) for n in range(1, 31)] == lines
    assert len(cut) < len(whole)
    for rows in (whole, cut):
        marked = "".join(text for row in rows for text, style in row.parts if style)
        assert marked.endswith("bold** claim of [[some/page|note]] and some weight.")
        assert len(marked) < 60
